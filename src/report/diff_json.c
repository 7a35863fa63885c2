#include "report/diff.h"

#include <math.h>

static json_t *number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *parameters_of(const struct result *result)
{
    json_t *parameters = json_object();
    for (size_t i = 0; i < result->parameter_count; i++) {
        const struct value *value = &result->parameters[i];
        json_object_set_new(parameters, value->name,
                            isnan(value->number) ? json_string(value->text)
                                                 : json_loads(value->text, JSON_DECODE_ANY, NULL));
    }
    return parameters;
}

static json_t *identify(const struct result *result, const char *metric)
{
    return json_pack("{ss ss so ss*}", "name", result->name, "variant", result->variant,
                     "parameters", parameters_of(result), "loop", metric);
}

static json_t *change_to_json(const struct change *change)
{
    json_t *json = identify(change->result, change->metric);
    json_object_update_new(
        json,
        json_pack("{so so so so so ss sb sb sb sb ss*}", "old",
                  number_or_null(change->before.value), "new", number_or_null(change->after.value),
                  "ratio", number_or_null(change->has_ratio ? change->ratio : NAN), "low",
                  number_or_null(change->has_ratio ? change->low : NAN), "high",
                  number_or_null(change->has_ratio ? change->high : NAN), "verdict",
                  change_verdict_names[change->verdict], "converged", change->converged,
                  "inputs-differ", change->inputs_differ, "trips-gate", change->trips_gate,
                  "unjudged", change->escapes_gate, "reason", change->chain_difference));
    return json;
}

static json_t *absences_to_json(const GArray *absences)
{
    json_t *list = json_array();
    for (guint i = 0; i < absences->len; i++) {
        const struct absence *absence = &g_array_index(absences, struct absence, i);
        json_t *json = identify(absence->result, absence->metric);
        if (absence->reason)
            json_object_set_new(json, "reason", json_string(absence->reason));
        json_array_append_new(list, json);
    }
    return list;
}

json_t *diff_to_json(const Diff *diff)
{
    json_t *changes = json_array(), *warnings = json_array();
    for (guint i = 0; i < diff->changes->len; i++)
        json_array_append_new(changes,
                              change_to_json(&g_array_index(diff->changes, struct change, i)));
    for (guint i = 0; i < diff->warnings->len; i++)
        json_array_append_new(warnings, json_string(diff->warnings->pdata[i]));
    return json_pack("{ss ss ss sf so ss so so so so so}", "old", diff->before->file, "new",
                     diff->after->file, "unit", diff->unit, "noise", diff->options.noise,
                     "fail-above", number_or_null(diff->options.fail_above), "gate",
                     gate_names[diff->gate], "geometric-mean", number_or_null(diff->geometric_mean),
                     "warnings", warnings, "changes", changes, "missing-in-new",
                     absences_to_json(diff->lost), "missing-in-old",
                     absences_to_json(diff->gained));
}
