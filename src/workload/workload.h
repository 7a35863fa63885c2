/* A function's signature and its inputs, from a prototype, an inputs file or the shipped set. */
#pragma once

#include "workload/prototype.h"
#include "workload/spec.h"

typedef struct {
    char *values; /* C expressions between commas, in the workload's text */
    guint line;
} Row;

typedef struct {
    const char *name;
    GArray *rows;
    GPtrArray *specs;
} Variant;

/* Set-up has two parts, which run in this order. */
enum { FROM_FILE, FROM_OPTION, HOOK_PARTS };

typedef struct {
    const char *name;
    const char *group;  /* of a shipped workload: "libm" or "string" */
    char *file;         /* NULL for a prototype */
    const char *folder; /* of a user's file */
    char *text;
    Prototype *prototype;
    gboolean header_may_declare; /* from `args` and `ret`, which a header's prototype overrules */
    gboolean lacks_result_type;  /* of a list of parameters, until its expressions give one */
    const char *cxx_name;        /* of a prototype such as "int ns::f(int)" */
    gboolean only_sign_counts;
    gboolean keeps_raw_rounds, skips_checks, is_exhaustive;
    GArray *includes, *sources, *feeds; /* of Phrase */
    Phrase init[HOOK_PARTS], reset[HOOK_PARTS], after[HOOK_PARTS], reset_every, per;
    Phrase tolerance, absolute_tolerance;
    GPtrArray *specs;       /* for all variants */
    GPtrArray *assignments; /* those of --arg that it has a use for */
    GPtrArray *variants;
    GPtrArray *contract; /* variants that are only checked */
    GHashTable *types;   /* the Type of each type= and of each part such as "p.x", by its text */
} Workload;

Workload *workload_new(const char *name);
void workload_free(gpointer workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

gboolean hook_mentions(const Phrase *hook, const char *name);

/* Whether NAME occurs in any hook, or in --per. */
gboolean workload_hooks_mention(const Workload *workload, const char *name);

/* Finds it among the variants or the contract of a workload, or adds it. */
Variant *variant_named(GPtrArray *variants, const char *name);

/* Whether listed rows of VARIANT hold a value for PARAMETER. */
gboolean workload_is_column(const Workload *workload, const Variant *variant,
                            const Parameter *parameter);

/* The type of the parameter or part NAME; NULL for a variable. */
const Type *workload_type_of(const Workload *workload, const char *name);

/* The type of the elements of BUFFER, which is the value of PARAMETER. */
const struct latput_type *workload_element(const Workload *workload, const Parameter *parameter,
                                           const Spec *buffer);
