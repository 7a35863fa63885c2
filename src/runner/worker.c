#include "runner/worker.h"

#include "runner/crash_handler.h"

#include <sys/mman.h>
#include <unistd.h>

static const struct latput_experiment *const experiments[] = {&latput_function_experiment,
                                                              &latput_snippet_experiment};

struct latput_measurement latput_member_of(const struct latput_job_file *jobs,
                                           struct latput_exchange *exchange, size_t number,
                                           struct latput_measurement *baseline)
{
    const struct latput_job *job = &jobs->jobs[exchange->first_job + number];
    struct latput_measurement member = {job->name, experiments[0], job->parameters,
                                        job->is_rival && number > 0 ? baseline : NULL,
                                        &exchange->slots[number]};

    for (size_t i = 0; !job->error && i < LATPUT_COUNT(experiments); i++)
        if (strcmp(job->experiment, experiments[i]->name) == 0)
            member.experiment = experiments[i];
    if (job->error) {
        member.result.status = job->error_is_bad_input ? LATPUT_BAD_INPUT : LATPUT_FAILED;
        latput_fail(&member.result.error, "%s", job->error);
    }
    return member;
}

struct latput_exchange *latput_exchange_map(void)
{
    void *exchange = mmap(NULL, sizeof(struct latput_exchange), PROT_READ | PROT_WRITE, MAP_SHARED,
                          LATPUT_EXCHANGE_FD, 0);
    return exchange == MAP_FAILED ? NULL : exchange;
}

_Noreturn void latput_work(const struct latput_job_file *jobs, struct latput_exchange *exchange)
{
    struct latput_measurement baseline = latput_member_of(jobs, exchange, 0, NULL);

    latput_watch_crashes(&exchange->shared.activity.crash);
    for (size_t number = exchange->first; number < exchange->first + exchange->count; number++) {
        const struct latput_job_slot *slot = &exchange->slots[number];
        if (!slot->request.is_due || slot->reply.status != LATPUT_PENDING)
            continue;
        struct latput_measurement member = latput_member_of(jobs, exchange, number, &baseline);
        exchange->current = number;
        lseek(STDERR_FILENO, 0, SEEK_SET);
        latput_serve(&member, &exchange->shared);
    }
    _exit(0);
}
