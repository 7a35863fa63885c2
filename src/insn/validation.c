#include "insn/validation.h"

#include "insn/isa.h"
#include "insn/planner.h"
#include "insn/published.h"
#include "insn/snippet.h"

static const char *const loop_keys[REFERENCE_LOOPS] = {"latency", "reciprocal-throughput"};

/* One published figure, to be held against one result. */
typedef struct {
    char *name, *text, *source;
    enum reference_loop loop;
    Published published;
} Expectation;

struct validation {
    json_t *report;
    GArray *expectations;
    guint skipped_count;
};

static void expectation_clear(gpointer data)
{
    Expectation *expectation = data;
    g_free(expectation->name);
    g_free(expectation->text);
    g_free(expectation->source);
}

Validation *validation_new(const char *origin)
{
    g_autofree char *shown = g_filename_display_name(origin);
    Validation *validation = g_new0(Validation, 1);

    validation->report = json_pack("{ss s[] s[]}", "reference", shown, "figures", "skipped");
    validation->expectations = g_array_new(FALSE, FALSE, sizeof(Expectation));
    g_array_set_clear_func(validation->expectations, expectation_clear);
    return validation;
}

void validation_free(Validation *validation)
{
    json_decref(validation->report);
    g_array_unref(validation->expectations);
    g_free(validation);
}

/* Counts one figure. A row's figures that are skipped for the same reason share an entry. */
static void skip(Validation *validation, const char *source, const char *reason)
{
    json_t *skipped = json_object_get(validation->report, "skipped");
    json_t *entry = json_pack("{ss ss}", "source", source, "reason", reason);

    validation->skipped_count++;
    if (!json_equal(entry, json_array_get(skipped, json_array_size(skipped) - 1)))
        json_array_append(skipped, entry);
    json_decref(entry);
}

/* Returns FALSE if TEXT is no figure. */
static gboolean add_expectation(Validation *validation, const char *name, enum reference_loop loop,
                                const char *text, const char *source)
{
    Published published;

    if (!published_parse(text, &published))
        return FALSE;
    Expectation expectation = {g_strdup(name), g_strdup(text), g_strdup(source), loop, published};
    g_array_append_val(validation->expectations, expectation);
    return TRUE;
}

static const char *why_incomparable(const Form *form, enum reference_loop loop)
{
    if (form->calibrates)
        return "the cycle counter is calibrated on it";
    if (!form->skipped && loop == REFERENCE_LATENCY && form_touches_memory(form))
        return "a published latency to or from memory is not that of a pointer chase";
    return form->skipped;
}

/* A figure counts once for each form that it is compared with, or else once as skipped. */
static void add_figure(Validation *validation, const char *source, const char *text,
                       enum reference_loop loop, const GPtrArray *forms, GHashTable *needed)
{
    const char *reason = NULL;
    guint checks_before = validation->expectations->len;

    for (guint i = 0; i < forms->len; i++) {
        const Form *form = forms->pdata[i];
        const char *problem = why_incomparable(form, loop);
        if (!problem && add_expectation(validation, form->name, loop, text, source))
            g_hash_table_add(needed, (gpointer)form);
        else if (!problem || !reason)
            reason = problem ? problem : "its figure is not a number of cycles";
    }
    if (validation->expectations->len == checks_before)
        skip(validation, source, reason);
}

static void add_row(Validation *validation, const Reference *reference, const ReferenceRow *row,
                    IsaMatcher *matcher, GHashTable *needed)
{
    g_autofree char *source = reference_source(reference, row);
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    const char *reason = row->skipped ? row->skipped : isa_match(matcher, row, forms);

    for (int loop = 0; loop < REFERENCE_LOOPS; loop++)
        if (*row->figures[loop] && reason)
            skip(validation, source, reason);
        else if (*row->figures[loop])
            add_figure(validation, source, row->figures[loop], loop, forms, needed);
}

gboolean validation_add_reference(Validation *validation, Session *session,
                                  const Reference *reference, GError **error)
{
    g_autoptr(GPtrArray) catalogue = isa_catalogue();
    g_autoptr(IsaMatcher) matcher = isa_matcher_new(catalogue);
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    g_auto(Planner) planner;

    planner_init(&planner, DETAIL_BRIEF);
    json_object_set_new(validation->report, "sheet", json_string(reference->sheet));
    json_object_set_new(validation->report, "credit", json_string(reference->credit));
    for (guint i = 0; i < reference->rows->len; i++)
        add_row(validation, reference, reference->rows->pdata[i], matcher, needed);
    for (guint i = 0; i < catalogue->len; i++) {
        const Form *form = catalogue->pdata[i];
        if (g_hash_table_contains(needed, form))
            planner_add(&planner, form, form->name);
    }
    /* A session needs a job, and the reasons for skipping every row are still worth a document. */
    if (planner.jobs->len == 0)
        planner_add(&planner, &(Form){.group = "", .skipped = "no row can be compared"},
                    reference->sheet);
    return planner_queue(&planner, session, error);
}

