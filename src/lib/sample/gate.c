#include "lib/sample/gate.h"

#include "lib/stats/estimate.h"
#include "lib/stats/thresholds.h"

#include <math.h>
#include <sys/resource.h>
#include <time.h>

enum { UNIT = LATPUT_CANARIES };

/* For one iteration. */
static struct latput_reading time_chain(const struct latput_gate *gate, latput_loop *chain,
                                        size_t iterations)
{
    chain(1, NULL); /* the work before may have evicted it */
    struct latput_reading reading = gate->clock->time(gate->clock, chain, iterations, NULL);
    return (struct latput_reading){(reading.ticks - gate->overhead.ticks) / (double)iterations,
                                   (reading.cycles - gate->overhead.cycles) / (double)iterations};
}

/* Part of the fences' time hides behind a chain, so an empty run would overstate it. What one
 * iteration takes beyond its length is right. The timer's step needs averaging out. */
static void track_overhead(struct latput_gate *gate, double iteration_ticks)
{
    enum { MEMORY = 24 };
    double bound = 2 * gate->clock->base.step_ticks + gate->clock->base.overhead_ticks / 4;
    double ticks = gate->clock->time(gate->clock, latput_arch_unit_chain, 1, NULL).ticks;
    double surprise = ticks - iteration_ticks - gate->overhead.ticks;

    gate->overhead_readings += gate->overhead_readings < MEMORY;
    if (fabs(surprise) < bound)
        gate->overhead.ticks += surprise / (gate->overhead_readings + 1);
}

static void probe(struct latput_gate *gate)
{
    static latput_loop *const canaries[] = {latput_arch_width_canary, latput_arch_window_canary};
    const struct latput_timebase *base = &gate->clock->base;
    struct latput_core_probe now = {.is_quiet = true};

    for (int i = 0; i < LATPUT_CANARIES; i++)
        now.canaries[i] = time_chain(gate, canaries[i], gate->iterations[i]).ticks;
    struct latput_reading unit = time_chain(gate, latput_arch_unit_chain, gate->iterations[UNIT]);
    now.ticks_per_cycle = unit.ticks / (base->pmu ? unit.cycles : LATPUT_CHAIN_LENGTH);
    for (int i = 0; i < LATPUT_CANARIES; i++) {
        now.canaries[i] *= LATPUT_CHAIN_LENGTH / unit.ticks;
        now.is_quiet &= now.canaries[i] <= base->canary_limits[i];
    }
    /* An interrupt in the chain makes the canaries look quick. */
    now.is_quiet &= now.ticks_per_cycle < LATPUT_INTERRUPTED_CHAIN * gate->last.ticks_per_cycle;
    if (now.is_quiet)
        track_overhead(gate, unit.ticks);
    gate->ticks_per_cycle = (gate->last.ticks_per_cycle + now.ticks_per_cycle) / 2;
    now.seconds = latput_seconds();
    gate->last = now;
    gate->activity->progress++;
}

/* Since the probe BEFORE. The PMU's cycles need no clock speed. */
static bool is_steady(const struct latput_gate *gate, struct latput_core_probe before)
{
    /* It wanders all the time, and further over a sample whose inputs take long to make. */
    double limit = LATPUT_CLOCK_CHANGE *
                   fmin(fmax((gate->last.seconds - before.seconds) / LATPUT_STALE_SECONDS, 1), 4);

    return before.is_quiet && gate->last.is_quiet &&
           (gate->clock->base.pmu ||
            fabs(gate->last.ticks_per_cycle / before.ticks_per_cycle - 1) < limit);
}

static bool is_out_of_patience(const struct latput_gate *gate)
{
    return gate->clock->lost || gate->waited_seconds > gate->patience_seconds;
}

bool latput_gate_passed(struct latput_gate *gate, double sample_seconds)
{
    struct latput_core_probe before = gate->last;
    bool is_long = sample_seconds > LATPUT_MIN_SAMPLES_SECONDS;

    probe(gate);
    /* Too dear to lose to one bad probe, and too long for the clock speed to stand still. */
    if (is_long && !is_steady(gate, before)) {
        probe(gate);
        gate->ticks_per_cycle = (before.ticks_per_cycle + gate->last.ticks_per_cycle) / 2;
    }
    if (is_long ? !before.is_quiet || !gate->last.is_quiet : !is_steady(gate, before)) {
        gate->waited_seconds += sample_seconds;
        if (!is_out_of_patience(gate))
            return false;
        gate->is_disturbed = true;
    }
    gate->passed[gate->passed_count++ % LATPUT_KEPT_PROBES] = gate->last;
    return true;
}

