#include "build/unit.h"

#include "base/assets.h"
#include "build/diagnostics.h"

GArray *unit_headers(const Unit *unit)
{
    const Workload *workload = unit->workload;
    GArray *headers = g_array_new(FALSE, FALSE, sizeof(Phrase));

    for (char **header = unit->options->includes; header && *header; header++) {
        Phrase phrase = {g_strstrip(g_strdelimit(*header, "<>\"\n", ' ')),
                         origin_new("--include", 0)};
        g_array_append_val(headers, phrase);
    }
    g_array_append_vals(headers, workload->includes->data, workload->includes->len);
    return g_array_append_vals(headers, workload->sources->data, workload->sources->len);
}

/* "(int a, ...)" without the names, "(a)" or "(int a)", by TYPES and NAMES. */
static void append_parameters(const Unit *unit, GString *source, gboolean types, gboolean names)
{
    const Prototype *prototype = unit->workload->prototype;
    guint count = 0;

    g_string_append_c(source, '(');
    for (;
         count < prototype->parameters->len && !prototype_parameter(prototype, count)->is_variadic;
         count++) {
        g_string_append(source, count ? ", " : "");
        if (types)
            g_string_append_printf(source, "latput_%u_type_%u ", unit->number, count);
        g_string_append(source, names ? prototype_parameter(prototype, count)->name : "");
    }
    g_string_append(source, !types                    ? ")"
                            : prototype->has_ellipsis ? ", ...)"
                            : count                   ? ")"
                                                      : "void)");
}

/* Where the header has only a macro, such as isfinite, a function around it is timed. */
static void write_macro_wrapper(const Unit *unit, GString *source, const char *result)
{
    const Prototype *prototype = unit->workload->prototype;
    const char *name = prototype->name;

    g_string_append_printf(source, "\n#ifdef %s", name);
    diagnostics_mark(source, prototype->origin);
    g_string_append_printf(source, "static %s latput_%u_macro", result, unit->number);
    append_parameters(unit, source, TRUE, TRUE);
    g_string_append_printf(source, " { %s%s", prototype->result ? "return " : "", name);
    append_parameters(unit, source, FALSE, TRUE);
    g_string_append_printf(source, "; }\n#undef %s\n#define %s latput_%u_macro\n#endif\n", name,
                           name, unit->number);
}

void unit_write_types(const Unit *unit, GString *source)
{
    const Prototype *prototype = unit->workload->prototype;
    const char *result = prototype->result ? prototype->result : "void";
    const guint number = unit->number;

    diagnostics_mark(source, prototype->origin);
    /* The comma turns a typedef of an array into the pointer that a function gets. */
    for (guint i = 0; i < prototype->parameters->len; i++)
        g_string_append_printf(
            source,
            "typedef %slatput_%u_declared_%u%s; "
            "typedef __typeof__(((void)0, *(latput_%u_declared_%u *)0)) latput_%u_type_%u; ",
            prototype_parameter(prototype, i)->before, number, i,
            prototype_parameter(prototype, i)->after, number, i, number, i);
    if (unit->header_declares) {
        g_string_append_printf(source, "typedef __typeof__(%s) latput_%u_function;",
                               prototype->name, number);
        return;
    }
    g_string_append_printf(source, "typedef %s latput_%u_function", result, number);
    append_parameters(unit, source, TRUE, FALSE);
    g_string_append_c(source, ';');
    if (unit->workload->header_may_declare)
        write_macro_wrapper(unit, source, result);
}

char *unit_part_type(const Unit *unit, const Spec *spec, int parameter)
{
    return g_strdup_printf("__typeof__((*(latput_%u_type_%d *)0)%s)", unit->number, parameter,
                           spec->name + syntax_identifier_length(spec->name));
}

/* Users expect these without --include; each costs compile time, so only where they show. */
static void write_implied_includes(GString *source, const GString *body)
{
    static const struct {
        const char *pattern, *header;
    } implied[] = {
        {"\\b(M_[A-Z0-9_]+|INFINITY|NAN|HUGE_VALF?)\\b", "math.h"},
        {"\\b(FLT|L?DBL)_[A-Z]", "float.h"},
        {"\\b(U?(INT|L?LONG|SHRT|CHAR))_M(AX|IN)\\b", "limits.h"},
        {"\\b(mem(set|cpy|move)|strn?cpy) *\\(", "string.h"},
        {"\\b(ssize_t|off_t)\\b", "sys/types.h"},
        {"\\bcomplex\\b", "complex.h"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(implied); i++)
        if (g_regex_match_simple(implied[i].pattern, body->str, G_REGEX_RAW, 0))
            g_string_append_printf(source, "#include <%s>\n", implied[i].header);
}

Step *unit_compile_step(const Unit *unit, const GString *body, const char *object, GError **error)
{
    g_autofree char *path = toolchain_path(unit->tools, ".c");
    g_autofree char *prelude =
        g_strdup_printf("arch/%s/prelude.h", toolchain_architecture(unit->tools));
    g_autoptr(GArray) headers = unit_headers(unit);
    g_autoptr(GString) source = g_string_new(NULL);

    diagnostics_mark_ours(source);
    g_string_append(source, "#undef _GNU_SOURCE\n#define _GNU_SOURCE 1\n#include <stdbool.h>\n"
                            "#include <stddef.h>\n#include <stdint.h>\n");
    g_string_append(source, asset_text(prelude));
    write_implied_includes(source, body);
    for (guint i = 0; i < headers->len; i++) {
        diagnostics_mark(source, g_array_index(headers, Phrase, i).origin);
        g_string_append_printf(source, "#include \"%s\"\n", g_array_index(headers, Phrase, i).text);
    }
    g_string_append_len(source, body->str, (gssize)body->len);
    if (!toolchain_write(path, source->str, source->len, error))
        return NULL;

    /* Hooks may call what no header declares, which newer compilers refuse by default. */
    Step *step = toolchain_compiler_with_flags(unit->tools);
    step_add(step, "-fPIE", "-w", "-Wno-int-conversion", "-Wno-implicit-function-declaration",
             "-Wno-incompatible-pointer-types", "-iquote", ".", "-c", path, "-o", object, NULL);
    step_add_all(step, "", unit->flags);
    if (unit->workload->folder)
        step_add(step, "-iquote", unit->workload->folder, NULL);
    return step;
}
