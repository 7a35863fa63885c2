#include "report/describe.h"

#include <math.h>

static int decimals_for(double number)
{
    double size = fabs(number);
    return size >= 10000 ? 0 : size >= 1000 ? 1 : 2;
}

const char *describe_number(Pool *pool, double number)
{
    if (isnan(number))
        return NULL;
    if (number != 0 && fabs(number) < 0.1)
        return pool_printf(pool, "%#.2g", number);
    return pool_printf(pool, "%.*f", decimals_for(number), number);
}

const char *describe_figure(Pool *pool, const struct figure *figure)
{
    const char *bound = figure_is_upper_bound(figure) ? "≤" : "";
    int decimals = decimals_for(figure->cycles);
    if (isnan(figure->low))
        return pool_printf(pool, "%s%.*f", bound, decimals, figure->cycles);

    /* Rounded up, so that no interval looks tighter than it is. */
    double scale = pow(10, decimals);
    double half_width = fmax(0, ceil(figure_half_width(figure) * scale - 1e-6)) / scale;
    return pool_printf(pool, "%s%.*f ±%.*f", bound, decimals, figure->cycles, decimals,
                       fabs(half_width));
}

struct cell figure_cell(Page *page, const struct figure *figure)
{
    struct cell cell = {.text = describe_figure(page->pool, figure),
                        .has_bar = true,
                        .value = figure->cycles,
                        .low = fmin(figure->low, figure->cycles),
                        .high = fmax(figure->high, figure->cycles)};
    if (!figure->converged) {
        cell.tone = TONE_WARNING;
        cell_add_footnote(
            page, &cell,
            pool_join(page->pool, "Not converged", ": ",
                      figure->cause ? figure->cause : "the precision was not reached"));
    }
    if (figure->at_floor)
        cell_add_footnote(
            page, &cell,
            "At the floor: no slower than the same loop with no work in it, so this is an upper "
            "bound. For a function that costs less than its call, use latput expr.");
    if (figure->not_chained)
        cell_add_footnote(page, &cell,
                          "Not chained: the loop is not bound by the wait for each result, "
                          "so nothing was subtracted and this is an upper bound.");
    if (figure->round_trip)
        cell_add_footnote(page, &cell,
                          "A round trip: includes the way back from another register file.");
    if (figure->systematic_cycles > 0)
        cell_add_footnote(
            page, &cell,
            pool_printf(page->pool,
                        "A systematic error of up to ±%.1f cycles comes on top of the "
                        "interval.",
                        ceil(10 * figure->systematic_cycles - 1e-6) / 10));
    if (figure->kernel_time)
        cell_add_footnote(page, &cell,
                          "Mostly time in the kernel or asleep, counted in calibrated cycles.");
    return cell;
}

struct cell loop_cell(Page *page, const struct result *result, enum loop loop)
{
    if (result->figures[loop] && !result->error)
        return figure_cell(page, result->figures[loop]);
    if (result->error)
        return (struct cell){.text = "failed", .tone = TONE_BAD};

    struct cell cell = {.text = result->skipped ? "skipped" : "–", .tone = TONE_QUIET};
    if (result->reasons[loop] && !result->skipped)
        cell_add_footnote(
            page, &cell,
            pool_printf(page->pool, "No %s: %s", loop_titles[loop], result->reasons[loop]));
    return cell;
}

static int loops_shown(const struct result *result)
{
    return result->kind == KIND_SNIPPET ? 1 : LOOPS;
}

struct cell remarks_cell(Pool *pool, const struct result *result)
{
    const char *text = pool_join(pool, result->error, "; ", result->skipped);
    text = pool_join(pool, text, "; ", result->warnings);
    for (int loop = 0; loop < loops_shown(result); loop++) {
        const struct figure *figure = result->figures[loop];
        if (figure && !isnan(figure->mode_cycles[0]))
            text =
                pool_join(pool, text, "; ",
                          pool_printf(pool, "%s has two modes, %.2f and %.2f",
                                      result->kind == KIND_SNIPPET ? "the time" : loop_titles[loop],
                                      figure->mode_cycles[0], figure->mode_cycles[1]));
    }
    enum tone tone = result->error              ? TONE_BAD
                     : text && !result->skipped ? TONE_WARNING
                                                : TONE_QUIET;
    return (struct cell){.text = text, .tone = tone};
}

