#include "workload/feed.h"

#define RESULT "result"

/* Why the result cannot become the argument TO, whose value is SPEC; or NULL. */
static const char *refuse_result(const Workload *workload, const Parameter *to, const Spec *spec)
{
    const struct latput_type *result = &workload->prototype->result_type.layout;

    if (!workload->prototype->result || result->size == 0)
        return "the function has no result";
    if (type_equal(result, &to->type.layout))
        return NULL;
    if (!spec_is_buffer(spec))
        return "the result and that argument have different types";
    return type_equal(result, &to->type.pointee) ||
                   type_equal(result, workload_element(workload, to, spec))
               ? NULL
               : "the result does not have the type of that buffer's elements";
}

static const char *refuse_buffer(const Workload *workload, const Parameter *from,
                                 const Spec *output, const Parameter *to, const Spec *input)
{
    if (!spec_is_buffer(output))
        return "only a buffer, an 'out' or 'result' can come before the colon";
    if (output->role ? output->role == LATPUT_IN : from->type.points_to_const)
        return "the function only reads the buffer before the colon";
    if (spec_is_buffer(input))
        return NULL;
    if (output->kind != SPEC_OUTPUT)
        return "a buffer can only feed a buffer";
    return type_equal(workload_element(workload, from, output), &to->type.layout)
               ? NULL
               : "the output and that argument have different types";
}

gboolean feed_parse(const Phrase *text, const Workload *workload, const GPtrArray *specs,
                    struct latput_feed *feed, GError **error)
{
    const Prototype *prototype = workload->prototype;
    g_auto(GStrv) names = g_strsplit(text->text, ":", -1);

    if (g_strv_length(names) != 2)
        return origin_error(text->origin, error, "expected OUT:IN, as in z:x or result:x");
    int from = prototype_find(prototype, g_strstrip(names[0]));
    int to = prototype_find(prototype, g_strstrip(names[1]));
    if (to < 0 || (from < 0 && !g_str_equal(names[0], RESULT)))
        return origin_error(text->origin, error, "%s has no parameter '%s'", prototype->name,
                            names[to < 0]);

    const Parameter *target = prototype_parameter(prototype, to);
    const Spec *input = specs_find(specs, names[1]);
    const char *refusal = from < 0 ? refuse_result(workload, target, input)
                                   : refuse_buffer(workload, prototype_parameter(prototype, from),
                                                   specs_find(specs, names[0]), target, input);
    if (input && (input->kind == SPEC_OUTPUT || input->role == LATPUT_OUT))
        refusal = "the function only writes the argument after the colon";
    *feed = (struct latput_feed){from < 0 ? LATPUT_RESULT : from, to};
    return !refusal || origin_error(text->origin, error, "%s", refusal);
}

char *feed_text(const struct latput_feed *feed, const Prototype *prototype)
{
    return g_strconcat(
        feed->from == LATPUT_RESULT ? RESULT : prototype_parameter(prototype, feed->from)->name,
        ":", prototype_parameter(prototype, feed->to)->name, NULL);
}
