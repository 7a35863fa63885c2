#include "report/grid.h"

const char *grid_key(Pool *pool, GHashTable *seen, const struct result *result)
{
    const char *key =
        pool_printf(pool, "%s\n%s\n%s", result->name, result->variant, result->parameters_text);
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key));
    g_hash_table_insert(seen, (gpointer)key, GUINT_TO_POINTER(earlier + 1));
    return earlier ? pool_printf(pool, "%s\n%u", key, earlier) : key;
}

/* The row of each of RUN's results, with room for MOST_SOURCES. */
static GPtrArray *find_rows(Grid *grid, GHashTable *rows, const Run *run, size_t most_sources)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *found = g_ptr_array_sized_new(run->result_count);
    for (size_t i = 0; i < run->result_count; i++) {
        const char *key = grid_key(grid->pool, seen, &run->results[i]);
        struct grid_row *row = g_hash_table_lookup(rows, key);
        if (!row) {
            row = pool_array(grid->pool, 1, sizeof *row + most_sources * sizeof *row->results);
            row->first = &run->results[i];
            g_hash_table_insert(rows, (gpointer)key, row);
            g_ptr_array_add(grid->rows, row);
        }
        g_ptr_array_add(found, row);
    }
    return found;
}

static bool fits(const Grid *grid, size_t source, const Run *run, const GPtrArray *rows)
{
    const Run *other = grid->sources[source].runs->pdata[0];
    if (g_strcmp0(run->cpu, other->cpu) || g_strcmp0(run->core, other->core) ||
        g_strcmp0(run->label, other->label) || g_strcmp0(run->libc, other->libc) ||
        g_strcmp0(run->counter, other->counter))
        return false;
    for (guint i = 0; i < rows->len; i++)
        if (((struct grid_row *)rows->pdata[i])->results[source])
            return false;
    return true;
}

static void place(Grid *grid, Run *run, const GPtrArray *rows)
{
    size_t source = 0;
    while (source < grid->source_count && !fits(grid, source, run, rows))
        source++;
    if (source == grid->source_count)
        grid->sources[grid->source_count++].runs = g_ptr_array_new();
    g_ptr_array_add(grid->sources[source].runs, run);
    for (guint i = 0; i < rows->len; i++)
        ((struct grid_row *)rows->pdata[i])->results[source] = &run->results[i];
}

enum distinction { BY_LIBC, BY_COUNTER, BY_FILE, BY_POSITION, DISTINCTIONS };

static const char *distinction_of(const Grid *grid, size_t source, enum distinction by)
{
    const Run *run = grid->sources[source].runs->pdata[0];
    const char *stated[] = {
        [BY_LIBC] = run->libc, [BY_COUNTER] = run->counter, [BY_FILE] = run->file};
    return by == BY_POSITION ? pool_printf(grid->pool, "#%zu", source + 1) : stated[by];
}

/* Lengthens the titles that are alike, where that tells them apart. */
static void distinguish(Grid *grid, enum distinction by)
{
    g_autofree bool *needed = g_new0(bool, grid->source_count);
    for (size_t i = 0; i < grid->source_count; i++)
        for (size_t j = 0; j < grid->source_count && !needed[i]; j++)
            needed[i] = g_str_equal(grid->sources[i].title, grid->sources[j].title) &&
                        g_strcmp0(distinction_of(grid, i, by), distinction_of(grid, j, by)) != 0;
    for (size_t i = 0; i < grid->source_count; i++)
        if (needed[i])
            grid->sources[i].title =
                pool_join(grid->pool, grid->sources[i].title, ", ", distinction_of(grid, i, by));
}

static void name_sources(Grid *grid)
{
    for (size_t i = 0; i < grid->source_count; i++) {
        const Run *run = grid->sources[i].runs->pdata[0];
        grid->sources[i].title =
            pool_join(grid->pool, run_cpu_title(grid->pool, run), ", ", run->label);
    }
    for (int by = 0; by < DISTINCTIONS; by++)
        distinguish(grid, by);
}

Grid *grid_new(const GPtrArray *runs)
{
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){.pool = pool_new(), .rows = g_ptr_array_new()};
    grid->sources = pool_array(grid->pool, runs->len, sizeof *grid->sources);
    for (guint i = 0; i < runs->len; i++) {
        g_autoptr(GPtrArray) found = find_rows(grid, rows, runs->pdata[i], runs->len);
        place(grid, runs->pdata[i], found);
    }
    name_sources(grid);
    return grid;
}

void grid_free(Grid *grid)
{
    for (size_t i = 0; i < grid->source_count; i++)
        g_ptr_array_unref(grid->sources[i].runs);
    g_ptr_array_unref(grid->rows);
    pool_free(grid->pool);
    g_free(grid);
}

bool grid_only_validates(const Grid *grid)
{
    for (size_t i = 0; i < grid->source_count; i++)
        for (guint j = 0; j < grid->sources[i].runs->len; j++)
            if (!((const Run *)grid->sources[i].runs->pdata[j])->validation)
                return false;
    return true;
}
