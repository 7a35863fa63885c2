#include "lib/result/metric.h"

#include "lib/stats/thresholds.h"

#include <math.h>

static size_t gather(const double *values, size_t count, struct latput_range range, double *kept)
{
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] >= range.low && values[i] <= range.high)
            kept[used++] = values[i];
    return used;
}

/* Rounds near each other in time may share a state of the machine, and then agree better than a
 * rerun will. Each of the next two functions measures that, on VALUES that are in order. */

/* For slow drift: the interval of the means of consecutive batches. */
static double batch_half_width(const double *values, size_t count,
                               enum latput_confidence confidence)
{
    double means[LATPUT_DRIFT_BATCHES] = {0};

    for (size_t batch = 0; batch < LATPUT_DRIFT_BATCHES; batch++) {
        size_t first = count * batch / LATPUT_DRIFT_BATCHES,
               end = count * (batch + 1) / LATPUT_DRIFT_BATCHES;
        for (size_t i = first; i < end; i++)
            means[batch] += values[i] / (double)(end - first);
    }
    return latput_estimate(means, LATPUT_DRIFT_BATCHES, 0, confidence).half_width;
}

/* For quick drift: how much wider the interval must be since each round follows the one before. */
static double correlation_factor(const double *values, size_t count)
{
    const double n = (double)count;
    double mean = 0, squares = 0, products = 0;

    for (size_t i = 0; i < count; i++)
        mean += values[i] / n;
    for (size_t i = 0; i < count; i++) {
        squares += (values[i] - mean) * (values[i] - mean);
        products += i > 0 ? (values[i] - mean) * (values[i - 1] - mean) : 0;
    }
    /* Few rounds understate a correlation r by about (1 + 4r) / n, and know it to 1 / sqrt(n). */
    double r = squares > 0
                   ? (n * products / squares + 1) / (n - 4) + LATPUT_CORRELATION_ERRORS / sqrt(n)
                   : 0;
    r = fmin(fmax(r, 0), LATPUT_MOST_CORRELATION);
    return sqrt((1 + r) / (1 - r));
}

struct spread {
    struct latput_estimate estimate;
    size_t count;
    bool drifts;
};

/* Leaves the values that count in WORK. */
static struct spread spread_of(const double *values, size_t count, enum latput_estimator estimator,
                               enum latput_confidence confidence, double *work)
{
    struct latput_range range = {-INFINITY, INFINITY};
    double trim = estimator == LATPUT_TRIMMED ? LATPUT_TRIM : 0, *in_order = work + count;
    size_t used = gather(values, count, range, work);

    if (used == 0)
        return (struct spread){{NAN, INFINITY}};
    if (estimator == LATPUT_FENCED) {
        range =
            latput_fences(work, used, LATPUT_FENCE_SHARE * fabs(latput_quantile(work, used, 0.5)));
        used = gather(values, count, range, work);
    }
    gather(values, count, range, in_order);
    struct spread spread = {latput_estimate(work, used, trim, confidence), used};
    if (used < LATPUT_MIN_ROUNDS)
        return spread;
    size_t cut = (size_t)(trim * (double)used);
    for (size_t i = 0; i < used; i++)
        in_order[i] = fmin(fmax(in_order[i], work[cut]), work[used - 1 - cut]);
    double drift = batch_half_width(in_order, used, confidence) / (1 - 2 * trim);
    spread.drifts = drift > 2 * spread.estimate.half_width;
    spread.estimate.half_width =
        fmax(spread.estimate.half_width * correlation_factor(in_order, used), drift);
    return spread;
}

struct latput_estimate latput_estimate_rounds(const double *values, size_t count,
                                              enum latput_estimator estimator,
                                              enum latput_confidence confidence, double *work)
{
    return spread_of(values, count, estimator, confidence, work).estimate;
}

static const char *cause_of(const struct latput_metric *metric, const struct latput_goal *goal,
                            const struct spread *spread, double known_share)
{
    if (metric->figure.rounds < goal->min_rounds)
        return "the time limit allowed too few rounds";
    if (known_share >= goal->precision)
        return "the precision asked for is finer than the calibration";
    if (spread->drifts)
        return "the cost drifted during the run";
    if (metric->figure.modes[1] > 0)
        return "rounds fall on two values";
    if (metric->estimator != LATPUT_TRIMMED)
        return "the cost varies from call to call, and the time limit allowed too few calls";
    return "the cost varies between rounds";
}

