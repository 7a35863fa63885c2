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

bool latput_widen(struct latput_widened *widened, const struct latput_signature *signature,
                  const struct latput_inputs *inputs, int which)
{
    bool is_wider = false;

    *widened =
        (struct latput_widened){*inputs, calloc(inputs->source_count + 1, sizeof *inputs->sources)};
    widened->inputs.sources = widened->sources;
    widened->inputs.buffers = widened->buffers;
    widened->inputs.line_count = 0;
    for (size_t i = 0; widened->sources && i < inputs->source_count; i++) {
        struct latput_source *source =
            memcpy(&widened->sources[i], &inputs->sources[i], sizeof *source);
        const bool is_size = inputs->sizes >> latput_member_of_source(signature, source) & 1;
        if (source->is_default
                ? which == LATPUT_ALL_DEFAULTS || (which == LATPUT_DEFAULT_SIZES && is_size)
                : which == (int)i)
            is_wider |= widen_source(source, signature, inputs) &&
                        !(which == LATPUT_ALL_DEFAULTS && is_size);
    }
    for (size_t i = 0; widened->sources && i < inputs->buffer_count; i++) {
        struct latput_buffer *buffer =
            memcpy(&widened->buffers[i], &inputs->buffers[i], sizeof *buffer);
        if (which == (int)(inputs->source_count + i) && !buffer->is_state && !buffer->text &&
            buffer->role != LATPUT_OUT)
            is_wider |= widen_values(&buffer->fill);
    }
    if (!is_wider)
        latput_widened_free(widened);
    return is_wider;
}

void latput_widened_free(struct latput_widened *widened)
{
    free(widened->sources);
}
