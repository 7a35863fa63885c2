#include "lib/check/outputs.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

bool latput_outputs_save(struct latput_outputs *outputs, const struct latput_guarded_call *guarded,
                         struct latput_error *error)
{
    memcpy(outputs->result, guarded->result, sizeof outputs->result);
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++) {
        free(outputs->buffers[i]);
        outputs->buffers[i] = malloc(guarded->buffers[i].extent.bytes + 1);
        if (!outputs->buffers[i])
            return latput_fail(error, "out of memory");
        memcpy(outputs->buffers[i], guarded->buffers[i].start, guarded->buffers[i].extent.bytes);
    }
    return true;
}

void latput_outputs_free(struct latput_outputs *outputs)
{
    for (size_t i = 0; i < LATPUT_MAX_BUFFERS; i++)
        free(outputs->buffers[i]);
}

void latput_states_restore(struct latput_guarded_call *guarded,
                           const struct latput_outputs *outputs)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        if (guarded->inputs->buffers[i].is_state && outputs->buffers[i])
            memcpy(guarded->buffers[i].start, outputs->buffers[i],
                   guarded->buffers[i].extent.bytes);
}

bool latput_points_elsewhere(const struct latput_guarded_call *guarded, const unsigned char *word)
{
    uintptr_t address;
    unsigned char residence;

    memcpy(&address, word, sizeof address);
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        if (address - (uintptr_t)guarded->buffers[i].region.start <=
            guarded->buffers[i].region.bytes)
            return false;
    /* Most words are plainly no address, and need no system call. */
    return address >> 20 != 0 && address >> 52 == 0 &&
           mincore((void *)(address & -(uintptr_t)getpagesize()), 1, &residence) == 0;
}

bool latput_states_point_elsewhere(const struct latput_guarded_call *guarded)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++)
        for (size_t at = 0;
             guarded->inputs->buffers[i].is_state && at + 8 <= guarded->buffers[i].extent.bytes;
             at += 8)
            if (latput_points_elsewhere(guarded, guarded->buffers[i].start + at))
                return true;
    return false;
}
