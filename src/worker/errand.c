#include "worker/errand.h"

#include "worker/pool.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LOOPS_PER_FIGURE = 2 };

struct latput_schedule latput_assembly_schedule(const struct latput_job *job, bool with_events)
{
    struct latput_schedule schedule = {.figures = job->figure_count,
                                       .loops = LOOPS_PER_FIGURE * job->figure_count};

    for (int i = 0; i < (int)job->figure_count; i++) {
        const struct latput_assembly_figure *figure = &job->figures[i];
        struct latput_recipe *recipe = &schedule.recipes[i];
        *recipe = latput_recipe(figure->role, figure->name, LOOPS_PER_FIGURE * i);
        recipe->round_trip = figure->round_trip;
        if (figure->helper.run)
            recipe->link = recipe->loop + 1;
        else if (figure->bare.run && with_events)
            recipe->bare = recipe->loop + 1;
    }
    return schedule;
}

static struct latput_assembly_loop assembly_loop(const struct latput_job *job, size_t number)
{
    const struct latput_assembly_figure *figure = &job->figures[number / LOOPS_PER_FIGURE];
    if (number % LOOPS_PER_FIGURE == 0)
        return figure->loop;
    return figure->helper.run ? figure->helper : figure->bare;
}

static void *scratch_buffer(void)
{
    static char *scratch;
    if (!scratch)
        scratch = mmap(NULL, LATPUT_SCRATCH_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return scratch + LATPUT_SCRATCH_BYTES / 2;
}

static size_t assembly_tasks(const struct group *group, struct latput_plain_task *plain,
                             struct latput_task **tasks)
{
    struct post *post = group->posts;
    size_t count = 0;

    for (size_t number = 0; number < LATPUT_MAX_LOOPS; number++) {
        if (!(post->wanted >> number & 1))
            continue;
        struct latput_assembly_loop loop = assembly_loop(group->jobs, number);
        size_t *iterations = &post->iterations[number];
        if (*iterations == 0)
            *iterations = latput_fit_iterations(group->clock, loop.run, scratch_buffer());
        if (*iterations == 0)
            return latput_fail(&post->error, "its loop ends without doing its iterations");
        plain[count] =
            latput_plain_task((struct latput_stretch){loop.run, scratch_buffer(), *iterations,
                                                      *iterations * loop.instances},
                              &post->round.costs[number]);
        plain[count].task.laps = post->effort;
        tasks[count] = &plain[count].task;
        count++;
    }
    return count;
}

static void sample(const struct group *group, struct latput_task **tasks, size_t count)
{
    struct board *board = group->board;
    double seconds_left = fmin(group->posts->seconds_left, board->patience_seconds);
    struct latput_sampler sampler = {group->clock, &board->events, latput_seconds() + seconds_left,
                                     &board->progress};
    struct latput_conditions conditions = {0};
    struct latput_error error = {""};

    latput_sample_round(&sampler, tasks, count, &conditions, &error);
    board->patience_seconds -= conditions.waited_seconds;
    for (struct post *post = group->posts; post < group->posts + group->count; post++)
        if (post->due && !post->error.text[0]) {
            post->round.conditions = conditions;
            post->error = error;
        }
}

static void round_of_assembly(const struct group *group)
{
    struct latput_plain_task plain[LATPUT_MAX_LOOPS];
    struct latput_task *tasks[LATPUT_MAX_LOOPS];
    size_t count = assembly_tasks(group, plain, tasks);

    if (count > 0)
        sample(group, tasks, count);
}

/* Rivals take turns loop by loop, so that like samples lie next to each other in time. */
static void round_of_functions(const struct group *group)
{
    struct pool *pools = calloc(group->count, sizeof *pools);
    struct latput_task **tasks =
        calloc(group->count, sizeof(struct latput_task *[LATPUT_MAX_LOOPS]));
    size_t count = 0;

    if (!pools || !tasks)
        abort();
    for (size_t i = 0; i < group->count; i++) {
        struct post *post = &group->posts[i];
        group->board->current = post - group->board->posts;
        if (post->due && latput_pool_open(&pools[i], &group->jobs[i], post, group->board,
                                          group->suite->settings->cold))
            latput_pool_fill(&pools[i], latput_bench_rows(&pools[i].bench), group->board->seed,
                             post);
    }
    for (int loop = 0; loop < LATPUT_MAX_LOOPS; loop++)
        for (size_t i = 0; i < group->count; i++) {
            struct post *post = &group->posts[i];
            if (post->due && !post->error.text[0])
                count += latput_bench_tasks(&pools[i].bench, post->wanted & (uint64_t)1 << loop,
                                            &post->round, tasks + count);
        }
    if (count > 0)
        sample(group, tasks, count);
    for (size_t i = 0; i < group->count; i++)
        latput_pool_close(&pools[i]);
    free(pools);
    free(tasks);
}

static void run_group(const struct group *group)
{
    struct board *board = group->board;
    double start = latput_seconds();
    size_t due = 0;

    for (size_t i = 0; i < group->count; i++) {
        struct post *post = &group->posts[i];
        if (!post->due)
            continue;
        due++;
        board->current = post - board->posts;
        lseek(STDERR_FILENO, 0, SEEK_SET);
        if (board->errand == ERRAND_PREPARE)
            latput_prepare_function(group, i);
        if (board->errand == ERRAND_SEARCH)
            latput_search_function(group, i);
        post->done = board->errand != ERRAND_ROUND;
    }
    if (due > 0 && board->errand == ERRAND_ROUND)
        (group->jobs->signature ? round_of_functions : round_of_assembly)(group);
    for (struct post *post = group->posts; post < group->posts + group->count; post++) {
        post->done = post->due;
        post->seconds = post->due ? latput_seconds() - start : 0;
    }
}

void latput_errand_run(struct board *board)
{
    const struct latput_suite *suite = __start_latput_suites[board->suite];
    const struct latput_job *jobs = suite->jobs + board->first_job;
    struct latput_clock clock;
    struct latput_error error = {""};

    if (!latput_clock_open(&clock, &board->base, &error)) {
        for (size_t i = 0; i < board->job_count; i++)
            if ((board->posts[i].done = board->posts[i].due))
                board->posts[i].error = error;
        return;
    }
    for (size_t first = 0, count; first < board->job_count; first += count) {
        count = group_size(jobs + first, jobs + board->job_count);
        run_group(&(struct group){suite, jobs + first, board->posts + first, count, board, &clock});
    }
    board->base.place = clock.base.place;
}
