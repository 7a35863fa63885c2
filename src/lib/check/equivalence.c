#include "lib/check/equivalence.h"

#include "lib/type/value.h"

#include <math.h>

struct comparison {
    const struct latput_guarded_call *guarded;
    const struct latput_outputs *wanted;
    const struct latput_tolerance *tolerance;
    struct latput_addresses *addresses;
    struct latput_difference difference;
};

static bool note(struct latput_difference *difference, const struct latput_type *type,
                 const void *wanted, const void *got, double ulps)
{
    if (ulps <= difference->ulps)
        return false;
    *difference = (struct latput_difference){
        ulps, difference->absolute, type, wanted, got, -1, .address_sum = difference->address_sum};
    return true;
}

/* One that no tolerance covers. */
static void note_mismatch(struct latput_difference *difference, const struct latput_type *type,
                          const void *wanted, const void *got)
{
    note(difference, type, wanted, got, INFINITY);
    difference->absolute = INFINITY;
}

static double field_ulps(const struct latput_field *field, const void *wanted, const void *got,
                         const struct latput_tolerance *tolerance,
                         struct latput_difference *difference)
{
    double ulps = field->is_overlay ? 0 : latput_field_ulps(field, wanted, got), apart = INFINITY;

    if (ulps > 0 && latput_is_floating(field))
        apart = (double)fabsl(latput_field_number(field, wanted) - latput_field_number(field, got));
    if (ulps > tolerance->ulps && apart <= tolerance->absolute)
        return 0;
    if (ulps > tolerance->ulps)
        difference->absolute = isnan(apart) ? INFINITY : fmax(difference->absolute, apart);
    return ulps;
}

bool latput_compare_values(const struct latput_type *type, const void *wanted, const void *got,
                           const struct latput_tolerance *tolerance,
                           struct latput_difference *difference)
{
    bool is_largest = false;

    for (size_t i = 0; i < type->field_count; i++)
        is_largest |= note(difference, type, wanted, got,
                           field_ulps(&type->fields[i], wanted, got, tolerance, difference));
    return is_largest;
}

static uintptr_t word_at(const void *place)
{
    uintptr_t word;

    memcpy(&word, place, sizeof word);
    return word;
}

/* Whether two words that differ are both addresses that may: they are fresh, or equally far into
 * arguments that were made for each call. */
static bool are_own_addresses(struct comparison *comparison, const void *wanted, const void *got)
{
    const struct latput_guarded_call *guarded = comparison->guarded;
    const uintptr_t distance = word_at(got) - word_at(wanted);

    for (size_t i = 0; i < guarded->inputs->expression_count; i++) {
        const struct latput_member *member = &guarded->inputs->expressions[i].source.target;
        if (latput_is_pointer(member->type) &&
            word_at(guarded->row + member->offset) -
                    word_at(comparison->wanted->row + member->offset) ==
                distance)
            return true;
    }
    if (!latput_points_elsewhere(guarded, got) ||
        (!guarded->inputs->after && !latput_points_elsewhere(guarded, wanted)) ||
        word_at(wanted) == 0)
        return false;
    comparison->difference.address_sum += word_at(wanted);
    return comparison->addresses->kind == LATPUT_FRESH;
}

/* Leaves out the fields that hold addresses of their own. */
static bool compare_fields(struct comparison *comparison, const struct latput_type *type,
                           const unsigned char *wanted, const unsigned char *got,
                           bool skips_pointers)
{
    bool is_largest = false;

    for (const struct latput_field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        if (field->kind == LATPUT_POINTER &&
            word_at(wanted + field->offset) != word_at(got + field->offset) &&
            (skips_pointers ||
             are_own_addresses(comparison, wanted + field->offset, got + field->offset)))
            continue;
        is_largest |=
            note(&comparison->difference, type, wanted, got,
                 field_ulps(field, wanted, got, comparison->tolerance, &comparison->difference));
    }
    return is_largest;
}

/* Equal strings are equal results wherever they lie. Equal values are too, if they are fresh or if
 * each side has a table of its own. */
