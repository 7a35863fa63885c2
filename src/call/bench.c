#include "call/bench.h"

#include <math.h>
#include <stdlib.h>

enum {
    STAGING_BYTES = 16 << 10, /* with the buffers, still within any L1 cache */
    FEWEST_STAGED = 512,
    DRAWN_PER_PART = 512, /* drawing more would take longer than timing them */
    DRAWN_PER_ROUND = 1024,
    FEWEST_PARTS = 4, /* so that one with a rare slow input stands out */
    SAMPLES_PER_PASS = 32,
};

static size_t divide_up(size_t value, size_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static size_t frame_bytes(const struct latput_bench *bench)
{
    return latput_plan_frame_bytes(bench->plan);
}

static size_t most_staged(const struct latput_bench *bench)
{
    return latput_max(FEWEST_STAGED, STAGING_BYTES / latput_max(frame_bytes(bench), 8));
}

bool latput_bench_open(struct latput_bench *bench, const void *function,
                       const struct latput_timebase *base, struct latput_error *error)
{
    bench->sample_cycles = base->sample_ticks / base->ticks_per_cycle;
    bench->workshop =
        (struct latput_workshop){.function = function, .convention = &bench->plan->convention};
    bench->staging =
        aligned_alloc(64, latput_round_up((most_staged(bench) + 1) * frame_bytes(bench) + 1, 64));
    if (!bench->staging)
        return latput_fail(error, "out of memory");
    return latput_workshop_open(&bench->workshop, &bench->random, error);
}

void latput_bench_close(struct latput_bench *bench)
{
    latput_workshop_close(&bench->workshop);
    free(bench->staging);
}

/* Frames are a few words long: a call of memcpy would cost more than the copy. */
static inline void copy_frame(unsigned char *to, const unsigned char *from, size_t bytes)
{
    for (size_t i = 0; i < bytes; i += 8)
        memcpy(to + i, from + i, 8);
}

/* Copies CALLS frames to the staging area, going round ROWS rows; shuffles as it goes. */
static void stage(struct latput_bench *bench, size_t first, size_t rows, size_t calls, bool shuffle)
{
    const size_t bytes = frame_bytes(bench);
    unsigned char *staging = bench->staging;
    uint64_t random = bench->random;

    if (bench->refresh)
        bench->refresh(bench->owner, first, rows);
    for (size_t call = 0, row = 0; call < calls; call++, row = row + 1 == rows ? 0 : row + 1) {
        size_t place = shuffle ? latput_scale(latput_random(&random), call + 1) : call;
        if (place != call)
            copy_frame(staging + call * bytes, staging + place * bytes, bytes);
        copy_frame(staging + place * bytes, bench->frames + (first + row) * bytes, bytes);
    }
    bench->random = random;
}

static size_t part_start(const struct latput_bench_task *task, size_t part)
{
    /* On a multiple of the unrolling where that costs little. */
    size_t start = task->rows * part / task->task.parts;
    return part < task->task.parts && task->rows / task->task.parts >= 16 ? start / 4 * 4 : start;
}

static struct latput_stretch stage_part(struct latput_bench_task *task, size_t part, bool shuffle)
{
    size_t first = part_start(task, part), rows = part_start(task, part + 1) - first;
    size_t calls = rows * task->repeats;

    stage(task->bench, task->first_row + first, rows, task->design.frame_bytes ? calls : 1,
          shuffle);
    return (struct latput_stretch){task->loop, task->bench->staging, calls, calls};
}

/* A new copy of the loop gives every branch in the function a new history, so what the predictor
 * learnt of this order of inputs is void. The warm-up teaches it only what holds in any order. */
static void start_afresh(struct latput_bench_task *task, size_t part)
{
    struct latput_bench *bench = task->bench;
    bool trace = bench->supply.order == LATPUT_TRACE && task->rows > 1;

    task->loop = latput_workshop_build(&bench->workshop, &task->design, &bench->random);
    if (bench->plan->throughput_cycles > 1000 * bench->sample_cycles)
        return;
    for (size_t i = 0; i < (trace ? 3 : 1); i++) {
        struct latput_stretch warm_up = stage_part(
            task, (part + task->task.parts - 1 + i * task->task.parts / 4) % task->task.parts,
            bench->supply.order != LATPUT_CYCLIC);
        warm_up.loop(task->rows > 1 ? warm_up.iterations : divide_up(warm_up.iterations, 8),
                     warm_up.data);
    }
}

static struct latput_stretch prepare(struct latput_task *any, size_t part, bool afresh)
{
    struct latput_bench_task *task = (struct latput_bench_task *)any;

    if (afresh || (part == 0 && task->rows > 1))
        start_afresh(task, part);
    return stage_part(task, part, task->bench->supply.order == LATPUT_SHUFFLED);
}

static void size_samples(struct latput_bench_task *task, size_t calls)
{
    const struct latput_bench *bench = task->bench;
    const struct latput_supply *supply = &bench->supply;
    size_t part_rows = supply->most_rows ? latput_min(calls, supply->most_rows) : calls;

    if (supply->rows == 0) {
        part_rows = divide_up(part_rows, divide_up(part_rows, DRAWN_PER_PART));
        part_rows = part_rows < 16 ? part_rows : part_rows / 4 * 4;
        /* Slow functions see fewer inputs in a round, and so get more rounds. */
        size_t parts = latput_min(DRAWN_PER_ROUND / part_rows, SAMPLES_PER_PASS);
        double samples_per_call = bench->plan->latency_cycles / bench->sample_cycles;
        task->task.parts =
            latput_max((size_t)((double)parts / fmax(samples_per_call, 1)), FEWEST_PARTS);
        task->task.parts = supply->is_slow ? 1 : task->task.parts;
        task->rows = task->task.parts * part_rows;
    } else {
        task->rows =
            supply->order == LATPUT_CYCLIC ? latput_min(supply->rows, part_rows) : supply->rows;
        task->task.parts = divide_up(task->rows, part_rows < 20 ? part_rows : part_rows - 4);
        if (task->rows <= part_rows)
            task->task.parts = 1;
        part_rows = divide_up(task->rows, task->task.parts);
    }
    size_t times = latput_max(calls / part_rows, 1);
    bool once = supply->order == LATPUT_TRACE || supply->single_use;
    task->repeats = once ? 1 : times;
}

static size_t calls_in(const struct latput_bench *bench, double cycles_per_call)
{
    size_t calls = (size_t)ceil(bench->sample_cycles / fmax(cycles_per_call, 2));
    return calls < 16 ? calls : latput_round_up(calls, 4);
}

static struct latput_bench_task *set_up(struct latput_bench *bench, int loop)
{
    const struct latput_plan *plan = bench->plan;
    struct latput_bench_task *task = &bench->tasks[loop];
    struct latput_design design = latput_plan_design(plan, loop);
    /* Filling and draining the pipeline adds some 40 cycles to a sample. Latency is steady enough
     * for that to show, so its samples are longer; so are those that have only one part. */
    double cycles = design.link.arguments ? plan->latency_cycles / 2 : plan->throughput_cycles;

    *task = (struct latput_bench_task){
        {.prepare = prepare, .parts = 1, .laps = 1}, bench, design, .rows = 1};
    if (design.callee != LATPUT_THE_FUNCTION) {
        task->repeats = calls_in(bench, design.link.delays      ? 4 + 3.0 * design.link.delays
                                        : design.link.arguments ? 2
                                                                : 4);
    } else if (loop == LATPUT_LOOP_FASTEST || loop == LATPUT_LOOP_SLOWEST) {
        task->first_row = bench->extremes_row + (loop == LATPUT_LOOP_SLOWEST);
        task->repeats = calls_in(bench, cycles);
    } else if (bench->supply.rows == 1) {
        size_samples(task, calls_in(bench, cycles / 2));
    } else {
        task->design.frame_bytes = frame_bytes(bench);
        size_samples(task, latput_min(calls_in(bench, cycles), most_staged(bench)));
    }
    /* The loops that make the figures go through their inputs several times, if that is quick. */
    if ((loop == LATPUT_LOOP_THROUGHPUT || (design.link.arguments && !design.link.delays)) &&
        cycles < 4 * bench->sample_cycles)
        task->task.laps =
            divide_up(latput_max(bench->effort, 1) * (task->design.frame_bytes ? FEWEST_PARTS : 2),
                      task->task.parts);
    return task;
}

size_t latput_bench_rows(struct latput_bench *bench)
{
    size_t rows = set_up(bench, LATPUT_LOOP_THROUGHPUT)->rows;
    return bench->plan->path_count ? latput_max(rows, set_up(bench, LATPUT_LOOP_LATENCY)->rows)
                                   : rows;
}

size_t latput_bench_tasks(struct latput_bench *bench, uint64_t wanted, struct latput_round *round,
                          struct latput_task **tasks)
{
    size_t count = 0;
    for (int loop = 0; loop < LATPUT_MAX_LOOPS; loop++)
        if (wanted >> loop & 1) {
            tasks[count] = &set_up(bench, loop)->task;
            tasks[count++]->cost = &round->costs[loop];
        }
    return count;
}

static double time_staged(struct latput_bench *bench, struct latput_clock *clock, latput_loop *loop,
                          size_t calls)
{
    latput_arch_clear_returns();
    double ticks =
        clock->time(clock, loop, calls, bench->staging).ticks - clock->base.overhead_ticks;
    return fmax(ticks, clock->base.step_ticks) / clock->base.ticks_per_cycle / (double)calls;
}

static latput_loop *build(struct latput_bench *bench, int loop)
{
    struct latput_design design = latput_plan_design(bench->plan, loop);
    design.frame_bytes = frame_bytes(bench);
    return latput_workshop_build(&bench->workshop, &design, &bench->random);
}

static double rough_cycles(struct latput_bench *bench, struct latput_clock *clock, int number,
                           size_t rows)
{
    latput_loop *loop = build(bench, number);
    size_t most =
        bench->supply.single_use ? latput_min(rows, most_staged(bench)) : most_staged(bench);

    for (size_t calls = 1;; calls = latput_min(4 * calls, most)) {
        double least = INFINITY;
        for (int i = 0; i < 3 && (i == 0 || least < 1e4 * bench->sample_cycles); i++) {
            stage(bench, 0, latput_min(rows, calls), calls, true);
            least = fmin(least, time_staged(bench, clock, loop, calls));
        }
        /* A few calls can all be fast ones or all slow, so go on for several samples' time. */
        if (least * (double)calls > 2 * bench->sample_cycles || calls == most)
            return least;
    }
}

void latput_bench_pilot(struct latput_bench *bench, struct latput_clock *clock, size_t rows,
                        struct latput_plan *plan)
{
    plan->throughput_cycles = rough_cycles(bench, clock, LATPUT_LOOP_THROUGHPUT, rows);
    plan->latency_cycles = plan->throughput_cycles;
    for (size_t i = 0; i < plan->path_count && plan->latency_cycles < bench->sample_cycles; i++) {
        int loop = LATPUT_LOOP_LATENCY + (int)i * LATPUT_LOOPS_PER_PATH;
        plan->latency_cycles = fmax(plan->latency_cycles, rough_cycles(bench, clock, loop, rows));
    }
}

double latput_bench_glance(struct latput_bench *bench, struct latput_clock *clock, size_t rows,
                           unsigned runs_before)
{
    latput_loop *loop = build(bench, LATPUT_LOOP_THROUGHPUT);
    double least = INFINITY;

    rows = latput_min(rows, most_staged(bench));
    for (int i = 0; i < 5; i++) {
        stage(bench, 0, rows, rows, false);
        for (unsigned run = 0; run < runs_before; run++)
            loop(rows, bench->staging);
        least = fmin(least, time_staged(bench, clock, loop, rows));
    }
    return least;
}

size_t latput_bench_surveyed_row(const struct latput_bench *bench, size_t part, size_t rows)
{
    return part * bench->supply.rows / rows;
}

static struct latput_stretch prepare_row(struct latput_task *any, size_t part, bool afresh)
{
    struct latput_bench_task *task = (struct latput_bench_task *)any;
    struct latput_bench *bench = task->bench;

    if (afresh)
        task->loop = latput_workshop_build(&bench->workshop, &task->design, &bench->random);
    task->first_row = latput_bench_surveyed_row(bench, part, any->parts);
    stage(bench, task->first_row, 1, 1, false);
    struct latput_stretch stretch = {task->loop, bench->staging, task->repeats, task->repeats};
    stretch.loop(divide_up(stretch.iterations, 2), stretch.data);
    return stretch;
}

struct latput_task *latput_bench_survey(struct latput_bench *bench, size_t rows,
                                        struct latput_cost *cost, double *row_cycles)
{
    struct latput_bench_task *task = set_up(bench, LATPUT_LOOP_FASTEST);

    task->task = (struct latput_task){prepare_row, rows, 1, cost, row_cycles};
    task->repeats = divide_up(task->repeats, 2);
    return &task->task;
}
