#include "worker/pool.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    WORKING_SET_BYTES = 16 << 10, /* buffers rotate within this, which any L1 cache holds */
    COLD_SET_BYTES = 4 << 20,
    REFILLED_BYTES = 64 << 10, /* no predictor learns more data than this */
    PAGE_BYTES = 4096,
    MOST_SLOTS = 256,
    SHORTEST_TRACE = 32, /* a shorter one cannot be timed in one pass, and is learnt in several */
};

struct latput_function latput_function_of(const struct latput_job *job)
{
    const struct latput_signature *signature = job->signature;
    return (struct latput_function){job->find(), signature->caller, signature->row_size,
                                    signature->row_alignment};
}

bool latput_supply_of(const struct latput_job *job, bool cold, struct latput_supply *supply,
                      struct latput_error *error)
{
    enum { LOOKED_AT = 16 };
    const struct latput_inputs *inputs = job->inputs;
    _Alignas(64) unsigned char row[MAX_ROW_BYTES];
    size_t bytes = 0, listed = latput_listed_rows(inputs);

    for (size_t index = 0; index < LOOKED_AT && inputs->buffer_count; index++) {
        latput_draw_rows(job, 0, index, 1, row);
        for (size_t i = 0; i < inputs->buffer_count; i++) {
            struct extent extent;
            if (!latput_extent_of(&inputs->buffers[i], row, &extent, error))
                return false;
            if (!inputs->buffers[i].is_kept)
                bytes += latput_extent_stride(&extent) + (cold ? PAGE_BYTES : 0);
        }
    }
    size_t room = (size_t)LOOKED_AT * (cold ? COLD_SET_BYTES : WORKING_SET_BYTES);
    size_t slots = bytes ? latput_max(room / bytes, 1) : 1;

    *supply = (struct latput_supply){LATPUT_SHUFFLED, listed, cold ? slots : 0, .single_use = cold};
    if (inputs->is_trace && listed >= SHORTEST_TRACE)
        supply->order = LATPUT_TRACE;
    /* Calls that differ in nothing else still get different buffers, or an in-place kernel's
     * throughput would be its latency. A cold one must defeat the prefetchers too. */
    if (listed == 1) {
        supply->order = cold ? LATPUT_SHUFFLED : LATPUT_CYCLIC;
        supply->rows = latput_min(slots < 4 ? slots : slots / 4 * 4, MOST_SLOTS);
    }
    return true;
}

static unsigned char *row_at(const struct pool *pool, size_t index)
{
    return pool->rows + index * pool->function.row_size;
}

static unsigned char *buffer_at(const struct pool *pool, size_t row, size_t buffer)
{
    return *latput_buffer_pointer(pool->job, buffer, row_at(pool, row));
}

static size_t *size_at(const struct pool *pool, size_t row, size_t buffer)
{
    return &pool->sizes[buffer * pool->count + row];
}

static void refill(struct pool *pool, size_t number, size_t first, size_t rows, bool all)
{
    const struct latput_buffer *buffer = &pool->job->inputs->buffers[number];
    size_t ring_bytes = pool->arenas[number].ring_bytes, filled = 0;
    bool changes = buffer->role == LATPUT_MAY_WRITE || buffer->role == LATPUT_INOUT;

    for (size_t row = first; row < first + rows && (all || !ring_bytes || filled < ring_bytes);
         row++) {
        size_t bytes = *size_at(pool, row, number);
        if (all || changes || bytes <= REFILLED_BYTES)
            latput_buffer_fill(buffer, buffer_at(pool, row, number), bytes, &pool->random);
        filled += bytes;
        if (buffer->is_kept)
            break;
    }
}

/* New contents for every sample: the predictor would learn old ones, and in-place work drifts. */
static void refresh(void *owner, size_t first, size_t rows)
{
    struct pool *pool = owner;
    const struct latput_signature *signature = pool->job->signature;
    const struct latput_inputs *inputs = pool->job->inputs;

    for (size_t i = 0; i < inputs->buffer_count; i++)
        if (!inputs->buffers[i].is_kept)
            refill(pool, i, first, rows, false);
    for (size_t i = 0; signature->reset && i < (signature->reset_uses_arguments ? rows : 1); i++)
        signature->reset(row_at(pool, first + i));
    for (size_t i = 0; pool->cold && i < inputs->buffer_count; i++)
        for (size_t row = first; row < first + rows; row++)
            latput_arch_flush(buffer_at(pool, row, i), *size_at(pool, row, i));
}