static void compare_pointees(struct comparison *comparison, const struct latput_pointee *got)
{
    const struct latput_guarded_call *guarded = comparison->guarded;
    const struct latput_signature *signature = guarded->signature;
    const struct latput_pointee *wanted = &comparison->wanted->pointee;
    const intptr_t distance =
        (intptr_t)(word_at(guarded->result) - word_at(comparison->wanted->result));
    struct latput_addresses *addresses = comparison->addresses;

    if (wanted->count != got->count || signature->result_is_string) {
        if (wanted->count != got->count || wanted->rest != got->rest ||
            memcmp(wanted->bytes, got->bytes, got->count) != 0) {
            note_mismatch(&comparison->difference, NULL, wanted, got);
            comparison->difference.is_pointee = true;
        }
        return;
    }
    comparison->difference.is_pointee =
        compare_fields(comparison, signature->result_pointee, wanted->bytes, got->bytes, true);
    if (distance == 0 || are_own_addresses(comparison, comparison->wanted->result, guarded->result))
        return;
    if (addresses->kind == LATPUT_LASTING && addresses->distance == 0)
        addresses->distance = distance;
    if (distance != addresses->distance)
        note_mismatch(&comparison->difference, signature->result, comparison->wanted->result,
                      guarded->result);
}

static int sign_of(const struct latput_type *type, const void *value)
{
    long double number = latput_field_number(type->fields, value);

    return (number > 0) - (number < 0);
}

static void compare_results(struct comparison *comparison, struct latput_pointee *pointee)
{
    const struct latput_signature *signature = comparison->guarded->signature;
    const unsigned char *wanted = comparison->wanted->result, *got = comparison->guarded->result;

    if (signature->result->size == 0 || signature->result_is_ignored)
        return;
    latput_pointee_read(pointee, comparison->guarded);
    if (pointee->count > 0 && comparison->wanted->pointee.count > 0)
        compare_pointees(comparison, pointee);
    else if (!signature->only_sign_counts)
        compare_fields(comparison, signature->result, wanted, got, false);
    else if (sign_of(signature->result, wanted) != sign_of(signature->result, got))
        note_mismatch(&comparison->difference, signature->result, wanted, got);
}

/* Each side's state has its own memory on the heap, and a buffer of bytes may be a struct. */
static bool is_in_own_address(struct comparison *comparison, size_t number, size_t at)
{
    const struct latput_guarded_call *guarded = comparison->guarded;
    const struct latput_guarded_buffer *buffer = &guarded->buffers[number];
    const unsigned char *wanted = comparison->wanted->buffers[number] + at - at % 8,
                        *got = buffer->start + at - at % 8;

    if (at - at % 8 + 8 > buffer->extent.bytes || word_at(wanted) == word_at(got))
        return false;
    if (guarded->inputs->buffers[number].is_state)
        return (latput_element_bytes(&guarded->inputs->buffers[number]) == 1 ||
                latput_is_pointer(guarded->inputs->buffers[number].fill.target.type)) &&
               latput_points_elsewhere(guarded, got) && latput_points_elsewhere(guarded, wanted);
    return are_own_addresses(comparison, wanted, got);
}

static void compare_buffer(struct comparison *comparison, size_t number)
{
    const struct latput_type *type = comparison->guarded->inputs->buffers[number].fill.target.type;
    const struct latput_guarded_buffer *buffer = &comparison->guarded->buffers[number];
    const unsigned char *wanted = comparison->wanted->buffers[number], *got = buffer->start;
    struct latput_difference *difference = &comparison->difference;

    for (size_t row = 0; row < buffer->extent.rows; row++) {
        const struct latput_span span = latput_writable_row(&buffer->extent, row);
        if (memcmp(wanted + span.start, got + span.start, span.bytes) == 0)
            continue;
        for (size_t at = span.start;
             at + type->size <= span.start + span.bytes && isfinite(difference->absolute);
             at += type->size)
            if (memcmp(wanted + at, got + at, type->size) != 0 &&
                !is_in_own_address(comparison, number, at) &&
                compare_fields(comparison, type, wanted + at, got + at, false))
                difference->buffer = (int)number;
    }
}

/* Both sides ran on buffers at the same addresses, so pointers into those compare as they are. */
struct latput_difference latput_compare_outputs(const struct latput_guarded_call *guarded,
                                                const struct latput_outputs *wanted,
                                                struct latput_pointee *got,
                                                const struct latput_tolerance *tolerance,
                                                struct latput_addresses *addresses)
{
    struct comparison comparison = {guarded, wanted, tolerance, addresses};

    compare_results(&comparison, got);
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        if (!guarded->inputs->buffers[i].is_scratch)
            compare_buffer(&comparison, i);
    return comparison.difference;
}
