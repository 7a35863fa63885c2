/* Ready-made assembly loops as jobs: how instructions and snippets get measured. */
#pragma once

#include "build/session.h"
#include "lib/experiment/snippet_job.h"

/* A loop is a global function `void f(size_t iterations, void *scratch)` that keeps the ABI. Its
 * time for zero iterations, in which it must do all else, is taken out. SCRATCH is the middle of a
 * page- aligned buffer of LATPUT_SCRATCH_BYTES, already touched, whose contents other loops may
 * change.
 */
struct loop_use {
    char *symbol;
    guint instances; /* in one iteration */
};

struct loop_figure {
    enum latput_role role;
    char *name; /* of a path; for a LATPUT_RANGE_* role, the operands that its pair shares */
    gboolean round_trip;
    struct loop_use loop;
    struct loop_use helper; /* its cycles and events per instance are subtracted; optional */
    struct loop_use bare;   /* without a helper, only its events are subtracted; optional */
};

typedef struct {
    json_t *head;      /* the result's keys that need no measuring: name, variant, kind, ... */
    GString *assembly; /* defines the loops; may be empty when other jobs define them */
    GArray *figures;   /* of struct loop_figure, at most LATPUT_MAX_METRICS; none if skipped */
    gboolean may_be_unsupported; /* a fault makes the result "skipped" rather than an error */
    gboolean is_stateless;
} LoopJob;

/* Takes HEAD. The job frees the strings of its figures. */
LoopJob *loop_job_new(json_t *head);
void loop_job_free(LoopJob *job);

/* Assembles PRELUDE and the JOBS as one file, and queues the jobs in order. The assembler's
 * messages become ERROR, so mark users' text with `# LINE "FILE"`. */
gboolean loops_add(Session *session, const char *prelude, GPtrArray *jobs, GError **error);
