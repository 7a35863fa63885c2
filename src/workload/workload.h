/* A function's signature and its inputs, from a prototype, an inputs file or the shipped set. */
#pragma once

#include "workload/prototype.h"
#include "workload/spec.h"

typedef struct {
    char *values; /* C expressions between commas, in the workload's text */
    guint line;
} Row;

typedef struct {
    char *name;
    GArray *rows;
    GPtrArray *specs;
} Variant;

/* A header, a source file or a statement, and where it was named. */
typedef struct {
    char *text;
    Origin origin;
} Phrase;

typedef struct {
    char *name;
    char *group;  /* of a shipped workload: "libm" or "string" */
    char *file;   /* NULL for a prototype */
    char *folder; /* of a user's file */
    char *text;
    Prototype *prototype;
    gboolean header_may_declare; /* from `args` and `ret`, which a header's prototype overrules */
    gboolean only_sign_counts;
    GArray *includes, *sources; /* of Phrase */
    Phrase init, per;
    GPtrArray *specs; /* for all variants */
    GPtrArray *variants;
} Workload;

Workload *workload_new(const char *name);
void workload_free(gpointer workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

/* Finds or adds it. */
Variant *workload_variant(Workload *workload, const char *name);

/* Whether listed rows of VARIANT hold a value for PARAMETER. */
gboolean workload_is_column(const Workload *workload, const Variant *variant,
                            const Parameter *parameter);

/* OPERAND is a shipped name, a path or a prototype. */
Workload *workload_open(const char *operand, GError **error);

/* The shipped names of GROUP, or of all groups, in order. */
char **workload_shipped_names(const char *group);

/* The inputs file of the shipped workload NAME. */
const char *workload_shipped_text(const char *name, GError **error);
