#include "lib/check/shrink.h"

#include "lib/inputs/edges.h"
#include "lib/type/value.h"

#include <math.h>
#include <stdlib.h>

enum { SMALL_SIZES = 66, SMALL_NUMBERS = 4, OTHER_CONTENTS = 24 };

struct shrinking {
    struct latput_pair *pair;
    struct latput_guarded_call *guarded;
    size_t numbers, tries;
    size_t number; /* of the best input so far, which has these values: */
    _Alignas(64) unsigned char best[LATPUT_MAX_ROW_BYTES], candidate[LATPUT_MAX_ROW_BYTES];
};

static void take(struct shrinking *it, const unsigned char *row, size_t number)
{
    latput_guarded_finish(it->guarded);
    memcpy(it->guarded->row, row, it->guarded->signature->row_bytes);
    it->guarded->number = number;
}

/* With the best input's contents, or else with some OTHERS. */
static bool try_candidate(struct shrinking *it, size_t others)
{
    struct latput_error ignored;

    for (size_t i = 0; i <= others && it->tries > 0; i++, it->tries--) {
        size_t number = i == 0 ? it->number : (it->tries * 7 + i) % it->numbers;
        take(it, it->candidate, number);
        if (!latput_guarded_load(it->guarded, &ignored))
            return false;
        bool agrees = latput_pair_run(it->pair);
        /* A hang costs as much as thousands of calls. */
        if (it->pair->outcome.ending == LATPUT_ABANDONED)
            it->tries = it->tries / 4 + 1;
        if (!agrees && latput_rival_failed(&it->pair->outcome)) {
            memcpy(it->best, it->candidate, it->guarded->signature->row_bytes);
            it->number = number;
            return true;
        }
    }
    return false;
}

static const struct latput_source *source_at(const struct shrinking *it, size_t number)
{
    return &it->guarded->inputs->sources[number];
}

static bool is_size(const struct shrinking *it, size_t number)
{
    return it->guarded->inputs->sizes >>
               latput_member_of_source(it->guarded->signature, source_at(it, number)) &
           1;
}

static bool can_shrink(const struct latput_source *source)
{
    const struct latput_type *type = source->target.type;

    return type->form == LATPUT_SCALAR && type->size <= 8 && !latput_is_pointer(type) &&
           source->draw != LATPUT_SEQUENCE && source->count != 1;
}

static long double best_value(const struct shrinking *it, size_t number)
{
    return latput_field_number(source_at(it, number)->target.type->fields,
                               it->best + source_at(it, number)->target.offset);
}

static bool set_value(struct shrinking *it, size_t number, long double value)
{
    const struct latput_member *target = &source_at(it, number)->target;
    unsigned char stored[LATPUT_MAX_VALUE_BYTES];

    if (!latput_field_holds(target->type->fields, value))
        return false;
    latput_field_set(target->type->fields, stored, value);
    if (!latput_allows(&it->guarded->rows.generators[number], stored))
        return false;
    for (size_t lane = 0; lane < latput_lanes(it->guarded->inputs); lane++)
        memcpy(it->candidate + target->offset + lane * target->type->size, stored,
               target->type->size);
    return true;
}

/* Sizes may have to stay equal, so they also go down together. */
static bool try_value(struct shrinking *it, size_t number, long double value)
{
    const size_t others = is_size(it, number) ? OTHER_CONTENTS : 0;
    bool has_company = false;

    memcpy(it->candidate, it->best, it->guarded->signature->row_bytes);
    if (!set_value(it, number, value))
        return false;
    if (try_candidate(it, others))
        return true;
    for (size_t i = 0; others && i < it->guarded->inputs->source_count; i++)
        if (i != number && is_size(it, i) && can_shrink(source_at(it, i)))
            has_company |= set_value(it, i, best_value(it, i) + value - best_value(it, number));
    return has_company && try_candidate(it, others);
}

static bool shrink_choice(struct shrinking *it, size_t number)
{
    const struct latput_source *source = source_at(it, number);
    bool has_shrunk = false;

    for (size_t i = 0; i < source->count; i++) {
        long double value =
            latput_field_number(source->target.type->fields,
                                (const char *)source->values + i * source->target.type->size);
        has_shrunk |= fabsl(value) < fabsl(best_value(it, number)) && try_value(it, number, value);
    }
    return has_shrunk;
}

