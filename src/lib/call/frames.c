#include "lib/call/frames.h"

#include "lib/type/value.h"

#include <stdlib.h>

enum {
    FRAMES_BYTES = 16 << 10, /* half as much beside buffers, so that all stay within L1 */
    FEWEST_FRAMES = 256,
    PAGE_BYTES = 4096, /* addresses that differ by a multiple of this look alike to a core */
};

static size_t result_stride(const struct latput_frames *frames)
{
    const struct latput_type *result = frames->signature->result;

    return latput_round_up(latput_max(result->size, 1), latput_max(result->alignment, 8));
}

bool latput_frames_open(struct latput_frames *frames, const struct latput_call *call, uint64_t seed,
                        struct latput_error *error)
{
    const struct latput_inputs *inputs = frames->inputs;
    size_t room = inputs->buffer_count ? FRAMES_BYTES / 2 : FRAMES_BYTES;

    frames->most_calls =
        latput_max(room / latput_max(latput_frame_bytes(call, false), 8) / 4 * 4, FEWEST_FRAMES);
    if (inputs->row_memory_bytes > 0)
        frames->most_calls =
            latput_min(frames->most_calls,
                       latput_divide_up(LATPUT_RING_BYTES,
                                        latput_max(inputs->row_memory_bytes, LATPUT_CACHE_LINE)));
    for (size_t i = 0; i < inputs->buffer_count; i++)
        frames->fills[i] = latput_generator_of(&inputs->buffers[i].fill);
    frames->extents = malloc(frames->most_calls * sizeof *frames->extents);
    if (!frames->extents)
        return latput_fail(error, "out of memory");
    if (!latput_rows_open(&frames->rows, frames->signature, inputs, seed, error))
        return false;
    frames->rows.evaluator.activity = frames->activity;
    return (!inputs->after_uses_result ||
            latput_region_reserve(&frames->results, frames->most_calls * result_stride(frames),
                                  error)) &&
           latput_region_reserve(&frames->memory,
                                 (frames->most_calls + 1) * latput_frame_bytes(call, true), error);
}

void latput_frames_close(struct latput_frames *frames)
{
    for (size_t i = 0; i < LATPUT_MAX_BUFFERS; i++)
        latput_region_free(&frames->rings[i].region);
    for (size_t i = 0; i < LATPUT_OUTPUTS; i++)
        latput_region_free(&frames->objects[i].region);
    latput_region_free(&frames->memory);
    latput_region_free(&frames->results);
    latput_rows_close(&frames->rows);
    free(frames->extents);
}

bool latput_feeds_value(const struct latput_signature *signature,
                        const struct latput_inputs *inputs, const struct latput_feed *feed)
{
    return latput_buffer_at(inputs, feed->to) < 0 ||
           (feed->from == LATPUT_RESULT && latput_is_pointer(signature->result));
}

void latput_run_hook(void (*hook)(const void *), const void *row, struct latput_activity *activity,
                     enum latput_phase phase)
{
    if (!hook)
        return;
    latput_enter(activity, phase);
    hook(row);
    latput_enter(activity, LATPUT_OWN_WORK);
}

void latput_frames_finish(struct latput_frames *frames)
{
    if (!frames->inputs->after)
        return;
    for (size_t call = 0; call < frames->made_calls; call++) {
        latput_enter(frames->activity, LATPUT_IN_AFTER);
        frames->inputs->after(
            frames->memory.start + call * frames->made_frame_bytes,
            frames->results.start ? frames->results.start + call * result_stride(frames) : NULL);
    }
    latput_enter(frames->activity, LATPUT_OWN_WORK);
    frames->made_calls = 0;
}

/* One call of latput_frames_stage. */
struct staging {
    struct latput_frames *frames;
    const struct latput_layout *layout;
    size_t calls;
    struct latput_error *error;
    uint32_t fed;     /* buffers that are a feed's source, or take over another's memory */
    size_t fed_bytes; /* the most that any of them needs */
    size_t fed_origin;
};

static unsigned char *frame_at(const struct staging *staging, size_t call)
{
    return staging->frames->memory.start + call * staging->layout->frame_bytes;
}

