#include "harness/source.h"

#include "base/assets.h"
#include "harness/diagnostics.h"
#include "harness/head.h"
#include "harness/quote.h"

char *source_member(const Harness *harness, const Case *one, const Spec *spec)
{
    char *member = g_strdup(spec->name);
    return case_is_variable(one, harness->workload->prototype, spec)
               ? g_strdelimit(member, ".", '$')
               : member;
}

/* The parameters, then the variables of all cases. */
static GPtrArray *members_of(const Harness *harness)
{
    const Prototype *prototype = harness->workload->prototype;
    GPtrArray *members = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < prototype->parameters->len; i++)
        g_ptr_array_add(members, g_strdup(prototype_parameter(prototype, i)->name));
    for (guint number = 0; number < harness->cases->len; number++) {
        const Case *one = harness->cases->pdata[number];
        for (guint i = 0; i < one->specs->len; i++) {
            g_autofree char *member = source_member(harness, one, one->specs->pdata[i]);
            if (case_is_variable(one, prototype, one->specs->pdata[i]) &&
                !g_ptr_array_find_with_equal_func(members, member, g_str_equal, NULL))
                g_ptr_array_add(members, g_steal_pointer(&member));
        }
        /* Later points of a sweep have the same names. */
        while (number + 1 < harness->cases->len &&
               ((Case *)harness->cases->pdata[number + 1])->variant == one->variant)
            number++;
    }
    return members;
}

void source_bind(GString *source, const Harness *harness, const char *text)
{
    g_autoptr(GPtrArray) members = members_of(harness);

    g_string_append(source, " const struct latput_row *latput_row = latput_any;");
    for (guint i = 0; i < members->len; i++) {
        const char *name = members->pdata[i];
        if (syntax_mentions(text, name))
            g_string_append_printf(source, " __auto_type %s = latput_row->%s;", name, name);
    }
}

char *source_init_text(const Harness *harness)
{
    const char *own = harness->workload->init.text, *given = harness->options->init;
    return own || given ? g_strconcat(own ? own : "", ";", given ? given : "", NULL) : NULL;
}

/* Users expect these without --include; each costs compile time, so only where they show. */
static void write_implied_includes(GString *source, const GString *rest)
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
        if (g_regex_match_simple(implied[i].pattern, rest->str, G_REGEX_RAW, 0))
            g_string_append_printf(source, "#include <%s>\n", implied[i].header);
}

static void write_includes(GString *source, const Harness *harness)
{
    const Workload *workload = harness->workload;
    const GArray *lists[] = {workload->includes, workload->sources};

    for (char **header = harness->options->includes; header && *header; header++) {
        g_autofree char *name = g_strstrip(g_strdelimit(g_strdup(*header), "<>\"\n", ' '));
        diagnostics_mark(source, origin_new("--include", 0));
        g_string_append_printf(source, "#include \"%s\"\n", name);
    }
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len; i++) {
            const Phrase *header = &g_array_index(lists[list], Phrase, i);
            diagnostics_mark(source, header->origin);
            g_string_append_printf(source, "#include \"%s\"\n", header->text);
        }
}

static void append_parameters(GString *source, const Prototype *prototype)
{
    guint named = 0;

    g_string_append_c(source, '(');
    for (;
         named < prototype->parameters->len && !prototype_parameter(prototype, named)->is_variadic;
         named++)
        g_string_append_printf(source, "%s%s", named ? ", " : "",
                               prototype_parameter(prototype, named)->declaration);
    g_string_append(source, prototype->has_ellipsis ? ", ...)" : named ? ")" : "void)");
}

static void append_arguments(GString *source, const Prototype *prototype, const char *prefix)
{
    g_string_append_c(source, '(');
    for (guint i = 0; i < prototype->parameters->len; i++)
        g_string_append_printf(source, "%s%s%s", i ? ", " : "", prefix,
                               prototype_parameter(prototype, i)->name);
    g_string_append_c(source, ')');
}

/* Where the header has only a macro, such as isfinite, a function around it is timed. */
static void write_macro_wrapper(GString *source, const Prototype *prototype, const char *result)
{
    const char *name = prototype->name;

    g_string_append_printf(source, "\n#ifdef %s", name);
    diagnostics_mark(source, prototype->origin);
    g_string_append_printf(source, "static %s latput_macro", result);
    append_parameters(source, prototype);
    g_string_append_printf(source, " { %s%s", prototype->result ? "return " : "", name);
    append_arguments(source, prototype, "");
    g_string_append_printf(source, "; }\n#undef %s\n#define %s latput_macro\n#endif\n", name, name);
}

static void write_function_type(GString *source, const Harness *harness)
{
    const Prototype *prototype = harness->workload->prototype;
    const char *result = prototype->result ? prototype->result : "void";

    diagnostics_mark(source, prototype->origin);
    if (harness->header_declares) {
        g_string_append_printf(source, "typedef __typeof__(%s) latput_function;", prototype->name);
        return;
    }
    g_string_append_printf(source, "typedef %s latput_function", result);
    append_parameters(source, prototype);
    g_string_append_c(source, ';');
    if (harness->workload->header_may_declare)
        write_macro_wrapper(source, prototype, result);
}

