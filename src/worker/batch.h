/* Jobs that share the processes of their rounds, from first check to final figures. */
#pragma once

#include "measure/trial.h"
#include "worker/board.h"

/* The worker's own record of a job. */
struct entry {
    const struct latput_job *job;
    struct post *post;
    const struct entry *baseline; /* of a rival */
    struct latput_trial trial;
    struct latput_ratio latency_ratio, throughput_ratio; /* no verdict where there is none */
    int fatal_signal;
    bool finished;
    double seconds;                         /* all told */
    double round_seconds, sampling_seconds; /* of its rounds, with and without waits */
};

struct batch {
    const struct latput_suite *suite;
    struct board *board; /* names the jobs */
    struct entry entries[MAX_BATCH];
};

/* False if interrupted; the entries that had finished by then are whole. */
bool latput_batch_run(struct batch *batch);
void latput_batch_free(struct batch *batch);

static inline bool entry_failed(const struct entry *entry)
{
    return entry->post->error.text[0] != '\0';
}
