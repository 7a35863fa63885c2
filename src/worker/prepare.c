/* Before a function's rounds: find how it is called, check it, and size its samples. */
#include "worker/check.h"
#include "worker/errand.h"
#include "worker/pool.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

enum { PILOT_ROWS = 128, SURVEYED_ROWS = 8192, UNIT_ROWS = 1 << 14 };

static bool find_convention(const struct latput_job *job, struct post *post)
{
    const struct latput_signature *signature = job->signature;
    struct latput_function function = latput_function_of(job);
    struct latput_span spans[LATPUT_MAX_ARGUMENTS];
    Dl_info home, self;

    if (!function.address)
        return latput_fail(&post->error, "cannot be loaded: %s", dlerror());
    if (dladdr(function.address, &home) && dladdr(find_convention, &self) &&
        home.dli_fbase != self.dli_fbase)
        snprintf(post->findings.resolved, MAX_TEXT, "%s", home.dli_fname);
    for (size_t i = 0; i < signature->argument_count; i++) {
        const struct latput_argument *argument = &signature->arguments[i];
        spans[i] =
            (struct latput_span){argument->offset, argument->type.size, argument->type.pattern};
    }
    return latput_convention_find(&post->plan.convention, &function, spans,
                                  signature->argument_count, &post->error);
}

static bool run_checks(const struct group *group, size_t member)
{
    const struct latput_job *job = &group->jobs[member];
    size_t listed = latput_listed_rows(job->inputs);
    /* Alone, this only has to find what would spoil the timing; a rival has to earn trust. */
    struct check check = {.job = job,
                          .post = &group->posts[member],
                          .most_rows = 256,
                          .seconds = 0.0005,
                          .tolerance_ulps = group->suite->settings->tolerance_ulps};

    if (member > 0 && !group->posts[0].error.text[0]) {
        check.baseline = group->jobs;
        check.baseline_post = group->posts;
        check.most_rows = 1 << 16;
        check.seconds = fmax(0.04 / (double)group->board->job_count, 0.002);
    }
    if (listed > 1) {
        check.most_rows = job->inputs->buffer_count ? latput_max(listed, check.most_rows) : listed;
        check.seconds = check.baseline ? 5 : 0.02;
    } else if (listed == 1 && job->inputs->buffer_count == 0) {
        check.most_rows = 2;
    }
    return latput_check(&check, group->board);
}

static void plan_links(const struct latput_job *job, struct post *post)
{
    struct latput_plan *plan = &post->plan;
    const struct latput_type *result = &job->signature->result;

    for (size_t i = 0; i < job->inputs->buffer_count && plan->output_count < LATPUT_MAX_OUTPUTS;
         i++)
        if (post->findings.written >> i & 1)
            plan->outputs[plan->output_count++] = i;
    /* A pointer from a function that writes a buffer is an argument handed back, not a result. */
    latput_plan_paths(plan, job->inputs->chained,
                      result->size > 0 && !(result->is_pointer && plan->output_count > 0));
}

static double mean_units(const struct latput_job *job)
{
    size_t listed = latput_listed_rows(job->inputs), rows = listed ? listed : UNIT_ROWS;
    _Alignas(64) unsigned char row[MAX_ROW_BYTES];
    double sum = 0;

    for (size_t i = 0; i < rows; i++) {
        latput_draw_rows(job, 0, i, 1, row);
        sum += job->inputs->per(row);
    }
    return sum / (double)rows;
}

/* A sort, say, is quicker on its own output: then no buffer may be used twice in a sample. */
static void judge_reuse(struct pool *pool, struct latput_clock *clock, struct post *post)
{
    size_t rows = latput_min(pool->count, 32);
    double sample_calls = pool->bench.sample_cycles / post->plan.throughput_cycles;
    unsigned reuses = (unsigned)fmin(ceil(sample_calls / (double)pool->count), 64);

    if (!post->findings.written || post->supply.single_use || sample_calls < 1)
        return;
    /* Only a difference that shows every time is not a sibling's doing. */
    for (int i = 0; i < 3; i++) {
        double fresh = latput_bench_glance(&pool->bench, clock, rows, 0);
        double reused = latput_bench_glance(&pool->bench, clock, rows, reuses);
        if (fabs(fresh - reused) < 0.2 * fresh + 100 / (double)rows)
            return;
    }
    forbid_reuse(&post->supply);
}

