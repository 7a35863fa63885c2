#include "call/convention.h"

#include "arch.h"
#include "calls.h"

#include <stdlib.h>

enum { NO_MARK = -1, INTEGER_RESULTS = 2 };

/* What a caller passed in one call. */
struct sighting {
    struct latput_registers registers;
    unsigned char stack[LATPUT_STACK_BYTES];
    _Alignas(64) unsigned char result[LATPUT_MAX_VALUE_BYTES];
    struct latput_probe probe;
};

/* The stub's orders: either watch the call, or pack a frame. */
struct orders {
    const struct latput_convention *convention;
    struct sighting *sighting;
    int marked_result; /* the one result register that is not zero: integers first */
    unsigned char *frame;
};

/* The stub has the signature of the user's function, so it cannot be passed anything. */
static __thread const struct orders *orders;

static const unsigned char *slot_in(const struct latput_registers *registers,
                                    const unsigned char *stack, const struct latput_slot *slot)
{
    if (slot->file == LATPUT_INTEGER)
        return (const unsigned char *)&registers->integers[slot->index];
    return slot->file == LATPUT_VECTOR ? registers->vectors[slot->index] : stack + slot->index;
}

/* The words that it reads belong to other functions' frames. */
__attribute__((no_sanitize("address"))) static void copy_words(void *to, const void *from,
                                                               size_t bytes)
{
    for (size_t i = 0; i < bytes / 8; i++)
        ((volatile uint64_t *)to)[i] = ((const volatile uint64_t *)from)[i];
}

unsigned latput_captured(struct latput_registers *registers)
{
    const struct latput_convention *convention = orders->convention;

    if (orders->frame) {
        for (const struct latput_slot *slot = convention->slots;
             slot < convention->slots + convention->slot_count; slot++)
            copy_words(orders->frame + slot->offset, slot_in(registers, registers->stack, slot),
                       slot->bytes);
        return convention->x87_results;
    }
    orders->sighting->registers = *registers;
    copy_words(orders->sighting->stack, registers->stack, LATPUT_STACK_BYTES);
    memset(registers, 0, sizeof *registers);
    if (orders->marked_result >= INTEGER_RESULTS)
        memset(registers->vectors[orders->marked_result - INTEGER_RESULTS], 1, 64);
    else if (orders->marked_result != NO_MARK)
        registers->integers[orders->marked_result] = UINT64_MAX;
    return 2;
}

void latput_convention_pack(const struct latput_convention *convention,
                            const struct latput_function *function, const void *row, void *frame)
{
    _Alignas(64) unsigned char result[LATPUT_MAX_VALUE_BYTES];

    orders = &(struct orders){.convention = convention, .frame = frame};
    function->caller(latput_arch_stub(convention->vector_bytes), row, result);
    orders = NULL;
}

struct search {
    struct latput_convention *convention;
    const struct latput_function *function;
    unsigned char *row;
    struct sighting blank, latest;
};

static void watch(struct search *search, int marked_result)
{
    memset(&search->latest, 0, sizeof search->latest);
    orders = &(struct orders){search->convention, &search->latest, marked_result, NULL};
    search->latest.probe =
        latput_arch_probe(latput_arch_stub(search->convention->vector_bytes), search->row,
                          search->latest.result, search->function->caller);
    orders = NULL;
}

/* How many of the slot's bytes differ from the blank call's, as a size that can be loaded. */
static unsigned changed_bytes(const struct search *search, const struct latput_slot *slot)
{
    const unsigned char *blank = slot_in(&search->blank.registers, search->blank.stack, slot);
    const unsigned char *latest = slot_in(&search->latest.registers, search->latest.stack, slot);
    unsigned bytes = slot->bytes;

    if (memcmp(blank, latest, bytes) == 0)
        return 0;
    while (bytes > 8 && memcmp(blank + bytes / 2, latest + bytes / 2, bytes / 2) == 0)
        bytes /= 2;
    return bytes;
}

static bool note_slot(struct search *search, struct latput_slot found, size_t argument)
{
    struct latput_convention *convention = search->convention;
    struct latput_slot *slot = convention->slots;

    found.bytes = changed_bytes(search, &found);
    if (found.bytes == 0)
        return true;
    while (slot < convention->slots + convention->slot_count &&
           (slot->file != found.file || slot->index != found.index))
        slot++;
    if (slot == convention->slots + LATPUT_MAX_SLOTS)
        return false;
    if (slot == convention->slots + convention->slot_count)
        convention->slots[convention->slot_count++] = found;
    slot->bytes = latput_max(slot->bytes, found.bytes);
    slot->arguments |= 1U << argument;
    if (slot->file == LATPUT_VECTOR)
        convention->vector_arguments = latput_max(convention->vector_arguments, slot->index + 1);
    return true;
}

