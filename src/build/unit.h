/* One workload as the compiler sees it: what its probe and its shim have in common. */
#pragma once

#include "build/toolchain.h"
#include "workload/cases.h"

/* A function to time. */
typedef struct {
    char *name;        /* as the user gave it: [FILE:]SYMBOL */
    char *linker_name; /* what a header or a macro turns a plain SYMBOL into; else NULL */
    gboolean is_in_headers;
} Target;

typedef struct {
    Toolchain *tools;
    const CaseOptions *options;
    char **flags; /* borrowed: those that vector types need */
    guint number; /* its generated names start with latput_NUMBER_ */
    Workload *workload;
    GArray *targets;
    GPtrArray *specs;         /* all that its cases might have */
    gboolean header_declares; /* the function's type is its header's, not the workload's */
    gboolean headers_define;  /* they hold code or data that others may need */
    GError *error;            /* why it cannot be built */
} Unit;

static inline Target *unit_target(const Unit *unit, guint index)
{
    return &g_array_index(unit->targets, Target, index);
}

/* The names of its headers and sources, as Phrases whose text is borrowed. */
GArray *unit_headers(const Unit *unit);

/* Defines the types latput_NUMBER_function and, for each parameter, latput_NUMBER_type_INDEX. */
void unit_write_types(const Unit *unit, GString *source);

/* A type name for the part SPEC of a parameter, such as "p.x", once those types are defined. */
char *unit_part_type(const Unit *unit, const Spec *spec, int parameter);

/* The step that makes OBJECT of the unit's headers, followed by BODY. */
Step *unit_compile_step(const Unit *unit, const GString *body, const char *object, GError **error);
