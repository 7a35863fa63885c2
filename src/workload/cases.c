#include "workload/cases.h"

#include "base/error.h"
#include "workload/sweep.h"

enum { MAX_VARIABLES = 8 };

#define DEFAULT_SIZE "256"

static void case_free(gpointer any)
{
    Case *one = any;
    g_ptr_array_unref(one->specs);
    g_ptr_array_unref(one->swept);
    g_ptr_array_unref(one->defaulted);
    g_free(one);
}

GPtrArray *cases_parse_assignments(const CaseOptions *options, GError **error)
{
    g_autoptr(GPtrArray) specs = specs_new();

    for (char **text = options->assignments; text && *text; text++) {
        g_autoptr(Spec) spec = spec_parse(*text, origin_of_option("--arg", *text), NULL, error);
        if (!spec)
            return NULL;
        specs_put(specs, spec);
    }
    return g_steal_pointer(&specs);
}

static gboolean shapes_mention(const GPtrArray *specs, const char *name)
{
    for (guint i = 0; i < specs->len; i++)
        for (int part = 0; part < SHAPE_PARTS; part++)
            if (syntax_mentions(((Spec *)specs->pdata[i])->shape[part], name))
                return TRUE;
    return FALSE;
}

/* Whether the argument or variable that SPEC names has a place in WORKLOAD. */
static gboolean is_used(const Workload *workload, const GPtrArray *assignments, const Spec *spec)
{
    const char *root = spec_root(spec);
    gboolean used = prototype_find(workload->prototype, root) >= 0 ||
                    shapes_mention(assignments, root) || shapes_mention(workload->specs, root) ||
                    syntax_mentions(workload->per.text, root) ||
                    hook_mentions(workload->init, root) || hook_mentions(workload->reset, root);

    for (guint i = 0; i < workload->variants->len; i++)
        used |= shapes_mention(((Variant *)workload->variants->pdata[i])->specs, root);
    return used;
}

void cases_apply_options(Workload *workload, const CaseOptions *options,
                         const GPtrArray *assignments)
{
    workload->only_sign_counts |= options->only_sign_counts;
    workload->init[FROM_OPTION] = (Phrase){options->init, {"--init"}};
    workload->reset[FROM_OPTION] = (Phrase){options->reset, {"--reset"}};
    if (options->reset_every)
        workload->reset_every = (Phrase){options->reset_every, {"--reset-every"}};
    if (options->per)
        workload->per = (Phrase){options->per, {"--per"}};
    if (options->feeds)
        g_array_set_size(workload->feeds, 0);
    for (char **feed = options->feeds; feed && *feed; feed++)
        g_array_append_val(workload->feeds, ((Phrase){*feed, origin_of_option("--feed", *feed)}));
    for (guint i = 0; options->includes && options->includes[i]; i++) {
        Phrase header = {g_strstrip(g_strdelimit(options->includes[i], "<>\"\n", ' ')),
                         {"--include"}};
        g_array_insert_val(workload->includes, i, header);
    }
    for (guint i = 0; i < assignments->len; i++)
        if (is_used(workload, assignments, assignments->pdata[i]))
            specs_put(workload->assignments, assignments->pdata[i]);
}

int spec_parameter(const Spec *spec, const GPtrArray *specs, const Prototype *prototype)
{
    const char *root = spec_root(spec);

    for (guint i = 0; i < specs->len && *spec_part(spec); i++)
        if (spec_is_buffer(specs->pdata[i]) && g_str_equal(((Spec *)specs->pdata[i])->name, root))
            return -1;
    return prototype_find(prototype, root);
}

gboolean case_is_trace(const Case *one)
{
    for (guint i = 0; i < one->specs->len; i++)
        if (((Spec *)one->specs->pdata[i])->kind == SPEC_FILE)
            return TRUE;
    return one->uses_rows && g_str_has_prefix(one->variant->name, "workload-");
}

static gboolean is_size(const Case *one, const Parameter *parameter)
{
    gboolean has_buffers = FALSE;
    for (guint i = 0; i < one->specs->len; i++)
        has_buffers |= ((Spec *)one->specs->pdata[i])->shape[SHAPE_LENGTH] != NULL;
    return shapes_mention(one->specs, parameter->name) ||
           (has_buffers && !latput_is_pointer(&parameter->type.layout) &&
            (syntax_mentions(parameter->before, "size_t") ||
             syntax_mentions(parameter->before, "ptrdiff_t")));
}

