#include "lib/inputs/generator.h"

#include "lib/type/value.h"

#include <math.h>

bool latput_source_check(const struct latput_source *source, struct latput_error *error)
{
    const struct latput_type *type = source->target.type;
    const latput_binary128 *ends = source->values;
    const char *name = source->target.name;

    if (!latput_is_range(source) || source->formulas)
        return true;
    if (!(ends[0] <= ends[1]) || !isfinite((long double)(ends[1] - ends[0])))
        return latput_fail(error, "the range for '%s' must be finite, with its low end first",
                           name);
    if (source->draw == LATPUT_LOGUNIFORM && !(ends[0] > 0 || ends[1] < 0))
        return latput_fail(error, "loguniform for '%s' needs a range that leaves out zero", name);
    for (size_t i = 0; i < 2 * (size_t)type->field_count; i++)
        if (!type->fields[i / 2].is_overlay &&
            !latput_field_holds(&type->fields[i / 2], ends[i % 2]))
            return latput_fail(error, "the type of '%s' cannot hold %Lg, an end of its range", name,
                               (long double)ends[i % 2]);
    return true;
}

struct latput_generator latput_generator_of(const struct latput_source *source)
{
    struct latput_generator generator = {source};
    const latput_binary128 *ends = source->values;

    if (source->formulas)
        return generator;
    if (latput_is_range(source)) {
        generator.low = (long double)ends[0];
        generator.high = (long double)ends[1];
    }
    if (source->draw == LATPUT_LOGUNIFORM) {
        bool is_whole = !latput_is_floating(source->target.type->fields);
        long double small = fabsl(generator.low), large = fabsl(generator.high);
        generator.log_low = (double)logl(fminl(small, large));
        generator.log_span = (double)logl(fmaxl(small, large) + is_whole) - generator.log_low;
    }
    return generator;
}

/* Most values are one word: a call of memcpy would cost more than all the rest. */
static inline void copy_value(void *to, const void *from, size_t size)
{
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 4)
        memcpy(to, from, 4);
    else
        memcpy(to, from, size);
}

static inline double share_of(uint64_t key)
{
    return (double)(int64_t)(key >> 11) * 0x1p-53;
}

static inline double clamp(double number, double low, double high)
{
    return number < low ? low : number > high ? high : number;
}

/* Integer ranges include both ends. */
static latput_binary128 number_at(const struct latput_generator *generator,
                                  const struct latput_field *field, uint64_t key)
{
    const latput_binary128 *ends = generator->source->values;
    long double low = generator->low, high = generator->high;

    if (generator->source->draw == LATPUT_LOGUNIFORM) {
        long double size = expl(generator->log_low + share_of(key) * generator->log_span);
        return fminl(fmaxl(copysignl(size, low), low), high);
    }
    if (latput_is_floating(field))
        return low * (1 - share_of(key)) + high * share_of(key);
    uint64_t state = key;
    latput_binary128 share =
        ((latput_binary128)key + (latput_binary128)(latput_random(&state) >> 16) * 0x1p-48) *
        0x1p-64;
    return ends[0] + (latput_binary128)(unsigned __int128)(share * (ends[1] - ends[0] + 1));
}

/* The same for fields that a double or a word can hold, some twenty times as quickly. */
static bool generate_quickly(const struct latput_generator *generator,
                             const struct latput_field *field, const uint64_t *keys, size_t count,
                             unsigned char *values, size_t stride)
{
    const double low = (double)generator->low, high = (double)generator->high;
    const bool is_uniform = generator->source->draw == LATPUT_UNIFORM;
    const struct latput_field copy = *field;

    if (copy.size > 8 || copy.kind == LATPUT_BINARY16)
        return false;
    if (is_uniform && !latput_is_floating(field)) {
        uint64_t first = low < 0 ? (uint64_t)(int64_t)generator->low : (uint64_t)generator->low;
        uint64_t span = (uint64_t)(generator->high - generator->low) + 1;
        for (size_t i = 0; i < count; i++, values += stride)
            copy_value(values, &(uint64_t){first + (span ? latput_scale(keys[i], span) : keys[i])},
                       copy.size);
        return true;
    }
    if (!latput_is_floating(field) && fmax(fabs(low), fabs(high)) > 0x1p53)
        return false;
    for (size_t i = 0; i < count; i++, values += stride) {
        double share = share_of(keys[i]);
        double number =
            clamp(is_uniform ? low * (1 - share) + high * share
                             : copysign(exp(generator->log_low + share * generator->log_span), low),
                  low, high);
        if (copy.kind == LATPUT_DOUBLE)
            memcpy(values, &number, sizeof number);
        else if (copy.kind == LATPUT_FLOAT)
            memcpy(values, &(float){(float)number}, sizeof(float));
        else
            copy_value(values, &(int64_t){(int64_t)number}, copy.size);
    }
    return true;
}

