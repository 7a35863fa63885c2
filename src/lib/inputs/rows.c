#include "lib/inputs/rows.h"

#include "lib/type/value.h"

#include <stdlib.h>

enum {
    CHUNK = 128,
    SHORTEST_BLOCK = 512, /* of listed rows: within a shorter one, the last rows are predictable */
};

size_t latput_listed_rows(const struct latput_inputs *inputs)
{
    size_t rows = inputs->line_count;

    for (size_t i = 0; i < inputs->source_count; i++)
        if (inputs->sources[i].draw == LATPUT_SEQUENCE)
            rows = latput_max(rows, inputs->sources[i].count);
    return latput_divide_up(rows, latput_lanes(inputs));
}

bool latput_rows_vary(const struct latput_inputs *inputs, bool apart_from_listed)
{
    for (size_t i = 0; i < inputs->source_count; i++)
        if (!latput_source_is_constant(&inputs->sources[i]) &&
            !(apart_from_listed && inputs->sources[i].draw == LATPUT_SEQUENCE))
            return true;
    for (size_t i = 0; i < inputs->expression_count; i++) {
        const struct latput_expression *expression = &inputs->expressions[i];
        if (expression->evaluate ? !expression->is_once : expression->source.count > 1)
            return true;
    }
    return false;
}

bool latput_inputs_check(const struct latput_inputs *inputs, struct latput_error *error)
{
    for (size_t i = 0; i < inputs->source_count; i++)
        if (!latput_source_check(&inputs->sources[i], error))
            return false;
    for (size_t i = 0; i < inputs->buffer_count; i++)
        if (!latput_source_check(&inputs->buffers[i].fill, error))
            return false;
    return true;
}

bool latput_rows_open(struct latput_rows *rows, const struct latput_signature *signature,
                      const struct latput_inputs *inputs, uint64_t seed, struct latput_error *error)
{
    *rows = (struct latput_rows){inputs, signature->row_bytes, latput_listed_rows(inputs),
                                 calloc(inputs->source_count + 1, sizeof *rows->generators), seed};
    rows->evaluator = (struct latput_evaluator){inputs, .once = calloc(1, signature->row_bytes + 1),
                                                .random = latput_random(&seed)};
    if (!rows->generators || !rows->evaluator.once)
        return latput_fail(error, "out of memory");
    for (size_t i = 0; i < inputs->source_count; i++)
        rows->generators[i] = latput_generator_of(&inputs->sources[i]);
    return true;
}

void latput_rows_close(struct latput_rows *rows)
{
    free(rows->generators);
    free(rows->evaluator.once);
    free(rows->block);
}

bool latput_rows_balance(struct latput_rows *rows, size_t count, struct latput_error *error)
{
    size_t length = latput_max(count, 1);

    if (rows->listed)
        length = latput_round_up(latput_max(count >= SHORTEST_BLOCK ? SHORTEST_BLOCK : count, 1),
                                 rows->listed);
    if (length != rows->block_length) {
        free(rows->block);
        rows->block = malloc(length * sizeof *rows->block);
        rows->block_length = rows->block ? length : 0;
        for (size_t i = 0; i < rows->block_length; i++)
            rows->block[i] = i;
    }
    rows->order = rows->block ? LATPUT_BALANCED : LATPUT_INDEPENDENT;
    rows->next = rows->block_length;
    return rows->block || latput_fail(error, "out of memory");
}

void latput_rows_seek(struct latput_rows *rows, size_t first)
{
    rows->order = LATPUT_IN_ORDER;
    rows->next = first;
}

/* Up to COUNT places in the list or the block, all in one block. */
static size_t next_places(struct latput_rows *rows, size_t count, uint64_t *places)
{
    if (rows->order == LATPUT_BALANCED && rows->next == rows->block_length) {
        rows->next = 0;
        rows->block_seed = latput_random(&rows->random);
    }
    if (rows->order == LATPUT_BALANCED)
        count = latput_min(count, rows->block_length - rows->next);
    for (size_t i = 0; i < count; i++)
        if (rows->order == LATPUT_BALANCED) {
            uint32_t *rest = rows->block + rows->next;
            size_t chosen =
                latput_scale(latput_random(&rows->random), rows->block_length - rows->next++);
            places[i] = rest[chosen];
            rest[chosen] = *rest;
            *rest = places[i];
        } else if (rows->order == LATPUT_IN_ORDER) {
            places[i] = rows->next;
            rows->next = rows->next + 1 < rows->listed ? rows->next + 1 : 0;
        } else {
            places[i] = rows->listed ? latput_scale(latput_random(&rows->random), rows->listed) : 0;
        }
    return count;
}