static unsigned char **pointer_at(const struct staging *staging, size_t call, unsigned number)
{
    const struct latput_frames *frames = staging->frames;

    if (number == LATPUT_RESULT_BUFFER)
        return (unsigned char **)(frame_at(staging, call) + frames->signature->row_bytes +
                                  LATPUT_RESULT_ADDRESS);
    return latput_buffer_pointer(frames->signature, &frames->inputs->buffers[number],
                                 frame_at(staging, call));
}

static bool has_addresses(const struct staging *staging)
{
    return staging->layout->frame_bytes > staging->frames->signature->row_bytes;
}

static unsigned buffer_of(const struct staging *staging, unsigned argument)
{
    return argument == LATPUT_RESULT ? LATPUT_RESULT_BUFFER
                                     : latput_buffer_at(staging->frames->inputs, argument);
}

static bool find_extents(const struct staging *staging, unsigned number)
{
    const struct latput_buffer *buffer = &staging->frames->inputs->buffers[number];

    for (size_t call = 0; call < staging->calls; call++)
        if (!latput_extent_of(buffer, frame_at(staging, call), &staging->frames->extents[call],
                              staging->error))
            return false;
    return true;
}

/* Each argument starts at its own fixed place in a page. Otherwise a load and a store would look
 * alike to the core in some rounds and not in others. NULL on failure. */
static unsigned char *reserve(const struct staging *staging, struct latput_arena *arena,
                              unsigned number, size_t align, size_t bytes)
{
    size_t buffers = latput_max(staging->frames->inputs->buffer_count, 1);
    size_t stagger = latput_align_up(number % buffers * PAGE_BYTES / buffers, align);
    size_t reserved = arena->region.bytes;

    if (!latput_region_reserve(&arena->region, stagger + align + bytes, staging->error))
        return NULL;
    if (arena->region.bytes != reserved) {
        arena->filled_bytes = 0;
        staging->frames->is_fed = false; /* a fed pointer may have led into the old memory */
    }
    return (unsigned char *)latput_align_up((uintptr_t)arena->region.start, align) + stagger;
}

static void fill(const struct staging *staging, unsigned number, size_t call, unsigned char *start,
                 const struct latput_extent *extent)
{
    struct latput_frames *frames = staging->frames;

    latput_buffer_fill(&frames->inputs->buffers[number], &frames->fills[number], extent,
                       frame_at(staging, call), start, &frames->rows.random);
}

static struct latput_extent one_row(size_t bytes)
{
    return (struct latput_extent){bytes, .align = 1, .rows = 1, bytes};
}

/* One object for all calls: a state, or a link of a real chain. */
static bool place_object(const struct staging *staging, unsigned number)
{
    struct latput_frames *frames = staging->frames;
    const struct latput_buffer *buffer = &frames->inputs->buffers[number];
    const struct latput_extent *extents = frames->extents;
    struct latput_arena *arena = &frames->objects[number];
    const bool is_made = buffer->is_state && arena->region.start;
    size_t widest = 0;

    for (size_t call = 0; call < staging->calls; call++) {
        if (buffer->is_state &&
            extents[call].bytes != (is_made ? arena->filled_bytes : extents->bytes))
            return latput_state_varies(buffer, staging->error);
        if (staging->fed >> number & 1 && extents[call].origin != staging->fed_origin)
            return latput_fail(
                staging->error,
                "--feed: fed buffers must all have one before=, border= and stride=");
        widest = extents[call].bytes > extents[widest].bytes ? call : widest;
    }
    struct latput_extent largest = is_made ? arena->filled_extent : extents[widest];
    size_t room = latput_max(largest.bytes, buffer->is_state ? 0 : staging->fed_bytes);
    size_t skip = latput_extent_skip(&largest);
    unsigned char *start =
        reserve(staging, arena, number, largest.align, skip + room + largest.pad);
    if (!start)
        return false;

    bool goes_on = buffer->is_state || (staging->layout->is_continuous && frames->is_fed);
    /* A smaller plane may have its rows where the largest has gaps. */
    if (!buffer->is_state && !buffer->is_string)
        largest = one_row(room);
    if (!goes_on || arena->filled_bytes < largest.bytes) {
        fill(staging, number, widest, start + skip, &largest);
        arena->filled_bytes = largest.bytes;
        arena->filled_extent = largest;
        frames->is_fed &= !(staging->fed >> number & 1);
    }
    for (size_t call = 0; call < staging->calls; call++)
        *pointer_at(staging, call, number) = start + skip;
    return true;
}

