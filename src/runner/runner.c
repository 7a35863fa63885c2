#include "runner/runner.h"

#include "lib/result/machine_json.h"
#include "lib/result/result_json.h"
#include "runner/job_loader.h"
#include "runner/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The exit statuses of the latput command. */
enum { MEASURED, FAILED, BAD_INPUT };
enum { PROGRESS_FD = 3 };

struct runner {
    struct latput_supervisor supervisor;
    struct latput_json json;
    int status;
    double ghz_sum, measured, floor_cycles;
};

static void write_result(struct runner *runner, const struct latput_job *job,
                         const struct latput_measurement *member)
{
    const struct latput_job_result *result = &member->result;
    const struct latput_result_style style = {
        &runner->supervisor.exchange->shared.events,
        member->baseline ? member->baseline->name : NULL, member->experiment->lists_lone_path,
        runner->supervisor.jobs->settings.keeps_raw_rounds, job->error};

    latput_json_open(&runner->json, NULL, '{');
    latput_json_raw(&runner->json, NULL, job->head);
    latput_result_write(&runner->json, result, &style);
    if (!job->error && member->experiment->describe)
        member->experiment->describe(&runner->json, job->parameters, member->slot->plan, result);
    latput_json_close(&runner->json, '}');
    fputc('\n', runner->json.stream);

    if (result->status == LATPUT_BAD_INPUT ||
        (result->status == LATPUT_FAILED && runner->status == MEASURED))
        runner->status = result->status == LATPUT_BAD_INPUT ? BAD_INPUT : FAILED;
    runner->ghz_sum += result->ghz;
    runner->measured += result->ghz > 0;
    runner->floor_cycles = runner->floor_cycles > 0 ? runner->floor_cycles : result->floor_cycles;
}

static bool can_share(const struct latput_job *first, const struct latput_job *job)
{
    return first->is_stateless && job->is_stateless && !first->error && !job->error &&
           first->program == job->program;
}

/* A baseline with its rivals, jobs that can share their processes, or one job. */
static size_t set_size(const struct latput_job *first, size_t left)
{
    size_t size = 1;

    left = latput_min(left, LATPUT_MAX_SET);
    while (size < left && first[size].is_rival)
        size++;
    if (size > 1)
        return size;
    while (size < left && can_share(first, first + size) &&
           !(size + 1 < left && first[size + 1].is_rival))
        size++;
    return size;
}

static bool run_set(struct runner *runner, size_t first, size_t count,
                    struct latput_measurement *members)
{
    struct latput_supervisor *supervisor = &runner->supervisor;
    struct latput_exchange *exchange = supervisor->exchange;
    const struct latput_job_file *jobs = supervisor->jobs;

    exchange->first_job = first;

    for (size_t i = 0; i < count; i++) {
        memset(&exchange->slots[i], 0, offsetof(struct latput_job_slot, reply.round));
        memset(exchange->slots[i].plan, 0, LATPUT_PLAN_BYTES);
        exchange->slots[i].request.is_stateless = jobs->jobs[first + i].is_stateless;
        members[i] = latput_member_of(jobs, exchange, i, members);
    }
    supervisor->set = (struct latput_measurement_set){members,
                                                      count,
                                                      &exchange->shared,
                                                      jobs->settings.seed,
                                                      jobs->settings.max_seconds_with_waits,
                                                      latput_supervise};
    bool is_whole = latput_measure(&supervisor->set);
    for (size_t i = 0; i < count; i++)
        if (members[i].is_finished)
            write_result(runner, &jobs->jobs[first + i], &members[i]);
    for (size_t i = 0; i < count; i++)
        latput_history_free(&members[i].history);
    return is_whole;
}

