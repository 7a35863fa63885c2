#include "build/inline.h"

#include "base/text.h"
#include "build/diagnostics.h"
#include "build/shim.h"

#define TYPE_SECTION ".latput_type"

static const char *const scalar_types[] = {"void",
                                           "_Bool",
                                           "char",
                                           "signed char",
                                           "unsigned char",
                                           "short",
                                           "unsigned short",
                                           "int",
                                           "unsigned",
                                           "long",
                                           "unsigned long",
                                           "long long",
                                           "unsigned long long",
                                           "__int128",
                                           "unsigned __int128",
                                           "float",
                                           "double",
                                           "long double",
                                           "float _Complex",
                                           "double _Complex"};

/* gcc copies it into the assembly around an asm statement, and escapes nothing. */
static Origin origin_of(const Target *target)
{
    g_autofree char *text = g_strdelimit(g_strdup(target->name), "\"\\\n", ' ');

    return (Origin){text_format("expression '%.200s'", text)};
}

/* The scalar types, then each parameter's, and last any pointer. */
static void write_type_question(const Unit *unit, GString *source)
{
    const Prototype *prototype = unit->workload->prototype;

    unit_write_types(unit, source);
    diagnostics_append(source, prototype->origin, "void latput_question");
    unit_write_parameters(unit, source, TRUE, TRUE);
    g_string_append(source, " { typedef __typeof__(((void)0, ");
    for (guint i = 0; i < unit->target_count; i++)
        diagnostics_append(source, origin_of(&unit->targets[i]),
                           i + 1 < unit->target_count ? "0 ? (%s\n) :" : "(%s\n)",
                           unit->targets[i].name);
    diagnostics_append(source, OUR_ORIGIN, ")) latput_type;");
    for (guint i = 0; i < unit->target_count; i++)
        diagnostics_append(
            source, origin_of(&unit->targets[i]),
            "_Static_assert(__builtin_types_compatible_p(__typeof__(((void)0, (%s\n))), "
            "latput_type) || !_Generic((latput_type *)0, float *: 1, double *: 1, long double *: "
            "1, default: 0), \"another expression is of a wider real type, and converting this one "
            "would be timed; cast one of them\");",
            unit->targets[i].name);
    diagnostics_append(source, OUR_ORIGIN,
                       "static const int latput_answer __attribute__((used, section(\"" TYPE_SECTION
                       "\"))) = ");
    guint number = 0;
    for (; number < G_N_ELEMENTS(scalar_types) + prototype->parameters->len; number++)
        g_string_append_printf(source, "__builtin_types_compatible_p(latput_type, %s) ? %u : ",
                               number < G_N_ELEMENTS(scalar_types)
                                   ? scalar_types[number]
                                   : unit_name(unit, "type", number - G_N_ELEMENTS(scalar_types)),
                               number);
    g_string_append_printf(
        source,
        "__builtin_classify_type(__builtin_choose_expr(__builtin_types_compatible_p(latput_type, "
        "void), 0, *(latput_type *)0)) == __builtin_classify_type((void *)0) ? %u : -1; }",
        number);
}

gboolean inline_choose_result(Unit *unit, GError **error)
{
    Prototype *prototype = unit->workload->prototype;
    g_autoptr(GString) source =
        g_string_new("#include <math.h>\n#include <stdlib.h>\n#include <string.h>\n");
    int answer = -1;

    write_type_question(unit, source);
    Step *step = unit_compile(unit, source);
    /* An undeclared function would pass for one that returns an int. */
    step_remove(step, "^-w$");
    step_add(step, "-Werror=implicit-function-declaration", NULL);
    if (!toolchain_run(unit->tools, error) || !toolchain_check(unit->tools, step, error))
        return FALSE;
    g_autoptr(Object) object = object_open(step->product);
    g_autoptr(GBytes) bytes = object_section(object, TYPE_SECTION);
    if (g_bytes_get_size(bytes) == sizeof answer)
        memcpy(&answer, g_bytes_get_data(bytes, NULL), sizeof answer);
    if (answer < 0)
        return bad_input(error, "say what type the expression has, by giving a whole prototype, as "
                                "in '__m128 f(float x)'");
    const guint parameter = answer - G_N_ELEMENTS(scalar_types);
    prototype_set_result(prototype,
                         answer < (int)G_N_ELEMENTS(scalar_types) ? scalar_types[answer]
                         : parameter == prototype->parameters->len
                             ? "const void *"
                             : text_format("__typeof__(%s%s)",
                                           prototype_parameter(prototype, parameter)->before,
                                           prototype_parameter(prototype, parameter)->after));
    return TRUE;
}

