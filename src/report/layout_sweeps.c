#include "report/layout.h"
#include "report/sweep.h"

#include <math.h>

/* An axis whose ends differ by this factor is logarithmic. */
enum { LOGARITHMIC_SPAN = 30 };

static const struct sweep_entry *entry_at(const struct sweep *sweep, guint index)
{
    return &g_array_index(sweep->entries, struct sweep_entry, index);
}

/* The curves' names, in order of appearance; NULL is the name of the only one. */
static GPtrArray *curve_names(const struct sweep *sweep)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < sweep->entries->len; i++) {
        const char *name = entry_at(sweep, i)->curve;
        if (name ? !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL) : i == 0)
            g_ptr_array_add(names, (gpointer)name);
    }
    return names;
}

static double position_of(const struct chart *chart, const struct sweep *sweep, double order)
{
    double first = entry_at(sweep, 0)->order,
           last = entry_at(sweep, sweep->entries->len - 1)->order;
    double position = chart->logarithmic_x ? log(order / first) / log(last / first)
                                           : (order - first) / (last - first);
    return isfinite(position) ? position : 0;
}

static void add_curve(Pool *pool, struct chart *chart, const struct sweep *sweep, const char *name,
                      enum loop loop)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(struct point));
    for (guint i = 0; i < sweep->entries->len; i++) {
        const struct sweep_entry *entry = entry_at(sweep, i);
        const struct figure *figure = entry->result->figures[loop];
        if (!figure || entry->result->error || g_strcmp0(entry->curve, name) != 0)
            continue;
        struct point point = {entry->value->text, position_of(chart, sweep, entry->order),
                              figure->cycles, fmin(figure->low, figure->cycles),
                              fmax(figure->high, figure->cycles)};
        g_array_append_val(points, point);
        chart->bottom_cycles = fmin(chart->bottom_cycles, figure->cycles);
        chart->top_cycles = fmax(chart->top_cycles, figure->cycles);
    }
    if (points->len == 0)
        return;
    chart->curves[chart->curve_count++] =
        (struct curve){name ? name : loop_titles[loop], pool_copy(pool, points), points->len};
}

/* Charts the loops from FIRST to LAST. */
static void add_chart(Page *page, const struct sweep *sweep, const GPtrArray *names,
                      enum loop first, enum loop last)
{
    const struct sweep_entry *left = entry_at(sweep, 0),
                             *right = entry_at(sweep, sweep->entries->len - 1);
    struct chart chart = {
        .parameter = left->value->name,
        .logarithmic_x = left->order > 0 && right->order >= LOGARITHMIC_SPAN * left->order,
        .bottom_cycles = INFINITY,
        .curves = pool_array(page->pool, LOOPS * names->len, sizeof *chart.curves),
    };
    for (enum loop loop = first; loop <= last; loop++)
        for (guint i = 0; i < names->len; i++)
            add_curve(page->pool, &chart, sweep, names->pdata[i], loop);
    if (chart.curve_count == 0 || chart.top_cycles <= 0)
        return;
    chart.logarithmic_y =
        chart.bottom_cycles > 0 && chart.top_cycles >= LOGARITHMIC_SPAN * chart.bottom_cycles;
    if (!chart.logarithmic_y)
        chart.bottom_cycles = 0;
    const char *title = pool_printf(page->pool, "%s: %s by %s", sweep->title,
                                    first == last ? loop_titles[first] : "cycles", chart.parameter);
    page_add(page, BLOCK_CHART, title)->chart = chart;
}

static void collect_source(SweepFinder *finder, Pool *pool, const struct source *source,
                           const char *title)
{
    for (guint i = 0; i < source->runs->len; i++) {
        const Run *run = source->runs->pdata[i];
        bool compares = run_compares(run);
        for (const struct result *result = run->results;
             result && result < run->results + run->result_count; result++)
            if (compares)
                sweep_add(finder, result->workload ? result->workload : "Comparison",
                          pool_join(pool, result->name, " on ", title), result);
            else
                sweep_add(finder, result->name, title, result);
    }
}

void layout_sweeps(Page *page, const Grid *grid)
{
    enum { MOST_PRINTED_SWEEPS = 4 };
    g_autoptr(SweepFinder) finder = sweep_finder_new(page->pool);
    for (size_t i = 0; i < grid->source_count; i++)
        collect_source(finder, page->pool, &grid->sources[i],
                       grid->source_count > 1 ? grid->sources[i].title : NULL);

    const GPtrArray *sweeps = sweep_find(finder);
    if (!page->interactive && sweeps->len > MOST_PRINTED_SWEEPS) {
        page_add_paragraph(page, TONE_QUIET,
                           pool_printf(page->pool,
                                       "--format html draws the curves of these %u sweeps.",
                                       sweeps->len));
        return;
    }
    for (guint i = 0; i < sweeps->len; i++) {
        g_autoptr(GPtrArray) names = curve_names(sweeps->pdata[i]);
        if (!names->pdata[0])
            add_chart(page, sweeps->pdata[i], names, LATENCY, THROUGHPUT);
        else
            for (int loop = 0; loop < LOOPS; loop++)
                add_chart(page, sweeps->pdata[i], names, loop, loop);
    }
}
