#include "build/undefined.h"

#include "base/text.h"
#include "build/system_libraries.h"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <unistd.h>

/* The region is above a program and the start of its heap, and within reach of 32-bit relocations.
 * Code may also index a symbol, a little backwards or a long way on. */
enum {
    REGION_START = 0x5f000000,
    REGION_BYTES = 1 << 29,
    MOST_SYMBOLS = 1 << 16,
    BYTES_BEFORE = 1 << 12,
    MOST_BYTES_AFTER = 1 << 24
};

/* All that have an address. They are the same in every program, as results do not say whose. */
static GPtrArray *placed;

/* Each halves one of the widest gaps, which keeps them as far apart as their number allows. */
static guint64 address_of(guint index)
{
    guint64 address = REGION_START + BYTES_BEFORE;

    for (guint64 step = REGION_BYTES / 2; index > 0; index /= 2, step /= 2)
        address += index % 2 * step;
    return address;
}

static guint64 place(const char *name)
{
    guint index;

    placed = placed ? placed : g_ptr_array_new();
    if (!g_ptr_array_find(placed, name, &index)) {
        index = placed->len;
        g_ptr_array_add(placed, (char *)name);
    }
    return address_of(index % MOST_SYMBOLS);
}

static const char *name_at(guint64 address)
{
    guint64 nearest = MOST_BYTES_AFTER;
    const char *name = NULL;

    for (guint i = 0; placed && i < placed->len; i++)
        if (address + BYTES_BEFORE - address_of(i) < nearest) {
            nearest = address + BYTES_BEFORE - address_of(i);
            name = placed->pdata[i];
        }
    return name;
}

guint undefined_collect(const char *output, GHashTable *names)
{
    /* A name with a version is one of a library that is missing, so it does not match. */
    g_autoptr(GRegex) shape = g_regex_new(
        "undefined (?:reference to [`']?|(?:hidden |protected )?symbol: )([\\w.$]+)(?:['\\s]|$)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint before = g_hash_table_size(names);

    for (g_regex_match(shape, output, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!g_str_has_prefix(name, "latput_"))
            g_hash_table_add(names, (char *)text_intern(name));
    }
    return g_hash_table_size(names) - before;
}

static gboolean is_in_every_runner(gpointer name, gpointer value, gpointer data)
{
    (void)value, (void)data;
    return system_defines(name);
}

/* This is what ldd -r does. None of the library's code runs. */
gboolean undefined_ask_loader(Toolchain *tools, const char *library, const char *library_path,
                              GHashTable *names, GError **error)
{
    static char *command[] = {"/usr/bin/env", "LD_TRACE_LOADED_OBJECTS=1", "LD_WARN=1",
                              "LD_BIND_NOW=1", NULL};
    Dl_info loader;

    if (!dladdr((void *)getauxval(AT_BASE), &loader) || access(command[0], X_OK) != 0)
        return TRUE;
    Step *step = toolchain_step(tools, command, NULL);
    step_add(step, loader.dli_fname, library, NULL);
    step->library_path = library_path;
    if (!toolchain_run(tools, error))
        return FALSE;
    if (!strstr(step->output, "=> not found"))
        undefined_collect(step->output, names);
    g_hash_table_foreach_remove(names, is_in_every_runner, NULL);
    return TRUE;
}

const char *undefined_message(const char *name)
{
    return text_format("the symbol '%s' is used but not defined; name the file or the -l library "
                       "that defines it",
                       name);
}

/* It keeps the region empty, and prints the name behind a fault, which is all that an emitted
 * program can tell. Its handler serves the user's constructors. It is linked last, so the second
 * constructor follows theirs, and leaves faults to the runner. */
static const char guard_source[] =
    "static struct sigaction before;\n"
    "void latput_name_undefined(const void *address) {\n"
    "    unsigned long nearest = MOST_BYTES_AFTER, i;\n"
    "    const char *name = 0;\n"
    "    for (i = 0; i < sizeof symbols / sizeof *symbols; i++) {\n"
    "        unsigned long offset = (unsigned long)address - symbols[i].start;\n"
    "        if (offset < nearest)\n"
    "            nearest = offset, name = symbols[i].name;\n"
    "    }\n"
    "    if (name)\n"
    "        dprintf(2, MESSAGE \"\\n\", name);\n"
    "}\n"
    "static void on_fault(int number, siginfo_t *details, void *context) {\n"
    "    latput_name_undefined(details->si_addr);\n"
    "    raise(number);\n"
    "}\n"
    "__attribute__((constructor(101))) static void guard(void) {\n"
    "    static struct sigaction action;\n"
    "    if (mmap(START, BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != START) {\n"
    "        dprintf(2, \"latput: \" MESSAGE \"\\n\", symbols->name);\n"
    "        _exit(2);\n"
    "    }\n"
    "    action.sa_sigaction = on_fault;\n"
    "    action.sa_flags = SA_SIGINFO | SA_RESETHAND;\n"
    "    sigaction(SIGSEGV, &action, &before);\n"
    "}\n"
    "__attribute__((constructor)) static void hand_over(void) {\n"
    "    struct sigaction now;\n"
    "    if (sigaction(SIGSEGV, 0, &now) == 0 && now.sa_sigaction == on_fault)\n"
    "        sigaction(SIGSEGV, &before, 0);\n"
    "}\n";

static const char *write_source(Toolchain *tools, const GList *names)
{
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text,
                    "#undef _GNU_SOURCE\n#define _GNU_SOURCE 1\n"
                    "#include <signal.h>\n#include <stdio.h>\n#include <sys/mman.h>\n"
                    "#include <unistd.h>\n#define START (void *)%d\n#define BYTES %d\n"
                    "#define MOST_BYTES_AFTER %d\n#define MESSAGE \"%s\"\n"
                    "static const struct { unsigned long start; const char *name; } symbols[] = {",
                    REGION_START, REGION_BYTES, MOST_BYTES_AFTER, undefined_message("%s"));
    for (const GList *name = names; name; name = name->next)
        g_string_append_printf(text, "{%" G_GUINT64_FORMAT ", \"%s\"},\n",
                               place(name->data) - BYTES_BEFORE, (char *)name->data);
    g_string_append_printf(text, "};\n%s", guard_source);
    return toolchain_source(tools, ".c", text->str);
}

