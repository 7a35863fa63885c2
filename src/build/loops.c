#include "build/loops.h"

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

static struct latput_snippet_loop link_loop(Program *program, const struct loop_use *use)
{
    return (struct latput_snippet_loop){use->symbol ? program_link(program, use->symbol) : NULL,
                                        use->instances};
}

static struct latput_job describe(JobFile *file, Program *program, const LoopJob *job)
{
    struct latput_snippet_figure *figures =
        job_file_reserve(file, job->figures->len * sizeof *figures);
    struct latput_snippet_job parameters = {figures, job->figures->len, job->may_be_unsupported};

    for (guint i = 0; i < job->figures->len; i++) {
        const struct loop_figure *figure = &g_array_index(job->figures, struct loop_figure, i);
        figures[i] =
            (struct latput_snippet_figure){figure->role,
                                           job_file_text(file, figure->name ? figure->name : ""),
                                           figure->round_trip,
                                           link_loop(program, &figure->loop),
                                           link_loop(program, &figure->helper),
                                           link_loop(program, &figure->bare)};
    }
    struct latput_job described = job_file_job(file, "snippet", job->head,
                                               job_file_copy(file, &parameters, sizeof parameters));
    described.is_stateless = job->is_stateless;
    return described;
}

gboolean loops_add(Session *session, const char *prelude, GPtrArray *jobs, GError **error)
{
    g_autoptr(GString) assembly = g_string_new(prelude);

    for (guint i = 0; i < jobs->len; i++)
        g_string_append(assembly, ((LoopJob *)jobs->pdata[i])->assembly->str);
    const char *object = toolchain_assemble(session->tools, assembly->str, error);
    if (!object)
        return FALSE;

    JobList *list = session_new_list(session, "instructions", 1);
    list->program = session_new_program(session);
    program_add(list->program, object);
    for (guint i = 0; i < jobs->len; i++) {
        struct latput_job job = describe(session->file, list->program, jobs->pdata[i]);
        g_array_append_val(list->jobs, job);
    }
    return TRUE;
}
