#include "workload/cases.h"

#include "base/error.h"
#include "base/text.h"
#include "workload/spec_check.h"
#include "workload/sweep.h"

#define DEFAULT_SIZE "256"

static void case_free(gpointer any)
{
    Case *one = any;
    g_ptr_array_unref(one->specs);
    g_ptr_array_unref(one->swept);
    g_ptr_array_unref(one->defaulted);
    g_ptr_array_unref(one->contract);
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
        for (int part = 0; part < LATPUT_SHAPE_PARTS; part++)
            if (syntax_mentions(((Spec *)specs->pdata[i])->shape[part], name))
                return TRUE;
    return FALSE;
}

static gboolean specs_mention(const GPtrArray *specs, const char *name)
{
    for (guint i = 0; i < specs->len; i++)
        if (!g_str_equal(((Spec *)specs->pdata[i])->name, name) &&
            spec_names(specs->pdata[i], name, syntax_mentions))
            return TRUE;
    return FALSE;
}

static GPtrArray *specs_of_file(const Workload *workload)
{
    const GPtrArray *sections[] = {workload->variants, workload->contract};
    GPtrArray *specs = specs_new();

    specs_append(specs, workload->specs);
    for (size_t kind = 0; kind < G_N_ELEMENTS(sections); kind++)
        for (guint i = 0; i < sections[kind]->len; i++)
            specs_append(specs, ((Variant *)sections[kind]->pdata[i])->specs);
    return specs;
}

/* Whether the argument or variable that SPEC names has a place in WORKLOAD. */
static gboolean is_used(const Workload *workload, const GPtrArray *others, const Spec *spec)
{
    const char *root = spec_root(spec);
    g_autoptr(GPtrArray) own = specs_of_file(workload);

    return prototype_find(workload->prototype, root) >= 0 || specs_mention(others, root) ||
           specs_mention(own, root) || workload_hooks_mention(workload, root);
}