void latput_metric_estimate(struct latput_metric *metric, const struct latput_goal *goal,
                            double known_share, double *work)
{
    struct latput_figure *figure = &metric->figure;
    struct spread spread =
        spread_of(metric->rounds, metric->round_count, metric->estimator, LATPUT_95_PERCENT, work);

    figure->measured = spread.count > 0;
    figure->rounds = spread.count;
    /* Where the cost varies within a round, two values may just be two mixes of inputs. */
    if (metric->estimator == LATPUT_TRIMMED)
        latput_two_modes(work, spread.count, figure->modes);
    figure->cycles = fmax(spread.estimate.value, 0);
    /* A single round says nothing of its error. */
    double half_width = spread.count < 2
                            ? figure->cycles
                            : hypot(spread.estimate.half_width, known_share * figure->cycles);
    figure->low = fmax(figure->cycles - half_width, 0);
    figure->high = figure->cycles + half_width;
    figure->converged = spread.count >= goal->min_rounds &&
                        half_width <= fmax(goal->precision * figure->cycles, LATPUT_FINEST_CYCLES);
    figure->cause = figure->converged ? NULL : cause_of(metric, goal, &spread, known_share);
}

static const char *verdict_of(const struct latput_ratio *ratio, const struct latput_metric *other,
                              const struct latput_metric *baseline, double scale, double precision)
{
    const struct latput_figure *a = &other->figure, *b = &baseline->figure;
    double shared = fmin(other->shared_systematic, baseline->shared_systematic);
    double unknown = (scale * a->systematic + b->systematic - 2 * fmin(scale, 1) * shared) /
                     fmax(b->cycles, LATPUT_FINEST_CYCLES);

    unknown += fabs(other->interrupted_share - baseline->interrupted_share);
    if (!a->converged || !b->converged)
        return "inconclusive";
    /* An upper bound shows nothing to be slow. */
    if (ratio->low - unknown > 1 && ratio->ratio > 1 + precision && !a->at_floor && !a->not_chained)
        return "slower";
    if (ratio->high + unknown < 1 && ratio->ratio < 1 - precision && !b->at_floor &&
        !b->not_chained)
        return "faster";
    return ratio->low - unknown >= 1 - precision && ratio->high + unknown <= 1 + precision
               ? "same"
               : "inconclusive";
}

struct latput_ratio latput_ratio_of(const struct latput_metric *other,
                                    const struct latput_metric *baseline, double scale,
                                    const struct latput_goal *goal, double *work)
{
    const double scales[] = {fmax(other->figure.cycles, LATPUT_FINEST_CYCLES),
                             fmax(baseline->figure.cycles, LATPUT_FINEST_CYCLES)};
    size_t count = latput_min(other->round_count, baseline->round_count);

    /* Pairing by round cancels what both sides share: the inputs, and the machine's state. */
    for (size_t round = 0; round < count; round++)
        work[round] = other->rounds[round] / scales[0] - baseline->rounds[round] / scales[1];
    struct spread spread =
        spread_of(work, count,
                  other->estimator > baseline->estimator ? other->estimator : baseline->estimator,
                  LATPUT_99_PERCENT, work + count);
    /* Rounds that only one side kept can set the two figures apart where the pairs do not. */
    double width = spread.count < 2 ? 1 : spread.estimate.half_width + fabs(spread.estimate.value);
    double value = scale * other->figure.cycles / scales[1];
    /* Near 1 it takes half the precision for equal code to fall within the precision of 1. */
    double widest = fabs(value - 1) < LATPUT_NEAR_RATIO * goal->precision ? goal->precision / 2
                                                                          : goal->precision;
    struct latput_ratio ratio = {value, fmax(value * (1 - width), 0), value * (1 + width),
                                 spread.count >= goal->min_rounds && width <= widest};

    ratio.verdict = spread.count >= goal->min_rounds
                        ? verdict_of(&ratio, other, baseline, scale, goal->precision)
                        : "inconclusive";
    return ratio;
}
