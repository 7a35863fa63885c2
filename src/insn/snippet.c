#include "insn/snippet.h"

#include "base/error.h"
#include "build/object.h"
#include "insn/isa.h"
#include "insn/symbol.h"

/* Enough copies to hide the loop's branch, and few enough to stay in a µop cache. */
enum { PASS_BYTES = 2048, MOST_COPIES = 512 };

/* Assembler messages about SOURCE will name its origin and line. */
static void append_source(GString *out, Source source)
{
    g_autofree char *origin = g_strescape(source.origin, NULL);
    g_string_append_printf(out, "%s# 1 \"%s\"\n%s\n.text\n%s", isa_syntax(source.text), origin,
                           source.text, isa_syntax(NULL));
}

GBytes *snippet_assemble(Session *session, const Source *sources, size_t count, GError **error)
{
    g_autoptr(GString) assembly = g_string_new(NULL);

    for (size_t i = 0; i < count; i++)
        append_source(assembly, sources[i]);
    const char *path = toolchain_assemble(session->tools, assembly->str, error);
    g_autoptr(Object) object = path ? object_open_compiled(path, error) : NULL;
    return object ? object_section(object, ".text") : NULL;
}

/* Matches the named labels that TEXT defines, wherever they are used; NULL if it has none. */
static GRegex *labels_of(const char *text)
{
    g_autoptr(GRegex) definition =
        g_regex_new("(?:^|;)[ \\t]*([A-Za-z_.][\\w.]*):", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(definition, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(names, "%s\\Q%s\\E", names->len ? "|" : "", name);
    }
    g_autofree char *pattern = g_strdup_printf("(?<![\\w.])(?:%s)(?![\\w.])", names->str);
    return names->len ? g_regex_new(pattern, 0, 0, NULL) : NULL;
}

/* Each copy gets labels of its own. */
static void append_copies(GString *out, Source body, guint copies)
{
    g_autoptr(GRegex) labels = labels_of(body.text);

    for (guint copy = 0; copy < copies; copy++) {
        g_autofree char *renamed = g_strdup_printf("\\0_copy%u", copy);
        g_autofree char *text = labels && copy > 0
                                    ? g_regex_replace(labels, body.text, -1, 0, renamed, 0, NULL)
                                    : g_strdup(body.text);
        append_source(out, (Source){body.origin, text});
    }
}

static gboolean count_copies(Session *session, Source setup, Source body, guint *copies,
                             GError **error)
{
    /* The setup may define macros and data for the body, and may refer to the body's. */
    g_autoptr(GBytes) both = snippet_assemble(session, (Source[]){setup, body}, 2, error);
    if (!both)
        return FALSE;
    g_autoptr(GBytes) setup_alone = *setup.text ? snippet_assemble(session, &setup, 1, NULL) : NULL;
    gsize setup_bytes = setup_alone ? g_bytes_get_size(setup_alone) : 0;
    if (g_bytes_get_size(both) <= setup_bytes)
        return bad_input(error, "%s has no instructions", body.origin);
    gsize by_code = PASS_BYTES / (g_bytes_get_size(both) - setup_bytes);
    gsize by_text = (SNIPPET_LIMIT_KIB << 14) / (strlen(body.text) + 1);
    *copies = CLAMP(MIN(by_code, by_text), 1, MOST_COPIES);
    return TRUE;
}

static struct loop_use write_loop(GString *out, const char *setup, const char *pass, guint copies)
{
    static guint loop_count;
    char *symbol = g_strdup_printf("latput_snippet_%u", loop_count++);

    g_string_append(out, isa_syntax(NULL));
    symbol_write_function(out, symbol);
    isa_write_snippet(out, setup, pass);
    return (struct loop_use){symbol, copies};
}

LoopJob *snippet_job(Session *session, const char *name, Source setup, Source body, GError **error)
{
    g_autoptr(GString) setup_code = g_string_new(NULL);
    g_autoptr(GString) pass = g_string_new(NULL);
    guint copies = 0;

    if (strlen(setup.text) + strlen(body.text) > SNIPPET_LIMIT_KIB << 10) {
        bad_input(error, "%s: larger than the limit of %d KiB", body.origin, SNIPPET_LIMIT_KIB);
        return NULL;
    }
    if (!count_copies(session, setup, body, &copies, error))
        return NULL;
    append_source(setup_code, setup);
    append_copies(pass, body, copies);

    LoopJob *job = loop_job_new(
        json_pack("{ss ss s{} ss}", "name", name, "variant", "", "parameters", "kind", "snippet"));
    struct loop_figure figure = {.role = LATPUT_PASS};
    figure.loop = write_loop(job->assembly, setup_code->str, pass->str, copies);
    figure.bare = write_loop(job->assembly, "", "", copies);
    g_array_append_val(job->figures, figure);
    return job;
}