static void random_bytes(unsigned char *bytes, size_t count, uint64_t *random, uint64_t mask,
                         uint64_t base)
{
    uint64_t state = *random, word;

    for (; count >= sizeof word; count -= sizeof word, bytes += sizeof word) {
        word = (latput_random(&state) & mask) + base;
        memcpy(bytes, &word, sizeof word);
    }
    for (word = (latput_random(&state) & mask) + base; count > 0; count--, word >>= 8)
        *bytes++ = (unsigned char)word;
    *random = state;
}

enum { CHUNK = 256, LONG_LIST_BYTES = 32 << 10 };

static void generate_field(const struct latput_generator *generator,
                           const struct latput_field *field, const uint64_t *keys, size_t count,
                           unsigned char *values, size_t stride, uint64_t *random)
{
    bool is_bits = generator->source->draw == LATPUT_BITS;

    if (!is_bits && generate_quickly(generator, field, keys, count, values + field->offset, stride))
        return;
    for (size_t i = 0; i < count; i++, values += stride)
        if (!is_bits)
            latput_field_set(field, values, number_at(generator, field, keys[i]));
        else if (field->kind == LATPUT_BOOL)
            values[field->offset] = keys[i] >> 63;
        else
            random_bytes(values + field->offset, field->size, random, UINT64_MAX, 0);
}

static void random_keys(uint64_t *keys, size_t count, uint64_t *random)
{
    uint64_t state = *random;

    for (size_t i = 0; i < count; i++)
        keys[i] = latput_random(&state);
    *random = state;
}

void latput_generate(const struct latput_generator *generator, const uint64_t *keys, size_t count,
                     unsigned char *values, size_t stride, uint64_t *random)
{
    const struct latput_source source = *generator->source;
    const struct latput_type *type = source.target.type;
    const size_t size = type->size;
    uint64_t own_keys[CHUNK];

    /* A long list must not push the function's own data out of the caches. */
    for (size_t i = 0;
         source.draw == LATPUT_SEQUENCE && source.count * size > LONG_LIST_BYTES && i < count; i++)
        __builtin_prefetch((const char *)source.values + keys[i] * size, 0, 0);
    if (source.draw <= LATPUT_SEQUENCE) {
        for (size_t i = 0; i < count; i++) {
            size_t chosen = source.draw == LATPUT_CHOICE ? latput_scale(keys[i], source.count)
                            : keys[i] < source.count     ? keys[i]
                                                         : keys[i] % latput_max(source.count, 1);
            copy_value(values + i * stride, (const char *)source.values + chosen * size, size);
        }
        return;
    }
    generate_field(generator, type->fields, keys, count, values, stride, random);
    for (size_t number = 1; number < type->field_count; number++)
        for (size_t done = 0; !type->fields[number].is_overlay && done < count; done += CHUNK) {
            size_t chunk = latput_min(count - done, CHUNK);
            random_keys(own_keys, chunk, random);
            generate_field(generator, &type->fields[number], own_keys, chunk,
                           values + done * stride, stride, random);
        }
}

/* Letters, random integers and constant bytes are made a word at a time. */
static bool generate_bytes(const struct latput_generator *generator, size_t count,
                           unsigned char *values, uint64_t *random)
{
    const uint64_t each_byte = 0x0101010101010101;
    const struct latput_source *source = generator->source;
    const struct latput_type *type = source->target.type;
    unsigned last = type->size == 1 ? (unsigned)(generator->high - generator->low) : 0;

    if (source->draw == LATPUT_BITS && type->form != LATPUT_AGGREGATE &&
        type->fields->kind != LATPUT_BOOL)
        random_bytes(values, count * type->size, random, UINT64_MAX, 0);
    else if (type->size == 1 && latput_source_is_constant(source))
        memset(values, *(const char *)source->values, count);
    else if (type->size == 1 && source->draw == LATPUT_UNIFORM && generator->low >= 0 &&
             (last & (last + 1)) == 0)
        random_bytes(values, count, random, last * each_byte, (uint64_t)generator->low * each_byte);
    else
        return false;
    return true;
}

void latput_generate_array(const struct latput_generator *generator, size_t count, size_t first,
                           unsigned char *values, uint64_t *random)
{
    const size_t size = generator->source->target.type->size;
    uint64_t keys[CHUNK];

    if (generate_bytes(generator, count, values, random))
        return;
    for (size_t done = 0; done < count; done += CHUNK) {
        size_t chunk = latput_min(count - done, CHUNK);
        random_keys(keys, chunk, random);
        for (size_t i = 0; generator->source->draw == LATPUT_SEQUENCE && i < chunk; i++)
            keys[i] = first + done + i;
        latput_generate(generator, keys, chunk, values + done * size, size, random);
    }
}
