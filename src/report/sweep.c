#include "report/sweep.h"

#include <math.h>

/* Sweeps by title, in order of appearance. */
struct sweep_set {
    GHashTable *by_title;
    GPtrArray *sweeps;
};

struct sweep_finder {
    Pool *pool;
    struct sweep_set families; /* not yet split by their other parameters */
    struct sweep_set found;
};

static void sweep_free(gpointer sweep)
{
    g_array_unref(((struct sweep *)sweep)->entries);
    g_free(sweep);
}

static struct sweep_set sweep_set_new(void)
{
    return (struct sweep_set){g_hash_table_new(g_str_hash, g_str_equal),
                              g_ptr_array_new_with_free_func(sweep_free)};
}

static void sweep_set_clear(struct sweep_set *set)
{
    g_hash_table_unref(set->by_title);
    g_ptr_array_unref(set->sweeps);
}

static void sweep_set_add(struct sweep_set *set, const char *key, const char *title,
                          struct sweep_entry entry)
{
    struct sweep *sweep = g_hash_table_lookup(set->by_title, key);
    if (!sweep) {
        sweep = g_new(struct sweep, 1);
        *sweep = (struct sweep){title, g_array_new(FALSE, FALSE, sizeof entry)};
        g_hash_table_insert(set->by_title, (gpointer)key, sweep);
        g_ptr_array_add(set->sweeps, sweep);
    }
    g_array_append_val(sweep->entries, entry);
}

SweepFinder *sweep_finder_new(Pool *pool)
{
    SweepFinder *finder = g_new(SweepFinder, 1);
    *finder = (SweepFinder){pool, sweep_set_new(), sweep_set_new()};
    return finder;
}

void sweep_finder_free(SweepFinder *finder)
{
    sweep_set_clear(&finder->families);
    sweep_set_clear(&finder->found);
    g_free(finder);
}

void sweep_add(SweepFinder *finder, const char *subject, const char *curve,
               const struct result *result)
{
    if (result->parameter_count == 0)
        return;
    const char *title =
        pool_join(finder->pool, subject, " ", *result->variant ? result->variant : NULL);
    const char *key = title;
    for (size_t i = 0; i < result->parameter_count; i++)
        key = pool_join(finder->pool, key, "\n", result->parameters[i].name);
    sweep_set_add(&finder->families, key, title,
                  (struct sweep_entry){.result = result, .curve = curve});
}

/* Each value of a parameter, with its rank in order of appearance. */
static GHashTable *rank_values(const GArray *entries, size_t parameter)
{
    GHashTable *ranks = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++) {
        const char *text =
            g_array_index(entries, struct sweep_entry, i).result->parameters[parameter].text;
        if (!g_hash_table_contains(ranks, text))
            g_hash_table_insert(ranks, (gpointer)text, GUINT_TO_POINTER(g_hash_table_size(ranks)));
    }
    return ranks;
}

/* The parameter with the most values goes along the x axis. */
static size_t choose_parameter(const GArray *entries)
{
    size_t chosen = 0, most = 0;
    for (size_t i = 0; i < g_array_index(entries, struct sweep_entry, 0).result->parameter_count;
         i++) {
        g_autoptr(GHashTable) ranks = rank_values(entries, i);
        if (g_hash_table_size(ranks) >= most) {
            most = g_hash_table_size(ranks);
            chosen = i;
        }
    }
    return chosen;
}

static void split_family(SweepFinder *finder, const struct sweep *family)
{
    size_t swept = choose_parameter(family->entries);
    g_autoptr(GHashTable) ranks = rank_values(family->entries, swept);
    bool numeric = true;

    for (guint i = 0; i < family->entries->len; i++)
        numeric &= !isnan(
            g_array_index(family->entries, struct sweep_entry, i).result->parameters[swept].number);
    for (guint i = 0; i < family->entries->len; i++) {
        struct sweep_entry entry = g_array_index(family->entries, struct sweep_entry, i);
        const struct value *parameters = entry.result->parameters;
        const char *title = family->title;
        for (size_t other = 0; other < entry.result->parameter_count; other++)
            if (other != swept)
                title = pool_printf(finder->pool, "%s %s=%s", title, parameters[other].name,
                                    parameters[other].text);
        entry.value = &parameters[swept];
        entry.order = numeric ? entry.value->number
                              : GPOINTER_TO_UINT(g_hash_table_lookup(ranks, entry.value->text));
        sweep_set_add(&finder->found, pool_join(finder->pool, title, "\n", entry.value->name),
                      title, entry);
    }
}

static int by_order(gconstpointer a, gconstpointer b)
{
    double left = ((const struct sweep_entry *)a)->order,
           right = ((const struct sweep_entry *)b)->order;
    return (left > right) - (left < right);
}

const GPtrArray *sweep_find(SweepFinder *finder)
{
    GPtrArray *sweeps = finder->found.sweeps;
    for (guint i = 0; i < finder->families.sweeps->len; i++)
        split_family(finder, finder->families.sweeps->pdata[i]);
    for (guint i = sweeps->len; i-- > 0;) {
        GArray *entries = ((struct sweep *)sweeps->pdata[i])->entries;
        g_array_sort(entries, by_order);
        if (by_order(entries->data,
                     &g_array_index(entries, struct sweep_entry, entries->len - 1)) == 0)
            g_ptr_array_remove_index(sweeps, i);
    }
    return sweeps;
}
