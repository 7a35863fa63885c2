#include "worker/draw.h"

#include <math.h>

/* A source with its default settled and its type taken apart. */
struct generator {
    enum latput_draw draw;
    const struct latput_source *source;
    struct fields fields;
    long double low, high;
    double log_low, log_span;
};

static void prepare(struct generator *generator, const struct latput_source *source)
{
    generator->source = source;
    generator->draw = source->draw;
    generator->low = source->low;
    generator->high = source->high;
    latput_fields_of(&source->field.type, &generator->fields);
    if (source->draw == LATPUT_DEFAULT) {
        /* Positive, finite and normal: inside the domain of most functions, and a fair divisor. */
        bool floating = field_is_floating(generator->fields.list);
        generator->draw =
            generator->fields.list[0].kind == FIELD_BOOL ? LATPUT_BITS : LATPUT_UNIFORM;
        generator->low = floating ? 0.5 : 1;
        generator->high = floating ? 2 : 100;
    }
    if (generator->draw == LATPUT_LOGUNIFORM) {
        long double past_end = !field_is_floating(generator->fields.list) && generator->low > 0;
        generator->log_low = (double)logl(fabsl(generator->low));
        generator->log_span = (double)logl(fabsl(generator->high) + past_end) - generator->log_low;
    }
}

const char *latput_default_text(const struct latput_source *source)
{
    struct generator generator;
    prepare(&generator, source);
    return generator.draw == LATPUT_BITS ? "bits"
           : generator.low < 1           ? "uniform(0.5,2)"
                                         : "uniform(1,100)";
}

/* Integer ranges include both ends. */
static long double number_at(const struct generator *generator, const struct field *field,
                             uint64_t spread)
{
    long double low = generator->low, high = generator->high;
    double share = (double)(int64_t)(spread >> 11) * 0x1p-53;

    if (generator->draw == LATPUT_LOGUNIFORM) {
        double exponent = generator->log_low + share * generator->log_span;
        long double size = fabs(exponent) < 700 ? exp(exponent) : expl(exponent);
        long double number = low < 0 ? -size : size;
        return number < low ? low : number > high ? high : number;
    }
    if (field_is_floating(field))
        return low * (1 - share) + high * share;
    return high - low >= 0x1p64L - 1 ? low + spread
                                     : low + latput_scale(spread, (uint64_t)(high - low) + 1);
}

static void random_bytes(unsigned char *bytes, size_t count, uint64_t *random, uint64_t mask,
                         uint64_t base)
{
    uint64_t state = *random, word;

    for (; count >= sizeof word; count -= sizeof word, bytes += sizeof word) {
        word = (latput_random(&state) & mask) + base;
        memcpy(bytes, &word, sizeof word);
    }
    word = (latput_random(&state) & mask) + base;
    memcpy(bytes, &word, count);
    *random = state;
}

/* SPREAD decides the first field; any others are independent. */
static void generate(const struct generator *generator, size_t index, uint64_t spread,
                     uint64_t *random, unsigned char *value)
{
    const struct latput_source *source = generator->source;
    size_t size = source->field.type.size;

    if (generator->draw == LATPUT_CHOICE || generator->draw == LATPUT_SEQUENCE) {
        size_t chosen = generator->draw == LATPUT_CHOICE ? latput_scale(spread, source->count)
                                                         : index % source->count;
        memcpy(value, (const char *)source->values + chosen * size, size);
        return;
    }
    if (generator->draw == LATPUT_BITS)
        random_bytes(value, size, random, UINT64_MAX, 0);
    for (size_t i = 0; i < generator->fields.count; i++, spread = latput_random(random)) {
        const struct field *field = &generator->fields.list[i];
        if (generator->draw != LATPUT_BITS)
            latput_field_set(field, value, number_at(generator, field, spread));
        else if (field->kind == FIELD_BOOL)
            value[field->offset] &= 1;
    }
}

void latput_draw_rows(const struct latput_job *job, uint64_t seed, size_t first, size_t count,
                      unsigned char *rows)
{
    /* Fractions of the golden ratio and of the roots of 2, 3 and 7: their multiples fill the unit
     * interval evenly, each independently of the others. */
    static const uint64_t strides[] = {0x9e3779b97f4a7c15, 0x6a09e667f3bcc909, 0xbb67ae8584caa73b,
                                       0xa54ff53a5f1d36f1};
    const struct latput_inputs *inputs = job->inputs;
    const size_t row_size = job->signature->row_size;
    struct generator generator;

    memset(rows, 0, count * row_size);
    for (size_t i = 0; inputs->rows && i < count; i++)
        memcpy(rows + i * row_size,
               (const char *)inputs->rows + (first + i) % inputs->row_count * row_size, row_size);
    for (size_t number = 0, varying = 0; number < inputs->source_count; number++) {
        const struct latput_source *source = &inputs->sources[number];
        uint64_t start = latput_random(&seed);
        prepare(&generator, source);
        for (size_t index = first; index < first + count; index++) {
            uint64_t random = start ^ index * 0xd1342543de82ef95;
            uint64_t spread = varying < LATPUT_COUNT(strides) ? start + index * strides[varying]
                                                              : latput_random(&random);
            generate(&generator, index, spread, &random,
                     rows + (index - first) * row_size + source->field.offset);
        }
        varying += source->count != 1;
    }
}

