#include "build/checkout.h"

#include "base/error.h"
#include "base/spawn.h"
#include "base/text.h"

#include <stdlib.h>

/* As realpath, but its last parts need not exist. */
static const char *real_path(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(text_absolute_path(path));
    g_autofree char *name = g_path_get_basename(text_absolute_path(path));

    return real ? text_intern(real) : text_format("%s/%s", real_path(folder), name);
}

static const char *nearest_folder(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);

    return g_file_test(path, G_FILE_TEST_IS_DIR) ? text_intern(path) : nearest_folder(parent);
}

/* Its output, or NULL. It has an index of its own, beside the checkout's folder. */
static const char *git(const Checkout *checkout, const char *place, char **words, GError **error)
{
    g_autoptr(Step) step = step_new();
    g_autofree char *temporary = g_path_get_dirname(checkout->folder);
    int status;

    step->variable = text_format("GIT_INDEX_FILE=%s.index", checkout->folder);
    step_add(step, "git", "-C", place, "-c", "core.splitIndex=false", NULL);
    step_add_all(step, "", words);
    g_autofree char *output = step_capture(step, temporary, NULL, NULL, &status, error);
    if (output && !step->succeeded)
        bad_input(error, "%s: %s", checkout->revision,
                  *step->output ? step->output : "this repository has no such revision");
    return step->succeeded ? text_intern(output) : NULL;
}

gboolean checkout_make(Checkout *checkout, const char *revision, const char *near,
                       const char *folder, GError **error)
{
    char *commit = (char *)text_format("%s^{commit}", revision),
         *prefix = (char *)text_format("--prefix=%s/", folder);

    *checkout = (Checkout){text_intern(revision), .folder = text_intern(folder)};
    return (checkout->work_tree = git(checkout, nearest_folder(real_path(near)),
                                      (char *[]){"rev-parse", "--show-toplevel", NULL}, error)) &&
           (checkout->commit =
                git(checkout, checkout->work_tree,
                    (char *[]){"rev-parse", "-q", "--verify", "--end-of-options", commit, NULL},
                    error)) &&
           git(checkout, checkout->work_tree,
               (char *[]){"read-tree", (char *)checkout->commit, NULL}, error) &&
           git(checkout, checkout->work_tree, (char *[]){"checkout-index", "-a", prefix, NULL},
               error);
}

const char *checkout_path(const Checkout *checkout, const char *path)
{
    if (!checkout->folder)
        return path;
    /* A link among the files may have led elsewhere in that revision. */
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    const char *real = g_file_test(path, G_FILE_TEST_IS_DIR)
                           ? real_path(path)
                           : text_format("%s/%s", real_path(folder), name);
    const size_t length = strlen(checkout->work_tree);

    return g_str_has_prefix(real, checkout->work_tree) && (real[length] == '/' || !real[length])
               ? text_format("%s%s", checkout->folder, real + length)
               : path;
}

const char *checkout_reword(const Checkout *checkout, const char *text)
{
    g_autoptr(GString) words = g_string_new(text);

    if (checkout->folder) {
        const char *prefix = text_format("%s:", checkout->revision);
        g_string_replace(words, text_format("%s/", checkout->folder), prefix, 0);
        g_string_replace(words, checkout->folder, prefix, 0);
    }
    return text_intern(words->str);
}
