#include "lib/check/outputs.h"

#include "lib/type/value.h"

#include <stdlib.h>

static bool save_buffers(struct latput_outputs *outputs, const struct latput_guarded_call *guarded,
                         uint32_t which, struct latput_error *error)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++) {
        const struct latput_guarded_buffer *buffer = &guarded->buffers[i];
        if (!(which >> i & 1))
            continue;
        if (outputs->capacities[i] < buffer->region.bytes) {
            free(outputs->buffers[i]);
            outputs->buffers[i] = malloc(buffer->region.bytes);
            outputs->capacities[i] = outputs->buffers[i] ? buffer->region.bytes : 0;
        }
        if (!outputs->buffers[i])
            return latput_fail(error, "out of memory");
        memcpy(outputs->buffers[i], buffer->start, buffer->extent.bytes);
    }
    return true;
}

static bool is_in_buffers(const struct latput_guarded_call *guarded, uintptr_t address)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        if (latput_guarded_covers(&guarded->buffers[i], address))
            return true;
    return false;
}

static uint64_t hash_string(const char *text)
{
    unsigned char part[256];
    uint64_t hash = 0;

    for (size_t count; (count = latput_peek(part, text, sizeof part, true)) > 0; text += count) {
        for (size_t i = 0; i < count; i++)
            hash = latput_random(&(uint64_t){hash + part[i]});
        if (!part[count - 1])
            break;
    }
    return hash;
}

void latput_pointee_read(struct latput_pointee *pointee, const struct latput_guarded_call *guarded)
{
    const struct latput_signature *signature = guarded->signature;
    const size_t bytes = signature->result_is_string ? LATPUT_POINTEE_BYTES
                         : signature->result_pointee ? signature->result_pointee->size
                                                     : 0;
    const void *address;

    memcpy(&address, guarded->result, sizeof address);
    pointee->count = bytes && address && !is_in_buffers(guarded, (uintptr_t)address)
                         ? latput_peek(pointee->bytes, address, bytes, signature->result_is_string)
                         : 0;
    pointee->rest =
        signature->result_is_string && pointee->count == bytes && pointee->bytes[bytes - 1]
            ? hash_string((const char *)address + bytes)
            : 0;
}

bool latput_outputs_save(struct latput_outputs *outputs, const struct latput_guarded_call *guarded,
                         struct latput_error *error)
{
    memcpy(outputs->result, guarded->result, sizeof outputs->result);
    memcpy(outputs->row, guarded->row, guarded->call->row_bytes);
    latput_pointee_read(&outputs->pointee, guarded);
    return save_buffers(outputs, guarded, UINT32_MAX, error);
}

void latput_outputs_free(struct latput_outputs *outputs)
{
    for (size_t i = 0; i < LATPUT_MAX_BUFFERS; i++)
        free(outputs->buffers[i]);
}

bool latput_states_save(struct latput_outputs *states, const struct latput_guarded_call *guarded,
                        struct latput_error *error)
{
    states->known_once = guarded->rows.evaluator.known;
    memcpy(states->row, guarded->rows.evaluator.once, guarded->signature->row_bytes);
    return save_buffers(states, guarded, latput_states_of(guarded->inputs), error);
}

void latput_states_restore(struct latput_guarded_call *guarded, const struct latput_outputs *states)
{
    guarded->rows.evaluator.known = states->known_once;
    memcpy(guarded->rows.evaluator.once, states->row, guarded->signature->row_bytes);
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        if (guarded->inputs->buffers[i].is_state && states->buffers[i])
            memcpy(guarded->buffers[i].start, states->buffers[i], guarded->buffers[i].extent.bytes);
}

static bool has_once(const struct latput_inputs *inputs)
{
    for (size_t i = 0; i < inputs->expression_count; i++)
        if (inputs->expressions[i].is_once && inputs->expressions[i].evaluate)
            return true;
    return false;
}

bool latput_has_states(const struct latput_inputs *inputs)
{
    return latput_states_of(inputs) || has_once(inputs);
}

bool latput_points_elsewhere(const struct latput_guarded_call *guarded, const unsigned char *word)
{
    uintptr_t address;

    memcpy(&address, word, sizeof address);
    return !is_in_buffers(guarded, address) && latput_is_address(word);
}

bool latput_states_point_elsewhere(const struct latput_guarded_call *guarded)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        for (size_t at = 0;
             guarded->inputs->buffers[i].is_state && at + 8 <= guarded->buffers[i].extent.bytes;
             at += 8)
            if (latput_points_elsewhere(guarded, guarded->buffers[i].start + at))
                return true;
    return has_once(guarded->inputs);
}