/* How the buffers of a run lie in their ring. */
struct ring_use {
    size_t align, span, first_lap;
    bool are_alike;
    bool are_one_array; /* of elements, so that each may start anywhere in it */
};

static struct ring_use deal(const struct staging *staging, unsigned number)
{
    struct latput_frames *frames = staging->frames;
    const struct latput_inputs *inputs = frames->inputs;
    const struct latput_buffer *buffer = &inputs->buffers[number];
    const struct latput_extent *extents = frames->extents;
    const size_t element = latput_element_bytes(buffer),
                 ring_bytes = LATPUT_RING_BYTES /
                              (inputs->buffer_count - __builtin_popcount(latput_states_of(inputs)));
    struct ring_use use = {
        LATPUT_CACHE_LINE, 0, staging->calls, !latput_contents_vary(buffer),
        !buffer->is_string && !buffer->is_plane && !latput_contents_vary(buffer) &&
            buffer->fill.draw != LATPUT_SEQUENCE && LATPUT_CACHE_LINE % element == 0 &&
            (!inputs->cold || extents->bytes > LATPUT_REFILLED_BYTES)};

    for (size_t call = 0; call < staging->calls; call++) {
        use.align = latput_max(use.align, extents[call].align);
        use.are_alike &= latput_extents_equal(&extents[call], extents);
        use.are_one_array &= (extents[call].offset & (element - 1)) == 0;
    }
    bool wraps = staging->layout->reuses_buffers && (use.are_alike || use.are_one_array);
    for (size_t call = 0, next = 0, gaps = 0; call < staging->calls; call++) {
        size_t stride = latput_extent_stride(&extents[call]);
        size_t footprint = buffer->is_plane ? latput_extent_footprint(&extents[call]) : stride;
        if (wraps && next > 0 && next - gaps + footprint > ring_bytes) {
            use.first_lap = latput_min(use.first_lap, call);
            next = gaps = 0;
        }
        gaps += stride - footprint;
        next = latput_align_up(next, extents[call].align);
        *pointer_at(staging, call, number) =
            (unsigned char *)(next + latput_extent_skip(&extents[call]));
        next += stride;
        use.span = latput_max(use.span, next);
        /* Uneven gaps of pages defeat the prefetchers. */
        if (inputs->cold)
            next += (1 + latput_random(&frames->rows.random) % 4) * PAGE_BYTES;
    }
    return use;
}

/* New contents for every run: the predictor would learn old ones, and in-place work drifts. */
static bool place_in_ring(const struct staging *staging, unsigned number)
{
    struct latput_frames *frames = staging->frames;
    struct latput_arena *arena = &frames->rings[number];
    const struct latput_extent *extents = frames->extents;
    struct ring_use use = deal(staging, number);
    /* Room for any likely run, since the pilot takes new pages for the function's doing. */
    size_t spare =
        arena->region.start || !latput_rows_vary(frames->inputs, false) ? 0 : 3 * LATPUT_RING_BYTES;
    unsigned char *start = reserve(staging, arena, number, use.align, use.span + spare);

    if (!start)
        return false;
    for (size_t call = 0; call < staging->calls; call++)
        *pointer_at(staging, call, number) = start + (uintptr_t)*pointer_at(staging, call, number);

    bool is_filled = use.span <= arena->filled_bytes &&
                     (use.are_one_array || (use.are_alike && use.first_lap == 1 &&
                                            latput_extents_equal(extents, &arena->filled_extent)));
    if (frames->inputs->buffers[number].role == LATPUT_OUT ||
        (is_filled &&
         (use.are_one_array ? use.span : latput_extent_footprint(extents)) >
             LATPUT_REFILLED_BYTES &&
         !(frames->written >> number & 1)))
        return true;
    const struct latput_extent whole = one_row(use.span);
    if (use.are_one_array)
        fill(staging, number, 0, start, &whole);
    for (size_t call = 0; !use.are_one_array && call < use.first_lap; call++)
        fill(staging, number, call, *pointer_at(staging, call, number), &extents[call]);
    arena->filled_bytes = use.are_one_array ? latput_max(arena->filled_bytes, use.span)
                          : use.are_alike   ? use.span
                                            : 0;
    arena->filled_extent = *extents;
    return true;
}