bool latput_pool_open(struct pool *pool, const struct latput_job *job, struct post *post,
                      const struct board *board, bool cold)
{
    *pool = (struct pool){.job = job, .function = latput_function_of(job), .cold = cold};
    pool->bench.plan = &post->plan;
    pool->bench.supply = post->supply;
    pool->bench.random = board->seed ^ (uint64_t)(post - board->posts) << 32;
    pool->bench.effort = post->effort;
    pool->bench.refresh = refresh;
    pool->bench.owner = pool;
    pool->random = ~board->seed;
    return latput_bench_open(&pool->bench, pool->function.address, &board->base, &post->error);
}

/* Gives each row's buffer an address from START on, and returns the bytes that they span. */
static size_t deal_out(struct pool *pool, size_t number, unsigned char *start)
{
    const struct latput_buffer *buffer = &pool->job->inputs->buffers[number];
    size_t ring_bytes = pool->arenas[number].ring_bytes, next = 0, span = 0;

    for (size_t row = 0; row < pool->count; row++) {
        struct extent extent;
        struct latput_error ignored;
        latput_extent_of(buffer, row_at(pool, row), &extent, &ignored);
        size_t stride = latput_extent_stride(&extent);
        if (buffer->is_kept || (ring_bytes && next + stride > ring_bytes))
            next = 0;
        next = latput_round_up(next, extent.align);
        *latput_buffer_pointer(pool->job, number, row_at(pool, row)) =
            (unsigned char *)((uintptr_t)start + next + extent.offset);
        next += stride + (pool->cold ? PAGE_BYTES : 0);
        span = latput_max(span, next);
    }
    return span;
}

