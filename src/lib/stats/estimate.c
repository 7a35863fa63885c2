#include "lib/stats/estimate.h"

#include "lib/stats/thresholds.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void latput_sort(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
}

double latput_quantile(double *values, size_t count, double share)
{
    latput_sort(values, count);
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    return values[below] + (place - (double)below) * (values[(size_t)ceil(place)] - values[below]);
}

struct latput_range latput_fences(double *values, size_t count, double least_distance)
{
    double low = latput_quantile(values, count, 0.25), high = latput_quantile(values, count, 0.75);
    double distance = fmax(LATPUT_FENCE_SPREADS * (high - low), least_distance);
    return (struct latput_range){low - distance, high + distance};
}

double latput_student_t(size_t freedom, enum latput_confidence confidence)
{
    double level = confidence == LATPUT_95_PERCENT ? 0.95 : 0.99;
    if (freedom == 1)
        return tan(M_PI / 2 * level);
    if (freedom == 2)
        return level * sqrt(2 / (1 - level * level));

    /* Fisher's expansion about the normal quantile: within 1% from three degrees of freedom. */
    double z = confidence == LATPUT_95_PERCENT ? 1.959964 : 2.575829;
    double s = z * z, n = (double)freedom;
    double first = (s + 1) / 4;
    double second = ((5 * s + 16) * s + 3) / 96;
    double third = (((3 * s + 19) * s + 17) * s - 15) / 384;
    double fourth = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160;
    return z * (1 + (first + (second + (third + fourth / n) / n) / n) / n);
}

struct latput_estimate latput_estimate(double *values, size_t count, double trim,
                                       enum latput_confidence confidence)
{
    latput_sort(values, count);
    size_t cut = (size_t)(trim * (double)count), kept = count - 2 * cut;
    double least = values[cut], most = values[count - 1 - cut];
    double sum = 0, squares = 0;

    for (size_t i = cut; i < count - cut; i++)
        sum += values[i];
    if (kept < 2)
        return (struct latput_estimate){sum, INFINITY};

    double winsorized_mean = (sum + (double)cut * (least + most)) / (double)count;
    for (size_t i = 0; i < count; i++) {
        double deviation = fmin(fmax(values[i], least), most) - winsorized_mean;
        squares += deviation * deviation;
    }
    double error = sqrt(squares / (double)(kept * (kept - 1)));
    return (struct latput_estimate){sum / (double)kept,
                                    error * latput_student_t(kept - 1, confidence)};
}

bool latput_two_modes(double *values, size_t count, double modes[2])
{
    size_t smallest_group = count / 5 > 3 ? count / 5 : 3, split = 0;
    double gap = 0;

    latput_sort(values, count);
    for (size_t i = smallest_group; i + smallest_group <= count; i++)
        if (values[i] - values[i - 1] > gap) {
            gap = values[i] - values[i - 1];
            split = i;
        }
    if (split == 0)
        return false;

    double *groups[2] = {values, values + split}, medians[2];
    size_t sizes[2] = {split, count - split};
    for (int i = 0; i < 2; i++) {
        double spread =
            latput_quantile(groups[i], sizes[i], 0.75) - latput_quantile(groups[i], sizes[i], 0.25);
        medians[i] = latput_quantile(groups[i], sizes[i], 0.5);
        if (gap < LATPUT_MODE_SPREADS * spread || gap < LATPUT_MODE_SHARE * fabs(medians[i]))
            return false;
    }
    modes[0] = medians[0];
    modes[1] = medians[1];
    return true;
}