void cases_apply_options(Workload *workload, const CaseOptions *options,
                         const GPtrArray *assignments)
{
    workload->only_sign_counts |= options->only_sign_counts;
    workload->init[FROM_OPTION] = (Phrase){options->init, {"--init"}};
    workload->reset[FROM_OPTION] = (Phrase){options->reset, {"--reset"}};
    workload->after[FROM_OPTION] = (Phrase){options->after, {"--after"}};
    workload->skips_checks |= options->skips_checks;
    workload->is_exhaustive |= options->is_exhaustive;
    if (options->tolerance)
        workload->tolerance = (Phrase){options->tolerance, {"--tolerance"}};
    if (options->absolute_tolerance)
        workload->absolute_tolerance = (Phrase){options->absolute_tolerance, {"--abs-tolerance"}};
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

gboolean case_is_trace(const Case *one)
{
    for (guint i = 0; i < one->specs->len; i++)
        if (spec_is_listed(one->specs->pdata[i]))
            return TRUE;
    return one->uses_rows && g_str_has_prefix(one->variant->name, "workload-");
}

static gboolean is_size(const Case *one, const Parameter *parameter)
{
    gboolean has_buffers = FALSE;
    for (guint i = 0; i < one->specs->len; i++)
        has_buffers |= spec_is_buffer(one->specs->pdata[i]) &&
                       ((Spec *)one->specs->pdata[i])->kind != SPEC_OUTPUT;
    return !latput_is_pointer(&parameter->type.layout) &&
           (shapes_mention(one->specs, parameter->name) ||
            (has_buffers && (syntax_mentions(parameter->before, "size_t") ||
                             syntax_mentions(parameter->before, "ptrdiff_t"))));
}

/* NULL for a pointer that is not declared as an array. */
static const char *default_values(const Case *one, const Parameter *parameter)
{
    const Type *type = &parameter->type;

    if (parameter->is_output)
        return "out";
    if (!latput_is_pointer(&type->layout))
        return shapes_mention(one->specs, parameter->name) ? DEFAULT_SIZE
                                                           : type_default_values(&type->layout);
    if (!parameter->array_length || type->pointee_bytes == 0)
        return NULL;
    return text_format(g_regex_match_simple("^\\w+$", parameter->array_length, G_REGEX_RAW, 0)
                           ? "buffer(%s*%zu)"
                           : "buffer((%s)*%zu)",
                       parameter->array_length, type->pointee_bytes);
}

static gboolean add_default(Case *one, const Prototype *prototype, const Parameter *parameter,
                            GError **error)
{
    const char *name = parameter->name, *values = default_values(one, parameter);

    if (!values)
        return origin_error(
            prototype->origin, error,
            "'%s' is a pointer, so say what it points to: add --arg '%s=buffer(BYTES)', "
            "or '%s=string(LENGTH)', or '%s=out' for one value that the function writes, or an "
            "expression such as '%s=once(make())'",
            name, name, name, name, name);
    Spec *spec = spec_parse(text_format("%s=%s", name, values), prototype->origin, NULL, error);
    if (!spec)
        return FALSE;
    /* First, so that members such as p.x override it. */
    g_ptr_array_insert(one->specs, 0, spec);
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
    gboolean has_work = workload->reset[FROM_FILE].text || workload->reset[FROM_OPTION].text ||
                        workload->after[FROM_FILE].text || workload->after[FROM_OPTION].text;
    for (guint i = 0; i < one->specs->len; i++)
        has_work |= spec_is_expression(one->specs->pdata[i], one->specs, workload);
    return has_work || origin_error(calls.origin, error,
                                    "there is no --reset to run, nor an --after or an expression");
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

static Case *new_case(GPtrArray *cases, const Variant *variant)
{
    Case *one = g_new(Case, 1);

    *one =
        (Case){variant, .specs = specs_new(), .swept = specs_new(), .defaulted = g_ptr_array_new(),
               .contract = g_ptr_array_new_with_free_func(case_free)};
    g_ptr_array_add(cases, one);
    return one;
}

static void put_all(GPtrArray *specs, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        specs_put(specs, more->pdata[i]);
}

/* A pointer of the user's can stand in for the contract's only if it leads to as much. */
static gboolean fits_section(const GPtrArray *given, const Variant *section)
{
    for (guint i = 0; i < given->len; i++) {
        const Spec *spec = given->pdata[i], *own = specs_find(section->specs, spec_root(spec));
        if (own && *spec_part(spec) && g_strv_contains(shape_names, spec_part(spec) + 1) &&
            (!spec_is_buffer(own) || g_str_equal(spec_part(spec), ".size")))
            return FALSE;
        if (own && !*spec_part(spec) && (spec_is_buffer(spec) || spec_is_buffer(own)) &&
            (own->kind != spec->kind ||
             g_strcmp0(own->shape[LATPUT_LENGTH], spec->shape[LATPUT_LENGTH]) != 0))
            return FALSE;
    }
    return TRUE;
}

/* A section of the contract has the timed case's values for all that it does not set. */
static gboolean add_section(Case *timed, const Workload *workload, const Variant *section,
                            const GPtrArray *given, GError **error)
{
    Case *one = new_case(timed->contract, section);

    for (guint i = 0; i < timed->specs->len; i++) {
        Spec *spec = timed->specs->pdata[i];
        int parameter = prototype_find(workload->prototype, spec_root(spec));
        if (!(*spec_part(spec) && specs_find(section->specs, spec_root(spec))) &&
            (parameter < 0 ||
             !workload_is_column(workload, section,
                                 prototype_parameter(workload->prototype, parameter))))
            specs_put(one->specs, spec);
    }
    put_all(one->specs, section->specs);
    one->is_advisory = !given;
    if (given)
        put_all(one->specs, given);
    return complete(one, workload, error) &&
           specs_check(one->specs, workload, one->uses_rows ? section->rows->len : 0, error);
}

static gboolean add_contract(Case *one, const Workload *workload, gboolean is_first, GError **error)
{
    g_autoptr(GPtrArray) given = specs_new();

    put_all(given, workload->assignments);
    put_all(given, one->swept);
    for (guint i = 0; i < workload->contract->len; i++) {
        const Variant *section = workload->contract->pdata[i];
        if ((fits_section(given, section) && !add_section(one, workload, section, given, error)) ||
            (is_first && given->len > 0 && !add_section(one, workload, section, NULL, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_case(struct expansion *expansion, const Variant *variant, guint point,
                         GError **error)
{
    const Workload *workload = expansion->workload;
    const CaseOptions *options = expansion->options;
    Case *one = new_case(expansion->cases, variant);

    for (guint i = 0, stride = expansion->points; i < expansion->sweeps->len; i++) {
        const GPtrArray *sweep = expansion->sweeps->pdata[i];
        stride /= sweep->len;
        specs_put(one->swept, sweep->pdata[point / stride % sweep->len]);
    }
    const GPtrArray *layers[] = {workload->specs, variant->specs, workload->assignments,
                                 one->swept};
    for (size_t layer = 0; layer < G_N_ELEMENTS(layers); layer++)
        put_all(one->specs, layers[layer]);
    return complete(one, workload, error) &&
           specs_check(one->specs, workload, one->uses_rows ? variant->rows->len : 0, error) &&
           choose_chained(one, workload->prototype, options->chained, error) &&
           add_feeds(one, workload, error) && read_reset_every(one, workload, error) &&
           (!options->cold || expansion->cases->len > 1 ||
            check_cold(one, workload->prototype, error)) &&
           (!options->compares || workload->skips_checks ||
            add_contract(one, workload, expansion->cases->len == 1, error));
}

static gboolean add_sweep(struct expansion *expansion, const char *text, GError **error)
{
    GPtrArray *points = sweep_points(text, expansion->workload, error);

    if (!points)
        return FALSE;
    g_ptr_array_add(expansion->sweeps, points);
    const Spec *first = points->pdata[0];
    if (!is_used(expansion->workload, expansion->workload->assignments, first))
        return origin_error(first->origin, error,
                            "%s has no parameter '%s', and nothing else uses that name",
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
    GPtrArray *specs = specs_of_file(workload);

    specs_append(specs, workload->assignments);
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
