#include "harness/loops.h"

#include "harness/quote.h"

enum { BATCH = 96 };

static void figure_clear(gpointer any)
{
    struct loop_figure *figure = any;
    g_free(figure->name);
    g_free(figure->loop.symbol);
    g_free(figure->helper.symbol);
    g_free(figure->bare.symbol);
}

LoopJob *loop_job_new(json_t *head)
{
    LoopJob *job = g_new(LoopJob, 1);
    *job = (LoopJob){head, g_string_new(NULL), g_array_new(FALSE, TRUE, sizeof(struct loop_figure)),
                     FALSE};
    g_array_set_clear_func(job->figures, figure_clear);
    return job;
}

void loop_job_free(LoopJob *job)
{
    json_decref(job->head);
    g_string_free(job->assembly, TRUE);
    g_array_unref(job->figures);
    g_free(job);
}

struct texts {
    GString *assembly, *declarations, *figures, *jobs;
    GHashTable *symbols;
    guint figure_count;
};

static void append_use(struct texts *texts, const struct loop_use *use)
{
    if (use->symbol && g_hash_table_add(texts->symbols, use->symbol)) {
        g_string_append_printf(texts->assembly, "\n.globl %s", use->symbol);
        g_string_append_printf(texts->declarations, "void %s(size_t, void *);\n", use->symbol);
    }
    g_string_append_printf(texts->figures, ", {%s, %u}", use->symbol ? use->symbol : "0",
                           use->instances);
}

static void append_job(struct texts *texts, const LoopJob *job)
{
    g_string_append(texts->jobs, "{.head = ");
    quote_json_members(texts->jobs, job->head);
    g_string_append_printf(texts->jobs, ", .figures = latput_figures + %u, %u, %d},\n",
                           texts->figure_count, job->figures->len, job->may_be_unsupported);
    for (guint i = 0; i < job->figures->len; i++, texts->figure_count++) {
        const struct loop_figure *figure = &g_array_index(job->figures, struct loop_figure, i);
        g_string_append_printf(texts->figures, "{%d, ", figure->role);
        quote_c_string(texts->figures, figure->name ? figure->name : "");
        g_string_append_printf(texts->figures, ", %d", figure->round_trip);
        append_use(texts, &figure->loop);
        append_use(texts, &figure->helper);
        append_use(texts, &figure->bare);
        g_string_append(texts->figures, "},\n");
    }
}

static void write_texts(GString *assembly, GString *source, GPtrArray *jobs)
{
    g_autoptr(GString) figures = g_string_new(NULL), table = g_string_new(NULL);
    g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
    struct texts texts = {assembly, source, figures, table, symbols, 0};

    for (guint i = 0; i < jobs->len; i++)
        g_string_append(assembly, ((LoopJob *)jobs->pdata[i])->assembly->str);
    for (guint i = 0; i < jobs->len; i++)
        append_job(&texts, jobs->pdata[i]);
    g_string_append_c(assembly, '\n');
    g_string_append_printf(
        source,
        "static const struct latput_assembly_figure latput_figures[] = {%s{0}};\n"
        "static const struct latput_job latput_jobs[] = {%s};\n"
        "LATPUT_SUITE(%u, %d);\n",
        figures->str, table->str, jobs->len, BATCH);
}

gboolean loops_add(Session *session, const char *prelude, GPtrArray *jobs, GError **error)
{
    Toolchain *tools = session_toolchain(session);
    g_autoptr(GString) assembly = g_string_new(prelude), source = session_start_source(session);
    g_autofree char *table = toolchain_path(tools, ".o"), *loops = toolchain_path(tools, ".o");
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func(step_free);

    write_texts(assembly, source, jobs);
    Step *step = toolchain_assembler(tools, assembly->str, loops, error);
    if (step)
        g_ptr_array_add(steps, step);
    if (!step || !(step = session_compile_step(session, source, table, error)))
        return FALSE;
    step_add(step, "-O0", NULL);
    g_ptr_array_add(steps, step);
    if (!steps_run(steps, toolchain_folder(tools), error))
        return FALSE;
    for (guint i = 0; i < steps->len; i++)
        if (!((Step *)steps->pdata[i])->succeeded)
            return toolchain_blame(tools, steps->pdata[i], error);

    Worker *worker = worker_new("instructions");
    worker->job_count = jobs->len;
    worker->job_weight = 1;
    worker_link_with(worker, table);
    worker_link_with(worker, loops);
    session_queue(session, worker);
    return TRUE;
}
