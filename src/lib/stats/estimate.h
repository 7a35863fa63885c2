/* The one estimator: a trimmed mean with Yuen's interval. These functions sort their input. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum latput_confidence { LATPUT_95_PERCENT, LATPUT_99_PERCENT };

struct latput_estimate {
    double value;
    double half_width; /* infinite for a single value */
};

struct latput_estimate latput_estimate(double *values, size_t count, double trim,
                                       enum latput_confidence confidence);

void latput_sort(double *values, size_t count);
double latput_quantile(double *values, size_t count, double share);

struct latput_range {
    double low, high;
};

/* Tukey's outer fences, but at least LEAST_DISTANCE from the quartiles. */
struct latput_range latput_fences(double *values, size_t count, double least_distance);

/* The two-sided critical value of Student's t. */
double latput_student_t(size_t freedom, enum latput_confidence confidence);

/* Whether the values fall into two tight groups, well apart; if so, their medians. */
bool latput_two_modes(double *values, size_t count, double modes[2]);
