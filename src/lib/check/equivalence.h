/* How far a function's outputs are from its baseline's. */
#pragma once

#include "lib/check/outputs.h"

/* The largest difference so far. */
struct latput_difference {
    double ulps;
    char text[LATPUT_MAX_TEXT], input[LATPUT_MAX_TEXT];
};

/* Compares the last call's outputs with those that the function named BASELINE gave. */
void latput_compare_outputs(const struct latput_guarded_call *guarded,
                            const struct latput_outputs *wanted, const char *baseline,
                            struct latput_difference *worst);
