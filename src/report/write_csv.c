#include "report/describe.h"
#include "report/writers.h"

#include <csv.h>
#include <math.h>

/* The header and the rows come from the same calls, so they cannot fall out of step. */
struct sheet {
    GString *out;
    Pool *pool;
    bool in_header;
    const char *source; /* begins each title, when there are several */
    const char *loop;   /* begins each title within a figure */
};

static void append_quoted(struct sheet *sheet, const char *text)
{
    /* A spreadsheet would run it as a formula. */
    if (strspn(text + strspn(text, " "), "=+-@") > 0)
        text = pool_printf(sheet->pool, "'%s", text);
    size_t length = strlen(text), start = sheet->out->len;
    if (!strpbrk(text, "\",;") && *text != ' ') {
        g_string_append(sheet->out, text);
        return;
    }
    size_t size = csv_write(NULL, 0, text, length);
    g_string_set_size(sheet->out, start + size);
    csv_write(sheet->out->str + start, size, text, length);
}

static void put_text(struct sheet *sheet, const char *title, const char *text)
{
    if (sheet->in_header)
        text = pool_join(sheet->pool, sheet->source, ": ",
                         pool_join(sheet->pool, sheet->loop, "-", title));
    if (text)
        append_quoted(sheet, text);
    g_string_append_c(sheet->out, ',');
}

static void put_number(struct sheet *sheet, const char *title, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (!sheet->in_header && !isnan(number))
        g_string_append(sheet->out, g_ascii_formatd(digits, sizeof digits, "%.10g", number));
    put_text(sheet, title, NULL);
}

static void end_row(struct sheet *sheet)
{
    sheet->out->str[sheet->out->len - 1] = '\n';
    sheet->in_header = false;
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

static void put_figure(struct sheet *sheet, const struct result *result, enum loop loop)
{
    const struct figure *figure = result && !result->error ? result->figures[loop] : NULL;
    const struct ratio *ratio = result ? result->versus[loop] : NULL;

    sheet->loop = loop_keys[loop];
    put_number(sheet, "cycles", figure ? figure->cycles : NAN);
    put_number(sheet, "low", figure ? figure->low : NAN);
    put_number(sheet, "high", figure ? figure->high : NAN);
    put_text(sheet, "flags", figure ? flags_of(sheet->pool, figure) : NULL);
    if (!sheet->source) {
        put_number(sheet, "ns", figure ? figure->ns : NAN);
        put_number(sheet, "cycles-per-unit", figure ? figure->cycles_per_unit : NAN);
        put_number(sheet, "ipc", figure ? figure->ipc : NAN);
        put_text(sheet, "events", figure ? events_of(sheet->pool, figure) : NULL);
        put_number(sheet, "ratio", ratio ? ratio->value : NAN);
        put_number(sheet, "ratio-low", ratio ? ratio->low : NAN);
        put_number(sheet, "ratio-high", ratio ? ratio->high : NAN);
        put_text(sheet, "verdict", ratio ? ratio->verdict : NULL);
    }
    sheet->loop = NULL;
}

static const char *notes_of(Pool *pool, const struct result *result)
{
    const char *notes = pool_join(pool, remarks_cell(pool, result).text, "; ", result->notes);
    for (int loop = 0; loop < LOOPS; loop++)
        notes = pool_join(pool, notes, "; ", result->reasons[loop]);
    notes = pool_join(pool, notes, "; ", describe_ranges(pool, result));
    return pool_join(pool, notes, "; ", describe_metrics(pool, result));
}

static void put_particulars(struct sheet *sheet, const struct result *result, const Run *run)
{
    const struct per_input *each = result->per_input;
    put_text(sheet, "unit", result->unit);
    put_number(sheet, "max-throughput", result->calls_per_second[THROUGHPUT]);
    put_number(sheet, "min-throughput", result->calls_per_second[LATENCY]);
    put_number(sheet, "per-input-min", each ? each->min_cycles : NAN);
    put_number(sheet, "per-input-mean", each ? each->mean_cycles : NAN);
    put_number(sheet, "per-input-max", each ? each->max_cycles : NAN);
    put_number(sheet, "max-ulps", result->check ? result->check->max_ulps : NAN);
    put_text(sheet, "paths", describe_paths(sheet->pool, result));
    put_text(sheet, "resolved", result->resolved);
    put_text(sheet, "cpu", run->cpu);
    put_text(sheet, "core", run->core);
    put_text(sheet, "label", run->label);
}

static void put_row(struct sheet *sheet, const Grid *grid, const struct grid_row *row)
{
    put_text(sheet, "name", row->first->name);
    put_text(sheet, "variant", row->first->variant);
    put_text(sheet, "parameters", row->first->parameters_text);
    put_text(sheet, "group", row->first->group);
    for (size_t source = 0; source < grid->source_count; source++) {
        const struct result *result = sheet->in_header ? row->first : row->results[source];
        const Run *run = grid->sources[source].runs->pdata[0];
        sheet->source = grid->source_count > 1 ? grid->sources[source].title : NULL;
        for (int loop = 0; loop < LOOPS; loop++)
            put_figure(sheet, result, loop);
        put_text(sheet, "notes", result ? notes_of(sheet->pool, result) : NULL);
        put_text(sheet, "inputs", result ? result->inputs : NULL);
        put_text(sheet, "chain", result ? describe_chain(sheet->pool, result) : NULL);
        put_text(sheet, "counter", result ? run->counter : NULL);
        if (result && grid->source_count == 1)
            put_particulars(sheet, result, run);
    }
    end_row(sheet);
}

static void put_published(struct sheet *sheet, const struct source *source,
                          const struct published_figure *figure, const char *skip_reason)
{
    put_text(sheet, "name", figure->name);
    put_text(sheet, "loop", figure->loop);
    put_number(sheet, "measured", figure->measured_cycles);
    put_text(sheet, "published", figure->published);
    put_text(sheet, "outcome", skip_reason ? "skipped" : figure->agrees ? "agree" : "disagree");
    put_text(sheet, "source", figure->source);
    put_text(sheet, "reason", skip_reason);
    put_text(sheet, "cpu", source->title);
    put_text(sheet, "counter", ((const Run *)source->runs->pdata[0])->counter);
    end_row(sheet);
}

static void put_validation(struct sheet *sheet, const struct source *source,
                           const struct validation *validation)
{
    for (int agreeing = false; agreeing <= true; agreeing++)
        for (size_t i = 0; i < validation->figure_count; i++)
            if (validation->figures[i].agrees == agreeing)
                put_published(sheet, source, &validation->figures[i], NULL);
    for (size_t i = 0; i < validation->skipped_count; i++)
        put_published(sheet, source,
                      &(struct published_figure){.source = validation->skipped[i].label,
                                                 .measured_cycles = NAN},
                      validation->skipped[i].text);
}

void write_csv(GString *out, const Grid *grid)
{
    g_autoptr(Pool) pool = pool_new();
    struct sheet sheet = {.out = out, .pool = pool, .in_header = true};

    if (grid_only_validates(grid)) {
        put_published(&sheet, &grid->sources[0], &(struct published_figure){0}, NULL);
        for (size_t i = 0; i < grid->source_count; i++)
            for (guint j = 0; j < grid->sources[i].runs->len; j++)
                put_validation(&sheet, &grid->sources[i],
                               ((const Run *)grid->sources[i].runs->pdata[j])->validation);
        return;
    }
    put_row(&sheet, grid, &(struct grid_row){.first = &(struct result){0}});
    for (guint i = 0; i < grid->rows->len; i++)
        put_row(&sheet, grid, grid->rows->pdata[i]);
}
