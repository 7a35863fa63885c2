#include "report/describe.h"
#include "report/layout.h"

typedef const char *condition_function(Pool *pool, const struct result *result);

/* One result's condition, and ever closer names for the results that it may stand for. */
enum { SCOPES = 5 };
struct statement {
    const char *text;
    const char *scopes[SCOPES];
};

static const char *inputs_of(G_GNUC_UNUSED Pool *pool, const struct result *result)
{
    return result->inputs;
}

static const char *build_of(G_GNUC_UNUSED Pool *pool, const struct result *result)
{
    return result->build;
}

static GArray *collect(Pool *pool, const Grid *grid, condition_function *condition)
{
    GArray *statements = g_array_new(FALSE, FALSE, sizeof(struct statement));
    for (guint i = 0; i < grid->rows->len; i++) {
        const struct grid_row *row = grid->rows->pdata[i];
        if (row->first->kind != KIND_FUNCTION)
            continue;
        const char *name = row->first->name, *title = result_title(pool, row->first);
        const char *variant =
            pool_join(pool, name, " ", *row->first->variant ? row->first->variant : "(no variant)");
        for (size_t source = 0; source < grid->source_count; source++) {
            const struct result *result = row->results[source];
            const char *where = grid->source_count > 1 ? grid->sources[source].title : NULL;
            if (!result || result->error)
                continue;
            struct statement statement = {
                condition(pool, result),
                {"", where ? where : name, name, variant, pool_join(pool, title, " on ", where)}};
            g_array_append_val(statements, statement);
        }
    }
    return statements;
}

/* The names at LEVEL under which results differ. */
static GHashTable *find_mixed(const GArray *statements, int level)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *mixed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < statements->len; i++) {
        const struct statement *statement = &g_array_index(statements, struct statement, i);
        gpointer scope = (gpointer)statement->scopes[level], text;
        if (!g_hash_table_lookup_extended(texts, scope, NULL, &text))
            g_hash_table_insert(texts, scope, (gpointer)statement->text);
        else if (g_strcmp0(text, statement->text) != 0)
            g_hash_table_add(mixed, scope);
    }
    return mixed;
}

/* Leaves in each statement's first scope the widest one that it is true of. */
static void choose_scopes(GArray *statements)
{
    g_autofree bool *settled = g_new0(bool, statements->len);
    for (int level = 0; level < SCOPES; level++) {
        g_autoptr(GHashTable) mixed = find_mixed(statements, level);
        for (guint i = 0; i < statements->len; i++) {
            struct statement *statement = &g_array_index(statements, struct statement, i);
            if (settled[i])
                continue;
            statement->scopes[0] = statement->scopes[level];
            settled[i] = !g_hash_table_contains(mixed, statement->scopes[level]);
        }
    }
}

static void free_list(gpointer list)
{
    g_string_free(list, TRUE);
}

static void add_condition(Page *page, struct table *facts, const Grid *grid, const char *label,
                          condition_function *condition)
{
    g_autoptr(GArray) statements = collect(page->pool, grid, condition);
    g_autoptr(GHashTable) subjects =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_list);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();

    choose_scopes(statements);
    for (guint i = 0; i < statements->len; i++) {
        const struct statement *statement = &g_array_index(statements, struct statement, i);
        const char *scope = statement->scopes[0];
        if (!statement->text ||
            !g_hash_table_add(said, g_strconcat(scope, "\n", statement->text, NULL)))
            continue;
        GString *list = g_hash_table_lookup(subjects, statement->text);
        if (list) {
            g_string_append(g_string_append(list, ", "), scope);
        } else {
            g_hash_table_insert(subjects, (gpointer)statement->text, g_string_new(scope));
            g_ptr_array_add(texts, (gpointer)statement->text);
        }
    }
    for (guint i = 0; i < texts->len; i++) {
        const GString *list = g_hash_table_lookup(subjects, texts->pdata[i]);
        table_add_fact(facts, i == 0 ? label : NULL,
                       pool_join(page->pool, list->len ? list->str : NULL, ": ", texts->pdata[i]));
    }
}

void layout_conditions(Page *page, const Grid *grid)
{
    struct table *facts = page_add_facts(page, NULL);
    add_condition(page, facts, grid, "Inputs", inputs_of);
    add_condition(page, facts, grid, "Code", describe_code);
    add_condition(page, facts, grid, "Build", build_of);
    add_condition(page, facts, grid, "Latency chain", describe_chain);
}
