#include "lib/call/caller.h"

#include "capture.h"

#include <stdlib.h>

enum { VECTORS = 8, STACK_WORDS = LATPUT_STACK_BYTES / 8, INTEGER_MARK = 0x11, VECTOR_MARK = 0x41 };

/* One call, as the stub saw it. */
struct sighting {
    struct latput_registers registers;
    uint64_t stack[STACK_WORDS];
    struct latput_probe probe;
    bool marks_integers; /* not where one may have to return the result's address */
    _Alignas(64) unsigned char result[LATPUT_MAX_VALUE_BYTES];
};

static __thread struct sighting *current;

/* Each register returns a mark of its own, which then shows in the result. All are odd, for bool.
 */
__attribute__((no_sanitize_address)) unsigned latput_captured(struct latput_registers *registers)
{
    current->registers = *registers;
    for (size_t i = 0; i < STACK_WORDS; i++)
        current->stack[i] = ((const volatile uint64_t *)registers->stack)[i];
    for (int i = 0; i < LATPUT_ARCH_VECTOR_RESULTS; i++)
        memset(registers->vectors[i], VECTOR_MARK + 2 * i, sizeof registers->vectors[i]);
    for (int i = 0; current->marks_integers && i < 2; i++)
        memset(&registers->integers[i], INTEGER_MARK + 2 * i, sizeof registers->integers[i]);
    return 2;
}

static void watch(struct sighting *sighting, const struct latput_function *function,
                  const void *row)
{
    current = sighting;
    memset(sighting->result, 0, sizeof sighting->result);
    latput_arch_probe(&sighting->probe, row, sighting->result, function->caller);
    current = NULL;
}

static size_t caller_frame_bytes(const struct sighting *sighting)
{
    return latput_min(sighting->probe.stack - sighting->registers.stack, LATPUT_STACK_BYTES);
}

static bool is_in_caller_frame(const struct sighting *sighting, uint64_t value)
{
    return value - (uintptr_t)sighting->registers.stack < caller_frame_bytes(sighting);
}

static void add_result(struct latput_convention *convention, enum latput_file file, unsigned index,
                       unsigned offset, unsigned bytes)
{
    convention->results[convention->result_count++] =
        (struct latput_slot){latput_abi_result(file, index), offset, bytes, LATPUT_RESULT};
    if (file == LATPUT_VECTOR)
        convention->vector_bytes = latput_max(convention->vector_bytes, bytes);
}

static void find_results(struct latput_call *call, struct sighting *sighting,
                         const struct latput_function *function, const void *row)
{
    struct latput_convention *convention = &call->convention;

    watch(sighting, function, row);
    call->result_bytes = sighting->probe.result_bytes;
    for (unsigned i = 0; i < sighting->probe.others_taken; i++)
        add_result(convention, LATPUT_OTHER_FILE, i, 16 * i, 16);
    convention->result_in_memory =
        call->result_bytes > 16 && !convention->result_count && sighting->result[0] != VECTOR_MARK;
    if (convention->result_in_memory || convention->result_count)
        return;
    sighting->marks_integers = true;
    watch(sighting, function, row);
    for (unsigned start = 0, end; start < call->result_bytes && convention->result_count < 4;
         start = end) {
        unsigned mark = sighting->result[start];
        for (end = start + 1; end < call->result_bytes && sighting->result[end] == mark;)
            end++;
        if (mark >= VECTOR_MARK && mark < VECTOR_MARK + 2 * LATPUT_ARCH_VECTOR_RESULTS)
            add_result(convention, LATPUT_VECTOR, (mark - VECTOR_MARK) / 2, start,
                       end - start <= 4 ? 4 : latput_round_up(end - start, 8));
        else if (start % 8 == 0 && start < 16)
            add_result(convention, LATPUT_INTEGER, mark == INTEGER_MARK + 2, start, 8);
    }
}

/* The most that any row's call uses. Arguments take registers and the stack from the start. */
struct usage {
    unsigned integers, vectors, stack_words;
    unsigned vector_bytes[VECTORS];
};

static bool is_argument(const struct sighting *sighting, uint64_t value)
{
    return value != LATPUT_POISON && value != (uintptr_t)latput_arch_stub &&
           value != (uintptr_t)sighting->result;
}

static void note_usage(struct usage *usage, const struct sighting *sighting, unsigned first_integer)
{
    const struct latput_registers *registers = &sighting->registers;
    unsigned words = 0, frame_words = caller_frame_bytes(sighting) / 8;

    for (unsigned i = first_integer;
         i < LATPUT_ARCH_INTEGER_ARGUMENTS && is_argument(sighting, registers->integers[i]); i++) {
        usage->integers = latput_max(usage->integers, i + 1);
        words = is_in_caller_frame(sighting, registers->integers[i]) ? frame_words : words;
    }
    for (unsigned i = 0; i < VECTORS && i <= usage->vectors; i++)
        for (unsigned offset = 0; offset < latput_arch_vector_bytes(); offset += 8) {
            uint64_t lane;
            memcpy(&lane, registers->vectors[i] + offset, sizeof lane);
            if (lane == LATPUT_POISON || (offset > 0 && lane == 0))
                continue;
            usage->vectors = latput_max(usage->vectors, i + 1);
            while (usage->vector_bytes[i] <= offset)
                usage->vector_bytes[i] = latput_max(2 * usage->vector_bytes[i], 8);
        }
    /* One unwritten word may be padding. The last of the frame is a return address, or saved. */
    for (unsigned i = 0; i + 1 < frame_words && i <= words + (words > 0); i++)
        if (is_argument(sighting, sighting->stack[i]))
            words = latput_max(words, i + 1);
    usage->stack_words = latput_max(usage->stack_words, words);
}