static void point_to_words(const struct staging *staging, unsigned number)
{
    const struct latput_word *word = &staging->layout->word;

    for (size_t call = 0; word->bytes && word->buffer == number && call < staging->calls; call++) {
        size_t bytes = number == LATPUT_RESULT_BUFFER ? staging->frames->signature->result->size
                                                      : staging->frames->extents[call].bytes;
        size_t last = bytes < word->bytes ? 0 : (bytes - word->bytes) & -(size_t)word->bytes;
        size_t offset = latput_min(word->offset, last);
        unsigned char *address =
            *pointer_at(staging, call, number) + (word->is_from_end ? last - offset : offset);
        memcpy(frame_at(staging, call) + staging->frames->signature->row_bytes +
                   LATPUT_WORD_ADDRESS,
               &address, sizeof address);
    }
}

static void evaluate(const struct staging *staging, unsigned stage)
{
    latput_evaluate(&staging->frames->rows.evaluator, stage, staging->calls, frame_at(staging, 0),
                    staging->layout->frame_bytes);
}

static bool place_buffers(struct staging *staging)
{
    const struct latput_inputs *inputs = staging->frames->inputs;

    for (unsigned number = 0; number < inputs->buffer_count; number++) {
        if (!(staging->fed >> number & 1))
            continue;
        if (!find_extents(staging, number))
            return false;
        for (size_t call = 0; call < staging->calls; call++)
            staging->fed_bytes =
                latput_max(staging->fed_bytes, staging->frames->extents[call].bytes);
        staging->fed_origin = staging->frames->extents->origin;
    }
    for (unsigned number = 0; number < inputs->buffer_count; number++) {
        bool is_object = inputs->buffers[number].is_state || staging->fed >> number & 1;
        if (!find_extents(staging, number) ||
            !(is_object ? place_object : place_in_ring)(staging, number))
            return false;
        point_to_words(staging, number);
        for (size_t call = 0; !inputs->buffers[number].is_simple && call < staging->calls; call++)
            *pointer_at(staging, call, number) += staging->frames->extents[call].origin;
        evaluate(staging, number + 1);
    }
    if (!has_addresses(staging))
        return true;
    unsigned char *result =
        reserve(staging, &staging->frames->objects[LATPUT_RESULT_BUFFER], LATPUT_RESULT_BUFFER,
                LATPUT_CACHE_LINE, latput_max(staging->fed_bytes, LATPUT_MAX_VALUE_BYTES));
    for (size_t call = 0; result && call <= staging->calls; call++)
        *pointer_at(staging, call, LATPUT_RESULT_BUFFER) =
            inputs->after_uses_result && call < staging->calls
                ? staging->frames->results.start + call * result_stride(staging->frames)
                : result;
    point_to_words(staging, LATPUT_RESULT_BUFFER);
    return result != NULL;
}

/* After a call, each feed's target takes over the memory of its source, which gets what is free. */
static void pass_objects_on(const struct staging *staging)
{
    const struct latput_frames *frames = staging->frames;
    unsigned char **next = staging->frames->next_objects, *before[LATPUT_OUTPUTS];
    uint32_t sources = 0, targets = 0;

    memcpy(before, next, sizeof before);
    for (size_t i = 0; i < staging->layout->feed_count; i++) {
        const struct latput_feed *feed = &staging->layout->feeds[i];
        if (latput_feeds_value(frames->signature, frames->inputs, feed))
            continue;
        next[buffer_of(staging, feed->to)] = before[buffer_of(staging, feed->from)];
        sources |= 1U << buffer_of(staging, feed->from);
        targets |= 1U << buffer_of(staging, feed->to);
    }
    for (uint32_t needy = sources & ~targets, spare = targets & ~sources; needy && spare;
         needy &= needy - 1, spare &= spare - 1)
        next[__builtin_ctz(needy)] = before[__builtin_ctz(spare)];
}

