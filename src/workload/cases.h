/* A workload under the user's options: one case for each variant and sweep point. */
#pragma once

#include "workload/workload.h"

typedef struct {
    char **assignments, **sweeps, **variants, **chained, **includes;
    char *init, *reset, *per;
    gboolean cold, only_sign_counts;
} CaseOptions;

typedef struct {
    const Variant *variant;
    gboolean uses_rows;    /* FALSE where --arg has replaced every column */
    gboolean has_siblings; /* other variants are measured too */
    GPtrArray *specs;      /* for all that the rows leave open, defaults too */
    GPtrArray *swept;      /* those among them that a sweep set */
    GPtrArray *defaulted;  /* the names that got a default */
    guint32 chained;       /* a bit for each parameter */
} Case;

/* Parsed --arg options, which several workloads can share. */
GPtrArray *cases_parse_assignments(const CaseOptions *options, GError **error);

/* Whether the argument or variable that SPEC names has a place in WORKLOAD. */
gboolean cases_use(const Workload *workload, const GPtrArray *assignments,
                   const CaseOptions *options, const Spec *spec);

/* Empty if no variant matches. */
GPtrArray *cases_new(const Workload *workload, const GPtrArray *assignments,
                     const CaseOptions *options, GError **error);

/* Whether SPEC sets a variable: a name that is no parameter, or a buffer's option such as
 * "p.offset". */
gboolean case_is_variable(const Case *one, const Prototype *prototype, const Spec *spec);

gboolean case_is_trace(const Case *one);