static const char *section_of(const Unit *unit, const Target *target)
{
    return text_format(".text.%s", unit_name(unit, "inline", target - unit->targets));
}

/* A section of its own keeps it in one piece. gcc would also merge it with an equal one. */
void inline_define(Unit *unit, Target *target)
{
    const char *result = unit->workload->prototype->result;
    g_autoptr(GString) text = g_string_new(NULL);

    diagnostics_append(text, origin_of(target),
                       "__attribute__((section(\"%s\"), flatten, no_icf)) %s LATPUT_NAME",
                       section_of(unit, target), result ? result : "void");
    unit_write_parameters(unit, text, TRUE, TRUE);
    g_string_append_printf(text, " { %s(%s\n); }", result ? "return " : "", target->name);
    target->linker_name = shim_define(unit, text->str);
    target->link = shim_link(unit, target->linker_name);
}

static gboolean matches(const char *pattern, const char *line)
{
    return g_regex_match_simple(pattern, line, G_REGEX_RAW, 0);
}

/* With single spaces, and without a comment. */
static const char *tidy(const char *line)
{
    g_autoptr(GRegex) noise =
        g_regex_new("(^#|\\s#\\s|\\s#[A-Z_]*$|//).*|\\s+", G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(noise, line, -1, 0, " ", 0, NULL);

    return text_intern(g_strstrip(text));
}

static gboolean is_instruction(const char *line)
{
    return *line && !matches("^[.\\w$]+:$", line) &&
           !matches("^\\.(cfi_|loc\\b|file\\b|p2align|b?align|(intel|att)_syntax)", line);
}

/* Of the registers in TEXT, such as %xmm3 or d3. */
static guint32 vectors_in(const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new("\\b(?:[xyz]mm|[bhsdqvz])(\\d\\d?)\\b",
                                          G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint32 vectors = 0;

    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        vectors |= 1U << g_ascii_strtoull(number, NULL, 10) % 32;
    }
    return vectors;
}

/* In doubt, a body is not plain. */
static void note_statement(struct latput_body *body, const char *text)
{
    const char *last = strrchr(text, ',');
    /* AT&T's syntax has the destination last. */
    const char *written =
        strchr(text, '%') && last ? last : syntax_trimmed(text, text + strcspn(text, ","));

    body->uses_stack |= matches("\\b([re]?sp|push\\w?|callq?)\\b", text);
    body->is_plain &=
        strstr(text, ":lo12:.LC") ||
        (!matches(
             "^\\s*(\\.|j|call|loop|rep|vzero|f?xrstor|xlat|bl?r?\\s|b\\.?[a-z]{2}\\s|[ct]bn?z|"
             "ld|st)|^\\w*(div|sqrt)",
             text) &&
         (matches("^\\s*lea", text) || !matches("\\((?!%rip\\))|\\[(?!rip\\]|\\d+\\])", text)));
    body->vectors_named |= vectors_in(text);
    body->vectors_written |= vectors_in(written);
}

/* Copies the function in LINES to SOURCE, with its returns as jumps to one at its end. Returns the
 * line after it. */
static char **rewrite_body(char **lines, Target *target, const char *jump, GString *source)
{
    const char *end_label = text_format(".L%s_end", target->linker_name);
    char **end = lines, **last = lines;

    for (; *end && !matches(text_format("^\\s*\\.size\\s+%s,", target->linker_name), *end); end++)
        last = is_instruction(tidy(*end)) ? end : last;
    target->listing = json_array();
    for (char **line = lines; line < end; line++) {
        const char *text = tidy(*line);
        const gboolean returns = matches("^(repz? )?retq?$", text);
        if ((returns && line == last) ||
            matches("^(endbr64|bti c|hint #?34|\\.p2align|\\.align|\\.balign)\\b", text))
            continue;
        g_string_append_printf(source, "%s\n",
                               returns ? text_format("\t%s %s", jump, end_label) : *line);
        text = returns ? text_format("%s end", jump) : text;
        if (!is_instruction(text) && !matches("^(\\.L(BB)?[\\d_]+|\\d+):$", text))
            continue;
        g_auto(GStrv) statements = g_strsplit(text, ";", -1);
        for (char **statement = statements; *statement; statement++)
            if (*g_strstrip(*statement)) {
                note_statement(target->body, *statement);
                /* It may lead to a label of the original, or return in another way. */
                target->leaves_otherwise |=
                    matches("^(notrack )?((j\\w+|b) (?!\\.L|end$|\\d+[fb]$)|br |ret)", *statement);
                json_array_append_new(target->listing, text_to_json(*statement));
            }
    }
    g_string_append_printf(source, "%s:\n\tret\n.size %s, .-%s\n", end_label, target->linker_name,
                           target->linker_name);
    return end + (*end != NULL);
}

static char *rewrite_bodies(Unit *unit, const char *assembly)
{
    g_auto(GStrv) lines = g_strsplit(assembly, "\n", -1);
    GString *source = g_string_new(NULL);
    const char *jump = g_str_equal(unit->tools->architecture, "x86_64") ? "jmp" : "b";

    for (char **line = lines; *line;) {
        const char *text = *line++;
        g_string_append_printf(source, "%s\n", text);
        for (Target *target = unit->targets;
             g_str_has_prefix(text, SHIM_PREFIX) && target < unit->targets + unit->target_count;
             target++)
            if (g_str_has_prefix(text, text_format("%s:", target->linker_name))) {
                /* The first register takes the result, and some instructions write it unnamed. */
                target->body =
                    job_file_copy(unit->session->file,
                                  &(struct latput_body){.is_plain = true, .vectors_written = 1},
                                  sizeof *target->body);
                line = rewrite_body(line, target, jump, source);
            }
    }
    return g_string_free(source, FALSE);
}

static void describe_body(const Unit *unit, Target *target, const Object *object)
{
    const char *section = section_of(unit, target);
    const Symbol *symbol = object_symbol(object, target->linker_name);
    g_autoptr(GArray) relocations = object_relocations(object, section);
    struct latput_fixup *fixups =
        job_file_reserve(unit->session->file, relocations->len * sizeof *fixups);

    for (guint i = 0; i < relocations->len; i++) {
        const GElf_Rela *entry = &g_array_index(relocations, GElf_Rela, i);
        fixups[i] = (struct latput_fixup){entry->r_offset - symbol->entry.st_value,
                                          GELF_R_TYPE(entry->r_info)};
    }
    target->body->bytes = symbol->entry.st_size;
    target->body->fixups = fixups;
    target->body->fixup_count = relocations->len;
    target->body = target->body->bytes <= LATPUT_MOST_BODY_BYTES && !target->leaves_otherwise
                       ? target->body
                       : NULL;
}

gboolean inline_finish(Unit *unit, GError **error)
{
    Toolchain *tools = unit->tools;
    Step *compile = toolchain_repeat(tools, unit->shim_step, ".s");
    g_autofree char *assembly = NULL;

    /* Nothing else may lead into a body, and it must come back to its own end. */
    step_add(compile, "-S", "-w", "-g0", "-fno-pie", "-fplt", "-ftls-model=local-exec",
             "-fno-jump-tables", "-fno-optimize-sibling-calls", "-fno-stack-protector",
             "-fno-asynchronous-unwind-tables", "-fno-unwind-tables", NULL);
    if (!toolchain_run(tools, error) || !toolchain_check(tools, compile, error) ||
        !g_file_get_contents(compile->product, &assembly, NULL, error))
        return FALSE;
    g_autofree char *source = rewrite_bodies(unit, assembly);
    if (!(unit->shim_object = toolchain_assemble(tools, source, error)))
        return FALSE;
    g_autoptr(Object) object = object_open(unit->shim_object);
    for (Target *target = unit->targets; target < unit->targets + unit->target_count; target++) {
        if (!target->listing || !object_symbol(object, target->linker_name))
            return bad_input(error, "the compiler's assembly has no body for '%s'", target->name);
        describe_body(unit, target, object);
    }
    return TRUE;
}
