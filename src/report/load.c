#include "report/load.h"

#include "base/error.h"
#include "base/text.h"
#include "report/benchout.h"
#include "report/read.h"

json_t *load_json(const char *name, const char *text, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    json_error_t problem;
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &problem);

    if (json_is_object(document))
        return document;
    name = pool_printable(pool, name);
    if (document)
        bad_input(error, "%s: not a result file: it holds an array, not an object", name);
    else if (text[strspn(text, " \t\n")] == '\0')
        bad_input(error, "%s: the file is empty", name);
    else if (json_error_code(&problem) == json_error_premature_end_of_input)
        bad_input(error, "%s:%d: the JSON is cut short", name, problem.line);
    else
        bad_input(error, "%s:%d:%d: not valid JSON (results are stored with --format json): %s",
                  name, problem.line, problem.column, pool_printable(pool, problem.text));
    json_decref(document);
    return NULL;
}

static void check_format(const struct node *document)
{
    double format = node_number(document, "format");
    if (format > RESULT_FORMAT)
        node_reject(document, "format %g is newer than this latput reads (%d); upgrade latput",
                    format, RESULT_FORMAT);
    else if (node_member(document, "timing_type").json)
        node_reject(document, "this is in glibc's format, which only latput diff reads");
    else if (format != RESULT_FORMAT)
        node_reject(document, "not a latput result file: it lacks \"format\": %d", RESULT_FORMAT);
}

static void add_runs(GPtrArray *runs, const char *file, const struct node *document)
{
    check_format(document);
    struct node collection = node_short(node_array(document, "documents"));
    if (collection.json && json_array_size(collection.json) == 0)
        node_reject(&collection, "the collection is empty");
    for (size_t i = 0; i < json_array_size(collection.json); i++) {
        struct node member = node_object_at(&collection, i);
        add_runs(runs, file, &member);
    }
    if (collection.json || document->reading->problem)
        return;

    Run *run = run_new(file);
    struct reading reading = {.pool = run->pool};
    struct node root = *document;
    root.reading = &reading;
    g_ptr_array_add(runs, run);
    read_run(&root, run);
    document->reading->problem = reading.problem;
}

gboolean load_document(GPtrArray *runs, const char *file, json_t *document, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(GPtrArray) loaded = runs_new();
    struct reading reading = {.pool = pool};

    add_runs(loaded, file, &(struct node){.json = document, .reading = &reading});
    if (reading.problem)
        return bad_input(error, "%s: %s", pool_printable(pool, file ? file : "new results"),
                         reading.problem);
    g_ptr_array_extend_and_steal(runs, g_steal_pointer(&loaded));
    return TRUE;
}

Run *load_run(const char *file, const char *text, GError **error)
{
    g_autoptr(json_t) document = load_json(file, text, error);
    g_autoptr(GPtrArray) runs = runs_new();
    if (benchout_is(document))
        return benchout_read(file, document, error);
    if (!document || !load_document(runs, file, document, error))
        return NULL;
    if (runs->len == 1)
        return g_ptr_array_steal_index(runs, 0);
    bad_input(error, "%s: a collection of %u runs, where one is needed", file, runs->len);
    return NULL;
}

struct file_load {
    const char *path;
    bool keeps_text;
    char *text;
    GPtrArray *runs;
    GError *error;
};

/* While files load, each JSON tree lies in a pool: allocating and freeing its nodes one by one
 * takes a fifth of the time. */
static _Thread_local Pool *tree_pool;

static void *allocate_node(size_t size)
{
    return pool_bytes(tree_pool, size);
}

static void leave_node(G_GNUC_UNUSED void *node)
{
}

static void load_file(gpointer data, G_GNUC_UNUSED gpointer shared)
{
    struct file_load *load = data;
    g_autofree char *text = text_read_file(load->path, &load->error);
    tree_pool = pool_new();
    json_t *document = text ? load_json(load->path, text, &load->error) : NULL;
    if (document && load_document(load->runs, load->path, document, &load->error) &&
        load->keeps_text)
        load->text = g_steal_pointer(&text);
    g_clear_pointer(&tree_pool, pool_free);
}

gboolean load_files(GPtrArray *runs, char **paths, GPtrArray *texts, GError **error)
{
    /* Parsing is most of a report's time, but each thread holds a whole JSON tree. */
    enum { MOST_THREADS = 3 };
    guint count = g_strv_length(paths);
    g_autofree struct file_load *loads = g_new(struct file_load, count);
    GThreadPool *threads =
        g_thread_pool_new(load_file, NULL, MIN(g_get_num_processors(), MOST_THREADS), FALSE, NULL);
    gboolean loaded = TRUE;

    json_set_alloc_funcs(allocate_node, leave_node);
    for (guint i = 0; i < count; i++) {
        loads[i] = (struct file_load){.path = paths[i], .keeps_text = texts, .runs = runs_new()};
        g_thread_pool_push(threads, &loads[i], NULL);
    }
    g_thread_pool_free(threads, FALSE, TRUE);
    json_set_alloc_funcs(malloc, free);
    for (guint i = 0; i < count; i++) {
        g_ptr_array_extend_and_steal(runs, loads[i].runs);
        if (loads[i].text)
            g_ptr_array_add(texts, loads[i].text);
        if (loads[i].error && loaded) {
            g_propagate_error(error, g_steal_pointer(&loads[i].error));
            loaded = FALSE;
        }
        g_clear_error(&loads[i].error);
    }
    return loaded;
}
