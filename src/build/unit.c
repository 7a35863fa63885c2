#include "build/unit.h"

#include "base/assets.h"
#include "base/text.h"
#include "build/diagnostics.h"

const char *unit_name(const Unit *unit, const char *kind, guint index)
{
    return text_format("latput_%u_%s_%u", unit->number, kind, index);
}

const Phrase *unit_header(const Unit *unit, guint index)
{
    const GArray *includes = unit->workload->includes, *sources = unit->workload->sources;

    if (index < includes->len)
        return &g_array_index(includes, Phrase, index);
    index -= includes->len;
    return index < sources->len ? &g_array_index(sources, Phrase, index) : NULL;
}

void unit_write_parameters(const Unit *unit, GString *source, gboolean types, gboolean names)
{
    const Prototype *prototype = unit->workload->prototype;
    guint count = 0;

    g_string_append_c(source, '(');
    for (;
         count < prototype->parameters->len && !prototype_parameter(prototype, count)->is_variadic;
         count++) {
        g_string_append(source, count ? ", " : "");
        if (types)
            g_string_append_printf(source, "%s ", unit_name(unit, "type", count));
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
    const char *name = prototype->name, *wrapper = unit_name(unit, "macro", 0);

    g_string_append_printf(source, "\n#ifdef %s", name);
    diagnostics_append(source, prototype->origin, "static %s %s", result, wrapper);
    unit_write_parameters(unit, source, TRUE, TRUE);
    g_string_append_printf(source, " { %s%s", prototype->result ? "return " : "", name);
    unit_write_parameters(unit, source, FALSE, TRUE);
    g_string_append_printf(source, "; }\n#undef %s\n#define %s %s\n#endif\n", name, name, wrapper);
}

void unit_write_types(const Unit *unit, GString *source)
{
    const Prototype *prototype = unit->workload->prototype;
    const char *result = prototype->result ? prototype->result : "void";
    const char *function = unit_name(unit, "function", 0);

    /* The comma turns a typedef of an array into the pointer that a function gets. */
    for (guint i = 0; i < prototype->parameters->len; i++) {
        const Parameter *parameter = prototype_parameter(prototype, i);
        const char *declared = unit_name(unit, "declared", i);
        diagnostics_append(source, prototype->origin,
                           "typedef %s%s%s; typedef __typeof__(((void)0, *(%s *)0)) %s;",
                           parameter->before, declared, parameter->after, declared,
                           unit_name(unit, "type", i));
    }
    if (unit->header_declares) {
        diagnostics_append(source, prototype->origin, "typedef __typeof__(%s) %s;", prototype->name,
                           function);
        return;
    }
    diagnostics_append(source, prototype->origin, "typedef %s %s", result, function);
    unit_write_parameters(unit, source, TRUE, FALSE);
    g_string_append_c(source, ';');
    if (unit->workload->header_may_declare)
        write_macro_wrapper(unit, source, result);
}

const char *unit_part_type(const Unit *unit, const Spec *spec, int parameter)
{
    return text_format("__typeof__((*(%s *)0)%s)", unit_name(unit, "type", parameter),
                       spec_part(spec));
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
        {"\\b_mm\\d*_\\w+ *\\(", "immintrin.h"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(implied); i++)
        if (g_regex_match_simple(implied[i].pattern, body->str, G_REGEX_RAW, 0))
            g_string_append_printf(source, "#include <%s>\n", implied[i].header);
}

Step *unit_compile(const Unit *unit, const GString *body)
{
    Toolchain *tools = unit->tools;
    const Checkout *checkout = &tools->options->checkout;
    g_autoptr(GString) source = g_string_new(NULL);
    const Phrase *header;

    diagnostics_append(source, OUR_ORIGIN,
                       "#undef _GNU_SOURCE\n#define _GNU_SOURCE 1\n#include <stdbool.h>\n"
                       "#include <stddef.h>\n#include <stdint.h>\n%s",
                       asset_text(text_format("arch/%s/prelude.h", tools->architecture)));
    write_implied_includes(source, body);
    for (guint i = 0; (header = unit_header(unit, i)); i++)
        diagnostics_append(source, header->origin, "#include \"%s\"\n", header->text);
    g_string_append_len(source, body->str, (gssize)body->len);

    /* Hooks may call what no header declares, which newer compilers refuse by default. */
    Step *step = toolchain_compiler_with_flags(tools, ".o");
    step_add(step, "-fPIE", "-w", "-Wno-int-conversion", "-Wno-implicit-function-declaration",
             "-Wno-incompatible-pointer-types", "-iquote", checkout_path(checkout, "."), "-c",
             toolchain_source(tools, ".c", source->str), NULL);
    if (unit->workload->folder)
        step_add(step, "-iquote", checkout_path(checkout, unit->workload->folder), NULL);
    if (unit->workload->folder && checkout->folder)
        step_add(step, "-idirafter", text_absolute_path(unit->workload->folder), NULL);
    return step;
}

Program *unit_own_program(Unit *unit)
{
    return unit->program = unit->program ? unit->program : session_new_program(unit->session);
}
