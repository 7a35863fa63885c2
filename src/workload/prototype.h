/* A C prototype, cut into its parameters. Their types are text until they are looked up. */
#pragma once

#include "lib/type/signature.h"
#include "workload/syntax.h"
#include "workload/type.h"

/* All the texts here are interned. */
typedef struct {
    const char *name; /* "arg1" and so on where there is none */
    const char *before,
        *after; /* its declaration, around the name; an array is the pointer that it is */
    const char *array_length; /* of T z[4] or T z[static 4]; NULL if there is none */
    Type type;                /* as the function takes it */
    gboolean is_output;       /* written as <T *> */
    gboolean is_variadic;     /* follows the ... */
} Parameter;

typedef struct {
    const char *name;
    const char *result; /* NULL for void */
    Type result_type;
    GPtrArray *parameters;
    gboolean has_ellipsis; /* as it was written */
    gboolean is_variadic;  /* as it is called: its header may say so */
    Origin origin;
} Prototype;

Prototype *prototype_new(const char *name, Origin origin);
void prototype_free(Prototype *prototype);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prototype, prototype_free)

Prototype *prototype_parse(const char *text, Origin origin, GError **error);

/* TEXT is a declaration, with or without a name, or "...". */
gboolean prototype_add(Prototype *prototype, const char *text, GError **error);
void prototype_set_result(Prototype *prototype, const char *type);

/* The position of the parameter NAME, or -1. */
int prototype_find(const Prototype *prototype, const char *name);

static inline Parameter *prototype_parameter(const Prototype *prototype, guint index)
{
    return g_ptr_array_index(prototype->parameters, index);
}
