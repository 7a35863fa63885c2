#include "workload/sweep.h"

#include "base/text.h"

#include <math.h>

enum { DEFAULT_SLICES = 10 };

struct range {
    double low, high;
    double step;  /* from LOW..HIGH:STEP, or 0 */
    double count; /* from LOW..HIGH/COUNT, or 0 */
};

/* Sizes may end in K, M or G, as powers of 1024. */
static gboolean parse_amount(const char *start, const char *end, double *amount)
{
    static const char units[] = "KMG";
    g_autofree char *text = g_strstrip(g_strndup(start, end - start));
    size_t length = strlen(text);
    const char *unit = length ? strchr(units, g_ascii_toupper(text[length - 1])) : NULL;

    if (unit)
        text[length - 1] = '\0';
    if (!text_to_number(text, amount))
        return FALSE;
    *amount = ldexp(*amount, unit ? 10 * (int)(unit - units + 1) : 0);
    return isfinite(*amount);
}

static gboolean parse_range(const char *text, struct range *range)
{
    const char *dots = strstr(text, ".."), *suffix = dots + strcspn(dots, ":/");
    double *last = *suffix == ':' ? &range->step : &range->count;

    return parse_amount(text, dots, &range->low) && parse_amount(dots + 2, suffix, &range->high) &&
           range->low <= range->high &&
           (!*suffix || (parse_amount(suffix + 1, suffix + strlen(suffix), last) && *last > 0 &&
                         range->count == floor(range->count)));
}

static void add_slices(GPtrArray *values, struct range range)
{
    double span = range.high - range.low;
    double count = range.step    ? ceil(span / range.step - 1e-9)
                   : range.count ? range.count
                                 : DEFAULT_SLICES;
    double width = range.step ? range.step : span / count;

    for (guint i = 0; i < fmax(count, 1) && i <= MAX_SWEEP_POINTS; i++)
        g_ptr_array_add(values, g_strdup_printf("uniform(%.12g,%.12g)", range.low + i * width,
                                                fmin(range.low + (i + 1) * width, range.high)));
}

/* 1, 2, 3, 4, 6, 8, 12: the powers of two, and the sizes halfway between. */
static double next_rung(double size, gboolean powers_only)
{
    double power = exp2(floor(log2(fmax(size, 0.5))));
    return size < 1.5 * power && power >= 2 && !powers_only ? 1.5 * power : 2 * power;
}

static void add_sizes(GPtrArray *values, struct range range, const char *name)
{
    gboolean aligns = g_str_has_suffix(name, ".align");

    if (!range.step && !range.count && (g_str_has_suffix(name, ".offset") || range.low < 0))
        range.step = range.low < 0 ? ceil((range.high - range.low + 1) / 32) : 1;
    for (double size = range.low; values->len <= MAX_SWEEP_POINTS;) {
        g_ptr_array_add(values, g_strdup_printf("%.0f", size));
        double left = range.count - values->len;
        if (size >= range.high || (range.step && size + range.step > range.high) ||
            (range.count && left < 1))
            break;
        if (range.step)
            size += range.step;
        else if (range.count)
            size = fmax(size + 1, round(size * pow(range.high / fmax(size, 1), 1 / left)));
        else
            size = next_rung(size, aligns);
        size = fmin(size, range.high);
    }
}

static gboolean is_real(const char *name, const char *text, const Workload *workload)
{
    const Type *type = workload_type_of(workload, name);

    return (type && latput_is_floating(type->layout.fields)) ||
           g_regex_match_simple("\\d\\.\\d", text, G_REGEX_RAW, 0);
}

static gboolean add_values(GPtrArray *values, const char *name, const char *text,
                           const Workload *workload)
{
    struct range range = {0};

    if (!strstr(text, "..")) {
        g_auto(GStrv) listed = syntax_split(text, ',');
        for (char **value = listed; listed && *value; value++) {
            gboolean has_unit =
                **value && g_ascii_isalpha((*value)[strlen(*value) - 1]) && !strpbrk(*value, "xX.");
            double amount;
            g_ptr_array_add(values,
                            has_unit && parse_amount(*value, *value + strlen(*value), &amount)
                                ? g_strdup_printf("%.0f", amount)
                                : g_strdup(*value));
        }
        return values->len > 0;
    }
    if (!parse_range(text, &range))
        return FALSE;
    if (is_real(name, text, workload))
        add_slices(values, range);
    else
        add_sizes(values, range, name);
    return TRUE;
}

GPtrArray *sweep_points(const char *text, const Workload *workload, GError **error)
{
    const char *equals = strchr(text, '=');
    const char *name = syntax_trimmed(text, equals ? equals : text);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free), points = specs_new();
    Origin origin = origin_of_option("--sweep", text);

    if (!equals || !add_values(values, name, equals + 1, workload)) {
        origin_error(origin, error,
                     "expected NAME=a,b,c or NAME=LOW..HIGH, low end first, which may "
                     "end in :STEP or /POINTS");
        return NULL;
    }
    if (values->len > MAX_SWEEP_POINTS) {
        origin_error(origin, error, "more points than the limit of %d", MAX_SWEEP_POINTS);
        return NULL;
    }
    for (guint i = 0; i < values->len; i++) {
        g_autofree char *assignment = g_strconcat(name, "=", values->pdata[i], NULL);
        Spec *point = spec_parse(assignment, origin, NULL, error);
        if (!point)
            return NULL;
        g_ptr_array_add(points, point);
    }
    return g_steal_pointer(&points);
}