static bool note_argument(struct search *search, size_t argument)
{
    unsigned vector_bytes = search->convention->vector_bytes;
    bool fits = true;

    for (unsigned i = 0; i < LATPUT_ARCH_INTEGER_ARGUMENTS; i++)
        fits &= note_slot(search, (struct latput_slot){LATPUT_INTEGER, i, .bytes = 8}, argument);
    for (unsigned i = 0; i < 8; i++)
        fits &= note_slot(search, (struct latput_slot){LATPUT_VECTOR, i, .bytes = vector_bytes},
                          argument);
    for (unsigned i = 0; i < LATPUT_STACK_BYTES; i += 8)
        fits &= note_slot(search, (struct latput_slot){LATPUT_STACK, i, .bytes = 8}, argument);
    return fits;
}

static void note_stack_pointers(struct search *search)
{
    struct latput_convention *convention = search->convention;
    const struct latput_registers *registers = &search->blank.registers;

    for (unsigned i = 0; i < LATPUT_ARCH_INTEGER_ARGUMENTS; i++) {
        uint64_t offset = registers->integers[i] - (uintptr_t)registers->stack;
        if (offset < LATPUT_STACK_BYTES)
            convention->pointers[convention->pointer_count++] =
                (struct latput_stack_pointer){i, offset};
    }
}

static void lay_out_frame(struct latput_convention *convention)
{
    unsigned widest = 8;

    /* Widest first, so that no load straddles a cache line. */
    for (unsigned bytes = 64; bytes >= 8; bytes /= 2)
        for (size_t i = 0; i < convention->slot_count; i++)
            if (convention->slots[i].bytes == bytes) {
                widest = latput_max(widest, bytes);
                convention->slots[i].offset = convention->frame_bytes;
                convention->frame_bytes += bytes;
            }
    convention->frame_bytes = latput_round_up(convention->frame_bytes, widest);
}

/* The steps share one call of watch(), so that the caller always runs at one depth: addresses on
 * its stack must not look like arguments. */
static bool search_all(struct search *search, const struct latput_span *arguments, int count)
{
    struct latput_convention *convention = search->convention;
    bool fits = true;

    for (int step = -1; step < count + INTEGER_RESULTS + LATPUT_ARCH_VECTOR_RESULTS; step++) {
        int marked = step < count ? NO_MARK : step - count;
        memset(search->row, 0, search->function->row_size);
        if (step >= 0 && step < count)
            memcpy(search->row + arguments[step].offset, arguments[step].pattern,
                   arguments[step].size);
        watch(search, marked);
        if (step < 0)
            search->blank = search->latest;
        else if (marked == NO_MARK)
            fits &= note_argument(search, step);
        else if (memcmp(search->latest.result, search->blank.result, LATPUT_MAX_VALUE_BYTES) == 0)
            continue;
        else if (marked < INTEGER_RESULTS)
            convention->integer_results |= 1U << marked;
        else
            convention->vector_results |= 1U << (marked - INTEGER_RESULTS);
    }
    return fits;
}

bool latput_convention_find(struct latput_convention *convention,
                            const struct latput_function *function,
                            const struct latput_span *arguments, size_t count,
                            struct latput_error *error)
{
    struct search search = {.convention = convention, .function = function};

    *convention = (struct latput_convention){
        .vector_bytes = latput_min(latput_max(function->row_alignment, 16), 64)};
    search.row = aligned_alloc(64, latput_round_up(function->row_size + 1, 64));
    if (!search.row)
        return latput_fail(error, "out of memory");
    bool fits = search_all(&search, arguments, (int)count);
    free(search.row);
    if (!fits)
        return latput_fail(error,
                           "the arguments fill more than the limit of %d registers and "
                           "stack words",
                           LATPUT_MAX_SLOTS);
    note_stack_pointers(&search);
    lay_out_frame(convention);
    convention->result_bytes = search.blank.probe.result_bytes;
    convention->x87_results = 2 - search.blank.probe.x87_left;
    convention->result_in_memory = convention->result_bytes > 0 && !convention->integer_results &&
                                   !convention->vector_results && !convention->x87_results;
    return true;
}
