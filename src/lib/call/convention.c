#include "lib/call/convention.h"

bool latput_call_of(struct latput_call *call, const struct latput_signature *signature,
                    struct latput_error *error)
{
    *call = (struct latput_call){.row_bytes = signature->row_bytes,
                                 .result_bytes = signature->result->size,
                                 signature->is_variadic};
    latput_abi_add_result(&call->convention, signature->result);
    for (unsigned i = 0; i < signature->argument_count; i++)
        latput_abi_add_argument(
            &call->convention, signature->members[i].type,
            (struct latput_slot){.offset = signature->members[i].offset, .argument = i});
    return latput_call_finish(call, error);
}

bool latput_call_finish(struct latput_call *call, struct latput_error *error)
{
    struct latput_convention *convention = &call->convention;

    if (convention->result_in_memory)
        latput_abi_add_slot(
            convention,
            (struct latput_slot){latput_abi_argument(LATPUT_INTEGER, LATPUT_ARCH_RESULT_ADDRESS),
                                 call->row_bytes + LATPUT_RESULT_ADDRESS, 8, LATPUT_RESULT});
    if (convention->slot_count > LATPUT_MAX_SLOTS ||
        convention->stack_used + convention->copies_used > LATPUT_STACK_BYTES ||
        latput_frame_bytes(call, true) > LATPUT_MAX_ROW_BYTES)
        return latput_fail(error,
                           "the arguments take more than the limit of %d registers and words",
                           LATPUT_MAX_SLOTS);
    return convention->vector_bytes <= latput_arch_vector_bytes() ||
           latput_fail(error, "this CPU has no vector registers of %u bytes",
                       convention->vector_bytes);
}

size_t latput_frame_bytes(const struct latput_call *call, bool with_addresses)
{
    if (!with_addresses && !call->convention.result_in_memory)
        return call->row_bytes;
    return latput_round_up(call->row_bytes + LATPUT_ADDRESS_BYTES, call->convention.vector_bytes);
}

uint64_t latput_slots_of(const struct latput_call *call, uint32_t arguments, enum latput_file file)
{
    uint64_t slots = 0;

    for (unsigned i = 0; i < call->convention.slot_count; i++) {
        const struct latput_slot *slot = &call->convention.slots[i];
        if (slot->place.file == file && slot->argument != LATPUT_RESULT &&
            arguments >> slot->argument & 1 && !slot->is_stack_address)
            slots |= (uint64_t)1 << i;
    }
    return slots;
}
