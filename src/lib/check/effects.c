#include "lib/check/effects.h"

#include "lib/call/frames.h"
#include "lib/check/outputs.h"
#include "lib/type/value.h"

#include <stdlib.h>

enum { BLOCK = 256 };

/* One past the last byte in which the two differ; 0 if none does. */
static size_t changed_end(const unsigned char *before, const unsigned char *after, size_t bytes)
{
    while (bytes >= BLOCK && memcmp(before + bytes - BLOCK, after + bytes - BLOCK, BLOCK) == 0)
        bytes -= BLOCK;
    while (bytes > 0 && before[bytes - 1] == after[bytes - 1])
        bytes--;
    return bytes;
}

bool latput_inputs_are_intact(const struct latput_guarded_call *guarded, struct latput_error *error)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++) {
        const struct latput_buffer *wanted = &guarded->inputs->buffers[i];
        const struct latput_guarded_buffer *buffer = &guarded->buffers[i];

        if (wanted->role != LATPUT_IN || guarded->inputs->reset_members >> wanted->member & 1 ||
            memcmp(buffer->pristine, buffer->start, buffer->extent.bytes) == 0)
            continue;
        size_t last = changed_end(buffer->pristine, buffer->start, buffer->extent.bytes) - 1;
        latput_fail(error, "writes to its input '%s', at ", latput_buffer_name(wanted));
        latput_place_describe(error->text, wanted, &buffer->extent,
                              (ptrdiff_t)(last - buffer->extent.origin));
        latput_append(error->text, sizeof error->text, " (if it may, say so with role=inout)");
        return false;
    }
    return true;
}

void latput_note_writes(struct latput_effects *effects, const struct latput_guarded_call *guarded)
{
    enum { NEAR_THE_END = 8 }; /* the last bytes may have been written with what they held */
    const struct latput_inputs *inputs = guarded->inputs;
    bool is_handed_back = false;

    for (size_t i = 0; i < inputs->buffer_count; i++) {
        const struct latput_buffer *wanted = &inputs->buffers[i];
        const struct latput_guarded_buffer *buffer = &guarded->buffers[i];
        size_t first = 0, end = changed_end(buffer->pristine, buffer->start, buffer->extent.bytes);
        is_handed_back |=
            wanted->role != LATPUT_IN && latput_is_pointer(guarded->signature->result) &&
            memcmp(guarded->result, &(void *){latput_guarded_pointer(buffer)}, sizeof(void *)) == 0;
        if (end == 0 || wanted->role == LATPUT_IN)
            continue;
        while (buffer->pristine[first] == buffer->start[first])
            first++;
        bool ends_early = end + NEAR_THE_END < buffer->extent.bytes;
        if (effects->written >> i & 1) {
            effects->moves |=
                (uint32_t)(ends_early &&
                           labs((long)end - (long)effects->spans[i].end) >= NEAR_THE_END)
                << i;
            first = latput_min(first, effects->spans[i].first);
        }
        effects->spans[i].first = first;
        effects->spans[i].end = latput_max(end, effects->spans[i].end);
        effects->written |= 1U << i;
        effects->ends_early |= (uint32_t)ends_early << i;
        /* A state's contents, or constant ones, cannot be changed to see whether they matter. */
        if (wanted->role == LATPUT_INOUT ||
            (wanted->role != LATPUT_OUT &&
             (wanted->is_state || wanted->fill.draw <= LATPUT_SEQUENCE)))
            effects->is_read |= 1U << i;
        if (wanted->role != LATPUT_OUT && wanted->is_state)
            effects->depends_on[i] |= 1U << i;
    }
    effects->has_own_result |= !is_handed_back;
}

void latput_note_silent_stores(struct latput_effects *effects, struct latput_guarded_call *guarded)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++) {
        const struct latput_buffer *wanted = &guarded->inputs->buffers[i];
        if (effects->written >> i & 1 || wanted->role == LATPUT_IN ||
            !latput_guarded_stores(guarded, i))
            continue;
        effects->written |= 1U << i;
        effects->spans[i].end = guarded->buffers[i].extent.bytes;
        /* It can hardly have guessed random contents. */
        if (wanted->role != LATPUT_OUT &&
            (wanted->is_state || wanted->fill.draw > LATPUT_SEQUENCE)) {
            effects->is_read |= 1U << i;
            effects->depends_on[i] |= 1U << i;
        }
    }
}

/* The buffers that differ from BEFORE, and one more bit if the result does. In buffer CHANGED,
 * which held OLD then, only bytes count that a call wrote. */
static uint32_t differences(const struct latput_guarded_call *guarded,
                            const struct latput_outputs *before, size_t changed,
                            const unsigned char *old)
{
    const struct latput_type *result = guarded->signature->result;
    uint32_t found = 0;

    for (size_t i = 0; i < result->field_count; i++)
        if (latput_field_ulps(&result->fields[i], before->result, guarded->result) > 0)
            found = 1U << LATPUT_RESULT_BUFFER;
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++) {
        const struct latput_guarded_buffer *buffer = &guarded->buffers[i];
        const unsigned char *then = before->buffers[i], *now = buffer->start;
        bool differs = i != changed && memcmp(then, now, buffer->extent.bytes) != 0;
        for (size_t at = 0; i == changed && !differs && at < buffer->extent.bytes; at++)
            differs =
                then[at] != now[at] && (then[at] != old[at] || now[at] != buffer->pristine[at]);
        found |= (uint32_t)differs << i;
    }
    return found;
}

static bool try_other_contents(struct latput_effects *effects, struct latput_guarded_call *guarded,
                               const struct latput_outputs *before, size_t number,
                               struct latput_error *error)
{
    struct latput_guarded_buffer *buffer = &guarded->buffers[number];
    unsigned char *old = buffer->pristine;

    buffer->pristine = calloc(1, buffer->extent.bytes + 1);
    bool ran = buffer->pristine || latput_fail(error, "out of memory");
    if (ran) {
        latput_guarded_refill(guarded, number);
        ran = latput_guarded_run(guarded, error) == LATPUT_RETURNED;
    }
    uint32_t changed = ran ? differences(guarded, before, number, old) : 0;
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        effects->depends_on[i] |= (changed >> i & 1) << number;
    effects->is_read |= (uint32_t)(changed != 0) << number;
    free(buffer->pristine);
    buffer->pristine = old;
    return ran;
}

/* Whether a size or another argument was worked out from its contents, which must then stay. */
static bool is_pinned(const struct latput_inputs *inputs, size_t number)
{
    return inputs->read_by_expressions >> inputs->buffers[number].member & 1 &&
           !inputs->buffers[number].is_string;
}

bool latput_note_dependencies(struct latput_effects *effects, struct latput_guarded_call *guarded,
                              struct latput_error *error)
{
    const struct latput_inputs *inputs = guarded->inputs;
    struct latput_effects found = *effects;
    struct latput_outputs before = {0};
    bool ran = latput_outputs_save(&before, guarded, error);

    for (size_t i = 0; ran && i < inputs->buffer_count; i++)
        if (!inputs->buffers[i].is_state && inputs->buffers[i].role != LATPUT_OUT &&
            !is_pinned(inputs, i))
            ran = try_other_contents(&found, guarded, &before, i, error);
    ran = ran && latput_guarded_run(guarded, error) == LATPUT_RETURNED;
    /* Outputs that differ on the same inputs come from a state of the function's own. */
    if (ran && differences(guarded, &before, SIZE_MAX, NULL) == 0)
        *effects = found;
    else
        effects->is_read = found.is_read;
    latput_outputs_free(&before);
    return ran;
}