static gboolean add_default(Case *one, const Prototype *prototype, const Parameter *parameter,
                            GError **error)
{
    const char *name = parameter->name;
    const char *values = parameter->is_output ? "out"
                         : shapes_mention(one->specs, name)
                             ? DEFAULT_SIZE
                             : type_default_values(&parameter->type.layout);
    g_autofree char *assignment = g_strconcat(name, "=", values, NULL);

    if (latput_is_pointer(&parameter->type.layout) && !parameter->is_output)
        return origin_error(
            prototype->origin, error,
            "'%s' is a pointer, so say what it points to: add --arg '%s=buffer(BYTES)', "
            "or '%s=string(LENGTH)', or '%s=out' for one value that the function writes",
            name, name, name, name);
    /* First, so that members such as p.x override it. */
    g_ptr_array_insert(one->specs, 0, spec_parse(assignment, prototype->origin, NULL, NULL));
    if (!parameter->is_output)
        g_ptr_array_add(one->defaulted, (char *)name);
    return TRUE;
}

static gboolean complete(Case *one, const Workload *workload, GError **error)
{
    const Prototype *prototype = workload->prototype;

    for (guint i = 0; i < prototype->parameters->len; i++) {
        const Parameter *parameter = prototype_parameter(prototype, i);
        if (specs_find(one->specs, parameter->name))
            continue;
        if (workload_is_column(workload, one->variant, parameter))
            one->uses_rows = TRUE;
        else if (!add_default(one, prototype, parameter, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean check_buffer(const Spec *spec, const Prototype *prototype, GError **error)
{
    int index = prototype_find(prototype, spec->name);

    if (index < 0)
        return origin_error(spec->origin, error, "only a parameter can be a buffer");
    const Type *type = &prototype_parameter(prototype, index)->type;
    if (!latput_is_pointer(&type->layout))
        return origin_error(spec->origin, error, "%s is not a pointer", spec->name);
    return spec->kind != SPEC_OUTPUT || type->pointee_bytes > 0 ||
           origin_error(spec->origin, error,
                        "'out' needs a pointer to a complete type; use buffer(BYTES, role=out)");
}

static gboolean check_specs(const Case *one, const Workload *workload, GError **error)
{
    const Prototype *prototype = workload->prototype;
    guint buffers = 0, variables = 0, listed = one->uses_rows ? one->variant->rows->len : 0;

    for (guint i = 0; i < one->specs->len; i++) {
        const Spec *spec = one->specs->pdata[i];
        gboolean variable = spec_parameter(spec, one->specs, prototype) < 0;
        if (spec_is_buffer(spec) && !check_buffer(spec, prototype, error))
            return FALSE;
        if (!variable && !workload_type_of(workload, spec->name))
            return origin_error(spec->origin, error, "%s is no buffer here, so it has no %s",
                                spec_root(spec), spec_part(spec));
        if (variable && *spec_part(spec) && !g_strv_contains(shape_names, spec_part(spec) + 1))
            return origin_error(spec->origin, error,
                                "of a buffer, only .size, .align, .offset and .pad can be set");
        if ((buffers += spec_is_buffer(spec)) > LATPUT_MAX_BUFFERS ||
            (variables += variable) > MAX_VARIABLES)
            return origin_error(spec->origin, error,
                                "more than the limit of %d buffers or %d variables",
                                LATPUT_MAX_BUFFERS, MAX_VARIABLES);
        guint values = spec->kind == SPEC_FILE ? spec->count : listed;
        if (listed && values != listed)
            return origin_error(spec->origin, error, "%u values, but another argument has %u",
                                values, listed);
        listed = values;
    }
    return TRUE;
}

static gboolean choose_chained(Case *one, const Prototype *prototype, char **names, GError **error)
{
    for (guint i = 0; !names && i < prototype->parameters->len; i++) {
        const Parameter *parameter = prototype_parameter(prototype, i);
        const Spec *spec = specs_find(one->specs, parameter->name);
        if (!(spec && spec->kind == SPEC_OUTPUT) && !is_size(one, parameter))
            one->chained |= 1U << i;
    }
    for (char **list = names; list && *list; list++) {
        g_auto(GStrv) listed = g_strsplit(*list, ",", -1);
        for (char **name = listed; *name; name++) {
            int index = prototype_find(prototype, g_strstrip(*name));
            if (index < 0)
                return bad_input(error, "--chain: %s has no parameter '%s'", prototype->name,
                                 *name);
            one->chained |= 1U << index;
        }
    }
    return TRUE;
}

static gboolean add_feeds(Case *one, const Workload *workload, GError **error)
{
    for (; one->feed_count < workload->feeds->len; one->feed_count++) {
        const Phrase *text = &g_array_index(workload->feeds, Phrase, one->feed_count);
        struct latput_feed *feed = &one->feeds[one->feed_count];
        if (one->feed_count == LATPUT_MAX_FEEDS)
            return origin_error(text->origin, error, "more feeds than the limit of %d",
                                LATPUT_MAX_FEEDS);
        if (!feed_parse(text, workload, one->specs, feed, error))
            return FALSE;
        for (guint i = 0; i < one->feed_count; i++)
            if (one->feeds[i].to == feed->to)
                return origin_error(text->origin, error, "that argument is fed twice");
    }
    return TRUE;
}

static gboolean read_reset_every(Case *one, const Workload *workload, GError **error)
{
    const Phrase calls = workload->reset_every;

    if (!calls.text)
        return TRUE;
    if (!g_ascii_string_to_unsigned(calls.text, 10, 1, G_MAXUINT32, &one->reset_every, NULL))
        return origin_error(calls.origin, error,
                            "expected a whole number of calls from 1 to %u, not '%s'", G_MAXUINT32,
                            calls.text);
    return workload->reset[FROM_FILE].text || workload->reset[FROM_OPTION].text ||
           origin_error(calls.origin, error, "there is no --reset to run");
}

static gboolean check_cold(const Case *one, const Prototype *prototype, GError **error)
{
    for (guint i = 0; i < one->specs->len; i++)
        if (spec_is_buffer(one->specs->pdata[i]))
            return TRUE;
    return bad_input(error, "--cold evicts buffers and strings, and %s has none", prototype->name);
}

struct expansion {
    const Workload *workload;
    const CaseOptions *options;
    GPtrArray *sweeps; /* each an array of points */
    guint points;      /* of all sweeps together */
    GPtrArray *cases;
};

static gboolean add_case(struct expansion *expansion, const Variant *variant, guint point,
                         GError **error)
{
    const Workload *workload = expansion->workload;
    Case *one = g_new(Case, 1);

    *one =
        (Case){variant, .specs = specs_new(), .swept = specs_new(), .defaulted = g_ptr_array_new()};
    g_ptr_array_add(expansion->cases, one);
    for (guint i = 0, stride = expansion->points; i < expansion->sweeps->len; i++) {
        const GPtrArray *sweep = expansion->sweeps->pdata[i];
        stride /= sweep->len;
        specs_put(one->swept, sweep->pdata[point / stride % sweep->len]);
    }
    const GPtrArray *layers[] = {workload->specs, variant->specs, workload->assignments,
                                 one->swept};
    for (size_t layer = 0; layer < G_N_ELEMENTS(layers); layer++)
        for (guint i = 0; i < layers[layer]->len; i++)
            specs_put(one->specs, layers[layer]->pdata[i]);
    return complete(one, workload, error) && check_specs(one, workload, error) &&
           choose_chained(one, workload->prototype, expansion->options->chained, error) &&
           add_feeds(one, workload, error) && read_reset_every(one, workload, error) &&
           (!expansion->options->cold || expansion->cases->len > 1 ||
            check_cold(one, workload->prototype, error));
}

static gboolean add_sweep(struct expansion *expansion, const char *text, GError **error)
{
    GPtrArray *points = sweep_points(text, expansion->workload, error);

    if (!points)
        return FALSE;
    g_ptr_array_add(expansion->sweeps, points);
    const Spec *first = points->pdata[0];
    if (!is_used(expansion->workload, expansion->workload->assignments, first))
        return origin_error(first->origin, error, "%s has no parameter '%s', and no size uses it",
                            expansion->workload->name, first->name);
    expansion->points *= points->len;
    return expansion->points <= MAX_SWEEP_POINTS ||
           origin_error(first->origin, error, "more points in all than the limit of %d",
                        MAX_SWEEP_POINTS);
}

static gboolean is_wanted(const Workload *workload, guint index, char **globs)
{
    const Variant *variant = workload->variants->pdata[index];

    for (char **glob = globs; glob && *glob; glob++)
        if (g_pattern_match_simple(*glob, variant->name))
            return TRUE;
    /* A shipped workload's first variant is its typical range. */
    return !globs && (index == 0 || !workload->group);
}

GPtrArray *cases_possible_specs(const Workload *workload, const CaseOptions *options)
{
    GPtrArray *specs = specs_new();

    specs_append(specs, workload->specs);
    specs_append(specs, workload->assignments);
    for (guint i = 0; i < workload->variants->len; i++)
        specs_append(specs, ((Variant *)workload->variants->pdata[i])->specs);
    for (char **text = options->sweeps; text && *text; text++) {
        g_autoptr(GPtrArray) points = sweep_points(*text, workload, NULL);
        specs_append(specs, points);
    }
    return specs;
}

GPtrArray *cases_new(const Workload *workload, const CaseOptions *options, GError **error)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(case_free);
    g_autoptr(GPtrArray) sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    struct expansion expansion = {workload, options, sweeps, 1, cases};

    for (char **text = options->sweeps; text && *text; text++)
        if (!add_sweep(&expansion, *text, error))
            return NULL;
    for (guint i = 0; i < workload->variants->len; i++)
        for (guint point = 0; is_wanted(workload, i, options->variants) && point < expansion.points;
             point++)
            if (!add_case(&expansion, workload->variants->pdata[i], point, error))
                return NULL;
    for (guint i = 0; i < cases->len; i++)
        ((Case *)cases->pdata[i])->has_siblings = cases->len > expansion.points;
    return g_steal_pointer(&cases);
}
