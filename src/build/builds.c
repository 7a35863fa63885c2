#include "build/builds.h"

#include "base/text.h"
#include "build/code.h"

static void build_free(gpointer any)
{
    Build *build = any;
    toolchain_options_clear(&build->tools);
    g_strfreev(build->includes);
    g_strfreev(build->files);
    g_strfreev(build->functions);
    g_free(build);
}

GPtrArray *builds_new(void)
{
    return g_ptr_array_new_with_free_func(build_free);
}

static void append_word(GString *line, const char *start, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(line, " %s%s", start, quoted);
}

/* A header that git lacks, such as a generated one, is the work tree's. */
static void add_fallback(GString *flags, const Checkout *checkout, const char *folder)
{
    if (checkout_holds(checkout, folder))
        append_word(flags, "-idirafter ", text_absolute_path(folder));
}

static char **folders_in(const Checkout *checkout, char **folders, GString *flags)
{
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();

    for (; folders && *folders; folders++) {
        g_strv_builder_add(found, checkout_path(checkout, *folders));
        if (flags)
            add_fallback(flags, checkout, *folders);
    }
    return g_strv_builder_end(found);
}

/* With the paths of headers leading into the checkout. */
static void append_flags(GString *flags, const Checkout *checkout, char **words)
{
    for (; words && *words; words++) {
        const char *option =
            checkout->folder
                ? text_capture("^(-I|-L|-iquote|-isystem|-idirafter|-include|-imacros)", *words)
                : NULL;
        const char *path = !option                    ? NULL
                           : (*words)[strlen(option)] ? *words + strlen(option)
                                                      : words[1];
        if (!path) {
            append_word(flags, "", *words);
            continue;
        }
        words += path == words[1];
        const char *old = checkout_path(checkout, path);
        append_word(flags, text_format("%s ", option),
                    g_file_test(old, G_FILE_TEST_EXISTS) || g_str_equal(option, "-L") ? old
                    : g_file_test(path, G_FILE_TEST_EXISTS) ? text_absolute_path(path)
                                                            : path);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            add_fallback(flags, checkout, path);
    }
}

/* The compiler comes first, unless the command has only flags. */
static gboolean take_command(ToolchainOptions *tools, GString *flags, const char *command,
                             GError **error)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GString) compiler = g_string_new(NULL);

    if (!toolchain_split("--build", command, &words, error))
        return FALSE;
    char **word = words;
    for (; word && *word && **word != '-'; word++)
        append_word(compiler, "", strchr(*word, '/') ? text_absolute_path(*word) : *word);
    if (text_capture("(rustc[^/']*)'$", compiler->str)) {
        tools->rustc = g_strdup(command);
        return TRUE;
    }
    if (compiler->len > 0) {
        g_free(tools->cc);
        tools->cc = g_strdup(compiler->str);
    }
    append_flags(flags, &tools->checkout, word);
    return TRUE;
}

static void add_fallbacks(GString *flags, const Checkout *checkout, const CodeOptions *code)
{
    char **lists[] = {code->files, code->functions};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **name = lists[i]; name && *name; name++) {
            const char *path = i == 0 ? *name : code_path_of(*name);
            g_autofree char *folder = g_path_get_dirname(path ? path : ".");
            add_fallback(flags, checkout, folder);
        }
    add_fallback(flags, checkout, ".");
    /* Else __FILE__ would be longer, and move the data after it. */
    append_word(flags, "", text_format("-ffile-prefix-map=%s/=", checkout_path(checkout, ".")));
}

static gboolean add_build(GPtrArray *builds, const CodeOptions *code, const ToolchainOptions *tools,
                          const Checkout *checkout, const char *command, GError **error)
{
    g_autoptr(GString) flags = g_string_new(NULL);
    g_auto(GStrv) words = NULL;
    Build *build = g_new(Build, 1);

    *build =
        (Build){.tools = {.cc = g_strdup(tools->cc),
                          .defines = g_strdupv(tools->defines),
                          .library_folders = folders_in(checkout, tools->library_folders, NULL),
                          .libraries = g_strdupv(tools->libraries),
                          .checkout = *checkout},
                .files = g_strdupv(code->files),
                g_strdupv(code->functions),
                text_intern(command)};
    g_ptr_array_add(builds, build);
    if (!toolchain_split("--cflags", tools->cflags, &words, error))
        return FALSE;
    /* All builds are linked with the work tree's flags. */
    for (char **word = words; checkout->folder && word && *word; word++)
        if (text_capture("^([^-].*\\.(o|a|so)|-l.+)$", *word) &&
            !text_capture("^-l([cm]|pthread|dl|rt)$", *word))
            return bad_input(error,
                             "'%s' is among the flags, where a revision cannot have its own; give "
                             "it as code, or as a library",
                             *word);
    append_flags(flags, checkout, words);
    if (command && !take_command(&build->tools, flags, command, error))
        return FALSE;
    build->tools.include_folders = folders_in(checkout, tools->include_folders, flags);
    if (checkout->folder)
        add_fallbacks(flags, checkout, code);
    build->tools.cflags = g_strdup(flags->str);
    return TRUE;
}