static bool write_document(struct runner *runner, struct latput_machine *machine)
{
    static struct latput_measurement members[LATPUT_MAX_SET];
    const struct latput_job_file *jobs = runner->supervisor.jobs;
    struct latput_json *json = &runner->json;
    bool is_whole = true;

    latput_json_open(json, NULL, '{');
    latput_json_raw(json, NULL, jobs->settings.head);
    latput_json_open(json, "results", '[');
    for (size_t first = 0, count; is_whole && first < jobs->job_count; first += count) {
        count = set_size(jobs->jobs + first, jobs->job_count - first);
        is_whole = run_set(runner, first, count, members);
    }
    latput_json_close(json, ']');
    if (!is_whole)
        latput_json_bool(json, "interrupted", true);
    machine->base = runner->supervisor.exchange->shared.base;
    latput_json_raw(json, "machine", " ");
    latput_machine_write(json->stream, machine,
                         runner->measured ? runner->ghz_sum / runner->measured : 0,
                         runner->floor_cycles);
    latput_json_close(json, '}');
    fputc('\n', json->stream);
    return fclose(json->stream) == 0 && is_whole;
}

static bool open_jobs(struct latput_supervisor *supervisor, const char *path,
                      struct latput_error *error)
{
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (path && (fd < 0 || dup2(fd, LATPUT_JOBS_FD) < 0 || fcntl(LATPUT_JOBS_FD, F_SETFD, 0) < 0))
        return latput_fail(error, "cannot read %s: %s", path, strerror(errno));
    return (supervisor->jobs = latput_jobs_load(fd, error)) != NULL;
}

static bool open_machine(struct latput_shared *shared, const struct latput_settings *settings,
                         struct latput_machine *machine, struct latput_error *error)
{
    if (!latput_machine_probe(machine, settings->cpu, settings->counter, error))
        return false;
    shared->precision = settings->precision;
    shared->ratio_limit = settings->ratio_limit;
    shared->max_seconds = settings->max_seconds;

    shared->owns_process = true;
    shared->base = machine->base;
    for (size_t i = 0; i < settings->event_count; i++)
        if (!latput_events_add(&shared->events, &settings->events[i], settings->encoder,
                               &machine->base.place, error))
            return false;
    return true;
}

/* Standard output moves aside before the buffered text of a user's constructor can get out. */
static bool open_output(struct runner *runner, struct latput_error *error)
{
    int fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, LATPUT_MESSAGES_FD + 1);

    return (fd >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 &&
            (runner->json.stream = fdopen(fd, "w"))) ||
           latput_fail(error, "cannot write the results: %s", strerror(errno));
}

static _Noreturn void work(void)
{
    struct latput_error error;
    const struct latput_job_file *jobs =
        latput_jobs_load(&latput_embedded_jobs ? -1 : LATPUT_JOBS_FD, &error);
    struct latput_exchange *exchange = latput_exchange_map();

    if (jobs && exchange)
        latput_work(jobs, exchange);
    _exit(FAILED);
}

int latput_runner_main(int argc, char **argv)
{
    struct runner runner = {.supervisor.progress_fd = -1};
    struct latput_supervisor *supervisor = &runner.supervisor;
    const char *path = argc > 1 && !&latput_embedded_jobs ? argv[1] : NULL;
    struct latput_machine machine;
    struct latput_error error;

    if (argc > 1 && strcmp(argv[1], LATPUT_WORKER_OPTION) == 0)
        work();
    if (argc > 2 && strcmp(argv[2], "--progress") == 0 &&
        fcntl(PROGRESS_FD, F_SETFD, FD_CLOEXEC) == 0)
        supervisor->progress_fd = PROGRESS_FD;
    /* The command decides what a hang-up means, and passes that on. */
    if (path) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        signal(SIGHUP, SIG_IGN);
    }
    if (!open_output(&runner, &error) || !open_jobs(supervisor, path, &error) ||
        !latput_supervisor_open(supervisor, &error) ||
        !open_machine(&supervisor->exchange->shared, &supervisor->jobs->settings, &machine,
                      &error)) {
        fprintf(stderr, "latput: %s\n", error.text);
        return FAILED;
    }
    return write_document(&runner, &machine) ? runner.status : FAILED;
}
