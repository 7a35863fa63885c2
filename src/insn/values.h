/* Floating-point operands that stay normal however long a chain runs. */
#pragma once

#include <glib.h>

enum float_value {
    FLOAT_ONE,        /* products, quotients and roots of it are itself */
    FLOAT_TINY,       /* x * x + x rounds to x, in any order of a fused multiply-add */
    FLOAT_ALMOST_ONE, /* a full mantissa that is its own square root, and barely moves a dividend */
    FLOAT_DIVIDEND,   /* a full mantissa with no pattern */
};

#define FLOAT_EASY_DIVISION "1.0 / 1.0"
#define FLOAT_HARD_DIVISION "1.2345678 / 0.9999999"
#define FLOAT_EASY_ROOT "sqrt(1.0)"
#define FLOAT_HARD_ROOT "sqrt(0.9999999)"

/* VALUE in every element of 64 bits, for elements of 16, 32 or 64 BITS. */
guint64 float_pattern(enum float_value value, int bits);
