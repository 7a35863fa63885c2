/* Starts a fresh worker for each request, and watches it. It never runs the code under test. */
#pragma once

#include "runner/worker.h"

struct latput_supervisor {
    struct latput_measurement_set set; /* first, for `execute` to find the rest */
    const struct latput_job_file *jobs;
    struct latput_exchange *exchange;
    int progress_fd; /* or -1 */
};

/* Makes the exchange, and takes over the signals that it waits for. */
bool latput_supervisor_open(struct latput_supervisor *supervisor, struct latput_error *error);

/* The `execute` of a supervisor's set. */
bool latput_supervise(struct latput_measurement_set *set, size_t first);
