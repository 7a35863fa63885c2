#include "lib/result/result.h"

/* A chain that binds its loop outranks one that does not, whose figure is only a bound. */
static bool outranks(const struct latput_figure *figure, const struct latput_figure *other)
{
    if (figure->not_chained != other->not_chained)
        return other->not_chained;
    return figure->cycles > other->cycles;
}

const struct latput_metric *latput_headline(const struct latput_job_result *result,
                                            enum latput_headline which)
{
    enum latput_role role = which == LATPUT_HEADLINE_LATENCY ? LATPUT_LATENCY : LATPUT_THROUGHPUT;
    const struct latput_metric *longest = NULL;

    for (size_t i = 0; i < result->metric_count; i++) {
        const struct latput_metric *metric = &result->metrics[i];
        if ((metric->role == role || metric->role == LATPUT_PASS) &&
            (!longest || outranks(&metric->figure, &longest->figure)))
            longest = metric;
    }
    return longest;
}
