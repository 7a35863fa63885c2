/* C types as the compiler has described them in an object's DWARF. */
#pragma once

#include "lib/type/signature.h"
#include "workload/type.h"

typedef struct debug_types DebugTypes;

typedef struct {
    Type result, parameters[LATPUT_MAX_ARGUMENTS];
    guint parameter_count;
    gboolean takes_more; /* it is variadic, or has no prototype */
} FunctionType;

/* DWARF gives only the size of long double, so LONG_DOUBLE is its format. */
DebugTypes *debug_types_open(const char *object, enum latput_kind long_double, GError **error);
void debug_types_close(DebugTypes *types);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DebugTypes, debug_types_close)

/* Both read the type that the global VARIABLE points to, and return NULL or what is amiss. */
const char *debug_types_value(const DebugTypes *types, const char *variable, Type *type);
const char *debug_types_function(const DebugTypes *types, const char *variable, FunctionType *type);
