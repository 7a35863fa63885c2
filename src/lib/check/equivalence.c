#include "lib/check/equivalence.h"

#include "lib/type/value.h"

#include <math.h>

struct comparison {
    const struct latput_guarded_call *guarded;
    const char *baseline;
    struct latput_difference *worst;
};

struct pair {
    const struct latput_type *type;
    const void *wanted, *got;
    const char *buffer; /* NULL for the result */
    size_t element;
};

/* A pointer into a buffer is shown as its offset there. */
static void print_value(FILE *stream, const struct latput_guarded_call *guarded,
                        const struct latput_type *type, const void *value)
{
    for (size_t i = 0; latput_is_pointer(type) && i < guarded->inputs->buffer_count; i++) {
        uintptr_t address;
        memcpy(&address, value, sizeof address);
        size_t offset = address - (uintptr_t)guarded->buffers[i].start;
        if (offset <= guarded->buffers[i].extent.bytes + 1) {
            fprintf(stream, "%s+%zu", latput_buffer_name(&guarded->inputs->buffers[i]), offset);
            return;
        }
    }
    latput_value_print(stream, type, value);
}

static void note_distance(const struct comparison *comparison, const struct pair *pair, double ulps)
{
    const struct latput_guarded_call *guarded = comparison->guarded;
    struct latput_difference *worst = comparison->worst;

    if (ulps <= worst->ulps)
        return;
    *worst = (struct latput_difference){ulps};
    latput_row_describe(worst->input, guarded->signature, guarded->inputs, guarded->activity->row,
                        guarded->activity->listed_row);
    FILE *stream = fmemopen(worst->text, sizeof worst->text - 1, "w");
    if (!stream)
        return;
    if (pair->buffer)
        fprintf(stream, "%s[%zu] is ", pair->buffer, pair->element);
    else
        fputs("returns ", stream);
    print_value(stream, guarded, pair->type, pair->got);
    fprintf(stream, " where %s gives ", comparison->baseline);
    print_value(stream, guarded, pair->type, pair->wanted);
    fclose(stream);
}

static void compare_pair(const struct comparison *comparison, const struct pair *pair)
{
    for (size_t i = 0; i < pair->type->field_count; i++)
        if (!pair->type->fields[i].is_overlay)
            note_distance(comparison, pair,
                          latput_field_ulps(&pair->type->fields[i], pair->wanted, pair->got));
}

static int sign_of(const struct latput_type *type, const void *value)
{
    latput_binary128 number = latput_field_get(type->fields, value);
    return (number > 0) - (number < 0);
}

/* Each side's state has its own memory on the heap. */
static bool is_own_address(const struct latput_guarded_call *guarded,
                           const struct latput_outputs *wanted, size_t number, size_t at)
{
    const struct latput_guarded_buffer *buffer = &guarded->buffers[number];

    at -= at % 8;
    return guarded->inputs->buffers[number].is_state && at + 8 <= buffer->extent.bytes &&
           latput_points_elsewhere(guarded, buffer->start + at) &&
           latput_points_elsewhere(guarded, wanted->buffers[number] + at);
}

/* Both sides ran on buffers at the same addresses, so returned pointers compare as they are. */
void latput_compare_outputs(const struct latput_guarded_call *guarded,
                            const struct latput_outputs *wanted, const char *baseline,
                            struct latput_difference *worst)
{
    const struct comparison comparison = {guarded, baseline, worst};
    const struct latput_signature *signature = guarded->signature;
    const struct pair results = {signature->result, wanted->result, guarded->result};

    if (signature->result->size > 0 && !signature->result_is_ignored) {
        if (!signature->only_sign_counts)
            compare_pair(&comparison, &results);
        else if (sign_of(results.type, results.wanted) != sign_of(results.type, results.got))
            note_distance(&comparison, &results, INFINITY);
    }
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++) {
        const struct latput_member *element = &guarded->inputs->buffers[i].fill.target;
        const struct latput_guarded_buffer *buffer = &guarded->buffers[i];
        size_t size = element->type->size;
        if (memcmp(wanted->buffers[i], buffer->start, buffer->extent.bytes) == 0)
            continue;
        for (size_t at = 0; at + size <= buffer->extent.bytes && isfinite(worst->ulps); at += size)
            if (memcmp(wanted->buffers[i] + at, buffer->start + at, size) != 0 &&
                !is_own_address(guarded, wanted, i, at))
                compare_pair(&comparison,
                             &(struct pair){element->type, wanted->buffers[i] + at,
                                            buffer->start + at, element->name, at / size});
    }
}
