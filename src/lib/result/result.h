/* The one model of a job's result. */
#pragma once

#include "lib/inputs/crash.h"
#include "lib/result/metric.h"

enum latput_status {
    LATPUT_PENDING,
    LATPUT_DONE,
    LATPUT_FAILED,
    LATPUT_BAD_INPUT,
    LATPUT_UNSUPPORTED, /* by this CPU, which is no failure */
};

enum latput_headline { LATPUT_HEADLINE_LATENCY, LATPUT_HEADLINE_THROUGHPUT, LATPUT_HEADLINES };

struct latput_job_result {
    enum latput_status status;
    struct latput_error error;
    struct latput_metric metrics[LATPUT_MAX_METRICS];
    size_t metric_count;
    const char *no_latency; /* why, if a function has none */
    struct latput_ratio ratios[LATPUT_HEADLINES];
    double units_per_call, floor_cycles; /* 0 if there are none */
    size_t lanes;           /* calls of a scalar function that one of these stands for; 0 for 1 */
    uint64_t working_loops; /* that make the calls that count, a bit for each */
    double calls, seconds, ghz;
    struct latput_crash crash; /* that it failed of, if any */
};

static inline bool latput_has_failed(const struct latput_job_result *result)
{
    return result->status > LATPUT_DONE;
}

/* The metric that stands for the result's latency or throughput, or NULL. */
const struct latput_metric *latput_headline(const struct latput_job_result *result,
                                            enum latput_headline which);
