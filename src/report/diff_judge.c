#include "report/diff.h"

#include <math.h>

const char *const change_verdict_names[] = {"unchanged", "faster", "slower", "unknown"};

/* An eliminated move takes no time, and no ratio to that means anything. */
static const double smallest_time = 0.05;

static double log_ratio(double numerator, double denominator)
{
    return log(fmax(numerator, smallest_time)) - log(fmax(denominator, smallest_time));
}

/* Two unchained loops are like for like; a figure at the floor says nothing of the code. */
static bool is_only_a_bound(const struct figure *figure, const struct figure *other)
{
    return figure && (figure->at_floor || (figure->not_chained && !(other && other->not_chained)));
}

static enum change_verdict verdict_of(const struct change *change)
{
    const struct figure *before = change->before.figure, *after = change->after.figure;
    if (change->chain_difference)
        return CHANGE_UNKNOWN;
    if (change->low > 1)
        return is_only_a_bound(after, before) ? CHANGE_UNKNOWN : CHANGE_SLOWER;
    if (change->high < 1)
        return is_only_a_bound(before, after) ? CHANGE_UNKNOWN : CHANGE_FASTER;
    return CHANGE_NONE;
}

static void apply_gate(struct change *change, double limit)
{
    const struct figure *before = change->before.figure, *after = change->after.figure;
    bool both_at_floor = before && after && before->at_floor && after->at_floor;
    if (change->chain_difference) {
        change->escapes_gate = true;
        return;
    }
    change->trips_gate = change->verdict == CHANGE_SLOWER && change->low > limit;
    change->escapes_gate = !change->trips_gate && !both_at_floor &&
                           (change->converged ? change->low : change->high) > limit;
    change->is_borderline =
        !change->trips_gate && !change->escapes_gate && !both_at_floor && change->ratio > limit;
}

/* The two intervals and the noise between runs are independent, so they add in quadrature. */
void diff_judge(struct change *change, struct diff_options options)
{
    const struct estimate *before = &change->before, *after = &change->after;
    double noise = log1p(options.noise), middle = log_ratio(after->value, before->value);
    double down =
        hypot(log_ratio(after->value, after->low), log_ratio(before->high, before->value));
    double up = hypot(log_ratio(after->high, after->value), log_ratio(before->value, before->low));

    change->ratio = exp(middle);
    change->low = exp(middle - hypot(down, noise));
    change->high = exp(middle + hypot(up, noise));
    change->has_ratio =
        !change->chain_difference && fmin(before->value, after->value) >= smallest_time;
    change->converged = (!before->figure || before->figure->converged) &&
                        (!after->figure || after->figure->converged);
    change->verdict = verdict_of(change);
    if (!isnan(options.fail_above))
        apply_gate(change, 1 + options.fail_above);
}
