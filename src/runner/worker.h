/* The process that serves requests, and the memory that it shares with its supervisor. */
#pragma once

#include "lib/experiment/rounds.h"
#include "runner/job_file.h"

#define LATPUT_WORKER_OPTION "--worker"

/* A worker finds these open. */
enum { LATPUT_JOBS_FD = 10, LATPUT_EXCHANGE_FD, LATPUT_MESSAGES_FD };

enum { LATPUT_MAX_SET = 128 };

/* It holds no pointers. */
struct latput_exchange {
    size_t first_job;    /* of the set */
    size_t first, count; /* of its members that this worker serves, if they are due */
    volatile size_t current;
    struct latput_shared shared;
    struct latput_job_slot slots[LATPUT_MAX_SET];
};

/* Member NUMBER of the exchange's set; BASELINE is the set's first. */
struct latput_measurement latput_member_of(const struct latput_job_file *jobs,
                                           struct latput_exchange *exchange, size_t number,
                                           struct latput_measurement *baseline);

/* NULL on failure, with errno set. */
struct latput_exchange *latput_exchange_map(void);

_Noreturn void latput_work(const struct latput_job_file *jobs, struct latput_exchange *exchange);
