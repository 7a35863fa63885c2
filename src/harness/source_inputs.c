/* The part of a harness that describes one case's inputs. */
#include "harness/diagnostics.h"
#include "harness/head.h"
#include "harness/quote.h"
#include "harness/source.h"

struct writer {
    GString *source;
    const Harness *harness;
    const Case *one;
    guint number;
};

static const Prototype *prototype_of(const struct writer *writer)
{
    return writer->harness->workload->prototype;
}

static guint variant_number(const struct writer *writer)
{
    guint index = 0;
    g_ptr_array_find(writer->harness->workload->variants, writer->one->variant, &index);
    return index;
}

static void write_rows(const struct writer *writer)
{
    const Workload *workload = writer->harness->workload;
    const Variant *variant = writer->one->variant;
    GString *source = writer->source;

    g_string_append_printf(source, "\nstatic const struct latput_row latput_rows_%u[] = {",
                           variant_number(writer));
    for (guint i = 0, line = 0; i < variant->rows->len; i++) {
        const Row *row = &g_array_index(variant->rows, Row, i);
        if (i == 0 || row->line != line + 1)
            diagnostics_mark(source, origin_new(workload->file, row->line));
        line = row->line;
        g_string_append_c(source, '{');
        const char *value = row->values;
        for (guint column = 0; column < workload->prototype->parameters->len; column++) {
            const Parameter *parameter = prototype_parameter(workload->prototype, column);
            if (!workload_is_column(workload, variant, parameter))
                continue;
            const char *end = syntax_find(value, ",");
            g_string_append_printf(source, ".%s=%.*s,", parameter->name, (int)(end - value), value);
            value = end + (*end != '\0');
        }
        g_string_append_printf(source, ".latput_line=%u},\n", line);
    }
    g_string_append(source, "};");
}

/* Defines what the source NAME needs, of element type TYPE, and appends its initializer to LIST. */
static void write_source(const struct writer *writer, const Spec *spec, const char *name,
                         const char *type, const char *offset, GString *list)
{
    static const char *const draws[] = {"DEFAULT", "CHOICE",     "SEQUENCE",
                                        "UNIFORM", "LOGUNIFORM", "BITS"};
    GString *source = writer->source;

    diagnostics_mark(source, spec->origin);
    diagnostics_mark(list, spec->origin);
    g_string_append_printf(list, "{LATPUT_%s, {\"%s\", %s, LATPUT_TYPE(%s)}", draws[spec->kind],
                           spec->name, offset, type);
    if (spec->kind == SPEC_CHOICE || spec->kind == SPEC_FILE) {
        g_string_append_printf(source, "static const %s %s_values[] = {", type, name);
        for (char **value = spec->values; *value; value++)
            g_string_append_printf(source, "%s,%s", *value, spec->kind == SPEC_FILE ? "\n" : "");
        g_string_append(source, "};");
        g_string_append_printf(list, ", %s_values, sizeof %s_values / sizeof(%s)", name, name,
                               type);
    } else if (spec->kind == SPEC_UNIFORM || spec->kind == SPEC_LOGUNIFORM) {
        g_string_append_printf(list, ", .low = %s, %s", spec->values[0], spec->values[1]);
    }
    g_string_append(list, "}");
}

static void write_scalar(const struct writer *writer, const Spec *spec, const char *name,
                         GString *list)
{
    g_autofree char *member = source_member(writer->harness, writer->one, spec);
    g_autofree char *offset = g_strdup_printf("offsetof(struct latput_row, %s)", member);
    gboolean is_part = strpbrk(member, ".[") != NULL;
    g_autofree char *type =
        is_part ? g_strconcat(name, "_type", NULL) : g_strconcat("latput_type_", member, NULL);

    diagnostics_mark(writer->source, spec->origin);
    if (is_part)
        g_string_append_printf(writer->source, "LATPUT_PATTERN(%s, LATPUT_MEMBER_TYPE(%s));", type,
                               member);
    write_source(writer, spec, name, type, offset, list);
    g_string_append_c(list, ',');
}