void latput_draw_elements(const struct latput_buffer *buffer, uint64_t *random, size_t count,
                          unsigned char *elements)
{
    const uint64_t each_byte = 0x0101010101010101;
    const size_t size = buffer->fill.field.type.size;
    struct generator generator;

    prepare(&generator, &buffer->fill);
    bool is_default = buffer->fill.draw == LATPUT_DEFAULT;
    if (is_default && buffer->is_string && size == 1) {
        random_bytes(elements, count, random, 15 * each_byte, 'a' * each_byte);
    } else if (is_default && !buffer->is_string && generator.fields.count == 1 &&
               generator.fields.list[0].kind == FIELD_INTEGER) {
        random_bytes(elements, count * size, random, UINT64_MAX, 0);
    } else if (buffer->fill.count == 1 && size == 1) {
        memset(elements, *(const char *)buffer->fill.values, count);
    } else {
        for (size_t i = 0; i < count; i++) {
            generate(&generator, i, latput_random(random), random, elements + i * size);
            /* A string must not end early. */
            if (buffer->is_string &&
                memcmp(elements + i * size, &(__int128){0}, latput_min(size, 16)) == 0)
                elements[i * size] = 1;
        }
    }
}

size_t latput_listed_rows(const struct latput_inputs *inputs)
{
    size_t rows = inputs->row_count;
    bool drawn = false;

    for (size_t i = 0; i < inputs->source_count; i++)
        if (inputs->sources[i].draw == LATPUT_SEQUENCE)
            rows = latput_max(rows, inputs->sources[i].count);
        else
            drawn |= inputs->sources[i].count != 1;
    return drawn && !inputs->is_trace ? 0 : latput_max(rows, 1);
}

static bool check_source(const struct latput_source *source, struct latput_error *error)
{
    const char *name = source->field.name;
    struct generator generator;

    if (source->field.type.is_pointer && source->draw != LATPUT_CHOICE)
        return latput_fail(error, "'%s' is a pointer: add --arg '%s=buffer(BYTES)'", name, name);
    if (source->draw != LATPUT_UNIFORM && source->draw != LATPUT_LOGUNIFORM)
        return true;
    if (!(source->low <= source->high) || !isfinite(source->high - source->low))
        return latput_fail(error, "the range for '%s' must be finite, with its low end first",
                           name);
    if (source->draw == LATPUT_LOGUNIFORM && !(source->low > 0 || source->high < 0))
        return latput_fail(error, "loguniform for '%s' needs a range that leaves out zero", name);

    prepare(&generator, source);
    const long double ends[] = {source->low, source->high};
    for (size_t i = 0; i < 2 * generator.fields.count; i++) {
        struct field field = generator.fields.list[i / 2];
        long double end = ends[i % 2];
        unsigned char value[128];
        /* Only a lone integer's sign is known. */
        field.is_unsigned |= generator.fields.count > 1 && end > 0;
        latput_field_set(&field, value, end);
        long double kept = (long double)latput_field_get(&field, value);
        if (field_is_floating(&field) ? !isfinite(kept) : kept != end)
            return latput_fail(error, "the type of '%s' cannot hold %Lg, an end of its range", name,
                               end);
    }
    return true;
}

bool latput_sources_check(const struct latput_inputs *inputs, struct latput_error *error)
{
    for (size_t i = 0; i < inputs->source_count; i++)
        if (!check_source(&inputs->sources[i], error))
            return false;
    for (size_t i = 0; i < inputs->buffer_count; i++)
        if (!check_source(&inputs->buffers[i].fill, error))
            return false;
    return true;
}

static void print_row(FILE *stream, const struct latput_job *job, const void *row)
{
    const struct latput_signature *signature = job->signature;
    const char *separator = "";

    for (size_t i = 0; i < signature->argument_count; i++) {
        const struct latput_argument *argument = &signature->arguments[i];
        if (argument->type.is_pointer)
            continue;
        fprintf(stream, "%s%s=", separator, argument->name);
        latput_value_print(stream, &argument->type, (const char *)row + argument->offset);
        separator = ", ";
    }
    if (job->inputs->rows) {
        unsigned line;
        memcpy(&line, (const char *)row + job->inputs->line_offset, sizeof line);
        fprintf(stream, *separator ? " (%s:%u)" : "%s:%u", job->inputs->file, line);
    }
}

void latput_row_text(char *text, size_t size, const struct latput_job *job, const void *row)
{
    FILE *stream = fmemopen(text, size - 1, "w");
    if (!stream)
        return;
    print_row(stream, job, row);
    fclose(stream);
}
