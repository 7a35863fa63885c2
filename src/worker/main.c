/* A worker: measures the suites that were linked in, and prints one JSON document, a line for each
 * result. It never runs the code under test itself; fresh processes do. */
#include "worker/describe.h"
#include "worker/process.h"
#include "worker/result.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The exit statuses of the latput command. */
enum { MEASURED, FAILED, BAD_INPUT };

struct worker {
    FILE *output;
    struct batch batch;
    size_t results;
    int status;
    double ghz_sum, rounds, floor_cycles;
};

static void print_finished(struct worker *worker)
{
    const struct board *board = worker->batch.board;

    for (size_t i = 0; i < board->job_count; i++) {
        const struct entry *entry = &worker->batch.entries[i];
        if (!entry->finished)
            continue;
        fputs(worker->results++ ? "," : " ", worker->output);
        latput_result_print(worker->output, entry, board);
        fputc('\n', worker->output);
        if (entry_failed(entry) && !latput_entry_unsupported(entry) && worker->status != BAD_INPUT)
            worker->status = entry->post->bad_input ? BAD_INPUT : FAILED;
        for (size_t round = 0; round < entry->trial.history.count; round++, worker->rounds++)
            worker->ghz_sum += entry->trial.history.conditions[round].ghz;
        if (worker->floor_cycles == 0)
            worker->floor_cycles = latput_entry_floor(entry, board);
    }
    fflush(worker->output);
}

/* Whole groups, and at least one. */
static size_t batch_size(const struct latput_suite *suite, size_t first)
{
    const struct latput_job *jobs = suite->jobs + first, *end = suite->jobs + suite->job_count;
    size_t size = group_size(jobs, end);

    while (jobs + size < end &&
           size + group_size(jobs + size, end) <= latput_min(suite->batch, MAX_BATCH))
        size += group_size(jobs + size, end);
    return size;
}

static bool run_suites(struct worker *worker)
{
    struct board *board = worker->batch.board;

    for (; __start_latput_suites + board->suite < __stop_latput_suites; board->suite++) {
        const struct latput_suite *suite = worker->batch.suite =
            __start_latput_suites[board->suite];
        for (board->first_job = 0; board->first_job < suite->job_count;
             board->first_job += board->job_count) {
            board->job_count = batch_size(suite, board->first_job);
            bool whole = latput_batch_run(&worker->batch);
            print_finished(worker);
            latput_batch_free(&worker->batch);
            if (!whole)
                return false;
        }
    }
    return true;
}

static bool no_encoder(const char *name, struct latput_event *event, struct latput_error *error)
{
    (void)event;
    return latput_fail(error, "unknown event '%s'", name);
}

/* The command asks for descriptor 3, which nothing that the user's code prints can reach. On our
 * own, standard output moves there before a constructor's buffered text gets out. */
static FILE *open_output(char **argv)
{
    enum { OUTPUT_FD = 3 };

    if (!argv[1] || strcmp(argv[1], "--fd3") != 0) {
        dup2(STDOUT_FILENO, OUTPUT_FD);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    } else {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
    }
    fcntl(OUTPUT_FD, F_SETFD, FD_CLOEXEC);
    return fdopen(OUTPUT_FD, "w");
}

/* The link redirects main here. */
int __wrap_main(int argc, char **argv)
{
    static struct worker worker;
    const struct latput_settings *settings = __start_latput_suites[0]->settings;
    struct latput_machine machine;
    struct latput_error error = {"no output"};

    (void)argc;
    latput_process_serve(argv);
    worker.output = open_output(argv);
    struct board *board = worker.batch.board = worker.output ? latput_board_new(&error) : NULL;
    if (!board || !latput_machine_probe(&machine, settings->cpu, settings->counter, &error) ||
        !latput_events_prepare(&board->events, settings->events,
                               settings->encoder ? settings->encoder : no_encoder,
                               &machine.base.place, &error)) {
        fprintf(stderr, "latput: %s\n", error.text);
        return FAILED;
    }
    board->base = machine.base;

    fprintf(worker.output, "{%s,\"results\":[\n", settings->head);
    bool whole = run_suites(&worker);
    machine.base = board->base;
    fputs(whole ? "],\"machine\":" : "],\"interrupted\":true,\"machine\":", worker.output);
    latput_describe_machine(worker.output, &machine,
                            worker.rounds ? worker.ghz_sum / worker.rounds : 0,
                            worker.floor_cycles);
    fputs("}\n", worker.output);
    return fclose(worker.output) != 0 || !whole ? FAILED : worker.status;
}
