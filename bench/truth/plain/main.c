/* Usage: taskset -c CPU plain FUNCTION_KIND
 * Times one plain loop in many windows, with probes of the core between them. Prints a line for
 * each window: its cycles, its cycles per call, the relative difference of the reference chains on
 * its two sides, and each canary's cycles per lap on the worse side. */
#include "plain.h"
#include "probes.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

enum {
    /* Long beside the timer's step and a pipeline's filling; short beside a quiet spell. */
    WINDOW_NS = 20000,
    /* Sorts and store loops were seen to take 30 ms to reach their lasting cost. */
    WARM_UP_NS = 40000000,
    MEASURING_NS = 12000000,
    MIN_WINDOWS = 8,
    MAX_WINDOWS = 1000,
    REFERENCE_LAPS = 384,
    CANARY_LAPS = 128,
    /* Drawing more would push the function's own data out of L1. */
    MAX_FRESH_BYTES = ARENA_BYTES / 2,
    /* Deeper than any return predictor. */
    RETURNS = 80,
};

struct probe {
    double reference_ns, canary_ns[CANARIES];
};

struct window {
    struct probe before, after;
    double ns;
};

static int64_t now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

__attribute__((noinline)) static double time_ns(void (*run)(size_t), size_t count)
{
    int64_t start = now_ns();
    run(count);
    return (double)(now_ns() - start);
}

/* The least of several means: a mean sees below the timer's step, and the least is undisturbed. */
static double timer_overhead_ns(void)
{
    enum { BATCHES = 50, READS = 50 };
    double least = INFINITY;
    for (int batch = 0; batch < BATCHES; batch++) {
        double sum = 0;
        for (int i = 0; i < READS; i++)
            sum += time_ns(add_chain, 0);
        least = fmin(least, sum / READS);
    }
    return least;
}

static void time_canaries(struct probe *probe)
{
    for (int i = 0; i < CANARIES; i++)
        probe->canary_ns[i] = time_ns(canaries[i], CANARY_LAPS);
}

static void draw_inputs(const struct plain_loop *loop, size_t calls)
{
    if (loop->below)
        draw_below(calls * loop->fresh_bytes / sizeof(uint32_t), loop->below);
    else
        draw_bytes(calls * loop->fresh_bytes);
}

static double time_calls(const struct plain_loop *loop, size_t calls)
{
    draw_inputs(loop, calls);
    return time_ns(loop->run, calls);
}

/* Tried twice, since an interrupt can make anything look long. */
static bool is_short(const struct plain_loop *loop, size_t calls)
{
    double first_ns = time_calls(loop, calls);
    return fmin(first_ns, time_calls(loop, calls)) < WINDOW_NS;
}

static size_t calls_per_window(const struct plain_loop *loop)
{
    size_t calls = loop->period ? loop->period : 1;
    while (2 * calls * loop->fresh_bytes <= MAX_FRESH_BYTES && is_short(loop, calls))
        calls *= 2;
    return calls;
}

/* Returns the calls in a window, which cold code would understate. */
static size_t warm_up(const struct plain_loop *loop)
{
    size_t calls = calls_per_window(loop);
    int64_t end = now_ns() + WARM_UP_NS;
    for (size_t made = 0; made < loop->warm_up_calls || now_ns() < end; made += calls)
        time_calls(loop, calls);
    return calls_per_window(loop);
}

/* The kernel leaves the return predictor full of decoys, which can slow calls long afterwards. */
__attribute__((noinline)) static void refill_return_predictor(int depth)
{
    if (depth)
        refill_return_predictor(depth - 1);
    __asm__ volatile("");
}

static void time_window(const struct plain_loop *loop, size_t calls, struct window *window)
{
    draw_inputs(loop, calls);
    window->before.reference_ns = time_ns(add_chain, REFERENCE_LAPS);
    time_canaries(&window->before);
    refill_return_predictor(RETURNS);
    window->ns = time_ns(loop->run, calls);
    time_canaries(&window->after);
    window->after.reference_ns = time_ns(add_chain, REFERENCE_LAPS);
}

static void print_window(const struct window *window, size_t calls, double overhead_ns)
{
    const struct probe *before = &window->before, *after = &window->after;
    double reference_ns = (before->reference_ns + after->reference_ns) / 2 - overhead_ns;
    double ghz = REFERENCE_LAPS * STEPS_PER_LAP / reference_ns;
    double cycles = (window->ns - overhead_ns) * ghz;
    printf("%.0f %.4f %.5f", cycles, cycles / (double)calls,
           fabs(before->reference_ns - after->reference_ns) / reference_ns);
    for (int i = 0; i < CANARIES; i++) {
        double worse_ns = fmax(before->canary_ns[i], after->canary_ns[i]);
        printf(" %.2f", (worse_ns - overhead_ns) * ghz / CANARY_LAPS);
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    const struct plain_loop *loop = argc == 2 ? find_symbol("plain", argv[1]) : NULL;
    if (!loop) {
        fputs("plain: give the FUNCTION_KIND of a PLAIN_LOOP\n", stderr);
        return 2;
    }
    if (loop->set_up)
        loop->set_up();
    double overhead_ns = timer_overhead_ns();
    size_t calls = warm_up(loop), count = 0;

    static struct window windows[MAX_WINDOWS];
    int64_t end = now_ns() + MEASURING_NS;
    while (count < MIN_WINDOWS || (count < MAX_WINDOWS && now_ns() < end))
        time_window(loop, calls, &windows[count++]);
    for (size_t i = 0; i < count; i++)
        print_window(&windows[i], calls, overhead_ns);
    return 0;
}
