#include "call/loop.h"

#include <errno.h>
#include <sys/mman.h>

enum {
    UNROLL = 4,
    WORKSHOP_BYTES = 1 << 16, /* a whole number of pages everywhere */
    START_SPREAD = 1 << 13,   /* loops start within this; the rest holds the longest */
    REACH = 120 << 20,        /* of a direct call on every architecture */
};

static bool map_at(struct latput_workshop *workshop, uintptr_t address)
{
    void *start = mmap((void *)address, WORKSHOP_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    /* Kernels before 4.17 take the address as a hint. */
    if (start != MAP_FAILED && start != (void *)address)
        munmap(start, WORKSHOP_BYTES);
    else if (start != MAP_FAILED)
        workshop->start = start;
    return workshop->start != NULL;
}

bool latput_workshop_open(struct latput_workshop *workshop, uint64_t *random,
                          struct latput_error *error)
{
    uintptr_t near = (uintptr_t)workshop->function / WORKSHOP_BYTES * WORKSHOP_BYTES;

    workshop->start = NULL;
    for (uintptr_t gap = (4 + latput_random(random) % 16) * WORKSHOP_BYTES; gap < REACH;
         gap += latput_round_up(gap / 4, WORKSHOP_BYTES))
        if ((near > gap && map_at(workshop, near - gap)) || map_at(workshop, near + gap))
            return mprotect(workshop->start, WORKSHOP_BYTES, PROT_READ | PROT_EXEC) == 0 ||
                   latput_fail(error, "cannot make memory executable: %s", strerror(errno));
    return latput_fail(error, "no free memory within reach of the function");
}

void latput_workshop_close(struct latput_workshop *workshop)
{
    if (workshop->start)
        munmap(workshop->start, WORKSHOP_BYTES);
}

static bool waits(const struct latput_slot *slot, const struct latput_link *link)
{
    return slot->file == link->to && slot->arguments & link->arguments;
}

const struct latput_slot *latput_link_slot(const struct latput_link *link,
                                           const struct latput_convention *convention)
{
    for (size_t i = 0; i < convention->slot_count; i++)
        if (waits(&convention->slots[i], link))
            return &convention->slots[i];
    return NULL;
}

bool latput_link_is_round_trip(const struct latput_link *link)
{
    enum latput_file from = link->origin.file;
    bool loaded = from == LATPUT_MEMORY || from == LATPUT_STACK; /* into either file alike */
    return link->to == LATPUT_STACK || (!loaded && from != link->to);
}

static void emit_one_call(struct latput_code *code, const struct latput_link *link,
                          const void *target, bool returns_x87, unsigned frame)
{
    const struct latput_convention *convention = code->convention;
    const struct latput_slot *linked = latput_link_slot(link, convention);
    unsigned x87_values = returns_x87 ? convention->x87_results : 0;

    for (size_t i = 0; i < convention->pointer_count; i++)
        latput_emit_stack_pointer(code, convention->pointers[i]);
    for (size_t i = 0; i < convention->slot_count; i++)
        latput_emit_argument(code, &convention->slots[i], frame,
                             waits(&convention->slots[i], link));
    if (linked && !target) {
        latput_emit_token_alone(code, link->origin, frame, linked);
    } else {
        latput_emit_call(code, target);
        if (linked) {
            latput_emit_token(code, link->origin, frame, link->to);
            x87_values -= link->origin.file == LATPUT_X87;
        }
    }
    latput_emit_drop_x87(code, x87_values);
    for (unsigned i = 0; i < link->delays; i++)
        latput_emit_delay(code, link->to);
}

latput_loop *latput_workshop_build(struct latput_workshop *workshop,
                                   const struct latput_design *design, uint64_t *random)
{
    const void *const targets[] = {workshop->function, workshop->start, NULL};
    struct latput_code code = {workshop->start, workshop->convention};
    unsigned char *entry = workshop->start + 64 * (4 + latput_random(random) % (START_SPREAD / 64));

    mprotect(workshop->start, WORKSHOP_BYTES, PROT_READ | PROT_WRITE);
    latput_emit_return(&code);
    code.at = entry;
    latput_emit_enter(&code);
    for (unsigned calls = UNROLL; calls > 0; calls /= UNROLL) {
        unsigned char *top = latput_emit_loop_top(&code);
        for (unsigned i = 0; i < calls; i++)
            emit_one_call(&code, &design->link, targets[design->callee],
                          design->callee == LATPUT_THE_FUNCTION, i * design->frame_bytes);
        latput_emit_loop_end(&code, top, calls, design->frame_bytes);
    }
    latput_emit_leave(&code);
    mprotect(workshop->start, WORKSHOP_BYTES, PROT_READ | PROT_EXEC);
    __builtin___clear_cache((char *)workshop->start, (char *)code.at);
    return (latput_loop *)entry;
}
