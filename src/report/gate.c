#include "report/gate.h"

#include "lib/stats/thresholds.h"
#include "report/model.h"

/* A place in memory can cost a few percent, and a busy host more; but hardly three times running.
 */
enum { TRIPS_NEEDED = 3, DOUBTS_NEEDED = 2, MOST_ATTEMPTS = 5 };

/* Unsure: the ratio is under the limit, but its interval is wide. Suspect: the same, but over it.
 */
enum vote { CLEAR, UNSURE, SUSPECT, SLOWER };

static const json_t *member(const json_t *object, const char *key, const char *inner)
{
    return json_object_get(json_object_get(object, key), inner);
}

static enum vote vote_on(const json_t *results, size_t index, enum loop loop, double limit)
{
    const char *key = loop_keys[loop];
    const json_t *new = json_array_get(results, index), *old = json_array_get(results, index - 1),
                 *ratio = member(new, "versus", key);

    /* An upper bound shows nothing to be slow. The throughput is judged all the same. */
    if (!json_is_object(ratio) || json_is_true(member(new, key, "at-floor")) ||
        json_is_true(member(new, key, "not-chained")))
        return CLEAR;
    const double value = json_number_value(json_object_get(ratio, "ratio"));
    if (value <= limit)
        return json_number_value(json_object_get(ratio, "high")) <=
                       1 + LATPUT_GATE_REACH * (limit - 1)
                   ? CLEAR
                   : UNSURE;
    /* What different links leave unknown does not cancel. */
    const gboolean is_alike =
        !member(new, key, "link") || json_equal(member(new, key, "link"), member(old, key, "link"));
    const double unknown = is_alike ? 0
                                    : (json_number_value(member(new, key, "systematic")) +
                                       json_number_value(member(old, key, "systematic")) + 1) /
                                          json_number_value(member(old, key, "cycles"));
    return json_number_value(json_object_get(ratio, "low")) - unknown > 1 ? SLOWER : SUSPECT;
}

/* One attempt that clears a loop is enough. */
static enum vote tally(const json_t *attempts, size_t index, enum loop loop, double limit)
{
    size_t trips = 0, unsure = 0;

    for (size_t i = 0; i < json_array_size(attempts); i++) {
        enum vote vote = vote_on(json_array_get(attempts, i), index, loop, limit);
        if (vote == CLEAR)
            return CLEAR;
        if (vote == SLOWER && ++trips == TRIPS_NEEDED)
            return SLOWER;
        unsure += vote == UNSURE;
    }
    return unsure >= DOUBTS_NEEDED && trips == 0 ? UNSURE : SUSPECT;
}

/* A gain can be a place's doing too. */
static gboolean is_faster(const json_t *result, enum loop loop)
{
    return g_strcmp0(json_string_value(
                         member(json_object_get(result, "versus"), loop_keys[loop], "verdict")),
                     "faster") == 0;
}

gboolean gate_judge(const json_t *attempts, double limit)
{
    static const char *const verdicts[] = {"passed", "unsettled", "unsettled", "tripped"};
    const size_t count = json_array_size(attempts);
    const json_t *results = json_array_get(attempts, count - 1);
    gboolean is_open = FALSE;

    for (size_t i = 1; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        if (!json_object_get(result, "versus"))
            continue;
        const enum vote vote =
            MAX(tally(attempts, i, LATENCY, limit), tally(attempts, i, THROUGHPUT, limit));
        is_open |= vote == SUSPECT ||
                   (count == 1 && (is_faster(result, LATENCY) || is_faster(result, THROUGHPUT)));
        json_object_set_new(
            result, "gate",
            json_pack("{s:s, s:I}", "verdict", verdicts[vote], "attempts", (json_int_t)count));
    }
    return is_open && count < MOST_ATTEMPTS;
}

gboolean gate_is_tripped(const json_t *result)
{
    return g_strcmp0(json_string_value(member(result, "gate", "verdict")), "tripped") == 0;
}