/* glibc's figures for a variant that is no trace: each input repeated on its own. */
static bool survey(const struct group *group, struct pool *pool, struct post *post)
{
    static double cycles[SURVEYED_ROWS];
    size_t rows = latput_min(pool->count, SURVEYED_ROWS), fastest = 0, slowest = 0;
    struct latput_sampler sampler = {group->clock, NULL, latput_seconds() + post->seconds_left / 2,
                                     &group->board->progress};
    const struct latput_timebase *base = &group->clock->base;
    struct latput_cost cost;
    struct latput_conditions conditions;

    /* Slow functions get fewer rows, so that the survey keeps to the time limit too. */
    double row_seconds =
        6e-9 * post->plan.throughput_cycles * base->ticks_per_cycle / base->ticks_per_ns;
    rows = latput_max(latput_min(rows, (size_t)(post->seconds_left / 2 / row_seconds)), 1);
    struct latput_task *task = latput_bench_survey(&pool->bench, rows, &cost, cycles);
    if (!latput_sample_round(&sampler, &task, 1, &conditions, &post->error))
        return false;
    for (size_t i = 0; i < rows; i++) {
        fastest = cycles[i] < cycles[fastest] ? i : fastest;
        slowest = cycles[i] > cycles[slowest] ? i : slowest;
    }
    post->survey = (struct survey){rows, cost.cycles, conditions.disturbed};
    post->plan.surveyed = true;
    post->plan.fastest_row = latput_bench_surveyed_row(&pool->bench, fastest, rows);
    post->plan.slowest_row = latput_bench_surveyed_row(&pool->bench, slowest, rows);
    return true;
}

/* Covering every listed row in every round, or four parts of drawn ones, must fit the time limit.
 */
static void fit_time_limit(const struct group *group, struct post *post)
{
    enum { CALLS_PER_ROW = 9 * 10 }; /* three loops, three passes, ten rounds */
    const struct latput_timebase *base = &group->clock->base;
    double row_seconds = CALLS_PER_ROW * post->plan.latency_cycles * base->ticks_per_cycle /
                         base->ticks_per_ns / 1e9;
    double rows = fmax(group->suite->settings->max_seconds, 1) / row_seconds;

    if (post->supply.order != LATPUT_CYCLIC && (double)post->supply.rows > rows)
        post->supply.rows = 0;
    post->supply.is_slow = rows < 4;
}

static bool pilot(const struct group *group, size_t member)
{
    struct post *post = &group->posts[member];
    size_t listed = post->supply.rows;
    struct pool pool;

    bool ready = latput_pool_open(&pool, &group->jobs[member], post, group->board,
                                  group->suite->settings->cold) &&
                 latput_pool_fill(&pool, listed ? listed : PILOT_ROWS, group->board->seed, post);
    if (ready) {
        latput_bench_pilot(&pool.bench, group->clock, pool.count, &post->plan);
        judge_reuse(&pool, group->clock, post);
    }
    const struct latput_inputs *inputs = group->jobs[member].inputs;
    if (ready && inputs->rows && !inputs->is_trace && listed > 0 && group->count == 1 &&
        !post->supply.single_use)
        ready = survey(group, &pool, post);
    latput_pool_close(&pool);
    if (ready)
        fit_time_limit(group, post);
    return ready;
}

void latput_prepare_function(const struct group *group, size_t member)
{
    const struct latput_job *job = &group->jobs[member];
    struct post *post = &group->posts[member];

    post->plan = (struct latput_plan){0};
    post->findings = (struct findings){0};
    post->bad_input =
        !latput_sources_check(job->inputs, &post->error) ||
        !latput_supply_of(job, group->suite->settings->cold, &post->supply, &post->error) ||
        !find_convention(job, post);
    if (post->bad_input || !run_checks(group, member))
        return;
    plan_links(job, post);
    if (job->inputs->per)
        post->units_per_call = mean_units(job);
    pilot(group, member);
}

void latput_search_function(const struct group *group, size_t member)
{
    const struct latput_job *job = &group->jobs[member];
    struct check check = {.job = job,
                          .post = &group->posts[member],
                          .seconds = 1,
                          .most_rows = latput_max(latput_listed_rows(job->inputs), 1 << 14)};
    latput_check(&check, group->board);
}
