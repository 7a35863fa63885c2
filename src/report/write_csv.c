#include "report/describe.h"
#include "report/writers.h"

#include <csv.h>
#include <math.h>

/* The header and the rows come from the same calls, so they cannot fall out of step. */
struct csv_writer {
    GString *out;
    Pool *pool;
    bool in_header;
    const char *source; /* begins each title, when there are several */
    const char *loop;   /* begins each title within a figure */
};

static void append_quoted(struct csv_writer *csv, const char *text)
{
    /* A spreadsheet would run it as a formula. */
    if (strspn(text + strspn(text, " "), "=+-@") > 0)
        text = pool_printf(csv->pool, "'%s", text);
    size_t length = strlen(text), start = csv->out->len;
    if (!strpbrk(text, "\",;") && *text != ' ') {
        g_string_append(csv->out, text);
        return;
    }
    size_t size = csv_write(NULL, 0, text, length);
    g_string_set_size(csv->out, start + size);
    csv_write(csv->out->str + start, size, text, length);
}

static void put_text(struct csv_writer *csv, const char *title, const char *text)
{
    if (csv->in_header)
        text = pool_join(csv->pool, csv->source, ": ", pool_join(csv->pool, csv->loop, "-", title));
    if (text)
        append_quoted(csv, text);
    g_string_append_c(csv->out, ',');
}

static void put_number(struct csv_writer *csv, const char *title, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (!csv->in_header && !isnan(number))
        g_string_append(csv->out, g_ascii_formatd(digits, sizeof digits, "%.10g", number));
    put_text(csv, title, NULL);
}

static void end_row(struct csv_writer *csv)
{
    csv->out->str[csv->out->len - 1] = '\n';
    csv->in_header = false;
}

static const char *flags_of(Pool *pool, const struct figure *figure)
{
    const char *flags = figure->converged ? NULL : "not-converged";
    flags = pool_join(pool, flags, " ", figure->at_floor ? "at-floor" : NULL);
    flags = pool_join(pool, flags, " ", figure->not_chained ? "not-chained" : NULL);
    flags = pool_join(pool, flags, " ", figure->round_trip ? "round-trip" : NULL);
    flags = pool_join(pool, flags, " ", figure->kernel_time ? "kernel-time" : NULL);
    if (figure->systematic_cycles > 0)
        flags = pool_join(pool, flags, " ",
                          pool_printf(pool, "systematic=%g", figure->systematic_cycles));
    return flags;
}

static const char *events_of(Pool *pool, const struct figure *figure)
{
    const char *events = NULL;
    for (size_t i = 0; i < figure->event_count; i++)
        events = pool_join(pool, events, " ",
                           pool_join(pool, figure->events[i].name, "=", figure->events[i].text));
    return events;
}

static void put_figure(struct csv_writer *csv, const struct result *result, enum loop loop)
{
    const struct figure *figure = result && !result->error ? result->figures[loop] : NULL;
    const struct ratio *ratio = result ? result->versus[loop] : NULL;

    csv->loop = loop_keys[loop];
    put_number(csv, "cycles", figure ? figure->cycles : NAN);
    put_number(csv, "low", figure ? figure->low : NAN);
    put_number(csv, "high", figure ? figure->high : NAN);
    put_text(csv, "flags", figure ? flags_of(csv->pool, figure) : NULL);
    if (!csv->source) {
        put_number(csv, "ns", figure ? figure->ns : NAN);
        put_number(csv, "cycles-per-unit", figure ? figure->cycles_per_unit : NAN);
        put_number(csv, "ipc", figure ? figure->ipc : NAN);
        put_text(csv, "events", figure ? events_of(csv->pool, figure) : NULL);
        put_number(csv, "ratio", ratio ? ratio->value : NAN);
        put_number(csv, "ratio-low", ratio ? ratio->low : NAN);
        put_number(csv, "ratio-high", ratio ? ratio->high : NAN);
        put_text(csv, "verdict", ratio ? ratio->verdict : NULL);
    }
    csv->loop = NULL;
}

static const char *notes_of(Pool *pool, const struct result *result)
{
    const char *notes = pool_join(pool, remarks_cell(pool, result).text, "; ", result->notes);
    for (int loop = 0; loop < LOOPS; loop++)
        notes = pool_join(pool, notes, "; ", result->reasons[loop]);
    notes = pool_join(pool, notes, "; ", describe_ranges(pool, result));
    return pool_join(pool, notes, "; ", describe_metrics(pool, result));
}