/* What the pointer's type says, where it says something that is sure to be complete. */
static const char *element_type(const Spec *spec, const Parameter *parameter)
{
    const char *pointee = parameter->pointee;

    if (spec->type || spec->kind == SPEC_OUTPUT)
        return spec->type ? spec->type : pointee;
    if (pointee &&
        g_regex_match_simple(
            "^(_Bool|bool|wchar_t|size_t|_Float\\d+|__m\\d+[di]?|u?int\\d+_t|\\w+\\dx\\d+_t|"
            "(\\s*(float|double|_Complex|complex|int|long|short|(un)?signed))+)$",
            pointee, G_REGEX_RAW, 0))
        return pointee;
    return "unsigned char";
}

static char *shape_part(const struct writer *writer, const Spec *spec, int part, const char *type)
{
    g_autofree char *variable = g_strconcat(spec->name, ".", shape_names[part], NULL);

    if (specs_find(writer->one->specs, variable))
        return g_strconcat("latput_row->", g_strdelimit(variable, ".", '$'), NULL);
    if (spec->kind == SPEC_OUTPUT && part == SHAPE_LENGTH)
        return g_strdup_printf("sizeof(%s)", type);
    return g_strdup(spec->shape[part] ? spec->shape[part] : "0");
}

static void write_buffer(const struct writer *writer, const Spec *spec, const char *name,
                         GString *list)
{
    int index = prototype_find(prototype_of(writer), spec->name);
    const Parameter *parameter = prototype_parameter(prototype_of(writer), index);
    const char *role = spec->role                   ? spec->role
                       : spec->kind == SPEC_OUTPUT  ? "out"
                       : parameter->points_to_const ? "in"
                                                    : "may_write";
    g_autofree char *type = g_strconcat(name, "_type", NULL),
                    *init = source_init_text(writer->harness);
    g_autofree char *upper_role = g_ascii_strup(role, -1);
    g_autoptr(Spec) fill =
        spec->fill ? spec_ref(spec->fill) : spec_new(spec->name, SPEC_DEFAULT, spec->origin);
    g_autoptr(GString) parts = g_string_new(NULL);
    GString *source = writer->source;

    for (int part = 0; part < SHAPE_PARTS; part++) {
        g_autofree char *expression = shape_part(writer, spec, part, type);
        g_string_append_printf(parts, "%s, ", expression);
    }
    diagnostics_mark(source, spec->origin);
    g_string_append_printf(
        source,
        "_Static_assert(LATPUT_CLASS(latput_type_%s) == 5, \"%s is not a pointer\");"
        " LATPUT_PATTERN(%s, %s); static void %s(const void *latput_any, struct latput_shape "
        "*latput_shape) {",
        spec->name, spec->name, type, element_type(spec, parameter), name);
    source_bind(source, writer->harness, parts->str);
    g_string_append_printf(source, " *latput_shape = (struct latput_shape){%s}; }", parts->str);
    g_string_append_printf(list, "{%d, %d, %d, LATPUT_%s, %s, ", index, spec->kind == SPEC_STRING,
                           syntax_mentions(init, spec->name), upper_role, name);
    write_source(writer, fill, name, type, "0", list);
    g_string_append(list, "},");
}

