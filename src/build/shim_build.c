#include "build/shim_build.h"

#include "base/text.h"
#include "build/declarations.h"
#include "build/diagnostics.h"
#include "build/source_names.h"

struct attempt {
    Unit *unit;
    Declarations declarations;
    gboolean is_guess; /* the compiler has not asked for these declarations */
};

static void attempt_free(gpointer any)
{
    declarations_clear(&((struct attempt *)any)->declarations);
    g_free(any);
}

static gboolean is_own_name(const Unit *unit, const char *name)
{
    return prototype_find(unit->workload->prototype, name) >= 0 || specs_find(unit->specs, name);
}

/* Without headers or declarations of its own, it lacks all that it uses. That saves a compile. */
static void guess(struct attempt *attempt)
{
    const Unit *unit = attempt->unit;

    if (unit_header(unit, 0) || !(unit->links_shim || unit->may_link_shim) ||
        syntax_mentions(unit->shim->str, "extern"))
        return;
    g_autoptr(GPtrArray) names = source_identifiers(unit->shim->str);
    for (guint i = 0; i < names->len; i++)
        if (!is_own_name(unit, names->pdata[i]))
            attempt->is_guess |= declarations_add_known(&attempt->declarations, names->pdata[i]);
}

/* Warnings tell of calls without a declaration, so none may be silenced, or be fatal. */
static void ask_for_warnings(Step *step)
{
    step_remove(step, "^-(w|Werror.*|Wfatal-errors|pedantic-errors)$");
    step_add(step, "-Wimplicit-function-declaration", "-Wno-error=implicit-function-declaration",
             "-Wint-conversion", "-Wno-error=int-conversion", "-Wconversion",
             "-Wno-sign-conversion", "-fdiagnostics-color=never", NULL);
}

static void queue(const struct attempt *attempt)
{
    Unit *unit = attempt->unit;
    g_autoptr(GString) source = g_string_new(NULL);

    diagnostics_append(source, OUR_ORIGIN,
                       "#define LATPUT_QUOTE(NAME) #NAME\n"
                       "#define LATPUT_ALIAS(NAME) __attribute__((alias(LATPUT_QUOTE(NAME))))");
    unit_write_types(unit, source);
    declarations_write(&attempt->declarations, source);
    Step *step = unit_compile(unit, g_string_append(source, unit->shim->str));
    /* Constants alone call nothing, and there may be millions of them to warn about. */
    if (unit->links_shim || unit->may_link_shim || attempt->declarations.names->len > 0)
        ask_for_warnings(step);
    unit->shim_step = step;
}

/* Whether it has added anything. Once a header is added, the compiler must say what is left. */
static gboolean declare_missing(struct attempt *attempt)
{
    Declarations *declarations = &attempt->declarations;
    Unit *unit = attempt->unit;
    g_autoptr(GArray) missing = diagnostics_undeclared(unit->shim_step->output);
    guint32 headers = declarations->libc_headers;
    gboolean added = FALSE, did_anything = FALSE;

    for (guint i = 0; i < missing->len && !unit->error; i++) {
        const Undeclared *it = &g_array_index(missing, Undeclared, i);
        /* An included source may call what it never declares, as old C does. */
        if (unit->workload->sources->len > 0 && !syntax_mentions(unit->shim->str, it->name))
            continue;
        if (declarations->libc_headers == headers)
            declarations_add_missing(declarations, it->name, it->is_called, &did_anything,
                                     &unit->error);
        else if (it->is_called)
            declarations_add_known(declarations, it->name);
        added |= did_anything;
    }
    return added && !unit->error;
}

static void explain_assignment(GError **error)
{
    if (!*error ||
        !g_regex_match_simple("read-only variable|assign to variable|address of register",
                              (*error)->message, G_REGEX_RAW, 0))
        return;
    g_autoptr(GError) cause = g_steal_pointer(error);
    bad_input(error,
              "%s\nA hook cannot change an argument: give it its value with --arg, as in --arg "
              "'NAME=once(EXPRESSION)'",
              cause->message);
}

/* Returns whether it must be compiled again. */
static gboolean review(struct attempt *attempt)
{
    Unit *unit = attempt->unit;
    const Step *step = unit->shim_step;
    const Code *code = attempt->declarations.code;

    if (attempt->is_guess && !step->succeeded) {
        attempt->is_guess = FALSE;
        declarations_clear(&attempt->declarations);
        declarations_init(&attempt->declarations, code, unit);
        return TRUE;
    }
    if (declare_missing(attempt))
        return TRUE;
    if (!unit->error && declarations_check_uses(&attempt->declarations, step->output, &unit->error))
        toolchain_check(code->tools, step, &unit->error);
    explain_assignment(&unit->error);
    return FALSE;
}

static struct attempt *first_attempt(const Code *code, Unit *unit)
{
    struct attempt *attempt = g_new0(struct attempt, 1);

    attempt->unit = unit;
    declarations_init(&attempt->declarations, code, unit);
    guess(attempt);
    return attempt;
}

gboolean shim_build(const Code *code, const GPtrArray *units, GError **error)
{
    g_autoptr(GPtrArray) attempts = g_ptr_array_new_with_free_func(attempt_free);

    for (guint i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        if (!unit->error && unit->links_shim)
            unit_own_program(unit);
        if (!unit->error && (unit->links_shim || unit->shim->len > 0))
            g_ptr_array_add(attempts, first_attempt(code, unit));
    }
    while (attempts->len > 0) {
        for (guint i = 0; i < attempts->len; i++)
            queue(attempts->pdata[i]);
        if (!toolchain_run(code->tools, error))
            return FALSE;
        for (guint i = attempts->len; i-- > 0;)
            if (!review(attempts->pdata[i]))
                g_ptr_array_remove_index(attempts, i);
    }
    return TRUE;
}
