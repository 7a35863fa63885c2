#include "measure/sampler.h"

#include "measure/stats.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { PASSES = 3, KEPT_LOOKS = 64 };

/* A look at the core between two samples. */
struct look {
    double ticks_per_cycle, canary;
    bool quiet;
};

/* In cycles, with the fences and the loop's entry still in. */
struct sample {
    struct latput_reading idle, busy; /* .ticks holds cycles by the timer here */
    size_t calls;
};

struct round {
    const struct latput_sampler *sampler;
    struct latput_clock *clock;
    struct latput_conditions *conditions;
    struct latput_reading overhead;
    unsigned overhead_readings;
    size_t unit_iterations, canary_iterations;
    struct look last;
    double canaries[KEPT_LOOKS], ticks_per_cycle[KEPT_LOOKS];
    size_t looks;
};

static struct latput_reading time_chain(struct round *round, latput_loop *chain, size_t iterations)
{
    double length = (double)(iterations * LATPUT_CHAIN_LENGTH);
    chain(1, NULL); /* the work before may have evicted it */
    struct latput_reading reading = round->clock->time(round->clock, chain, iterations, NULL);
    return (struct latput_reading){(reading.ticks - round->overhead.ticks) / length,
                                   (reading.cycles - round->overhead.cycles) / length};
}

/* Part of the fences' time hides behind a chain, so an empty run would overstate it. What one
 * iteration takes beyond its length is right. The timer's step needs averaging out. */
static void track_overhead(struct round *round, double ticks_per_addition)
{
    enum { MEMORY = 24 };
    double bound = 2 * round->clock->base.step_ticks + round->clock->base.overhead_ticks / 4;
    double ticks = round->clock->time(round->clock, latput_arch_unit_chain, 1, NULL).ticks;
    double surprise = ticks - LATPUT_CHAIN_LENGTH * ticks_per_addition - round->overhead.ticks;

    round->overhead_readings += round->overhead_readings < MEMORY;
    if (fabs(surprise) < bound)
        round->overhead.ticks += surprise / (round->overhead_readings + 1);
}

static struct look look_at_core(struct round *round)
{
    const struct latput_timebase *base = &round->clock->base;
    struct latput_reading canary = time_chain(round, latput_arch_canary, round->canary_iterations);
    struct latput_reading unit = time_chain(round, latput_arch_unit_chain, round->unit_iterations);
    struct look look = {base->pmu ? unit.ticks / unit.cycles : unit.ticks,
                        canary.ticks / unit.ticks, false};

    look.quiet = look.canary <= base->canary_limit;
    if (look.quiet)
        track_overhead(round, unit.ticks);
    if (round->sampler->progress)
        ++*round->sampler->progress;
    return look;
}

/* Whether the time between two looks can be trusted: no sibling, and one clock speed. */
static bool steady(struct look before, struct look after)
{
    return before.quiet && after.quiet &&
           fabs(after.ticks_per_cycle / before.ticks_per_cycle - 1) < 0.015;
}

static bool out_of_time(const struct round *round)
{
    return round->clock->lost || latput_seconds() > round->sampler->deadline;
}

/* A sibling's work comes in bursts, so one quiet moment is a poor promise of the next. */
static void wait_for_quiet(struct round *round)
{
    enum { QUIET_LOOKS = 4, BAD_LOOKS_BEFORE_MOVING = 6 };
    double start = latput_seconds();

    for (unsigned quiet = 0, bad = 0; quiet < QUIET_LOOKS;) {
        struct look before = round->last;
        round->last = look_at_core(round);
        quiet = steady(before, round->last) ? quiet + 1 : 0;
        if (out_of_time(round))
            break;
        bad = round->last.quiet ? 0 : bad + 1;
        if (bad > 0 && bad % BAD_LOOKS_BEFORE_MOVING == 0)
            latput_place_move_on(&round->clock->base.place);
    }
    round->conditions->waited_seconds += latput_seconds() - start;
}

static void start_round(struct round *round)
{
    enum { RUNS = 20 };
    struct latput_clock *clock = round->clock;
    double ticks[RUNS], cycles[RUNS];

    for (size_t i = 0; i < RUNS; i++) {
        struct latput_reading idle = clock->time(clock, latput_arch_unit_chain, 0, NULL);
        ticks[i] = idle.ticks;
        cycles[i] = idle.cycles;
    }
    round->overhead.ticks = latput_estimate(ticks, RUNS, LATPUT_TRIM, LATPUT_95_PERCENT).value;
    round->overhead.cycles = latput_estimate(cycles, RUNS, LATPUT_TRIM, LATPUT_95_PERCENT).value;

    /* The chain is about two thirds of a sample; the canary a third, on a six-wide core. */
    double sample_cycles = clock->base.sample_ticks / clock->base.ticks_per_cycle;
    round->unit_iterations = (size_t)ceil(sample_cycles * 2 / 3 / LATPUT_CHAIN_LENGTH);
    round->canary_iterations = 3 * round->unit_iterations;
    wait_for_quiet(round);
}