static void loosen(struct latput_timebase *base, double seconds)
{
    for (int i = 0; i < LATPUT_CANARIES; i++) {
        double *limit = &base->canary_limits[i];
        double loosest = LATPUT_LOOSEST_MARGIN * base->best_canaries[i][1];
        if (isfinite(base->best_canaries[i][0]) && *limit < loosest)
            *limit = fmin(*limit * (1 + 0.01 * seconds / LATPUT_LOOSENING_SECONDS), loosest);
    }
}

/* A sibling's work comes in bursts, so one quiet moment is a poor promise of the next. */
bool latput_gate_wait(struct latput_gate *gate, bool stays_put)
{
    enum { QUIET_PROBES = 3, BAD_PROBES_BEFORE_MOVING = 6 };
    double start = latput_seconds(), then = start;
    bool moved = false;

    for (unsigned quiet = 0, bad = 0; quiet < QUIET_PROBES && !is_out_of_patience(gate);) {
        struct latput_core_probe before = gate->last;
        probe(gate);
        quiet = is_steady(gate, before) ? quiet + 1 : 0;
        bad = gate->last.is_quiet ? 0 : bad + 1;
        if (stays_put && then - start > LATPUT_SPINNING_SECONDS)
            gate->patience_seconds = 0;
        if (!stays_put && bad > 0 && bad % BAD_PROBES_BEFORE_MOVING == 0) {
            latput_place_move_on(&gate->clock->base.place);
            moved = true;
        }
        double now = latput_seconds();
        gate->waited_seconds += now - then;
        loosen(&gate->clock->base, fmin(now - then, LATPUT_PREEMPTION_SECONDS));
        then = now;
    }
    return moved;
}

static struct latput_checkpoint checkpoint_now(void)
{
    struct rusage usage = {0};

    getrusage(RUSAGE_THREAD, &usage);
    double cpu_seconds = latput_seconds_on(CLOCK_THREAD_CPUTIME_ID);
    return (struct latput_checkpoint){latput_seconds(), cpu_seconds, usage.ru_nvcsw};
}

/* Every gap that could hide a preemption is followed by a checkpoint, so what the thread's clock
 * has lost since the last one was lost in this run. Time asleep is the function's own. */
static double preempted_seconds(struct latput_gate *gate, double run_seconds)
{
    struct latput_checkpoint before = gate->checkpoint, now = gate->checkpoint = checkpoint_now();
    double lost = now.seconds - before.seconds - (now.cpu_seconds - before.cpu_seconds);

    return now.sleeps == before.sleeps && lost > LATPUT_PREEMPTION_SECONDS / 2 &&
                   now.cpu_seconds > before.cpu_seconds
               ? fmin(lost, run_seconds)
               : 0;
}

struct latput_reading latput_gate_time(struct latput_gate *gate, latput_loop *loop,
                                       size_t iterations, void *data, double *lost_seconds)
{
    struct latput_clock *clock = gate->clock;

    if (latput_seconds() - fmax(gate->last.seconds, gate->run_seconds) > LATPUT_STALE_SECONDS) {
        bool was_quiet = gate->last.is_quiet;
        probe(gate);
        gate->last.is_quiet &= was_quiet;
    }
    if (latput_seconds() - gate->run_seconds > LATPUT_PREEMPTION_SECONDS ||
        gate->run_seconds - gate->checkpoint.seconds > 10 * LATPUT_PREEMPTION_SECONDS)
        gate->checkpoint = checkpoint_now();
    latput_enter(gate->activity, LATPUT_IN_CALL);
    latput_arch_clear_returns();
    /* Then this run and an empty one after it meet about the same mispredictions, which cancel. */
    clock->time(clock, loop, 0, data);
    struct latput_reading reading = clock->time(clock, loop, iterations, data);
    double seconds = reading.ticks / clock->base.ticks_per_ns / 1e9;
    double lost = seconds > LATPUT_PREEMPTION_SECONDS ? preempted_seconds(gate, seconds) : 0;

    reading.ticks -= lost * 1e9 * clock->base.ticks_per_ns;
    *lost_seconds += lost;
    gate->run_seconds = latput_seconds();
    return reading;
}

