/* What every kind of measurement supplies. Its steps run in fresh processes where there is a
 * runner, and hand on only plain data: a plan, and a round's costs. */
#pragma once

#include "lib/inputs/crash.h"
#include "lib/result/json.h"
#include "lib/result/recipe.h"

enum { LATPUT_PLAN_BYTES = 16384 };

enum latput_step {
    LATPUT_CHECK,    /* untimed, and not pinned */
    LATPUT_PREPARE,  /* makes the plan */
    LATPUT_SAMPLE,   /* one round */
    LATPUT_DIAGNOSE, /* after a crash in one of the last two, looks for the input to blame */
    LATPUT_STEPS
};

struct latput_request {
    bool is_due;
    enum latput_step step;
    uint64_t seed;
    uint64_t loops;  /* to be sampled, a bit for each */
    unsigned effort; /* how many times the usual number of samples */
    bool settles;    /* warms up for long, if the job is of a kind that may need it */
    uint32_t failed_trials;
    bool has_baseline; /* that has not failed */
    bool is_compared, is_stateless, is_unpinned;
};

struct latput_reply {
    enum latput_status status;
    struct latput_error error;
    bool blames_baseline, uses_threads, has_settled;
    /* Of a process that died or hung: */
    bool has_died;
    int signal;
    uint32_t failed_trial;
    struct latput_crash crash;

    double seconds, set_up_seconds;
    struct latput_round round;
};

/* All that passes between the loop over rounds and the steps of one job. */
struct latput_job_slot {
    struct latput_request request;
    struct latput_reply reply;
    _Alignas(64) unsigned char plan[LATPUT_PLAN_BYTES];
};

/* What all the jobs of one set share with their steps. */
struct latput_shared {
    double precision, max_seconds;
    double ratio_limit;      /* of a gate; or 0 */
    double patience_seconds; /* left for waiting, after which samples count even if disturbed */
    bool owns_process;
    struct latput_timebase base;
    struct latput_events events;
    struct latput_activity activity;
};

struct latput_step_context {
    struct latput_shared *shared;
    const void *parameters, *baseline_parameters;
    const char *baseline_name;
    const struct latput_request *request;
    struct latput_reply *reply;
    void *plan;
    struct latput_gate *gate; /* open while preparing and sampling */
};

/* Returns false with the reply's error set, and its status too if that is not LATPUT_FAILED. */
typedef bool latput_step_function(const struct latput_step_context *context);

/* All but `name`, the sampling step and `reduce` may be left out. */
struct latput_experiment {
    const char *name;
    size_t min_rounds; /* if not the usual number */
    bool lists_lone_path;
    latput_step_function *steps[LATPUT_STEPS];
    /* Adds the metrics. Before the first round, they only say which loops they need. */
    void (*reduce)(const void *parameters, const void *plan, const struct latput_history *history,
                   const struct latput_goal *goal, struct latput_job_result *result);
    /* Adds to the reply of a process that died. */
    void (*explain_death)(const void *parameters, const struct latput_activity *activity,
                          struct latput_reply *reply);
    /* Writes the members of a result that are the experiment's own. */
    void (*describe)(struct latput_json *json, const void *parameters, const void *plan,
                     const struct latput_job_result *result);
};

extern const struct latput_experiment latput_function_experiment, latput_snippet_experiment,
    latput_user_loops_experiment;