static void connect_feeds(const struct staging *staging)
{
    struct latput_frames *frames = staging->frames;
    const struct latput_layout *layout = staging->layout;

    if (!layout->is_continuous || !frames->is_fed) {
        for (unsigned number = 0; number < LATPUT_OUTPUTS; number++)
            if (staging->fed >> number & 1)
                frames->next_objects[number] = *pointer_at(staging, 0, number);
        for (const struct latput_feed *feed = layout->feeds;
             feed < layout->feeds + layout->feed_count; feed++) {
            const struct latput_member *to = &frames->signature->members[feed->to];
            if (latput_feeds_value(frames->signature, frames->inputs, feed))
                memcpy(frames->next_objects[buffer_of(staging, feed->from)],
                       frame_at(staging, 0) + to->offset, to->type->size);
        }
    }
    frames->is_fed = layout->is_continuous;
    for (size_t call = 0; call < staging->calls; call++) {
        for (uint32_t left = staging->fed; left; left &= left - 1)
            *pointer_at(staging, call, __builtin_ctz(left)) =
                frames->next_objects[__builtin_ctz(left)];
        pass_objects_on(staging);
    }
}

/* What --reset sets in a buffer is lost when that is filled again. */
static void reset(const struct staging *staging)
{
    struct latput_frames *frames = staging->frames;
    const struct latput_inputs *inputs = frames->inputs;
    size_t rows = staging->layout->resets || frames->calls_since_reset == 0;

    for (size_t i = 0; i < inputs->buffer_count; i++)
        if (!inputs->buffers[i].is_state && inputs->reset_members >> inputs->buffers[i].member & 1)
            rows = staging->calls;
    for (size_t call = 0; call < rows; call++)
        latput_run_hook(inputs->reset, frame_at(staging, call), frames->activity, LATPUT_IN_RESET);
    frames->calls_since_reset += staging->calls;
    if (staging->layout->resets || frames->calls_since_reset >= frames->reset_every)
        frames->calls_since_reset = 0;
}

static void evict(const struct staging *staging)
{
    for (unsigned number = 0; number < staging->frames->inputs->buffer_count; number++)
        for (size_t call = find_extents(staging, number) ? staging->calls : 0; call-- > 0;)
            latput_arch_flush(*pointer_at(staging, call, number) -
                                  staging->frames->extents[call].origin,
                              staging->frames->extents[call].bytes);
}

size_t latput_frames_stage(struct latput_frames *frames, const struct latput_layout *layout,
                           size_t calls, struct latput_error *error)
{
    const struct latput_inputs *inputs = frames->inputs;

    if (frames->reset_every && !layout->resets)
        calls = latput_min(calls, frames->reset_every - frames->calls_since_reset);
    struct staging staging = {frames, layout, calls, error};
    for (const struct latput_feed *feed = layout->feeds; feed < layout->feeds + layout->feed_count;
         feed++) {
        staging.fed |= 1U << buffer_of(&staging, feed->from);
        if (!latput_feeds_value(frames->signature, inputs, feed))
            staging.fed |= 1U << buffer_of(&staging, feed->to);
    }
    latput_frames_finish(frames);
    latput_enter(frames->activity, LATPUT_OWN_WORK);
    latput_rows_draw(&frames->rows, calls, frames->memory.start, layout->frame_bytes);
    if (!place_buffers(&staging))
        return 0;
    if (!frames->is_initialized)
        latput_run_hook(inputs->init, frames->memory.start, frames->activity, LATPUT_IN_INIT);
    frames->is_initialized = true;
    if (staging.fed)
        connect_feeds(&staging);
    evaluate(&staging, LATPUT_AFTER_INIT);
    if (inputs->reset)
        reset(&staging);
    if (inputs->cold)
        evict(&staging);
    frames->made_calls = calls;
    frames->made_frame_bytes = layout->frame_bytes;
    return calls;
}

const unsigned char *latput_frames_draw_row(struct latput_frames *frames,
                                            struct latput_error *error)
{
    const struct latput_layout layout = {frames->signature->row_bytes};
    struct staging staging = {frames, &layout, 1, error};
    bool needs_buffers = false;

    for (size_t i = 0; i < frames->inputs->expression_count; i++)
        needs_buffers |= frames->inputs->expressions[i].stage % LATPUT_AFTER_INIT != 0;
    latput_frames_finish(frames);
    latput_rows_draw(&frames->rows, 1, frames->memory.start, layout.frame_bytes);
    return !needs_buffers || place_buffers(&staging) ? frames->memory.start : NULL;
}
