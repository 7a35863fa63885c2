#include "lib/counter/clock.h"

#include "lib/stats/estimate.h"
#include "lib/stats/thresholds.h"

#include <linux/perf_event.h>
#include <math.h>

static const struct latput_event cycles_event = {.type = PERF_TYPE_HARDWARE,
                                                 .config = PERF_COUNT_HW_CPU_CYCLES};

static struct latput_reading time_with_timer(struct latput_clock *clock, latput_loop *loop,
                                             size_t iterations, void *data)
{
    (void)clock;
    uint64_t start = latput_arch_ticks();
    loop(iterations, data);
    return (struct latput_reading){.ticks = (double)(latput_arch_ticks() - start)};
}

static struct latput_reading time_with_pmu(struct latput_clock *clock, latput_loop *loop,
                                           size_t iterations, void *data)
{
    uint64_t before = 0, after = 0;
    clock->lost |= !latput_perf_read(&clock->cycles, &before);
    if (clock->base.read_traps)
        latput_arch_clear_returns();
    struct latput_reading reading = time_with_timer(clock, loop, iterations, data);
    clock->lost |= !latput_perf_read(&clock->cycles, &after);
    reading.cycles = (double)(after - before);
    return reading;
}

static int open_counter(struct latput_clock *clock, const struct latput_timebase *base)
{
    *clock = (struct latput_clock){
        .base = *base, .cycles.fd = -1, .time = base->pmu ? time_with_pmu : time_with_timer};
    return base->pmu ? latput_perf_open(&clock->cycles, &cycles_event, &base->place) : 0;
}

bool latput_clock_open(struct latput_clock *clock, const struct latput_timebase *base,
                       struct latput_error *error)
{
    if (!latput_place_pin(&base->place, error))
        return false;
    int code = open_counter(clock, base);
    return code == 0 ||
           latput_fail(error, "the cycle counter was lost: %s", latput_perf_cause(code));
}

void latput_clock_close(struct latput_clock *clock)
{
    latput_perf_close(&clock->cycles);
}

bool latput_clock_check(const struct latput_clock *clock, struct latput_error *error)
{
    if (clock->lost || (clock->cycles.fd >= 0 && !latput_perf_intact(&clock->cycles)))
        return latput_fail(error, "the cycle counter was lost in mid-run, probably to another "
                                  "profiler; --counter calibrated does not need it");
    return true;
}

/* Whatever disturbs a run adds to it, so the least of a few is the best. */
static struct latput_reading least_reading(struct latput_clock *clock, size_t iterations)
{
    struct latput_reading least = {INFINITY, INFINITY};
    for (int i = 0; i < 5; i++) {
        struct latput_reading reading =
            clock->time(clock, latput_arch_unit_chain, iterations, NULL);
        least.ticks = fmin(least.ticks, reading.ticks);
        least.cycles = fmin(least.cycles, reading.cycles);
    }
    return least;
}

static void spin(size_t iterations, void *data)
{
    (void)data;
    for (; iterations > 0; iterations--)
        __asm__ volatile("" : "+r"(iterations));
}

/* A step need not be a whole number of ticks: 24 MHz scaled to 1 GHz reads 41, 42, 83, 84. So two
 * neighbours are one value, and only a longer run of them shows a step of one. */
double latput_timer_step(double *ticks, size_t count)
{
    size_t gaps = 0;

    latput_sort(ticks, count);
    double first = ticks[0], last = first; /* of the latest neighbours */
    for (size_t i = 1; i < count; i++) {
        double reading = ticks[i];
        if (reading - last > 1) {
            ticks[gaps++] = reading - first;
            first = reading;
        } else if (reading - first > 1) {
            return 1;
        }
        last = reading;
    }
    return gaps < 3 ? 0 : latput_quantile(ticks, gaps, 0.25);
}

static double measure_step(struct latput_clock *clock)
{
    enum { RUNS = 128 };
    double ticks[RUNS];

    for (size_t i = 0; i < RUNS; i++)
        ticks[i] = clock->time(clock, spin, 3 * i, NULL).ticks;
    double step = latput_timer_step(ticks, RUNS);
    if (step > 0)
        return step;

    /* The runs were hardly longer than a step: watch it change. */
    step = INFINITY;
    for (int i = 0; i < 8; i++) {
        uint64_t start = latput_arch_ticks(), next;
        while ((next = latput_arch_ticks()) == start)
            continue;
        step = fmin(step, (double)(next - start));
    }
    return step;
}

struct instant {
    double seconds;
    uint64_t ticks;
};

/* The timer and the wall clock together, from the least interrupted of a few tries. */
static struct instant instant_now(void)
{
    struct instant best = {0};
    uint64_t least = UINT64_MAX;

