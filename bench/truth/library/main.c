/* Usage: library FUNCTION LATENCY-LOOP THROUGHPUT-LOOP
 * Times a function of the suite with latput's library: over its ROWS if it has any, or else in its
 * plain loops, of which either may be "-". Prints what it used and the figures, as JSON. */
#include "../plain/plain.h"
#include "rows.h"

#include <stdlib.h>

struct loops {
    const struct plain_loop *latency, *throughput;
};

static void run_latency(size_t calls, void *loops)
{
    ((struct loops *)loops)->latency->run(calls);
}

static void run_throughput(size_t calls, void *loops)
{
    ((struct loops *)loops)->throughput->run(calls);
}

static void set_up(const struct loops *loops)
{
    void (*first)(void) = loops->latency ? loops->latency->set_up : NULL;
    if (first)
        first();
    if (loops->throughput && loops->throughput->set_up && loops->throughput->set_up != first)
        loops->throughput->set_up();
}

/* The library has no untimed step in which to draw them. */
static bool needs_fresh_inputs(const struct plain_loop *loop)
{
    return loop && loop->fresh_bytes;
}

static bool time_rows(const struct rows *rows, struct latput_result *result)
{
    size_t row_size = rows->function->row_size;
    char *data = calloc(rows->count, row_size);
    if (!data)
        abort();
    for (size_t i = 0; i < rows->count; i++)
        rows->fill(data + i * row_size);
    bool timed = latput_time_function(rows->function, data, rows->count, NULL, result);
    free(data);
    return timed;
}

static void print_figure(const char *key, const struct latput_figure *figure)
{
    if (figure->measured)
        printf(", \"%s\": {\"cycles\": %f, \"converged\": %s}", key, figure->cycles,
               figure->converged ? "true" : "false");
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("Usage: library FUNCTION LATENCY-LOOP THROUGHPUT-LOOP\n", stderr);
        return 2;
    }
    const struct rows *rows = find_symbol("rows", argv[1]);
    struct loops loops = {find_symbol("plain", argv[2]), find_symbol("plain", argv[3])};
    if (!rows && (needs_fresh_inputs(loops.latency) || needs_fresh_inputs(loops.throughput))) {
        puts("{\"used\": null}");
        return 0;
    }
    set_up(&loops);
    struct latput_result result;
    if (rows
            ? !time_rows(rows, &result)
            : !latput_time_loops(loops.latency ? run_latency : NULL,
                                 loops.throughput ? run_throughput : NULL, &loops, NULL, &result)) {
        fprintf(stderr, "%s\n", result.error.text);
        return 1;
    }
    printf("{\"used\": \"%s\"", rows ? "rows" : "loops");
    print_figure("latency", &result.latency);
    print_figure("reciprocal-throughput", &result.throughput);
    puts("}");
    return 0;
}