static void put_particulars(struct csv_writer *csv, const struct result *result, const Run *run)
{
    const struct per_input *each = result->per_input;
    put_text(csv, "unit", result->unit);
    put_number(csv, "max-throughput", result->calls_per_second[THROUGHPUT]);
    put_number(csv, "min-throughput", result->calls_per_second[LATENCY]);
    put_number(csv, "per-input-min", each ? each->min_cycles : NAN);
    put_number(csv, "per-input-mean", each ? each->mean_cycles : NAN);
    put_number(csv, "per-input-max", each ? each->max_cycles : NAN);
    put_number(csv, "max-ulps", result->check ? result->check->max_ulps : NAN);
    put_text(csv, "paths", describe_paths(csv->pool, result));
    put_text(csv, "resolved", result->resolved);
    put_text(csv, "cpu", run->cpu);
    put_text(csv, "core", run->core);
    put_text(csv, "label", run->label);
}

static void put_row(struct csv_writer *csv, const Grid *grid, const struct grid_row *row)
{
    put_text(csv, "name", row->first->name);
    put_text(csv, "variant", row->first->variant);
    put_text(csv, "parameters", row->first->parameters_text);
    put_text(csv, "group", row->first->group);
    for (size_t source = 0; source < grid->source_count; source++) {
        const struct result *result = csv->in_header ? row->first : row->results[source];
        const Run *run = grid->sources[source].runs->pdata[0];
        csv->source = grid->source_count > 1 ? grid->sources[source].title : NULL;
        for (int loop = 0; loop < LOOPS; loop++)
            put_figure(csv, result, loop);
        put_text(csv, "notes", result ? notes_of(csv->pool, result) : NULL);
        put_text(csv, "inputs", result ? result->inputs : NULL);
        put_text(csv, "chain", result ? describe_chain(csv->pool, result) : NULL);
        put_text(csv, "counter", result ? run->counter : NULL);
        if (result && grid->source_count == 1)
            put_particulars(csv, result, run);
    }
    end_row(csv);
}

static void put_published(struct csv_writer *csv, const struct source *source,
                          const struct published_figure *figure, const char *skip_reason)
{
    put_text(csv, "name", figure->name);
    put_text(csv, "loop", figure->loop);
    put_number(csv, "measured", figure->measured_cycles);
    put_text(csv, "published", figure->published);
    put_text(csv, "outcome", skip_reason ? "skipped" : figure->agrees ? "agree" : "disagree");
    put_text(csv, "source", figure->source);
    put_text(csv, "reason", skip_reason);
    put_text(csv, "cpu", source->title);
    put_text(csv, "counter", ((const Run *)source->runs->pdata[0])->counter);
    end_row(csv);
}

static void put_validation(struct csv_writer *csv, const struct source *source,
                           const struct validation *validation)
{
    for (int agreeing = false; agreeing <= true; agreeing++)
        for (size_t i = 0; i < validation->figure_count; i++)
            if (validation->figures[i].agrees == agreeing)
                put_published(csv, source, &validation->figures[i], NULL);
    for (size_t i = 0; i < validation->skipped_count; i++)
        put_published(csv, source,
                      &(struct published_figure){.source = validation->skipped[i].label,
                                                 .measured_cycles = NAN},
                      validation->skipped[i].text);
}

void write_csv(GString *out, const Grid *grid)
{
    g_autoptr(Pool) pool = pool_new();
    struct csv_writer csv = {.out = out, .pool = pool, .in_header = true};

    if (grid_only_validates(grid)) {
        put_published(&csv, &grid->sources[0], &(struct published_figure){0}, NULL);
        for (size_t i = 0; i < grid->source_count; i++)
            for (guint j = 0; j < grid->sources[i].runs->len; j++)
                put_validation(&csv, &grid->sources[i],
                               ((const Run *)grid->sources[i].runs->pdata[j])->validation);
        return;
    }
    put_row(&csv, grid, &(struct grid_row){.first = &(struct result){0}});
    for (guint i = 0; i < grid->rows->len; i++)
        put_row(&csv, grid, grid->rows->pdata[i]);
}
