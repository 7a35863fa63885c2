/* The one estimator: a trimmed mean with Yuen's interval. These functions sort their input. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The share cut from each end, unless rare slow inputs must count. */
#define LATPUT_TRIM 0.2

enum latput_confidence { LATPUT_95_PERCENT, LATPUT_99_PERCENT };

struct latput_estimate {
    double value;
    double half_width; /* infinite for a single value */
};

struct latput_estimate latput_estimate(double *values, size_t count, double trim,
                                       enum latput_confidence confidence);

double latput_quantile(double *values, size_t count, double share);

/* The two-sided critical value of Student's t. */
double latput_student_t(size_t freedom, enum latput_confidence confidence);

/* Whether the values fall into two tight groups, well apart; if so, their medians. */
bool latput_two_modes(double *values, size_t count, double modes[2]);
