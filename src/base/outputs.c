#include "base/outputs.h"

#include "base/error.h"

#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each output's description, by its file's identity. */
static GHashTable *declared;

static char *first_refusal;

char *outputs_follow_links(const char *path)
{
    enum { MOST_LINKS = 40 };
    char *current = g_strdup(path), *target;
    for (int i = 0; i < MOST_LINKS && (target = g_file_read_link(current, NULL)); i++) {
        g_autofree char *folder = g_path_get_dirname(current);
        g_free(current);
        current = g_build_filename(g_path_is_absolute(target) ? "/" : folder, target, NULL);
        g_free(target);
    }
    return current;
}

static char *format_identity(const struct stat *status, const char *entry)
{
    return g_strdup_printf("%ju:%ju/%s", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino,
                           entry);
}

/* A file that does not exist yet is known by its folder and name. Terminals and pipes have no
 * identity, as writing to them replaces nothing. */
static char *identity_of(const char *path)
{
    struct stat status;
    if ((path ? stat(path, &status) : fstat(STDOUT_FILENO, &status)) == 0)
        return S_ISREG(status.st_mode) ? format_identity(&status, "") : NULL;
    if (!path)
        return NULL;

    g_autofree char *file = outputs_follow_links(path);
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *name = g_path_get_basename(file);
    return stat(folder, &status) == 0 ? format_identity(&status, name) : NULL;
}

static const char *find_output(const char *identity)
{
    return declared && identity ? g_hash_table_lookup(declared, identity) : NULL;
}

gboolean outputs_declare(const char *option, const char *path, GError **error)
{
    g_autofree char *identity = identity_of(path);
    g_autofree char *description =
        path ? g_strjoin(" ", option, path, NULL) : g_strdup("standard output");
    const char *earlier = find_output(identity);

    if (earlier)
        return bad_input(error, "%s and %s are the same file", earlier, description);
    if (!declared)
        declared = g_hash_table_new(g_str_hash, g_str_equal);
    if (identity)
        g_hash_table_insert(declared, g_steal_pointer(&identity), g_steal_pointer(&description));
    return TRUE;
}

gboolean outputs_check_input(const char *path, GError **error)
{
    g_autofree char *identity = identity_of(path);
    const char *output = find_output(identity);
    if (!output)
        return TRUE;

    g_autofree char *refusal = g_strdup_printf(
        "%s is both an input and the output (%s); write to another file", path, output);
    bad_input(error, "%s", refusal);
    if (g_atomic_pointer_compare_and_exchange(&first_refusal, NULL, refusal))
        refusal = NULL;
    return FALSE;
}

gboolean outputs_check_none_refused(GError **error)
{
    return !first_refusal || bad_input(error, "%s", first_refusal);
}
