#include "lib/check/variation.h"

#include "lib/inputs/edges.h"
#include "lib/type/value.h"

#include <string.h>

size_t latput_member_of_source(const struct latput_signature *signature,
                               const struct latput_source *source)
{
    size_t number = 0;

    while (number + 1 < signature->member_count &&
           signature->members[number + 1].offset <= source->target.offset)
        number++;
    return number;
}

/* Gives a number the value of an earlier one, its negation, or a neighbour of either. */
static void relate(const struct latput_generator *generator, const struct latput_member *other,
                   unsigned char *row, uint64_t *random)
{
    const struct latput_member *own = &generator->source->target;
    const uint64_t bits = latput_random(random);
    _Alignas(16) unsigned char value[LATPUT_MAX_VALUE_BYTES] = {0};

    if (own->type->form != LATPUT_SCALAR || other->type->form != LATPUT_SCALAR ||
        latput_is_pointer(own->type) ||
        latput_is_floating(own->type->fields) != latput_is_floating(other->type->fields))
        return;
    latput_binary128 number = latput_field_get(other->type->fields, row + other->offset);
    latput_field_set(own->type->fields, value, bits % 4 == 0 ? -number : number);
    if (bits & 4 && !__builtin_isinf(number) && *value != 0 && *value != UINT8_MAX)
        *value += bits & 8 ? 1 : -1;
    if (latput_allows(generator, value))
        memcpy(row + own->offset, value, own->type->size);
}

void latput_vary_row(const struct latput_rows *rows, const struct latput_signature *signature,
                     enum latput_variation variation, unsigned char *row, uint64_t *random)
{
    const struct latput_inputs *inputs = rows->inputs;

    for (size_t lane = 0; variation != LATPUT_AS_TIMED && lane < latput_lanes(inputs); lane++)
        for (size_t i = 0; i < inputs->source_count; i++) {
            const struct latput_source *source = &inputs->sources[i];
            unsigned char *own_lane = row + lane * source->target.type->size;

            if (variation == LATPUT_EDGE_SIZES &&
                !(inputs->sizes >> latput_member_of_source(signature, source) & 1))
                continue;
            /* A member such as p.x overrides its whole, even as a constant. */
            if (source->draw <= LATPUT_SEQUENCE &&
                source->target.type !=
                    signature->members[latput_member_of_source(signature, source)].type &&
                inputs->lanes <= 1) {
                latput_generate(&rows->generators[i],
                                &(uint64_t){source->draw == LATPUT_CHOICE ? latput_random(random)
                                                                          : rows->last_listed},
                                1, row + source->target.offset, 0, random);
                continue;
            }
            latput_move_to_edges(&rows->generators[i], own_lane + source->target.offset, random);
            if (i > 0 && source->draw > LATPUT_SEQUENCE && latput_random(random) % 4 == 0 &&
                lane == 0)
                relate(&rows->generators[i],
                       &inputs->sources[latput_scale(latput_random(random), i)].target, row,
                       random);
        }
    /* A fast path may need all lanes to agree. */
    if (variation == LATPUT_EDGES && inputs->lanes > 1 && latput_random(random) % 2)
        for (const struct latput_source *source = inputs->sources;
             source < inputs->sources + inputs->source_count; source++)
            for (size_t lane = 1; lane < inputs->lanes; lane++)
                memcpy(row + source->target.offset + lane * source->target.type->size,
                       row + source->target.offset, source->target.type->size);
}
