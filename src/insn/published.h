/* A published figure, and the one rule by which a measurement agrees with it. */
#pragma once

#include <glib.h>

/* In cycles. LOW and HIGH differ for a range. */
typedef struct {
    double low, high;
    double low_rounding, high_rounding; /* half of the last decimal; 0 for a whole number */
} Published;

/* Reads "3", "0.33", "0,33", "9-17", "~65", "5?", "<1" and "1/3", but not "2n" or "1/32B". */
gboolean published_parse(const char *text, Published *figure);

/* Inside the range, or within 5% plus the rounding of the figure or of either end of the range. */
gboolean published_agrees(const Published *figure, double cycles);
