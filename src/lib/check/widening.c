#include "lib/check/widening.h"

#include "lib/check/variation.h"
#include "lib/type/value.h"

#include <stdlib.h>
#include <string.h>

static bool widen_values(struct latput_source *source)
{
    const struct latput_type *type = source->target.type;

    for (size_t i = 0; i < type->field_count; i++)
        if (type->fields[i].kind == LATPUT_POINTER)
            return false;
    if (source->draw == LATPUT_BITS)
        return false;
    *source = (struct latput_source){LATPUT_BITS, source->target};
    return true;
}

/* Sizes reach past twice the widest unrolled loop of the widest vectors; those of planes, less. */
static bool widen_source(struct latput_source *source, const struct latput_signature *signature,
                         const struct latput_inputs *inputs)
{
    static const latput_binary128 sizes[][2] = {{0, 530}, {0, 70}};
    const size_t member = latput_member_of_source(signature, source);
    bool is_small = source->target.type->size == 1;

    if ((inputs->fixed | inputs->hidden) >> member & 1)
        return false;
    if (!(inputs->sizes >> member & 1))
        return member < signature->argument_count && widen_values(source);
    for (size_t i = 0; i < inputs->buffer_count; i++)
        is_small |= inputs->buffers[i].is_plane;
    *source = (struct latput_source){LATPUT_UNIFORM, source->target, sizes[is_small], 2};
    return true;
}

static bool choose_among(struct latput_source *source, unsigned char *values, const double *numbers,
                         size_t count)
{
    const struct latput_type *type = source->target.type;

    for (size_t i = 0; i < count; i++)
        latput_field_set(type->fields, values + i * type->size, numbers[i]);
    *source = (struct latput_source){LATPUT_CHOICE, source->target, values, count};
    return true;
}

/* Sums and products of these reals are exact, so code may take them in any order. */
static bool widen_default_fill(struct latput_source *fill, unsigned char *values)
{
    static const double reals[] = {-3, -2, -1, -0.5, 0.5, 1, 2, 3};
    const struct latput_type *type = fill->target.type;

    if (type->form != LATPUT_SCALAR)
        return false;
    return latput_is_floating(type->fields) ? choose_among(fill, values, reals, LATPUT_COUNT(reals))
                                            : widen_values(fill);
}

/* Each plane's on its own, so that they differ. */
static bool widen_stride(struct latput_source *source, const struct latput_signature *signature,
                         struct latput_widened *widened)
{
    static const double strides[] = {1024, 1088, -1024, -1216};
    const struct latput_member *member =
        &signature->members[latput_member_of_source(signature, source)];

    for (size_t i = 0; i < widened->inputs.buffer_count; i++)
        if (widened->buffers[i].shape[LATPUT_STRIDE].member == member &&
            !widened->buffers[i].is_state && member->type->size >= 2)
            return choose_among(source, widened->choices[LATPUT_MAX_BUFFERS + i], strides,
                                member->type->fields->kind == LATPUT_SIGNED ? 4 : 2);
    return false;
}

bool latput_widen(struct latput_widened *widened, const struct latput_signature *signature,
                  const struct latput_inputs *inputs, int which)
{
    bool is_wider = false;

    *widened =
        (struct latput_widened){*inputs, calloc(inputs->source_count + 1, sizeof *inputs->sources)};
    widened->inputs.sources = widened->sources;
    widened->inputs.buffers = widened->buffers;
    widened->inputs.line_count = 0;
    for (size_t i = 0; widened->sources && i < inputs->buffer_count; i++) {
        struct latput_buffer *buffer =
            memcpy(&widened->buffers[i], &inputs->buffers[i], sizeof *buffer);
        if (buffer->is_state || buffer->text || buffer->role == LATPUT_OUT)
            continue;
        if (which == (int)(inputs->source_count + i))
            is_wider |= widen_values(&buffer->fill);
        else if (which == LATPUT_DEFAULT_SIZES && buffer->fill.is_default)
            is_wider |= widen_default_fill(&buffer->fill, widened->choices[i]);
    }
    for (size_t i = 0; widened->sources && i < inputs->source_count; i++) {
        struct latput_source *source =
            memcpy(&widened->sources[i], &inputs->sources[i], sizeof *source);
        const bool is_size = inputs->sizes >> latput_member_of_source(signature, source) & 1;
        if (source->is_default && which == LATPUT_DEFAULT_SIZES && !is_size)
            is_wider |= widen_stride(source, signature, widened);
        else if (source->is_default
                     ? which == LATPUT_ALL_DEFAULTS || (which == LATPUT_DEFAULT_SIZES && is_size)
                     : which == (int)i)
            is_wider |= widen_source(source, signature, inputs) &&
                        !(which == LATPUT_ALL_DEFAULTS && is_size);
    }
    if (!is_wider)
        latput_widened_free(widened);
    return is_wider;
}

void latput_widened_free(struct latput_widened *widened)
{
    free(widened->sources);
}
