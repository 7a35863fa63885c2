#include "build/arguments.h"

#include "base/text.h"
#include "build/buffers.h"
#include "build/expressions.h"
#include "build/signature.h"
#include "build/values.h"

#define DEFAULT_TOLERANCE_ULPS 4

static gboolean describe_columns(const Description *it, GError **error)
{
    const Variant *variant = it->one->variant;
    const Prototype *prototype = it->workload->prototype;
    Cells cells = {.rows = variant->rows,
                   .count = variant->rows->len,
                   origin_new(it->workload->file, prototype->origin.line)};
    g_autofree char *file = g_path_get_basename(it->workload->file);

    it->inputs->file = job_file_text(it->file, file);
    it->inputs->lines = values_lines(it->unit, variant->rows);
    it->inputs->line_count = cells.count;
    for (guint i = 0; i < prototype->parameters->len; i++) {
        const Parameter *parameter = prototype_parameter(prototype, i);
        if (!workload_is_column(it->workload, variant, parameter))
            continue;
        if (!specs_find(it->one->specs, parameter->name)) {
            struct latput_source *source = &it->sources[it->inputs->source_count++];
            *source = (struct latput_source){LATPUT_SEQUENCE, it->signature->members[i], NULL,
                                             cells.count};
            source->target.type = job_file_type(it->file, &parameter->type.layout);
            cells.name = parameter->name;
            if (!values_convert(it->unit, &cells, source->target.type,
                                unit_name(it->unit, "type", i), &source->values, error))
                return FALSE;
        }
        cells.column++;
    }
    return TRUE;
}

/* With lanes, a value that is no literal must be a constant, since each lane needs it. */
static gboolean is_drawn(const Description *it, const Spec *spec)
{
    return !spec_is_buffer(spec) &&
           (!spec_is_expression(spec, it->one->specs, it->workload) ||
            (it->lanes > 1 && spec->kind != SPEC_ONCE &&
             !spec_names_members(spec, it->one->specs, it->workload->prototype)));
}

static gboolean describe_sources(const Description *it, GError **error)
{
    for (guint i = 0; i < it->one->specs->len; i++) {
        const Spec *spec = it->one->specs->pdata[i];
        const char *declared;
        if (!is_drawn(it, spec))
            continue;
        struct latput_source *source = &it->sources[it->inputs->source_count++];
        source->target = description_target(it, spec, &declared);
        source->is_default =
            g_ptr_array_find_with_equal_func(it->one->defaulted, spec->name, g_str_equal, NULL);
        if (it->lanes > 1 && !declared)
            return origin_error(spec->origin, error, "a vector function takes no variables");
        if (!description_source(it, spec, declared, source, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean describe_dependents(const Description *it, GError **error)
{
    g_autoptr(GPtrArray) order = specs_in_order(it->one->specs, it->workload, error);
    struct latput_buffer *buffers =
        job_file_reserve(it->file, MIN(order->len, LATPUT_MAX_BUFFERS) * sizeof *buffers);
    struct latput_expression *expressions =
        job_file_reserve(it->file, order->len * sizeof *expressions);

    it->inputs->buffers = buffers;
    it->inputs->expressions = expressions;
    for (guint i = 0; i < order->len; i++) {
        const Spec *spec = order->pdata[i];
        if (spec_is_buffer(spec)
                ? !buffer_describe(it, spec, &buffers[it->inputs->buffer_count++], error)
                : !is_drawn(it, spec) && !expression_describe(it, spec, expressions, error))
            return FALSE;
    }
    expressions_note_uses(it);
    return TRUE;
}

static gboolean describe_hooks(const Description *it, GError **error)
{
    const Scope scope = description_scope(it);
    const Workload *workload = it->workload;
    const Phrase *after =
        &workload->after[workload->after[FROM_OPTION].text ? FROM_OPTION : FROM_FILE];
    struct latput_inputs *inputs = it->inputs;
    gboolean is_kept = it->signature->result->size > 0 &&
                       it->signature->result->fields->kind != LATPUT_LONG_DOUBLE && it->lanes <= 1;

    inputs->after_uses_result =
        hook_mentions(workload->after, "result") && !description_member(it, "result");
    for (guint i = 0; i < it->one->feed_count; i++)
        is_kept &= it->one->feeds[i].from != LATPUT_RESULT;
    if (inputs->after_uses_result && !(is_kept && workload->prototype->result))
        return origin_error(after->origin, error,
                            "'result' needs a function whose result is declared, is not fed, and "
                            "is no long double");
    inputs->init = shim_hook(&scope, workload->init, FALSE);
    inputs->reset = shim_hook(&scope, workload->reset, FALSE);
    inputs->after = shim_hook(&scope, workload->after, inputs->after_uses_result);
    return TRUE;
}

static gboolean describe_domain(Unit *unit, const Case *one, guint lanes,
                                struct latput_domain *domain, GError **error)
{
    JobFile *file = unit->session->file;
    const Description it = {
        unit,
        file,
        unit->workload,
        one,
        lanes,
        job_file_reserve(file, sizeof *it.signature),
        job_file_reserve(file, sizeof *it.inputs),
        job_file_reserve(file, (unit->workload->prototype->parameters->len + 2 * one->specs->len) *
                                   sizeof *it.sources)};

    *domain = (struct latput_domain){it.signature, it.inputs, one->is_advisory};
    *it.inputs = (struct latput_inputs){
        it.sources,
        .lanes = lanes,
        .feeds = job_file_copy(file, one->feeds, one->feed_count * sizeof *one->feeds),
        .feed_count = one->feed_count,
        .is_trace = case_is_trace(one),
        .chained = one->chained,
        .cold = unit->options->cold,
        .reset_every = one->reset_every};
    if (!signature_describe(&it, error) || (one->uses_rows && !describe_columns(&it, error)) ||
        !describe_sources(&it, error) || !describe_dependents(&it, error))
        return FALSE;
    if (g_ptr_array_find(unit->cases, one, NULL))
        per_describe(&it);
    return describe_hooks(&it, error);
}

static gboolean read_tolerance(const Phrase *text, const char *what, double *number, GError **error)
{
    return !text->text || (text_to_number(text->text, number) && *number >= 0) ||
           origin_error(text->origin, error, "expected %s, not '%s'", what, text->text);
}

gboolean arguments_describe(Unit *unit, const Case *one, guint lanes,
                            struct latput_function_job *job, GError **error)
{
    const Workload *workload = unit->workload;
    struct latput_domain *domains =
        job_file_reserve(unit->session->file, (1 + one->contract->len) * sizeof *domains);

    for (guint i = 0; i <= one->contract->len; i++)
        if (!describe_domain(unit, i == 0 ? one : one->contract->pdata[i - 1], lanes, &domains[i],
                             error))
            return FALSE;
    *job = (struct latput_function_job){.signature = domains->signature,
                                        domains->inputs,
                                        domains,
                                        1 + one->contract->len,
                                        {{DEFAULT_TOLERANCE_ULPS, -1},
                                         workload->skips_checks,
                                         workload->is_exhaustive && !workload->skips_checks,
                                         one == unit->cases->pdata[0]}};
    return read_tolerance(&workload->tolerance, "a number of ULPs", &job->checks.tolerance.ulps,
                          error) &&
           read_tolerance(&workload->absolute_tolerance, "a number that is not negative",
                          &job->checks.tolerance.absolute, error);
}
