#include "scripted_machine.h"

#include "lib/experiment/user_loops.h"

#include <glib.h>
#include <math.h>
#include <sys/resource.h>
#include <time.h>

#define TICKS_PER_NS 2.4

enum {
    FENCE_CYCLES = 80,
    WINDOW_CANARY_CYCLES = 1000,
    INTERRUPT_CYCLES = 30000,

    PROCESS_CYCLES = 2000000,
};

static struct machine {
    struct script script;
    double cycles, counted_cycles, ticks;
    double next_interrupt;
    uint64_t random;
    unsigned round;
} machine;

struct subject {
    struct script script;
    uint64_t calls;
};

static bool has_sibling(void)
{
    return machine.script.sibling_share &&
           fmod(machine.cycles, machine.script.sibling_period) >=
               (1 - machine.script.sibling_share) * machine.script.sibling_period;
}

static bool is_on_other_core(void)
{
    return machine.script.other_core_every && machine.round % machine.script.other_core_every == 1;
}

static void elapse(double cycles)
{
    bool is_slow =
        machine.script.clock_halves_at && machine.cycles > machine.script.clock_halves_at;

    machine.cycles += cycles;
    machine.ticks += cycles * TICKS_PER_NS / SCRIPTED_GHZ * (is_slow ? 2 : 1);
}

static void elapse_with_interrupts(double cycles)
{
    elapse(cycles);
    while (machine.script.interrupt_distance && machine.next_interrupt < machine.cycles) {
        double share = (double)latput_scale(latput_random(&machine.random), 1000) / 1000;
        machine.next_interrupt += machine.script.interrupt_distance * (0.5 + share);
        elapse(INTERRUPT_CYCLES);
    }
}

/* A sibling comes and goes in the middle of the work too. */
static void execute_cycles(double cycles, double factor_with_sibling)
{
    while (cycles > 0) {
        double part = fmin(cycles, 2000), taken = part * (has_sibling() ? factor_with_sibling : 1);
        machine.counted_cycles += taken;
        elapse_with_interrupts(taken);
        cycles -= part;
    }
}

static void work(size_t iterations, void *data)
{
    struct subject *subject = data;
    const struct script *script = &subject->script;
    const uint64_t before = subject->calls, after = subject->calls += iterations;
    double calls = (double)(iterations + latput_min(after, script->early_calls) -
                            latput_min(before, script->early_calls));
    double cycles = script->cycles * calls * pow(1 + script->growth, log2((double)after + 1));
    const uint64_t periods = script->period ? after / script->period - before / script->period : 0;

    execute_cycles((cycles + script->periodic_cycles * (double)periods) *
                       (is_on_other_core() ? 1.5 : 1),
                   machine.script.sibling_is_light ? 1.25 : 2);
    elapse_with_interrupts(script->kernel_cycles * (double)iterations);
}

static struct latput_reading time_scripted(struct latput_clock *clock, latput_loop *loop,
                                           size_t iterations, void *data)
{
    const struct machine before = machine;
    const double count = (double)iterations,
                 rise = 1 + (machine.round > 2 ? machine.script.canary_rise : 0);

    execute_cycles(FENCE_CYCLES, 1);
    if (loop == latput_arch_unit_chain)
        execute_cycles(count * LATPUT_CHAIN_LENGTH, 1);
    else if (loop == latput_arch_second_chain)
        execute_cycles(count * LATPUT_CHAIN_LENGTH * (3 + machine.script.multiplication_error), 1);
    else if (loop == latput_arch_width_canary)
        execute_cycles(count * LATPUT_CHAIN_LENGTH / 6 * rise,
                       machine.script.sibling_is_light ? 1.01 : 2);
    else if (loop == latput_arch_window_canary)
        execute_cycles(count * WINDOW_CANARY_CYCLES * rise, 1.4);
    else
        loop(iterations, data);
    return (struct latput_reading){machine.ticks - before.ticks,
                                   clock->base.pmu ? machine.counted_cycles - before.counted_cycles
                                                   : 0};
}

bool __wrap_latput_clock_open(struct latput_clock *clock, const struct latput_timebase *base,
                              struct latput_error *error)
{
    (void)error;
    *clock = (struct latput_clock){*base, .cycles.fd = -1, .time = time_scripted};
    return true;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    const long ns = (long)(machine.ticks / TICKS_PER_NS);

    (void)clock;
    *now = (struct timespec){ns / 1000000000, ns % 1000000000};
    return 0;
}

int __wrap_getrusage(int who, struct rusage *usage)
{
    (void)who;
    *usage = (struct rusage){0};
    return 0;
}

size_t __wrap_latput_resident_bytes(void)
{
    return 0;
}

void __wrap_latput_place_move_on(struct latput_place *place)
{
    (void)place;
    elapse_with_interrupts(60e3 * SCRIPTED_GHZ);
}

uint64_t __wrap_latput_arch_core_kind(void)
{
    return is_on_other_core();
}

static bool execute(struct latput_measurement_set *set, size_t first)
{
    machine.round += set->members->slot->request.step == LATPUT_SAMPLE;
    for (size_t i = 0; i < set->count; i++) {
        const struct latput_measurement *member = &set->members[(first + i) % set->count];
        elapse_with_interrupts(PROCESS_CYCLES);
        if (member->slot->request.is_due)
            latput_serve(member, set->shared);
    }
    return true;
}

static struct outcome measure(const struct script *scripts, size_t count)
{
    static struct latput_job_slot slots[2];
    static struct latput_measurement members[2];
    struct subject subjects[2];
    struct latput_user_loops loops[2];
    struct latput_shared shared = {
        0.01, 2,
        .base = {.pmu = scripts->has_pmu,
                 .ticks_per_ns = TICKS_PER_NS,
                 .step_ticks = 1,
                 .overhead_ticks = FENCE_CYCLES * TICKS_PER_NS / SCRIPTED_GHZ,
                 .ticks_per_cycle = TICKS_PER_NS / SCRIPTED_GHZ,
                 .sample_ticks = 10000,
                 .best_canaries = {{INFINITY, INFINITY}, {INFINITY, INFINITY}},
                 .canary_limits = {1.1 * LATPUT_CHAIN_LENGTH / 6, INFINITY}}};

    machine = (struct machine){*scripts};
    memset(slots, 0, sizeof slots);
    for (size_t i = 0; i < count; i++) {
        subjects[i] = (struct subject){scripts[i]};
        loops[i] = (struct latput_user_loops){{NULL, work}, &subjects[i]};
        members[i] = (struct latput_measurement){"", &latput_user_loops_experiment, &loops[i],
                                                 i > 0 ? members : NULL, &slots[i]};
    }
    g_assert_true(
        latput_measure(&(struct latput_measurement_set){members, count, &shared, 1, 2, execute}));

    const struct latput_job_result *result = &members[count - 1].result;
    struct outcome outcome = {result->status,
                              result->error,
                              result->metrics->figure,
                              members[count - 1].history.count,
                              machine.ticks / TICKS_PER_NS / 1e9,
                              result->ratios[LATPUT_HEADLINE_THROUGHPUT]};
    for (size_t i = 0; i < count; i++)
        latput_history_free(&members[i].history);
    return outcome;
}

struct outcome measure_script(struct script script)
{
    return measure(&script, 1);
}

struct outcome compare_scripts(struct script baseline, struct script rival)
{
    return measure((struct script[]){baseline, rival}, 2);
}
