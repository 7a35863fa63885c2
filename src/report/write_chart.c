#include "report/writers.h"

#include <math.h>

enum { ROWS = 9, COLUMNS = 64, MARGIN = 10 };

static const char marks[] = "ox+*v^%@&=";
static const char overlap = '#';

static char mark_of(size_t curve)
{
    return marks[curve % (sizeof marks - 1)];
}

static int nearest_cell(double fraction, int cells)
{
    return (int)lround(fmin(fmax(fraction, 0), 1) * (cells - 1));
}

static double height_of(const struct chart *chart, double cycles)
{
    if (chart->logarithmic_y)
        return log(cycles / chart->bottom_cycles) / log(chart->top_cycles / chart->bottom_cycles);
    return cycles / chart->top_cycles;
}

static double cycles_at(const struct chart *chart, double height)
{
    if (chart->logarithmic_y)
        return chart->bottom_cycles * pow(chart->top_cycles / chart->bottom_cycles, height);
    return height * chart->top_cycles;
}

/* Returns whether curves overlap. */
static bool plot(const struct chart *chart, char canvas[ROWS][COLUMNS])
{
    bool overlaps = false;
    memset(canvas, ' ', sizeof(char[ROWS][COLUMNS]));
    for (size_t i = 0; i < chart->curve_count; i++)
        for (size_t j = 0; j < chart->curves[i].point_count; j++) {
            const struct point *point = &chart->curves[i].points[j];
            char *spot = &canvas[nearest_cell(height_of(chart, point->cycles), ROWS)]
                                [nearest_cell(point->position, COLUMNS)];
            *spot = *spot == ' ' || *spot == mark_of(i) ? mark_of(i) : overlap;
            overlaps |= *spot == overlap;
        }
    return overlaps;
}

static void write_row(GString *out, const struct chart *chart, int row, const char *spots)
{
    int length = COLUMNS;
    while (length > 0 && spots[length - 1] == ' ')
        length--;
    double cycles = cycles_at(chart, row / (ROWS - 1.0));
    if (row % 2 == 0)
        g_string_append_printf(out, "%*.*f ┤", MARGIN - 2, cycles < 100, cycles);
    else
        g_string_append_printf(out, "%*s│", MARGIN - 1, "");
    g_string_append_printf(out, "%.*s\n", length, spots);
}

/* Ticks under as many of the curve's points as leave room for their labels. */
static void write_axis(GString *out, const struct curve *curve)
{
    g_autoptr(GString) labels = g_string_new(NULL);
    bool ticks[COLUMNS] = {false};
    long used = 0;

    for (size_t i = 0; i < curve->point_count; i++) {
        int column = nearest_cell(curve->points[i].position, COLUMNS);
        if (i > 0 && column < used + 3)
            continue;
        ticks[column] = true;
        g_string_append_printf(labels, "%*s%s", (int)(column - used), "", curve->points[i].label);
        used = column + g_utf8_strlen(curve->points[i].label, -1);
    }
    g_string_append_printf(out, "%*s└", MARGIN - 1, "");
    for (int column = 0; column < COLUMNS; column++)
        g_string_append(out, ticks[column] ? "┬" : "─");
    g_string_append_printf(out, "\n%*s%s\n", MARGIN, "", labels->str);
}

static void write_legend(GString *out, const struct chart *chart, bool overlaps)
{
    g_string_append_printf(out, "%*s", MARGIN, "");
    for (size_t i = 0; i < chart->curve_count; i++) {
        if (i > 0)
            g_string_append_printf(out, chart->curve_count > 2 ? "\n%*s" : "%*s",
                                   chart->curve_count > 2 ? MARGIN : 2, "");
        g_string_append_printf(out, "%c %s", mark_of(i), chart->curves[i].name);
    }
    if (overlaps)
        g_string_append_printf(out, "  %c overlap", overlap);
    g_string_append(out, chart->logarithmic_y ? "  (cycles, log scale)\n" : "  (cycles)\n");
}

void write_chart(GString *out, const struct chart *chart)
{
    char canvas[ROWS][COLUMNS];
    bool overlaps = plot(chart, canvas);
    for (int row = ROWS; row-- > 0;)
        write_row(out, chart, row, canvas[row]);
    write_axis(out, &chart->curves[0]);
    write_legend(out, chart, overlaps);
}