void latput_gate_open(struct latput_gate *gate, struct latput_clock *clock,
                      struct latput_activity *activity, double patience_seconds)
{
    enum { RUNS = 16, WINDOW_CANARY_CYCLES = 1000 };
    double ticks[RUNS], cycles[RUNS];
    /* The chain is two thirds of a sample, and each canary up to a third. */
    double third = clock->base.sample_ticks / clock->base.ticks_per_cycle / 3;
    size_t unit_iterations = (size_t)ceil(2 * third / LATPUT_CHAIN_LENGTH);

    *gate = (struct latput_gate){
        clock, activity, patience_seconds, .last.ticks_per_cycle = INFINITY,
        .iterations = {3 * unit_iterations, (size_t)ceil(third / WINDOW_CANARY_CYCLES),
                       unit_iterations}};
    for (size_t i = 0; i < RUNS; i++) {
        struct latput_reading idle = clock->time(clock, latput_arch_unit_chain, 0, NULL);
        ticks[i] = idle.ticks;
        cycles[i] = idle.cycles;
    }
    gate->overhead.ticks = latput_estimate(ticks, RUNS, LATPUT_TRIM, LATPUT_95_PERCENT).value;
    gate->overhead.cycles = latput_estimate(cycles, RUNS, LATPUT_TRIM, LATPUT_95_PERCENT).value;
    probe(gate);
    latput_gate_wait(gate, false);
}

static double quantile_of(const struct latput_gate *gate, size_t offset, double share)
{
    size_t count = latput_min(gate->passed_count, LATPUT_KEPT_PROBES);
    double values[LATPUT_KEPT_PROBES];

    for (size_t i = 0; i < count; i++)
        memcpy(&values[i], (const char *)&gate->passed[i] + offset, sizeof *values);
    return latput_quantile(values, count, share);
}

struct latput_conditions latput_gate_close(struct latput_gate *gate)
{
    struct latput_timebase *base = &gate->clock->base;

    /* A round of few samples still needs a few probes to be judged by. */
    for (int tries = 0; gate->passed_count < LATPUT_MIN_SAMPLES && tries < 16; tries++)
        latput_gate_passed(gate, 0);
    if (gate->passed_count == 0)
        gate->passed[gate->passed_count++] = gate->last;
    size_t iterations = gate->iterations[UNIT] / 3 + 1;
    double second_chain = time_chain(gate, latput_arch_second_chain, iterations).ticks;
    struct latput_conditions conditions = {
        base->ticks_per_ns /
            quantile_of(gate, offsetof(struct latput_core_probe, ticks_per_cycle), 0.5),
        .second_chain =
            second_chain / time_chain(gate, latput_arch_unit_chain, gate->iterations[UNIT]).ticks,
        gate->waited_seconds, gate->is_disturbed, latput_arch_core_kind() != base->core_kind};

    for (int i = 0; i < LATPUT_CANARIES; i++) {
        size_t member = offsetof(struct latput_core_probe, canaries) + i * sizeof(double);
        double *best = base->best_canaries[i], seen = quantile_of(gate, member, 0.25);
        conditions.canaries[i] = quantile_of(gate, member, 0.9);
        if (conditions.is_disturbed || conditions.is_on_other_core)
            continue;
        base->canary_limits[i] = fmin(base->canary_limits[i], LATPUT_CANARY_MARGIN * seen);
        best[1] = fmin(best[1], fmax(best[0], seen));
        best[0] = fmin(best[0], seen);
    }
    return conditions;
}

bool latput_was_quiet(const struct latput_conditions *conditions,
                      const struct latput_timebase *base)
{
    for (int i = 0; i < LATPUT_CANARIES; i++)
        if (conditions->canaries[i] > base->canary_limits[i])
            return false;
    return !conditions->is_disturbed && !conditions->is_on_other_core;
}