/* Towards the allowed value that is nearest to zero: its neighbours first, then by halves. */
static bool shrink_integer(struct shrinking *it, size_t number)
{
    const struct latput_generator *generator = &it->guarded->rows.generators[number];
    const long double goal = fminl(fmaxl(0, generator->low), generator->high);
    const long double distance = best_value(it, number) - goal, sign = distance < 0 ? -1 : 1;
    const int smallest = is_size(it, number) ? SMALL_SIZES : SMALL_NUMBERS;

    for (int i = 0; i < smallest && i < sign * distance; i += 1 + i / 16)
        if (try_value(it, number, goal + sign * i))
            return true;
    for (int i = 0; i < 64 && ldexpl(1, i) < sign * distance; i++)
        if (try_value(it, number, goal + ldexpl(sign, i)))
            return true;
    for (uint64_t step = (uint64_t)(sign * distance) / 2; step > 0; step /= 2)
        if (try_value(it, number, goal + distance - sign * step))
            return true;
    return false;
}

/* To a small power of two, or else to as few decimal digits as will do. */
static void shrink_real(struct shrinking *it, size_t number)
{
    const long double value = best_value(it, number);
    char text[64];

    if (!isfinite(value) || value == 0 || try_value(it, number, 0) || try_value(it, number, 1))
        return;
    for (int exponent = 1; exponent < 12 && ldexpl(1, exponent) < fabsl(value); exponent++)
        if (try_value(it, number, copysignl(ldexpl(1, exponent), value)))
            return;
    for (int digits = 1;
         digits < latput_formats[source_at(it, number)->target.type->fields->kind].decimals;
         digits++) {
        if (snprintf(text, sizeof text, "%.*Lg", digits, value) < (int)sizeof text &&
            try_value(it, number, strtold(text, NULL)))
            return;
    }
}

/* Whether one lane's values fail in all lanes, so that they can be named. */
static bool spread_one_lane(struct shrinking *it)
{
    const struct latput_inputs *inputs = it->guarded->inputs;

    for (size_t lane = 0; lane < inputs->lanes; lane++) {
        for (size_t i = 0; i < inputs->source_count * inputs->lanes; i++) {
            const struct latput_member *target = &source_at(it, i / inputs->lanes)->target;
            memcpy(it->candidate + target->offset + i % inputs->lanes * target->type->size,
                   it->best + target->offset + lane * target->type->size, target->type->size);
        }
        if (try_candidate(it, 0))
            return true;
    }
    return false;
}

/* Sizes first, since they make all that follows quicker. */
static bool shrink_each(struct shrinking *it, bool rounds_reals)
{
    const size_t count = it->guarded->inputs->source_count;
    bool has_shrunk = false;

    for (int takes_sizes = 1; takes_sizes >= 0; takes_sizes--)
        for (size_t i = 0; i < count; i++) {
            const struct latput_source *source = source_at(it, i);
            if (!can_shrink(source) || is_size(it, i) != takes_sizes)
                continue;
            if (source->draw == LATPUT_CHOICE)
                has_shrunk |= shrink_choice(it, i);
            else if (!latput_is_floating(source->target.type->fields))
                has_shrunk |= shrink_integer(it, i);
            else if (rounds_reals)
                shrink_real(it, i);
        }
    return has_shrunk;
}

void latput_shrink(struct latput_pair *pair, size_t numbers, size_t tries)
{
    struct shrinking it = {pair, pair->guarded, numbers, tries, pair->guarded->number};
    /* Of errors that have a size, the largest says most. */
    const bool has_size = pair->outcome.differs && isfinite(pair->outcome.ulps);

    memcpy(it.best, it.guarded->row, it.guarded->signature->row_bytes);
    if ((it.guarded->inputs->lanes <= 1 || spread_one_lane(&it)) &&
        (!has_size || it.guarded->inputs->sizes))
        for (bool is_first = true; shrink_each(&it, is_first && !has_size) && it.tries > 0;)
            is_first = false;
    take(&it, it.best, it.number);
}
