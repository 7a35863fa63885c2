/* A difference between two calls' outputs, in words and in pictures. */
#pragma once

#include "lib/check/equivalence.h"

enum { LATPUT_DETAILS_BYTES = 4096 };

/* As in "dst[3] is 7 where memcpy gives 9". GUARDED may be NULL for a result that is a number. */
void latput_difference_describe(char text[LATPUT_MAX_TEXT],
                                const struct latput_guarded_call *guarded,
                                const struct latput_difference *difference, const char *baseline);

/* Lines that show the call's small inputs and, with a DIFFERENCE in a buffer, where that lies. */
void latput_difference_show(char details[LATPUT_DETAILS_BYTES],
                            const struct latput_guarded_call *guarded,
                            const struct latput_outputs *wanted,
                            const struct latput_tolerance *tolerance,
                            const struct latput_difference *difference);
