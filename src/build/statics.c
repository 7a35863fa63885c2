#include "build/statics.h"

#include "base/text.h"

#include <stdio.h>

static gboolean read_survey(CodeFile *file, const Step *step, GError **error)
{
    g_autofree char *text = NULL;

    if (!code_check_step(file, step, error) ||
        !g_file_get_contents(step->product, &text, NULL, error))
        return FALSE;
    file->definitions = source_definitions(text);
    return TRUE;
}

gboolean statics_survey(const Code *code, GError **error)
{
    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);

    FOR_EACH_FILE (file, code)
        if (file->kind == CODE_C && !file->definitions) {
            Step *step = code_c_compiler(code, ".i");
            step_add(step, "-E", code_source_of(file), NULL);
            g_hash_table_insert(steps, file, step);
        }
    if (g_hash_table_size(steps) > 0 && !toolchain_run(code->tools, error))
        return FALSE;
    FOR_EACH_FILE (file, code) {
        const Step *step = g_hash_table_lookup(steps, file);
        if (step && !read_survey(file, step, error))
            return FALSE;
    }
    return TRUE;
}

static StaticKind kind_in_source(const CodeFile *file, const char *name)
{
    return file->definitions ? GPOINTER_TO_INT(g_hash_table_lookup(file->definitions, name)) : 0;
}

gboolean statics_has(const CodeFile *file, const char *name, gboolean must_be_code)
{
    const Symbol *local = object_local(file->contents, name);

    if (object_symbol(file->contents, name))
        return FALSE;
    if (local)
        return local->is_code || !must_be_code;
    return must_be_code ? kind_in_source(file, name) == STATIC_FUNCTION
                        : kind_in_source(file, name) != 0;
}

void statics_list(const CodeFile *file, GHashTable *names)
{
    GHashTableIter all;
    gpointer name, value;

    /* A local label without a type is most likely inside a function. */
    g_hash_table_iter_init(&all, file->contents->locals);
    while (g_hash_table_iter_next(&all, &name, &value))
        if (GELF_ST_TYPE(((Symbol *)value)->entry.st_info) == STT_FUNC)
            g_hash_table_add(names, name);
    if (!file->definitions)
        return;
    g_hash_table_iter_init(&all, file->definitions);
    while (g_hash_table_iter_next(&all, &name, &value))
        if (GPOINTER_TO_INT(value) == STATIC_FUNCTION)
            g_hash_table_add(names, name);
}

/* A new name is given to all of an archive's members at once. */
static gboolean check_unique(const CodeFile *file, const char *name, GError **error)
{
    const Symbol *local = object_local(file->contents, name);

    if (!local || (!local->has_namesake && !g_strv_contains(file->contents->used, name)))
        return TRUE;
    return bad_input(error,
                     "%s has more than one '%s'; name the object that you mean, as in -f "
                     "FILE.o:%s ('ar x' extracts those of an archive)",
                     file->path, name, name);
}

gboolean statics_find(const Code *code, CodeFile *only, const char *name, gboolean must_be_code,
                      CodeFile **home, GError **error)
{
    *home = NULL;
    if (!statics_survey(code, error))
        return FALSE;
    FOR_EACH_FILE (file, code) {
        if ((only && file != only) || !statics_has(file, name, must_be_code))
            continue;
        if (*home)
            return bad_input(error, "both %s and %s have a static '%s'%s", (*home)->path,
                             file->path, name,
                             must_be_code ? text_format("; choose with -f FILE:%s", name) : "");
        *home = file;
    }
    return !*home || check_unique(*home, name, error);
}

void statics_expose(CodeFile *file, const char *name)
{
    name = text_intern(name);
    if (g_ptr_array_find(file->exposed, name, NULL))
        return;
    g_ptr_array_add(file->exposed, (char *)name);
    code_rename(file, name);
    if (file->kind != CODE_C && object_local(file->contents, name)->may_be_altered)
        fprintf(stderr,
                "latput: clang may have changed the parameters of the static '%s' in %s; to be "
                "sure, name its source instead\n",
                name, file->path);
}

/* Once its address escapes, a function must exist and follow the ABI, and a variable cannot be
 * taken for a constant. The declaration gives an inline function its external definition. */
static const Step *compile_with_addresses(const Code *code, const CodeFile *file)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Step *step = code_c_compiler(code, ".o");

    for (guint i = 0; i < file->exposed->len; i++) {
        const char *name = file->exposed->pdata[i];
        g_string_append_printf(text, "#undef %s\n", name);
        if (kind_in_source(file, name) == STATIC_FUNCTION)
            g_string_append_printf(text, "extern __typeof__(%s) %s;\n", name, name);
        g_string_append_printf(text,
                               "__attribute__((used)) static void *latput_address_%u(void) "
                               "{ return (void *)&%s; }\n",
                               i, name);
    }
    step_add(step, "-w", "-c", "-include", code_source_of(file),
             toolchain_source(code->tools, ".c", text->str), NULL);
    return step;
}

gboolean statics_keep(const Code *code, GError **error)
{
    FOR_EACH_FILE (file, code)
        if (file->kind == CODE_C && file->kept < file->exposed->len)
            file->step = compile_with_addresses(code, file);
    FOR_EACH_FILE (file, code) {
        if (file->kind != CODE_C || file->kept == file->exposed->len)
            continue;
        if (!toolchain_run(code->tools, error) || !code_check_step(file, file->step, error))
            return FALSE;
        file->kept = file->exposed->len;
        file->object = file->step->product;
        object_close(file->contents);
        file->contents = object_open(file->object);
    }
    return TRUE;
}

const char *statics_hint(const CodeFile *file, const char *name)
{
    const char *start = text_format("%s.", name);
    GHashTableIter locals;
    gpointer copy;

    g_hash_table_iter_init(&locals, file->contents->locals);
    while (g_hash_table_iter_next(&locals, &copy, NULL))
        if (g_str_has_prefix(copy, start))
            return text_format("; %s has only %s, which the compiler has altered, so name its "
                               "source instead",
                               file->path, (char *)copy);
    return "";
}
