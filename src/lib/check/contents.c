#include "lib/check/contents.h"

#include "lib/inputs/edges.h"
#include "lib/type/value.h"

enum { PALETTE = 4, MOST_EDGES = 32 };

/* The elements that a call may read, row after row. */
struct elements {
    const struct latput_guarded_buffer *buffer;
    const struct latput_generator *generator;
    size_t size, per_row, count;
    uint64_t *random;
};

struct element {
    _Alignas(16) unsigned char bytes[LATPUT_MAX_VALUE_BYTES];
};

static size_t below(uint64_t *random, size_t count)
{
    return latput_scale(latput_random(random), count);
}

static struct elements elements_of(const struct latput_contents *contents, size_t number,
                                   uint64_t *random)
{
    const struct latput_buffer *wanted = &contents->inputs->buffers[number];
    const struct latput_extent *extent = &contents->buffers[number].extent;
    const size_t size = latput_element_bytes(wanted);
    const size_t per_row =
        (latput_readable_row(extent, 0).bytes - (wanted->is_string ? extent->room + size : 0)) /
        size;

    return (struct elements){&contents->buffers[number],
                             NULL,
                             size,
                             per_row,
                             per_row * latput_readable_rows(extent),
                             random};
}

static inline unsigned char *at(const struct elements *elements, size_t index)
{
    const struct latput_guarded_buffer *buffer = elements->buffer;

    if (elements->count == elements->per_row)
        return buffer->pristine + index * elements->size;
    return buffer->pristine +
           latput_readable_row(&buffer->extent, index / elements->per_row).start +
           index % elements->per_row * elements->size;
}

static inline void put(const struct elements *elements, size_t index, const void *value)
{
    if (elements->size == 1)
        *at(elements, index) = *(const unsigned char *)value;
    else
        memmove(at(elements, index), value, elements->size);
}

static void put_if_allowed(const struct elements *elements, size_t index, const void *value)
{
    if (elements->generator->source->draw == LATPUT_BITS ||
        latput_allows(elements->generator, value))
        put(elements, index, value);
}

/* Below COUNT, which is not 0: often near an end, or near a multiple of a vector's width. */
static size_t telling_place(uint64_t *random, size_t count)
{
    size_t kind = below(random, 4), place = below(random, count);

    if (kind == 0)
        place = below(random, 2) ? 0 : below(random, latput_min(count, 8));
    else if (kind == 1)
        place = latput_min((place | ((8 << below(random, 3)) - 1)) + below(random, 2), count - 1);
    return below(random, 2) ? place : count - 1 - place;
}

static struct element telling_value(const struct elements *elements)
{
    struct element value = {0};
    uint64_t key = latput_random(elements->random);
    size_t kind = below(elements->random, 4);

    latput_generate(elements->generator, &key, 1, value.bytes, 0, elements->random);
    if (kind < 2)
        latput_end_of_range(elements->generator, kind, value.bytes);
    else if (kind == 2)
        latput_move_to_edges(elements->generator, value.bytes, elements->random);
    return value;
}

/* One value; two runs; a period; or a few values at random, evenly or with one of them rare. */
static void paint(const struct elements *elements)
{
    struct element palette[PALETTE] = {0};
    const size_t kind = below(elements->random, 6),
                 colours = 2 + below(elements->random, PALETTE - 1);
    const size_t place = telling_place(elements->random, elements->count),
                 period = 2 + below(elements->random, 7);
    uint64_t bits = 0;

    for (size_t i = 0; i < colours; i++) {
        palette[i] = telling_value(elements);
        /* A sum of one inexact number rounds the same way at every step, as no real data would. */
        if (latput_is_floating(elements->generator->source->target.type->fields) &&
            latput_is_range(elements->generator->source))
            latput_end_of_range(elements->generator, below(elements->random, 2), palette[i].bytes);
    }
    for (size_t i = 0; i < elements->count; i++, bits >>= 8) {
        bits = i % 8 == 0 && kind >= 2 ? latput_random(elements->random) : bits;
        size_t colour = kind == 1   ? i >= place
                        : kind == 3 ? (bits & 15) == 0
                        : kind >= 2 ? (bits & 255) * colours >> 8
                                    : 0;
        put(elements, i,
            kind == 2 && i >= period ? at(elements, i - period) : palette[colour].bytes);
    }
}

static void scatter(const struct elements *elements, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(elements,
            count >= elements->count ? i % elements->count
                                     : telling_place(elements->random, elements->count),
            telling_value(elements).bytes);
}