void undefined_define(Toolchain *tools, Step *link, GHashTable *names)
{
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp);
    g_autoptr(GString) symbols = g_string_new(".section .note.GNU-stack, \"\", %progbits\n"),
                       exports = g_string_new("{");

    for (const GList *each = sorted; each; each = each->next) {
        const char *name = each->data;
        g_string_append_printf(symbols, ".globl \"%s\"\n.set \"%s\", %" G_GUINT64_FORMAT "\n", name,
                               name, place(name));
        g_string_append_printf(exports, "\"%s\";\n", name);
    }
    step_add(link, "-w", write_source(tools, sorted), toolchain_source(tools, ".s", symbols->str),
             NULL);
    /* For libraries that are only loaded. */
    if (!tools->is_static)
        step_add(link, "-Xlinker", "--dynamic-list", "-Xlinker",
                 toolchain_source(tools, ".list", g_string_append(exports, "};\n")->str), NULL);
}

static void explain(json_t *result, const char *error)
{
    static const char printed[] = "( after printing \"the symbol '[^']+' is used but not[^\"]*\")";
    const char *address =
                   json_string_value(json_object_get(json_object_get(result, "crash"), "address")),
               *quote = text_capture(printed, error),
               *name = address ? name_at(g_ascii_strtoull(address, NULL, 16))
                       : quote ? text_capture("'(.*)'", quote)
                               : NULL;

    if (!name)
        return;
    g_autoptr(GString) rest = g_string_new(error);
    if (quote)
        g_string_replace(rest, quote, "", 1);
    json_object_set_new(result, "error",
                        json_sprintf("%s (%s)", undefined_message(name), rest->str));
}

void undefined_explain(json_t *document)
{
    json_t *result;
    size_t i;

    json_array_foreach (json_object_get(document, "results"), i, result)
        if (placed && json_is_string(json_object_get(result, "error")))
            explain(result, json_string_value(json_object_get(result, "error")));
}
