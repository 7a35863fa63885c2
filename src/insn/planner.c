#include "insn/planner.h"

void planner_init(Planner *planner, enum detail detail)
{
    loop_writer_init(&planner->writer);
    planner->writer.with_bare_loops = detail == DETAIL_FULL;
    planner->detail = detail;
    planner->jobs = g_ptr_array_new_with_free_func((GDestroyNotify)loop_job_free);
}

void planner_clear(Planner *planner)
{
    loop_writer_clear(&planner->writer);
    g_ptr_array_unref(planner->jobs);
}

static gboolean writes_register(const Form *form)
{
    for (int i = 0; i < form->operand_count; i++)
        if (form->operands[i].written && form->operands[i].reg.file != FILE_FLAGS)
            return TRUE;
    return FALSE;
}

static gboolean has_path(const Form *form, Path path)
{
    const Operand *source = &form->operands[path.source];
    const Operand *destination = &form->operands[path.destination];

    /* Only the carry survives from pass to pass, so flags alone carry a chain only if they must. */
    if (source == destination && source->reg.file == FILE_FLAGS && writes_register(form))
        return FALSE;
    return source->read && source->use != USE_UNCHAINED && destination->written &&
           destination->use == USE_DATA;
}

/* Paths of the lowest rank that a form has make its latency: data before addresses and masks, and
 * into a register before into the flags. A gather's vector of indices counts as data. */
static int rank_of(const Form *form, Path path)
{
    const Operand *source = &form->operands[path.source];
    gboolean is_data = source->use == USE_DATA || source->reg.file == FILE_VECTOR;

    return 2 * (form->operands[path.destination].reg.file == FILE_FLAGS) + !is_data;
}
enum { RANKS = 4 };

static GArray *paths_by_rank(const Form *form)
{
    GArray *paths = g_array_new(FALSE, FALSE, sizeof(Path));

    /* Any other chain would run through the updated memory as well. */
    if (form->memory.read && form->memory.written)
        return g_array_append_vals(paths, &(Path){LOOP_MEMORY, LOOP_MEMORY}, 1);
    for (int rank = 0; rank < RANKS; rank++)
        for (int destination = 0; destination < form->operand_count; destination++)
            for (int source = 0; source < form->operand_count; source++) {
                Path path = {source, destination};
                if (has_path(form, path) && rank_of(form, path) == rank)
                    g_array_append_val(paths, path);
            }
    return paths;
}

static void add_figure(LoopJob *job, struct loop_figure figure, enum latput_role role, char *name)
{
    figure.role = role;
    figure.name = name;
    g_array_append_val(job->figures, figure);
}

static void add_path(Planner *planner, LoopJob *job, const Form *form, Path path,
                     enum latput_role role)
{
    char *name = path.source == LOOP_MEMORY
                     ? g_strdup("memory -> memory")
                     : g_strdup_printf("%s -> %s", form->operands[path.source].label,
                                       form->operands[path.destination].label);
    add_figure(job, loop_write_chain(&planner->writer, job->assembly, form, path, VALUES_HARD),
               role, name);
}

static gboolean wants_side_path(const Planner *planner, const Form *form, Path path)
{
    return planner->detail == DETAIL_FULL ||
           (form->operands[path.source].use == USE_BASE &&
            form->operands[path.destination].reg.file == FILE_GENERAL);
}

static void add_paths(Planner *planner, LoopJob *job, const Form *form, const GArray *paths)
{
    guint room = LATPUT_MAX_METRICS - (form_has_range(form) ? 2 * VALUE_SETS : 0);

    for (guint i = 0; i < paths->len && job->figures->len < room; i++) {
        Path path = g_array_index(paths, Path, i);
        if (i == 0 || rank_of(form, path) == rank_of(form, g_array_index(paths, Path, 0)))
            add_path(planner, job, form, path, LATPUT_LATENCY);
        else if (wants_side_path(planner, form, path))
            add_path(planner, job, form, path, LATPUT_SIDE_PATH);
    }
}

static void add_ranges(Planner *planner, LoopJob *job, const Form *form, Path path)
{
    for (int values = VALUE_SETS - 1; values >= 0; values--) {
        const char *name = form->value_names[values];
        add_figure(job, loop_write_chain(&planner->writer, job->assembly, form, path, values),
                   LATPUT_RANGE_LATENCY, g_strdup(name));
        add_figure(job, loop_write_throughput(&planner->writer, job->assembly, form, values),
                   LATPUT_RANGE_THROUGHPUT, g_strdup(name));
    }
}

static void add_notes(json_t *head, const Form *form)
{
    const char *repeat = "Two sources are one register, as written. A latency below 1 means that "
                         "the CPU does not wait for it.";
    const char *reset = "The throughput includes resetting implicit operands, which would "
                        "otherwise chain each instruction to the next.";
    json_t *notes = json_pack("[s* s*]", form->repeats_source ? repeat : NULL,
                              loop_breaker_count(form) > 0 ? reset : NULL);

    if (json_array_size(notes) > 0)
        json_object_set(head, "notes", notes);
    json_decref(notes);
}

void planner_add(Planner *planner, const Form *form, const char *name)
{
    json_t *head = json_pack("{ss ss s{} ss ss}", "name", name, "variant", "", "parameters", "kind",
                             "instruction", "group", form->group);
    LoopJob *job = loop_job_new(head);

    job->is_stateless = TRUE;
    g_ptr_array_add(planner->jobs, job);
    if (form->skipped) {
        json_object_set_new(head, "skipped", json_string(form->skipped));
        return;
    }
    g_autoptr(GArray) paths = paths_by_rank(form);
    job->may_be_unsupported = TRUE;
    add_notes(head, form);
    add_figure(job, loop_write_throughput(&planner->writer, job->assembly, form, VALUES_HARD),
               LATPUT_THROUGHPUT, NULL);
    add_paths(planner, job, form, paths);
    if (paths->len == 0)
        json_object_set_new(head, "latency-reason",
                            json_string("no path from one register to another"));
    else if (form_has_range(form))
        add_ranges(planner, job, form, g_array_index(paths, Path, 0));
}

gboolean planner_queue(Planner *planner, Session *session, GError **error)
{
    return loops_add(session, planner->writer.shared->str, planner->jobs, error);
}