/* The row's address comes in the second argument register, and may merely be left there. */
static size_t reached_bytes(const struct usage *usage, const struct sighting *sighting,
                            const char *row, size_t row_size)
{
    size_t bytes = 0;

    for (unsigned i = 0; i < usage->integers; i++) {
        size_t offset = sighting->registers.integers[i] - (uintptr_t)row;
        if (offset < row_size)
            bytes = latput_max(bytes, i == 1 && usage->integers == 2 && offset == 0
                                          ? latput_min(row_size, 64)
                                          : row_size);
    }
    return bytes;
}

static void add_slot(struct latput_call *call, const struct sighting *sighting,
                     struct latput_operand place, unsigned bytes, uint64_t value)
{
    struct latput_convention *convention = &call->convention;
    struct latput_slot slot = {place, latput_round_up(call->row_bytes, bytes), bytes,
                               latput_min(convention->slot_count, LATPUT_RESULT - 1),
                               .is_stack_address = is_in_caller_frame(sighting, value)};

    if (slot.is_stack_address)
        slot.offset = value - (uintptr_t)sighting->registers.stack;
    else
        call->row_bytes = slot.offset + bytes;
    convention->vector_bytes = latput_max(convention->vector_bytes, bytes);
    latput_abi_add_slot(convention, slot);
}

/* Also says where in SIGHTING each slot's value shows. */
static void add_slots(struct latput_call *call, const struct usage *usage, unsigned first_integer,
                      const struct sighting *sighting, const void **seen)
{
    const struct latput_registers *registers = &sighting->registers;

    for (unsigned i = 0; i < usage->vectors; i++) {
        *seen++ = registers->vectors[i];
        add_slot(call, sighting, latput_abi_argument(LATPUT_VECTOR, i),
                 latput_max(usage->vector_bytes[i], 8), 0);
    }
    for (unsigned i = first_integer; i < usage->integers; i++) {
        *seen++ = &registers->integers[i];
        add_slot(call, sighting, latput_abi_argument(LATPUT_INTEGER, i), 8, registers->integers[i]);
    }
    for (unsigned i = 0; i < usage->stack_words; i++) {
        *seen++ = &sighting->stack[i];
        add_slot(call, sighting, latput_on_stack(8 * i), 8, sighting->stack[i]);
    }
    call->convention.vectors_used = usage->vectors;
    call->is_variadic = (uint8_t)registers->variadic_count <= VECTORS;
    for (unsigned i = 0; i < usage->vectors; i++)
        call->row_bytes = latput_round_up(call->row_bytes, call->convention.slots[i].bytes);
}

bool latput_capture(struct latput_captured_calls *captured, const struct latput_function *function,
                    const void *rows, size_t count, struct latput_error *error)
{
    struct latput_call *call = &captured->call;
    const void *seen[VECTORS + LATPUT_ARCH_INTEGER_ARGUMENTS + STACK_WORDS] = {0};
    struct sighting sighting = {0};
    struct usage usage = {0};

    *captured = (struct latput_captured_calls){.call.convention.vector_bytes = 16};
    find_results(call, &sighting, function, rows);
    unsigned first_integer = call->convention.result_in_memory && LATPUT_ARCH_RESULT_ADDRESS == 0;
    for (size_t row = 0; row < count; row++) {
        const char *start = (const char *)rows + row * function->row_size;
        watch(&sighting, function, start);
        note_usage(&usage, &sighting, first_integer);
        captured->reached_bytes = latput_max(
            captured->reached_bytes, reached_bytes(&usage, &sighting, start, function->row_size));
    }
    add_slots(call, &usage, first_integer, &sighting, seen);
    const size_t slots = call->convention.slot_count;
    if (!latput_call_finish(call, error))
        return false;
    for (size_t i = 0; i < slots; i++)
        if (!call->convention.slots[i].is_stack_address &&
            !(captured->columns[i] = calloc(count + 1, call->convention.slots[i].bytes)))
            return latput_fail(error, "out of memory");
    for (size_t row = 0; row < count; row++) {
        watch(&sighting, function, (const char *)rows + row * function->row_size);
        for (size_t i = 0; i < slots; i++)
            if (captured->columns[i] && seen[i])
                memcpy(captured->columns[i] + row * call->convention.slots[i].bytes, seen[i],
                       call->convention.slots[i].bytes);
    }
    return true;
}

void latput_captured_free(struct latput_captured_calls *captured)
{
    for (size_t i = 0; i < LATPUT_MAX_SLOTS; i++)
        free(captured->columns[i]);
}