static long preemptions(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nivcsw;
}

/* Returns whether the sample counts. LENGTHY samples are too few, and too often preempted, for a
 * median to drop those that are; it is set from each sample for the next. */
static bool take_sample(struct round *round, struct latput_stretch stretch, bool *lengthy,
                        struct sample *sample)
{
    struct latput_clock *clock = round->clock;
    struct look before = round->last;
    bool watched = *lengthy;
    long preemptions_before = watched ? preemptions() : 0;

    latput_arch_clear_returns();
    /* In this order the two runs that count meet about the same mispredictions, which cancel. */
    clock->time(clock, stretch.loop, 0, stretch.data);
    sample->busy = clock->time(clock, stretch.loop, stretch.iterations, stretch.data);
    sample->idle = clock->time(clock, stretch.loop, 0, stretch.data);
    round->last = look_at_core(round);

    *lengthy = sample->busy.ticks > 200e3 * clock->base.ticks_per_ns;
    bool preempted = watched && !clock->base.pmu && preemptions() != preemptions_before;
    double ticks_per_cycle = (before.ticks_per_cycle + round->last.ticks_per_cycle) / 2;
    sample->idle.ticks /= ticks_per_cycle;
    sample->busy.ticks /= ticks_per_cycle;
    sample->calls = stretch.calls;

    if (preempted || !steady(before, round->last)) {
        if (!out_of_time(round))
            return false;
        round->conditions->disturbed = true;
        round->conditions->preempted |= preempted;
    }
    round->canaries[round->looks % KEPT_LOOKS] = round->last.canary;
    round->ticks_per_cycle[round->looks++ % KEPT_LOOKS] = ticks_per_cycle;
    return true;
}

static size_t samples_of(const struct latput_task *task)
{
    return task->laps * task->parts * PASSES;
}

static void sample_pass(struct round *round, struct latput_task *task, struct sample *samples)
{
    bool afresh = true, lengthy = true;

    for (size_t step = 0; step < task->laps * task->parts; step += !afresh) {
        double start = latput_seconds();
        struct latput_stretch stretch = task->prepare(task, step % task->parts, afresh);
        /* After a long preparation the last look says little about now. */
        if (latput_seconds() - start > 30e-6)
            round->last = look_at_core(round);
        afresh = !take_sample(round, stretch, &lengthy, &samples[step * PASSES]);
        if (afresh)
            wait_for_quiet(round);
    }
}

static double cycles_of(struct latput_reading reading, bool by_pmu)
{
    return by_pmu ? reading.cycles : reading.ticks;
}

static double idle_cycles(const struct sample *samples, size_t count, bool by_pmu, double *work)
{
    for (size_t i = 0; i < count; i++)
        work[i] = cycles_of(samples[i].idle, by_pmu);
    return latput_estimate(work, count, 0.34, LATPUT_95_PERCENT).value;
}

/* A quantile of one part's passes, per call. */
static double part_cycles(const struct sample *passes, bool by_pmu, double idle, double share)
{
    double cycles[PASSES];
    for (size_t i = 0; i < PASSES; i++)
        cycles[i] = cycles_of(passes[i].busy, by_pmu) - idle;
    return latput_quantile(cycles, PASSES, share) / (double)passes->calls;
}

/* Each lap is like a short round of its own, so laps are trimmed as rounds are. */
static double reduce(const struct latput_task *task, const struct sample *samples, bool by_pmu,
                     double *work)
{
    double idle = idle_cycles(samples, samples_of(task), by_pmu, work);

    for (size_t lap = 0; lap < task->laps; lap++) {
        double cycles = 0, calls = 0;
        for (size_t part = 0; part < task->parts; part++, samples += PASSES) {
            double median = part_cycles(samples, by_pmu, idle, 0.5);
            cycles += median * (double)samples->calls;
            calls += (double)samples->calls;
            if (task->part_cycles)
                task->part_cycles[part] = median;
        }
        work[lap] = cycles / calls;
    }
    return latput_estimate(work, task->laps, 0.25, LATPUT_95_PERCENT).value;
}

/* Whether some part is far slower than the others even at its best. */
static bool has_rare_inputs(const struct latput_task *task, const struct sample *samples,
                            double *work)
{
    for (size_t part = 0; part < task->parts; part++)
        work[part] = part_cycles(samples + part * PASSES, false, 0, 0);
    double typical = latput_quantile(work, task->parts, 0.5);
    return work[task->parts - 1] > 1.4 * typical;
}

static void summarize(struct latput_task *task, const struct sample *samples, bool pmu,
                      double *work)
{
    struct latput_cost *cost = task->cost;

    cost->elapsed_cycles = reduce(task, samples, false, work);
    cost->cycles = pmu ? reduce(task, samples, true, work) : cost->elapsed_cycles;
    cost->rare = has_rare_inputs(task, samples, work);
    cost->laps = task->laps;
    cost->calls = 0;
    for (size_t i = 0; i < samples_of(task); i++)
        cost->calls += samples[i].calls;
}