/* Without --per: the elements of the first buffer whose size can vary, or a vector's lanes. */
static Phrase implied_per(const struct writer *writer, const char **unit)
{
    const Prototype *prototype = prototype_of(writer);

    *unit = "element";
    for (guint i = 0; i < prototype->parameters->len; i++) {
        const Parameter *parameter = prototype_parameter(prototype, i);
        const Spec *spec = specs_find(writer->one->specs, parameter->name);
        if (!parameter->is_pointer &&
            g_regex_match_simple("\\b__m\\d+d?\\b|\\dx\\d+_t", parameter->declaration, G_REGEX_RAW,
                                 0) &&
            !g_regex_match_simple("\\dx\\d+x\\d", parameter->declaration, G_REGEX_RAW, 0))
            return (Phrase){
                g_strdup_printf("sizeof %s / sizeof %s[0]", parameter->name, parameter->name),
                prototype->origin};
        if (!spec || !spec->shape[SHAPE_LENGTH])
            continue;
        const char *type = element_type(spec, parameter);
        g_autofree char *length = shape_part(writer, spec, SHAPE_LENGTH, type);
        if (!g_regex_match_simple("(?<!\\w)(?!sizeof)[A-Za-z_]", length, G_REGEX_RAW, 0))
            continue;
        if (g_regex_match_simple("char$|int8_t", type, G_REGEX_RAW, 0))
            *unit = "byte";
        return (Phrase){g_strdup_printf("(%s) / (double)sizeof(%s)", length,
                                        spec->kind == SPEC_STRING ? "char" : type),
                        spec->origin};
    }
    return (Phrase){0};
}

static void write_per(const struct writer *writer, GString *inputs)
{
    const Harness *harness = writer->harness;
    Phrase per = harness->options->per ? (Phrase){harness->options->per, origin_new("--per", 0)}
                                       : harness->workload->per;
    const char *unit = per.text;
    g_autofree char *implied = per.text ? NULL : (per = implied_per(writer, &unit)).text;

    if (!per.text) {
        g_string_append(inputs, "0, 0, ");
        return;
    }
    diagnostics_mark(writer->source, per.origin);
    g_string_append_printf(writer->source, "static double latput_per_%u(const void *latput_any) {",
                           writer->number);
    source_bind(writer->source, harness, per.text);
    g_string_append_printf(writer->source, " return %s; }", implied ? implied : per.text);
    quote_c_string(inputs, unit);
    g_string_append_printf(inputs, ", latput_per_%u, ", writer->number);
}

static void append_rows(const struct writer *writer, GString *inputs)
{
    const Case *one = writer->one,
               *before = writer->number ? writer->harness->cases->pdata[writer->number - 1] : NULL;

    if (!one->uses_rows) {
        g_string_append(inputs, "0, 0, 0, 0");
        return;
    }
    if (!before || before->variant != one->variant)
        write_rows(writer);
    g_string_append_printf(inputs, "latput_rows_%u, %u, offsetof(struct latput_row, latput_line), ",
                           variant_number(writer), one->variant->rows->len);
    g_autofree char *file = g_path_get_basename(writer->harness->workload->file);
    quote_c_string(inputs, file);
}

void source_write_inputs(GString *source, const Harness *harness, guint number)
{
    const struct writer writer = {source, harness, harness->cases->pdata[number], number};
    g_autoptr(GString) inputs = g_string_new(NULL), scalars = g_string_new(NULL),
                       buffers = g_string_new(NULL);
    json_auto_t *description = head_inputs(harness, writer.one);
    guint buffer_count = 0;

    append_rows(&writer, inputs);
    for (guint i = 0; i < writer.one->specs->len; i++) {
        const Spec *spec = writer.one->specs->pdata[i];
        g_autofree char *name = g_strdup_printf("latput_source_%u_%u", number, i);
        buffer_count += spec_is_buffer(spec);
        if (spec_is_buffer(spec))
            write_buffer(&writer, spec, name, buffers);
        else
            write_scalar(&writer, spec, name, scalars);
    }
    g_string_append_printf(inputs, ", %d, latput_sources_%u, %u, latput_buffers_%u, %u, %u, ",
                           case_is_trace(writer.one), number, writer.one->specs->len - buffer_count,
                           number, buffer_count, writer.one->chained);
    write_per(&writer, inputs);
    quote_json_members(inputs, description);
    g_string_append_printf(source,
                           "\nstatic const struct latput_source latput_sources_%u[] = {%s{0}};"
                           "\nstatic const struct latput_buffer latput_buffers_%u[] = {%s{0}};"
                           "\nstatic const struct latput_inputs latput_inputs_%u = {%s};",
                           number, scalars->str, number, buffers->str, number, inputs->str);
}