static bool place_buffers(struct pool *pool, size_t number, struct latput_error *error)
{
    const struct latput_inputs *inputs = pool->job->inputs;
    const struct latput_buffer *buffer = &inputs->buffers[number];
    struct arena *arena = &pool->arenas[number];
    size_t align = DEFAULT_ALIGNMENT;
    struct extent first = {0};
    bool alike = true;

    for (size_t row = 0; row < pool->count; row++) {
        struct extent extent;
        if (!latput_extent_of(buffer, row_at(pool, row), &extent, error))
            return false;
        *size_at(pool, row, number) = extent.bytes;
        align = latput_max(align, extent.align);
        first = row == 0 ? extent : first;
        alike &= extent.bytes == first.bytes && extent.offset == first.offset;
    }
    /* Unlike strings that shared memory would cut each other short. */
    const struct latput_supply *supply = &pool->bench.supply;
    if (supply->order != LATPUT_CYCLIC && !supply->single_use && (alike || !buffer->is_string))
        arena->ring_bytes = WORKING_SET_BYTES / inputs->buffer_count;

    /* Each argument starts at its own fixed place in a page. Otherwise a load and a store would
     * look alike to the core in some rounds and not in others. */
    size_t stagger = latput_round_up(number * PAGE_BYTES / inputs->buffer_count, align);
    arena->mapped_bytes = deal_out(pool, number, NULL) + stagger + align + PAGE_BYTES;
    arena->mapping = mmap(NULL, arena->mapped_bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (arena->mapping == MAP_FAILED) {
        arena->mapping = NULL;
        return latput_fail(error, "cannot get %zu MiB for '%s': %s", arena->mapped_bytes >> 20,
                           buffer->fill.field.name, strerror(errno));
    }
    deal_out(pool, number,
             (unsigned char *)latput_round_up((uintptr_t)arena->mapping, align) + stagger);
    refill(pool, number, 0, pool->count, true);
    return true;
}

/* How far into buffer NUMBER a call on ROW writes, from trying it. */
static size_t observe_writes(struct pool *pool, size_t row, size_t number)
{
    _Alignas(64) unsigned char result[LATPUT_MAX_VALUE_BYTES];
    size_t bytes = *size_at(pool, row, number);
    unsigned char *before = malloc(bytes + 1);

    if (!before)
        return bytes;
    refresh(pool, row, 1);
    memcpy(before, buffer_at(pool, row, number), bytes);
    pool->function.caller(pool->function.address, row_at(pool, row), result);
    size_t end = latput_changed_end(before, buffer_at(pool, row, number), bytes);
    free(before);
    return end;
}

/* The link loads a byte, or four for a floating-point argument, from the last element written. */
static void note_last_words(struct pool *pool, const struct post *post, size_t output)
{
    const struct latput_plan *plan = &post->plan;
    size_t number = plan->outputs[output], end = 0;
    size_t word = latput_min(pool->job->inputs->buffers[number].fill.field.type.size, 4);

    for (size_t row = 0; row < pool->count; row++) {
        if (post->findings.written_to_end >> number & 1)
            end = *size_at(pool, row, number);
        else if (row == 0 || post->supply.order != LATPUT_CYCLIC)
            end = observe_writes(pool, row, number);
        unsigned char *last = buffer_at(pool, row, number) + (end ? (end - 1) / word * word : 0);
        memcpy(pool->frames + row * latput_plan_frame_bytes(plan) + plan->convention.frame_bytes +
                   output * sizeof last,
               &last, sizeof last);
    }
}

/* Where a list is too long for one round, each round takes a stretch of a trace, or a scatter of
 * other rows. */
static void draw(struct pool *pool, size_t count, uint64_t seed)
{
    size_t listed = latput_listed_rows(pool->job->inputs);
    uint64_t random = seed;

    if (listed <= count) {
        latput_draw_rows(pool->job, seed, 0, count, pool->rows);
    } else if (pool->bench.supply.order == LATPUT_TRACE) {
        latput_draw_rows(pool->job, seed, latput_random(&random) % listed, count, pool->rows);
    } else {
        for (size_t i = 0; i < count; i++)
            latput_draw_rows(pool->job, seed, latput_random(&random) % listed, 1, row_at(pool, i));
    }
    const struct latput_plan *plan = pool->bench.plan;
    for (size_t i = count; i < pool->count; i++)
        latput_draw_rows(pool->job, seed, i == count ? plan->fastest_row : plan->slowest_row, 1,
                         row_at(pool, i));
}

bool latput_pool_fill(struct pool *pool, size_t drawn, uint64_t seed, struct post *post)
{
    const struct latput_job *job = pool->job;
    const size_t frame_bytes = latput_plan_frame_bytes(&post->plan);

    pool->bench.extremes_row = drawn;
    const size_t count = pool->count = drawn + (post->plan.surveyed ? 2 : 0);
    pool->rows = aligned_alloc(64, latput_round_up(count * pool->function.row_size + 1, 64));
    pool->bench.frames = pool->frames = calloc(count * frame_bytes + 1, 1);
    pool->sizes = calloc(count * job->inputs->buffer_count + 1, sizeof *pool->sizes);
    if (!pool->rows || !pool->frames || !pool->sizes)
        return latput_fail(&post->error, "out of memory");
    draw(pool, drawn, seed);
    for (size_t i = 0; i < job->inputs->buffer_count; i++)
        if (!place_buffers(pool, i, &post->error))
            return false;
    latput_run_init(job, pool->rows);
    for (size_t row = 0; row < count; row++)
        latput_convention_pack(&post->plan.convention, &pool->function, row_at(pool, row),
                               pool->frames + row * frame_bytes);
    for (size_t i = 0; i < post->plan.output_count; i++)
        note_last_words(pool, post, i);
    return true;
}

void latput_pool_close(struct pool *pool)
{
    latput_bench_close(&pool->bench);
    for (size_t i = 0; i < LATPUT_MAX_BUFFERS; i++)
        if (pool->arenas[i].mapping)
            munmap(pool->arenas[i].mapping, pool->arenas[i].mapped_bytes);
    free(pool->rows);
    free(pool->frames);
    free(pool->sizes);
}