    for (int i = 0; i < 4; i++) {
        uint64_t before = latput_arch_ticks();
        double seconds = latput_seconds();
        uint64_t took = latput_arch_ticks() - before;
        if (took < least) {
            least = took;
            best = (struct instant){seconds, before + took / 2};
        }
    }
    return best;
}

static void measure_timer(struct latput_timebase *base)
{
    enum { RUNS = 32 };
    struct latput_clock clock;
    double overheads[RUNS];

    open_counter(&clock, base);
    struct instant start = instant_now();
    base->step_ticks = measure_step(&clock);
    for (size_t i = 0; i < RUNS; i++)
        overheads[i] = clock.time(&clock, latput_arch_unit_chain, 0, NULL).ticks;
    base->overhead_ticks = latput_estimate(overheads, RUNS, 0.1, LATPUT_95_PERCENT).value;

    /* Long enough for the step not to matter; the same runs warm the core up. */
    size_t iterations = 512;
    double ticks;
    while ((ticks = least_reading(&clock, iterations).ticks) < 1000 * base->step_ticks)
        iterations *= 2;
    base->ticks_per_cycle =
        (ticks - base->overhead_ticks) / (double)iterations / LATPUT_CHAIN_LENGTH;
    struct instant end = instant_now();
    base->ticks_per_ns = (double)(end.ticks - start.ticks) / (end.seconds - start.seconds) / 1e9;
    base->sample_ticks = fmax(
        LATPUT_SAMPLE_NS * base->ticks_per_ns,
        fmax(LATPUT_SAMPLE_STEPS * base->step_ticks, LATPUT_SAMPLE_FENCES * base->overhead_ticks));
}

/* NULL if the open counter can be trusted, else why not. */
static const char *distrust(struct latput_clock *clock)
{
    enum { ITERATIONS = 200 };
    struct latput_error ignored;
    double none = least_reading(clock, 0).cycles;
    double once = least_reading(clock, ITERATIONS).cycles - none;
    double twice = least_reading(clock, 2 * ITERATIONS).cycles - none;
    double per_addition = once / (ITERATIONS * LATPUT_CHAIN_LENGTH);

    if (!latput_clock_check(clock, &ignored))
        return "the counter is multiplexed, or held by another program";
    if (twice <= 0)
        return "the counter opens but does not move";
    /* A busy sibling can slow the chain, and a few cores take two cycles to add. */
    if (fabs(twice / once - 2) > 0.4 || per_addition < 0.95 || per_addition > 2.5)
        return "the counter is out of proportion to the work done";
    return NULL;
}

static bool read_traps(const struct latput_clock *clock)
{
    uint64_t least = UINT64_MAX, count;

    for (int i = 0; i < 5; i++) {
        uint64_t start = latput_arch_ticks();
        latput_perf_read(&clock->cycles, &count);
        least = latput_min(least, latput_arch_ticks() - start);
    }
    return !clock->cycles.page || (double)least > LATPUT_TRAP_CYCLES * clock->base.ticks_per_cycle;
}

static struct latput_refusal try_pmu(struct latput_timebase *base)
{
    struct latput_clock clock;

    base->pmu = true;
    int code = open_counter(&clock, base);
    struct latput_refusal refusal = {code ? latput_perf_cause(code) : distrust(&clock),
                                     latput_perf_cure(code)};
    base->pmu = !refusal.cause;
    if (base->pmu) {
        base->user_access = clock.cycles.page != NULL;
        base->read_traps = clock.base.read_traps = read_traps(&clock);

        base->sample_ticks =
            fmax(base->sample_ticks,
                 LATPUT_SAMPLE_READS * least_reading(&clock, 0).cycles * base->ticks_per_cycle);
    }
    latput_clock_close(&clock);
    return refusal;
}

bool latput_timebase_probe(struct latput_timebase *base, enum latput_counter counter,
                           const struct latput_core *core, struct latput_refusal *refusal,
                           struct latput_error *error)
{
    double width_limit = LATPUT_KNOWN_WIDTH_MARGIN * LATPUT_CHAIN_LENGTH / fmax(core->width, 1);

    *base =
        (struct latput_timebase){.place = base->place,
                                 .core_kind = latput_arch_core_kind(),
                                 .best_canaries = {{INFINITY, INFINITY}, {INFINITY, INFINITY}},
                                 .canary_limits = {core->width ? width_limit : INFINITY, INFINITY}};
    measure_timer(base);
    if (counter == LATPUT_COUNTER_CALIBRATED)
        *refusal =
            (struct latput_refusal){"the calibrated counter was asked for", "--counter auto"};
    else
        *refusal = try_pmu(base);
    if (counter == LATPUT_COUNTER_PMU && !base->pmu)
        return latput_fail(error, "cannot count cycles with the PMU: %s%s%s", refusal->cause,
                           refusal->cure ? "; it needs " : "", refusal->cure ? refusal->cure : "");
    return true;
}
