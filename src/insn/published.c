#include "insn/published.h"

#include <math.h>

#define DIGITS "0123456789"

static const double TOLERANCE = 0.05;

static gboolean take(const char **text, const char *characters)
{
    *text += strspn(*text, " ");
    if (**text == '\0' || !strchr(characters, **text))
        return FALSE;
    *text += 1 + strspn(*text + 1, " ");
    return TRUE;
}

static gboolean take_number(const char **text, double *number, double *rounding)
{
    enum { MOST_DIGITS = 15 };
    size_t whole = strspn(*text, DIGITS);
    gboolean has_mark = (*text)[whole] == '.' || (*text)[whole] == ',';
    size_t decimals = has_mark ? strspn(*text + whole + 1, DIGITS) : 0;
    size_t length = whole + (decimals > 0) + decimals;

    if (length == 0 || length > MOST_DIGITS)
        return FALSE;
    /* No table gives three decimals above 1, so "42,000" has a thousands separator. */
    if (decimals == 3 && whole > 0 && **text != '0' && (*text)[whole] == ',')
        return FALSE;
    g_autofree char *digits = g_strdelimit(g_strndup(*text, length), ",", '.');
    *number = g_ascii_strtod(digits, NULL);
    *rounding = *number == floor(*number) ? 0 : 0.5 * pow(10, -(double)decimals);
    *text += length;
    return TRUE;
}

gboolean published_parse(const char *text, Published *figure)
{
    gboolean is_bound = take(&text, "<");
    double divisor, unused;

    take(&text, "~");
    if (!take_number(&text, &figure->low, &figure->low_rounding))
        return FALSE;
    if (take(&text, "/")) {
        if (!take_number(&text, &divisor, &unused) || divisor == 0)
            return FALSE;
        figure->low /= divisor;
    }
    figure->high = figure->low;
    figure->high_rounding = figure->low_rounding;
    if (is_bound)
        figure->low = figure->low_rounding = 0;
    else if (take(&text, "-") && !take_number(&text, &figure->high, &figure->high_rounding))
        return FALSE;
    take(&text, "?");
    return *text == '\0' && figure->low <= figure->high;
}

gboolean published_agrees(const Published *figure, double cycles)
{
    /* What is left of a difference of two loops, which prints as 0.00, is zero. */
    if (figure->low == 0 && cycles < 0.005)
        return TRUE;
    return cycles >= figure->low * (1 - TOLERANCE) - figure->low_rounding &&
           cycles <= figure->high * (1 + TOLERANCE) + figure->high_rounding;
}