static void write_row(GString *source, const Harness *harness)
{
    const Prototype *prototype = harness->workload->prototype;
    g_autoptr(GPtrArray) members = members_of(harness);

    diagnostics_mark(source, prototype->origin);
    g_string_append(source, "struct latput_row {");
    for (guint i = 0; i < members->len; i++)
        if (i < prototype->parameters->len)
            g_string_append_printf(source, " %s;", prototype_parameter(prototype, i)->declaration);
        else
            g_string_append_printf(source, " long long %s;", (char *)members->pdata[i]);
    g_string_append(source, " unsigned latput_line; };");
    for (guint i = 0; i < members->len; i++)
        g_string_append_printf(source, " LATPUT_PATTERN(latput_type_%s, LATPUT_MEMBER_TYPE(%s));",
                               (char *)members->pdata[i], (char *)members->pdata[i]);
    g_string_append(source, " static const struct latput_argument latput_arguments[] = {");
    for (guint i = 0; i < members->len; i++) {
        const char *member = members->pdata[i];
        g_autofree char *name = g_strdelimit(g_strdup(member), "$", '.');
        g_string_append_printf(
            source, "{\"%s\", offsetof(struct latput_row, %s), LATPUT_TYPE(latput_type_%s)}, ",
            name, member, member);
    }
    g_string_append_printf(source, "{0}}; enum { latput_argument_count = %u };", members->len);
}

static void write_caller(GString *source, const Prototype *prototype)
{
    g_autoptr(GString) call = g_string_new("((latput_function *)latput_target)");

    append_arguments(call, prototype, "((const struct latput_row *)latput_any)->");
    diagnostics_mark(source, prototype->origin);
    if (prototype->result)
        g_string_append_printf(source, "LATPUT_CALLER_WITH_RESULT(%s);", call->str);
    else
        g_string_append_printf(source, "LATPUT_CALLER_WITHOUT_RESULT(%s);", call->str);
}

static void write_hook(GString *source, const Harness *harness, const char *name,
                       const Phrase *phrases, size_t count)
{
    g_autoptr(GString) all = g_string_new(NULL);

    for (size_t i = 0; i < count; i++)
        g_string_append_printf(all, "%s;", phrases[i].text ? phrases[i].text : "");
    diagnostics_mark_ours(source);
    g_string_append_printf(source, "static void %s(const void *latput_any) {", name);
    source_bind(source, harness, all->str);
    for (size_t i = 0; i < count; i++)
        if (phrases[i].text) {
            diagnostics_mark(source, phrases[i].origin);
            g_string_append_printf(source, "%s\n;", phrases[i].text);
        }
    g_string_append(source, "}");
}

static void write_signature(GString *source, const Harness *harness)
{
    const Workload *workload = harness->workload;
    const CaseOptions *options = harness->options;
    g_autofree char *init = source_init_text(harness);
    gboolean reset_uses_arguments = FALSE;

    for (guint i = 0; i < workload->prototype->parameters->len; i++)
        reset_uses_arguments |=
            syntax_mentions(options->reset, prototype_parameter(workload->prototype, i)->name);
    if (init)
        write_hook(source, harness, "latput_init",
                   (Phrase[]){workload->init, {options->init, origin_new("--init", 0)}}, 2);
    if (options->reset)
        write_hook(source, harness, "latput_reset",
                   &(Phrase){options->reset, origin_new("--reset", 0)}, 1);
    diagnostics_mark_ours(source);
    g_string_append_printf(source, "LATPUT_SIGNATURE(%s, %d, latput_caller, %s, %s, %d);\n",
                           workload->prototype->result ? "LATPUT_TYPE(latput_result)" : "{0}",
                           workload->only_sign_counts || options->only_sign_counts,
                           init ? "latput_init" : "0", options->reset ? "latput_reset" : "0",
                           reset_uses_arguments);
}

static void write_finder(GString *source, const Harness *harness, guint number)
{
    const Target *target = harness->targets->pdata[number];

    diagnostics_mark(source, harness->workload->prototype->origin);
    if (target->library) {
        g_string_append_printf(source, "LATPUT_LOADED(latput_find_%u, ", number);
        quote_c_string(source, target->library);
        g_string_append_printf(source, ", \"%s\")", target->symbol);
    } else {
        g_string_append_printf(source, "LATPUT_LINKED(latput_find_%u, %s)", number, target->symbol);
    }
}

static void write_jobs(GString *source, const Harness *harness)
{
    diagnostics_mark_ours(source);
    g_string_append(source, "static const struct latput_job latput_jobs[] = {\n");
    for (guint number = 0; number < harness->cases->len; number++)
        for (guint i = 0; i < harness->targets->len; i++) {
            const Target *target = harness->targets->pdata[i];
            json_auto_t *head = head_of(harness, harness->cases->pdata[number], target);
            g_string_append_c(source, '{');
            quote_c_string(source, target->name);
            g_string_append(source, ", ");
            quote_json_members(source, head);
            g_string_append_printf(source,
                                   ", &latput_signature, &latput_inputs_%u, latput_find_%u, %d},\n",
                                   number, i, harness->as_rivals && i > 0);
        }
    g_string_append_printf(source, "};\nLATPUT_SUITE(%u, %u);\n",
                           harness->cases->len * harness->targets->len, harness->batch);
}

void source_write(GString *source, const Harness *harness, const char *architecture)
{
    g_autofree char *types = g_strdup_printf("arch/%s/harness.h", architecture);
    g_autoptr(GString) rest = g_string_new(NULL);

    write_includes(rest, harness);
    write_function_type(rest, harness);
    write_row(rest, harness);
    write_caller(rest, harness->workload->prototype);
    write_signature(rest, harness);
    for (guint i = 0; i < harness->targets->len; i++)
        write_finder(rest, harness, i);
    for (guint i = 0; i < harness->cases->len; i++)
        source_write_inputs(rest, harness, i);

    g_string_append(source, "#include <stdint.h>\n");
    g_string_append(source, asset_text("src/harness/macros.h"));
    g_string_append(source, asset_text(types));
    write_implied_includes(source, rest);
    g_string_append_len(source, rest->str, (gssize)rest->len);
    write_jobs(source, harness);
}