/* The words of a command that not all the others have; its compiler without its folder. */
static const char *own_words(char **commands, guint number)
{
    g_auto(GStrv) words = g_strsplit_set(commands[number], " \t", -1);
    const char *label = NULL;

    for (char **word = words; *word; word++) {
        gboolean is_common = TRUE;
        for (char **other = commands; *other; other++)
            is_common &= strstr(text_format(" %s ", *other), text_format(" %s ", *word)) != NULL;
        const char *name = **word != '-' && strrchr(*word, '/') ? strrchr(*word, '/') + 1 : *word;
        if (**word && !is_common)
            label = label ? text_format("%s %s", label, name) : text_intern(name);
    }
    return label;
}

static const char *label_of(char **commands, guint number)
{
    const char *label = NULL;
    gboolean is_clear = TRUE;
    guint earlier = 0;

    for (guint i = 0; commands[i]; i++) {
        is_clear &= own_words(commands, i) != NULL;
        earlier += i < number && g_str_equal(commands[i], commands[number]);
        for (guint j = 0; j < i; j++)
            is_clear &= own_words(commands, i) != own_words(commands, j);
    }
    label = is_clear ? own_words(commands, number) : text_intern(commands[number]);
    return earlier ? text_format("%s, %u", label, earlier + 1) : label;
}

gboolean builds_add(GPtrArray *builds, const CodeOptions *code, const ToolchainOptions *tools,
                    const Checkout *checkout, GError **error)
{
    const guint count = code->commands ? g_strv_length(code->commands) : 0;

    if (builds->len + MAX(count, 1) > MAX_FUNCTIONS)
        return bad_input(error, "more builds and revisions than the limit of %d", MAX_FUNCTIONS);
    for (guint i = 0; i < MAX(count, 1); i++) {
        if (!add_build(builds, code, tools, checkout, count ? code->commands[i] : NULL, error))
            return FALSE;
        ((Build *)builds->pdata[builds->len - 1])->label =
            count > 1 ? label_of(code->commands, i) : NULL;
    }
    return TRUE;
}

/* "" for the work tree. A file's own name may have a colon. */
static const char *revision_of(const char *name)
{
    const char *path = code_path_of(name), *colon = path ? strrchr(path, ':') : NULL;

    return colon && !g_file_test(path, G_FILE_TEST_EXISTS)
               ? text_format("%.*s", (int)(colon - path), path)
               : text_intern("");
}

static char **functions_of(const CodeOptions *code, const char *revision)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (char **name = code->functions; *name; name++)
        if (revision_of(*name) == revision)
            g_strv_builder_add(names, *name + strlen(revision) + (*revision != '\0'));
    return g_strv_builder_end(names);
}

gboolean builds_plan(GPtrArray *builds, const CodeOptions *code, Session *session, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Toolchain *tools = session->tools;

    for (char **name = code->functions; name && *name; name++) {
        const char *revision = revision_of(*name);
        Checkout checkout = {0};
        if (!g_hash_table_add(seen, (char *)revision))
            continue;
        g_auto(GStrv) functions = functions_of(code, revision);
        if ((*revision &&
             !checkout_make(&checkout, revision, code_path_of(*functions),
                            toolchain_path(tools, toolchain_name(tools, "-tree")), error)) ||
            !builds_add(builds, &(CodeOptions){code->files, functions, code->commands},
                        tools->options, &checkout, error))
            return FALSE;
    }
    return code->functions || builds_add(builds, code, tools->options, &(Checkout){0}, error);
}

const char *build_name(const Build *build, const char *name, gboolean with_label)
{
    const char *revision = build->tools.checkout.revision;

    name = revision ? text_format("%s:%s", revision, name) : name;
    return build->label && with_label ? text_format("%s (%s)", name, build->label) : name;
}