static struct latput_stretch prepare_plain(struct latput_task *task, size_t part, bool afresh)
{
    struct latput_stretch stretch = ((struct latput_plain_task *)task)->stretch;
    (void)part;
    if (afresh)
        stretch.loop(stretch.iterations / 4, stretch.data);
    return stretch;
}

struct latput_plain_task latput_plain_task(struct latput_stretch stretch, struct latput_cost *cost)
{
    return (struct latput_plain_task){
        {.prepare = prepare_plain, .parts = 1, .laps = 1, .cost = cost}, stretch};
}

size_t latput_fit_iterations(struct latput_clock *clock, latput_loop *loop, void *data)
{
    const size_t most = (size_t)1 << 24;
    double idle = INFINITY;

    for (int i = 0; i < 3; i++)
        idle = fmin(idle, clock->time(clock, loop, 0, data).ticks);
    /* A costly set-up is taken out, but its jitter is not. */
    double wanted = fmax(clock->base.sample_ticks, fmin(20 * idle, 1e6 * clock->base.ticks_per_ns));
    for (size_t iterations = 1; iterations <= most; iterations *= 4) {
        double ticks = clock->time(clock, loop, iterations, data).ticks;
        ticks = fmin(ticks, clock->time(clock, loop, iterations, data).ticks) - idle;
        if (ticks > wanted / 4)
            return (size_t)ceil((double)iterations * wanted / ticks);
    }
    return 0;
}

static void finish_conditions(struct round *round)
{
    struct latput_conditions *conditions = round->conditions;
    size_t looks = latput_min(round->looks, KEPT_LOOKS);

    conditions->canary = latput_quantile(round->canaries, looks, 0.5);
    conditions->ghz =
        round->clock->base.ticks_per_ns / latput_quantile(round->ticks_per_cycle, looks, 0.5);
    size_t iterations = round->unit_iterations / 3 + 1;
    conditions->second_chain =
        time_chain(round, latput_arch_second_chain, iterations).ticks / round->last.ticks_per_cycle;
}

static double count_event(struct round *round, const struct latput_tally *tally,
                          struct latput_task *task)
{
    double passes[PASSES];

    for (size_t pass = 0; pass < PASSES; pass++) {
        double events = 0, calls = 0;
        for (size_t part = 0; part < task->parts; part++) {
            struct latput_stretch stretch = task->prepare(task, part, part == 0);
            events += latput_tally_count(tally, stretch.loop, stretch.iterations, stretch.data);
            calls += (double)stretch.calls;
            if (round->sampler->progress)
                ++*round->sampler->progress;
        }
        if (isnan(events))
            return NAN;
        passes[pass] = events / calls;
    }
    return latput_quantile(passes, PASSES, 0.5);
}

static bool count_events(struct round *round, struct latput_task *const *tasks, size_t count,
                         struct latput_error *error)
{
    const struct latput_events *events = round->sampler->events;

    for (size_t event = 0; events && event < events->count; event++) {
        struct latput_tally tally;
        bool lost = false;
        if (!latput_tally_open(&tally, &events->list[event], &round->clock->base.place, error))
            return false;
        for (size_t i = 0; i < count; i++) {
            tasks[i]->cost->events[event] = count_event(round, &tally, tasks[i]);
            lost |= isnan(tasks[i]->cost->events[event]);
        }
        if (!latput_tally_close(&tally, error))
            return false;
        if (lost)
            return latput_fail(error, "the counter for '%s' was lost in mid-run",
                               tally.event->name);
    }
    return true;
}

bool latput_sample_round(const struct latput_sampler *sampler, struct latput_task *const *tasks,
                         size_t count, struct latput_conditions *conditions,
                         struct latput_error *error)
{
    struct round round = {.sampler = sampler, .clock = sampler->clock, .conditions = conditions};
    size_t total = 1;

    for (size_t i = 0; i < count; i++)
        total += samples_of(tasks[i]);
    struct sample *samples = calloc(total, sizeof *samples + sizeof(double));
    if (!samples)
        return latput_fail(error, "out of memory");

    *conditions = (struct latput_conditions){0};
    start_round(&round);
    for (size_t pass = 0; pass < PASSES; pass++)
        for (size_t i = 0, first = 0; i < count; first += samples_of(tasks[i++]))
            sample_pass(&round, tasks[i], samples + first + pass);
    finish_conditions(&round);
    for (size_t i = 0, first = 0; i < count; first += samples_of(tasks[i++]))
        summarize(tasks[i], samples + first, round.clock->base.pmu, (double *)(samples + total));
    free(samples);
    return latput_clock_check(round.clock, error) && count_events(&round, tasks, count, error);
}