/* By one bit, by one, or altogether. */
static void nudge(const struct elements *elements, size_t index)
{
    struct element value = telling_value(elements);
    size_t kind = below(elements->random, 3), bit = below(elements->random, 8 * elements->size);

    if (kind > 0)
        memcpy(value.bytes, at(elements, index), elements->size);
    if (kind == 1)
        value.bytes[bit / 8] ^= 1U << bit % 8;
    else if (kind == 2)
        value.bytes[0] += bit % 2 ? 1 : -1;
    put_if_allowed(elements, index, value.bytes);
}

/* Makes it equal to OTHER, to a part of that, or to its complement; mostly but for one place. */
static void imitate(const struct elements *own, const struct elements *other)
{
    uint64_t *random = own->random;
    const size_t count = latput_min(own->count, other->count);
    const size_t shift =
        below(random, 2) ? 0
                         : telling_place(random, latput_max(own->count, other->count) - count + 1);
    const size_t to = own->count > count ? shift : 0, from = other->count > count ? shift : 0;
    const size_t place = telling_place(random, count), ending = below(random, 5);
    const bool inverts =
        below(random, 5) == 0 && !latput_is_floating(own->generator->source->target.type->fields);
    /* All up to the place, all from there on, or both. */
    const size_t first = ending == 0 ? place : 0, end = ending == 1 ? place + 1 : count;
    struct element value = {0};

    for (size_t i = first; i < end; i++) {
        const unsigned char *original = at(other, from + i);
        for (size_t byte = 0; byte < own->size; byte++)
            value.bytes[byte] = inverts ? ~original[byte] : original[byte];
        put_if_allowed(own, to + i, value.bytes);
    }
    if (ending < 4)
        nudge(own, to + place);
}

/* An integer argument that is no size, and so may be what the function looks for. */
static bool sought_value(const struct latput_contents *contents, size_t size, struct element *value,
                         uint64_t *random)
{
    size_t found = 0;

    for (size_t i = 0; i < contents->signature->argument_count; i++) {
        const struct latput_member *member = &contents->signature->members[i];
        if (member->type->form == LATPUT_SCALAR && member->type->fields->kind <= LATPUT_UNSIGNED &&
            member->type->size >= size && !(contents->inputs->sizes >> i & 1) &&
            below(random, ++found) == 0)
            memcpy(value->bytes, (const char *)contents->row + member->offset, size);
    }
    return found > 0;
}

static void plant(const struct elements *elements, const struct element *sought)
{
    const bool clears = below(elements->random, 4) > 0;

    for (size_t i = 0; clears && i < elements->count; i++)
        if (*at(elements, i) == *sought->bytes &&
            memcmp(at(elements, i), sought->bytes, elements->size) == 0)
            nudge(elements, i);
    for (size_t left = below(elements->random, 4); left > 0; left--) {
        size_t place = telling_place(elements->random, elements->count);
        put_if_allowed(elements, place, sought->bytes);
        if (below(elements->random, 4) == 0)
            nudge(elements, place);
    }
}

void latput_vary_contents(const struct latput_contents *contents, uint64_t *random)
{
    const struct latput_buffer *wanted = &contents->inputs->buffers[contents->number];
    struct elements own = elements_of(contents, contents->number, random);
    struct latput_resolved resolved;
    struct element sought = {0};

    if (own.count == 0 || wanted->text || wanted->is_state || wanted->role == LATPUT_OUT ||
        wanted->fill.draw == LATPUT_SEQUENCE || wanted->fill.count == 1)
        return;
    own.generator = latput_resolve(&resolved, &wanted->fill, contents->row);
    const size_t kind = below(random, 6);
    if (kind < 3)
        paint(&own);
    if (kind >= 2 && kind < 5)
        scatter(&own, kind == 4 ? latput_min(own.count, MOST_EDGES) : 1 + below(random, 2));

    /* The nearest buffer before it, mostly: an output tends to come first. */
    size_t number = below(random, 4) && contents->number ? contents->number - 1
                                                         : below(random, contents->number);
    struct elements other = elements_of(contents, number, random);
    if (contents->number > 0 && other.size == own.size && other.count > 0 && below(random, 3) > 0 &&
        contents->inputs->buffers[number].role != LATPUT_OUT)
        imitate(&own, &other);
    else if (sought_value(contents, own.size, &sought, random) && below(random, 4) > 0)
        plant(&own, &sought);
    if (wanted->is_string)
        latput_string_mend(wanted, &own.buffer->extent, own.buffer->pristine);
}

unsigned char latput_tempting_mark(const struct latput_contents *contents, uint64_t *random)
{
    const struct elements own = elements_of(contents, contents->number, random);
    struct element sought = {0};
    size_t kind = below(random, 6);

    if (kind < 2 && sought_value(contents, 1, &sought, random))
        return *sought.bytes;
    if (kind == 2 && own.count > 0)
        return *at(&own, own.count - 1);
    return kind == 3 ? 0 : kind == 4 ? UINT8_MAX : (unsigned char)latput_random(random);
}
