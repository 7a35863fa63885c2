/* Whether every call of a function leaves more memory in use. */
#pragma once

#include "lib/check/guarded_call.h"

/* Calls it again on the loaded input. Returns the bytes that each call keeps, or 0. */
size_t latput_leaked_bytes(struct latput_guarded_call *guarded);
