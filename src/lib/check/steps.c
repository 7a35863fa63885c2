#include "lib/check/steps.h"

#include "lib/type/value.h"

#include <math.h>

enum { CLASSES = 16, STARTS_PER_INPUT = 32, BISECTIONS = 3, UNKNOWN = -1 };

/* Of the baseline's result on the drawn values. */
static int class_of_result(struct latput_search *search)
{
    const struct latput_pair *pair = search->pair;
    const struct latput_field *field = pair->guarded->signature->result->fields;

    if (search->is_over || !latput_search_try(search))
        return UNKNOWN;
    long double number = latput_field_number(field, pair->wanted.result), size = fabsl(number);
    if (isnan(number))
        return 0;
    int magnitude =
        size == 0     ? 1
        : size == 1   ? 2
        : isinf(size) ? 3
        : latput_is_floating(field) && ilogbl(size) < latput_formats[field->kind].least_exponent - 1
            ? 4
            : 5;
    return 2 * magnitude + (signbit(number) != 0);
}

/* Bits that are in the order of the numbers that they stand for. */
static uint64_t order_of(const struct latput_field *field, uint64_t bits, bool is_back)
{
    const uint64_t sign = (uint64_t)1 << (8 * field->size - 1), all = sign | (sign - 1);

    if (!latput_is_floating(field))
        return field->kind == LATPUT_SIGNED ? bits ^ sign : bits;
    return !(bits & sign) != is_back ? bits ^ sign : ~bits & all;
}

static int class_at(struct latput_search *search, const struct latput_member *target,
                    uint64_t order)
{
    struct latput_guarded_call *guarded = search->pair->guarded;
    const uint64_t bits = order_of(target->type->fields, order, true);

    latput_guarded_finish(guarded);
    memcpy(guarded->row + target->offset, &bits, target->type->size);
    return class_of_result(search);
}

static bool draw_order(struct latput_search *search, const struct latput_member *target,
                       size_t number, uint64_t *order)
{
    struct latput_guarded_call *guarded = search->pair->guarded;
    uint64_t bits = 0;

    latput_guarded_draw(guarded, LATPUT_EDGES, number);
    memcpy(&bits, guarded->row + target->offset, target->type->size);
    *order = order_of(target->type->fields, bits, false);
    return !isnan(latput_field_number(target->type->fields, &bits));
}

static void search_along(struct latput_search *search, const struct latput_member *target,
                         size_t starts)
{
    unsigned char tried[CLASSES][CLASSES] = {{0}};
    uint64_t near, far;

    for (size_t number = 0; number < starts && !search->is_over; number++) {
        if (!draw_order(search, target, 2 * number, &far) ||
            !draw_order(search, target, 2 * number + 1, &near))
            continue;
        const int own = class_at(search, target, near), other = class_at(search, target, far);
        if (own == UNKNOWN || other == UNKNOWN || own == other || tried[own][other] == BISECTIONS)
            continue;
        tried[own][other]++;
        for (uint64_t middle;
             (middle = near / 2 + far / 2 + (near & far & 1)) != near && middle != far;)
            *(class_at(search, target, middle) == own ? &near : &far) = middle;
    }
}

void latput_search_steps(struct latput_search *search)
{
    const struct latput_guarded_call *guarded = search->pair->guarded;
    const struct latput_inputs *inputs = guarded->inputs;
    const size_t starts = search->count / STARTS_PER_INPUT / latput_max(inputs->source_count, 1);

    if (guarded->signature->result->size == 0 || guarded->signature->result_is_ignored ||
        latput_is_pointer(guarded->signature->result) || inputs->buffer_count > 0 ||
        starts < CLASSES)
        return;
    for (size_t i = 0; i < inputs->source_count; i++) {
        const struct latput_member *target = &inputs->sources[i].target;
        if (inputs->sources[i].draw > LATPUT_SEQUENCE && target->type->form == LATPUT_SCALAR &&
            target->type->size <= 8 && target->type->fields->kind != LATPUT_BOOL)
            search_along(search, target, starts);
    }
}