gboolean validation_add_known_costs(Validation *validation, Session *session, GError **error)
{
    /* Long enough for the chain to hide the call. */
    static const guint lengths[] = {21, 55, 144};
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)loop_job_free);

    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_autofree char *name = g_strdup_printf("function of %u rotations", lengths[i]);
        g_autofree char *cycles = g_strdup_printf("%u", lengths[i]);
        g_autofree char *symbol = g_strdup_printf("rotate_%u", lengths[i]);
        g_autoptr(GString) function = g_string_new(NULL);
        g_autoptr(GString) call = g_string_new(NULL);

        isa_write_rotations(function, call, symbol, lengths[i]);
        LoopJob *job = snippet_job(session, name, (Source){symbol, function->str},
                                   (Source){symbol, call->str}, error);
        if (!job)
            return FALSE;
        g_ptr_array_add(jobs, job);
        add_expectation(validation, name, REFERENCE_LATENCY, cycles,
                        "known cost: each rotation waits one cycle for the last");
    }
    return loops_add(session, "", jobs, error);
}

static gboolean latency_is_round_trip(const json_t *result)
{
    const json_t *cycles = json_object_get(json_object_get(result, "latency"), "cycles");
    const json_t *path;
    size_t i;

    json_array_foreach (json_object_get(result, "paths"), i, path)
        if (json_equal(json_object_get(path, "cycles"), cycles))
            return json_is_true(json_object_get(path, "round-trip"));
    return FALSE;
}

static const char *why_unmeasured(const json_t *result, enum reference_loop loop)
{
    static const char *const reasons[] = {"error", "skipped", "latency-reason"};

    if (loop == REFERENCE_LATENCY && latency_is_round_trip(result))
        return "a latency between register files can be measured only as a round trip";
    if (json_is_object(json_object_get(result, loop_keys[loop])))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++)
        if (json_is_string(json_object_get(result, reasons[i])))
            return json_string_value(json_object_get(result, reasons[i]));
    return "it was not measured";
}

static json_t *judge(const Expectation *expectation, const json_t *result)
{
    const char *loop = loop_keys[expectation->loop];
    double cycles = json_number_value(json_object_get(json_object_get(result, loop), "cycles"));

    return json_pack("{ss ss sf ss ss sb}", "name", expectation->name, "loop", loop, "measured",
                     cycles, "published", expectation->text, "source", expectation->source, "agree",
                     published_agrees(&expectation->published, cycles));
}

static GHashTable *results_by_name(const json_t *document)
{
    GHashTable *results = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *result;
    size_t i;

    json_array_foreach (json_object_get(document, "results"), i, result)
        g_hash_table_insert(results, (gpointer)json_string_value(json_object_get(result, "name")),
                            result);
    return results;
}

struct validation_summary validation_finish(Validation *validation, json_t *document)
{
    g_autoptr(GHashTable) results = results_by_name(document);
    json_t *figures = json_object_get(validation->report, "figures");
    struct validation_summary summary = {0};

    for (guint i = 0; i < validation->expectations->len; i++) {
        const Expectation *expectation = &g_array_index(validation->expectations, Expectation, i);
        const json_t *result = g_hash_table_lookup(results, expectation->name);
        const char *reason = why_unmeasured(result, expectation->loop);
        if (reason) {
            skip(validation, expectation->source, reason);
            continue;
        }
        json_t *figure = judge(expectation, result);
        if (json_is_true(json_object_get(figure, "agree")))
            json_array_insert_new(figures, summary.disagree + summary.agree++, figure);
        else
            json_array_insert_new(figures, summary.disagree++, figure);
    }
    summary.skipped = validation->skipped_count;
    json_object_set_new(document, "summary",
                        json_pack("{si si si si}", "compared", summary.agree + summary.disagree,
                                  "agree", summary.agree, "disagree", summary.disagree, "skipped",
                                  summary.skipped));
    json_object_set(document, "validation", validation->report);
    return summary;
}