static const char *brief_figure(Pool *pool, const struct figure *figure)
{
    if (!figure)
        return "–";
    if (figure->converged)
        return pool_printf(pool, "%s%.2f", figure_is_upper_bound(figure) ? "≤" : "",
                           figure->cycles);
    return pool_join(pool, describe_figure(pool, figure), " ", "(not converged)");
}

const char *describe_paths(Pool *pool, const struct result *result)
{
    const char *text = NULL;
    for (size_t i = 0; i < result->path_count; i++) {
        const struct figure *path = &result->paths[i];
        text = pool_printf(pool, "%s%s%s: %s%s", i ? text : "", i ? ", " : "", path->name,
                           brief_figure(pool, path), path->round_trip ? " (round trip)" : "");
    }
    return text;
}

const char *describe_ranges(Pool *pool, const struct result *result)
{
    const char *text = NULL;
    for (size_t i = 0; i < result->range_count; i++) {
        const struct operand_range *range = &result->ranges[i];
        text = pool_join(pool, text, "; ",
                         pool_printf(pool, "with %s: latency %s, throughput %s", range->operands,
                                     brief_figure(pool, range->figures[LATENCY]),
                                     brief_figure(pool, range->figures[THROUGHPUT])));
    }
    return text;
}

const char *describe_metrics(Pool *pool, const struct result *result)
{
    const char *text = NULL;
    for (size_t i = 0; i < result->metric_count; i++) {
        const struct metric *metric = &result->metrics[i];
        const char *value = describe_number(pool, metric->estimate);
        if (metric->low < metric->high)
            value = pool_printf(pool, "%s (%s to %s)", value, describe_number(pool, metric->low),
                                describe_number(pool, metric->high));
        value = pool_join(pool, value, " ", metric->unit && *metric->unit ? metric->unit : NULL);
        text = pool_join(pool, text, "; ", pool_join(pool, metric->name, ": ", value));
    }
    return text;
}

const char *describe_chain(Pool *pool, const struct result *result)
{
    static const char *const kinds[] = {
        [CHAIN_REAL] = "(real chain)", [CHAIN_LINK] = "(added link)"};
    const struct figure *latency = result->figures[LATENCY];
    return latency ? pool_join(pool, latency->link, " ", kinds[latency->chain]) : NULL;
}

const char *describe_code(Pool *pool, const struct result *result)
{
    return pool_join(pool, result->resolved, ", ",
                     result->call ? pool_printf(pool, "call: %s", result->call) : NULL);
}

static void add_detail(GString *details, const char *label, const char *text)
{
    if (text) {
        g_string_append(g_string_append_c(g_string_append(details, label), '\t'), text);
        g_string_append_c(details, '\n');
    }
}

const char *describe_details(Pool *pool, const struct result *result)
{
    g_autoptr(GString) details = g_string_new(NULL);

    add_detail(details, "Workload", result->workload);
    add_detail(details, "Inputs", result->inputs);
    add_detail(details, "Code", describe_code(pool, result));
    add_detail(details, "Build", result->build);
    add_detail(details, "Latency chain", describe_chain(pool, result));
    add_detail(details, "Latency paths", describe_paths(pool, result));
    add_detail(details, "Operands", describe_ranges(pool, result));
    add_detail(details, "Empty call, cycles", describe_number(pool, result->floor_cycles));
    for (int loop = 0; loop < loops_shown(result); loop++)
        if (result->figures[loop] && !isnan(result->figures[loop]->rounds))
            g_string_append_printf(details, "Rounds, %s\t%.0f\n", loop_titles[loop],
                                   result->figures[loop]->rounds);
    add_detail(details, "Measuring time, ms",
               describe_number(pool, 1e3 * result->measuring_seconds));
    return details->len ? pool_printf(pool, "%s", details->str) : NULL;
}