static void draw_chunk(struct latput_rows *rows, const uint64_t *places, size_t count, size_t lane,
                       unsigned char *first, size_t stride)
{
    /* Fractions of the golden ratio and of the roots of 2, 3 and 7: their multiples fill the unit
     * interval evenly, each independently of the others. */
    static const uint64_t steps[] = {0x9e3779b97f4a7c15, 0x6a09e667f3bcc909, 0xbb67ae8584caa73b,
                                     0xa54ff53a5f1d36f1};
    uint64_t listed[CHUNK], keys[CHUNK], seed = rows->block_seed, random = rows->random;

    for (size_t i = 0; i < count; i++)
        rows->last_listed = listed[i] =
            places[i] < rows->listed || !rows->listed ? places[i] : places[i] % rows->listed;

    for (size_t i = 0; rows->inputs->lanes > 1 && i < count; i++)
        listed[i] = listed[i] * rows->inputs->lanes + lane;
    for (size_t i = 0, bytes = rows->inputs->row_memory_bytes; bytes > 0 && i < count; i++)
        for (size_t at = 0; at < bytes + 63; at += 64)
            (void)*(const volatile char *)(rows->inputs->row_memory +
                                           listed[i] * rows->inputs->row_memory_stride +
                                           latput_min(at, bytes - 1));
    for (size_t number = 0, spread = 0; number < rows->inputs->source_count; number++) {
        const struct latput_source *source = &rows->inputs->sources[number];
        bool is_listed = source->draw == LATPUT_SEQUENCE || latput_source_is_constant(source);
        bool is_spread = !is_listed && lane == 0 && rows->order == LATPUT_BALANCED &&
                         spread < LATPUT_COUNT(steps);
        uint64_t start = latput_random(&seed);
        for (size_t i = 0; !is_listed && i < count; i++)
            keys[i] = is_spread ? start + places[i] * steps[spread] : latput_random(&random);
        spread += is_spread;
        latput_generate(&rows->generators[number], is_listed ? listed : keys, count,
                        first + source->target.offset + lane * source->target.type->size, stride,
                        &random);
    }
    rows->random = random;
}

void latput_rows_draw_sources(struct latput_rows *rows, size_t count, unsigned char *first,
                              size_t stride)
{
    uint64_t places[CHUNK];

    memset(first, 0, count * stride);
    for (size_t done = 0, chunk; done < count; done += chunk) {
        chunk = next_places(rows, latput_min(count - done, CHUNK), places);
        for (size_t lane = 0; lane < latput_lanes(rows->inputs); lane++)
            draw_chunk(rows, places, chunk, lane, first + done * stride, stride);
    }
}

void latput_rows_draw(struct latput_rows *rows, size_t count, unsigned char *first, size_t stride)
{
    latput_rows_draw_sources(rows, count, first, stride);
    latput_evaluate(&rows->evaluator, 0, count, first, stride);
}

void latput_row_describe(char text[LATPUT_MAX_TEXT], const struct latput_signature *signature,
                         const struct latput_inputs *inputs, const void *row, size_t listed_row)
{
    size_t used = strlen(text);
    FILE *stream = fmemopen(text + used, LATPUT_MAX_TEXT - used, "w");
    const char *separator = "";

    if (!stream)
        return;
    for (size_t i = 0; i < signature->member_count; i++) {
        const struct latput_member *member = &signature->members[i];
        if (latput_is_pointer(member->type) || (inputs->hidden >> i & 1))
            continue;
        fprintf(stream, "%s%s=", separator, member->name);
        latput_value_print(stream, member->type, (const char *)row + member->offset);
        separator = ", ";
    }
    if (inputs->line_count > 0)
        fprintf(stream, *separator ? " (%s:%u)" : "%s:%u", inputs->file,
                inputs->lines[listed_row * latput_lanes(inputs) % inputs->line_count]);
    fclose(stream);
    text[LATPUT_MAX_TEXT - 1] = '\0';
}

void latput_name_input(char text[LATPUT_MAX_TEXT], const struct latput_signature *signature,
                       const struct latput_inputs *inputs, const void *row, size_t listed_row)
{
    char input[LATPUT_MAX_TEXT] = "";

    latput_row_describe(input, signature, inputs, row, listed_row);
    if (*input)
        latput_append(text, LATPUT_MAX_TEXT, ", on input %.200s", input);
}
