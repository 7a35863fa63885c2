/* Where the arguments of one call lie in its frame, and where the ABI wants them.
 *
 * A frame is a row, and for some loops two addresses after it: that of the result's memory, and
 * that of a word which the call writes and the next call waits for. */
#pragma once

#include "lib/base/base.h"
#include "lib/type/signature.h"

enum { LATPUT_RESULT_ADDRESS = 0, LATPUT_WORD_ADDRESS = 8, LATPUT_ADDRESS_BYTES = 16 };

struct latput_call {
    struct latput_convention convention;
    size_t row_bytes, result_bytes;
    bool is_variadic; /* or may be */
};

bool latput_call_of(struct latput_call *call, const struct latput_signature *signature,
                    struct latput_error *error);

/* Adds the slot for the address of a result in memory, and checks the limits. */
bool latput_call_finish(struct latput_call *call, struct latput_error *error);

size_t latput_frame_bytes(const struct latput_call *call, bool with_addresses);

/* The slots that carry one of ARGUMENTS in FILE, a bit for each. */
uint64_t latput_slots_of(const struct latput_call *call, uint32_t arguments, enum latput_file file);
