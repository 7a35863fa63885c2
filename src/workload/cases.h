/* A workload under the user's options: one case for each variant and sweep point. */
#pragma once

#include "workload/dependencies.h"
#include "workload/feed.h"

typedef struct {
    char **assignments, **sweeps, **variants, **chained, **includes, **feeds;
    char *init, *reset, *after, *reset_every, *per, *tolerance, *absolute_tolerance;
    gboolean cold, only_sign_counts, skips_checks, is_exhaustive;
    gboolean compares; /* so cases need their contracts */
} CaseOptions;

typedef struct {
    const Variant *variant;
    gboolean uses_rows;    /* FALSE where --arg has replaced every column */
    gboolean has_siblings; /* other variants are measured too */
    GPtrArray *specs;      /* for all that the rows leave open, defaults too */
    GPtrArray *swept;      /* those among them that a sweep set */
    GPtrArray *defaulted;  /* the names that got a default */
    guint32 chained;       /* a bit for each parameter */
    struct latput_feed feeds[LATPUT_MAX_FEEDS];
    guint feed_count;
    guint64 reset_every;  /* calls; 0 if not given */
    GPtrArray *contract;  /* cases that are only checked */
    gboolean is_advisory; /* such a case, without what the user has stated */
} Case;

/* Parsed --arg options, which several workloads can share. */
GPtrArray *cases_parse_assignments(const CaseOptions *options, GError **error);

/* Makes the options that a file could give as directives, and the ASSIGNMENTS that WORKLOAD has a
 * use for, part of it. All that follows needs this first. */
void cases_apply_options(Workload *workload, const CaseOptions *options,
                         const GPtrArray *assignments);

/* Every spec that a case might have, so that their types can be looked up first. */
GPtrArray *cases_possible_specs(const Workload *workload, const CaseOptions *options);

/* WORKLOAD must have its types. Empty if no variant matches. */
GPtrArray *cases_new(const Workload *workload, const CaseOptions *options, GError **error);

gboolean case_is_trace(const Case *one);
