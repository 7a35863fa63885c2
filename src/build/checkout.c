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

    /* In a hook, these would make any folder pass for the top one. */
    const char *const variables[] = {text_format("GIT_INDEX_FILE=%s.index", checkout->folder),
                                     "GIT_DIR", "GIT_WORK_TREE", NULL};
    step->variables = variables;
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
               error) &&
           (g_mkdir_with_parents(checkout_path(checkout, "."), 0700) == 0 ||
            bad_input(error, "%s has a file in place of this folder", revision));
}

/* What follows the work tree's folder in the absolute PATH; NULL if that is elsewhere. */
static const char *inner_part(const Checkout *checkout, const char *path)
{
    const size_t length = strlen(checkout->work_tree);

    return g_str_has_prefix(path, checkout->work_tree) && (path[length] == '/' || !path[length])
               ? path + length
               : NULL;
}

/* As it is written first, since a link may be new, or have led elsewhere in that revision. */
static const char *part_of(const Checkout *checkout, const char *path)
{
    g_autofree char *written = g_canonicalize_filename(path, real_path("."));
    const char *part = inner_part(checkout, written);

    return text_intern(part ? part : inner_part(checkout, real_path(path)));
}

gboolean checkout_holds(const Checkout *checkout, const char *path)
{
    return checkout->folder && part_of(checkout, path);
}

const char *checkout_path(const Checkout *checkout, const char *path)
{
    if (!checkout_holds(checkout, path))
        return checkout->folder ? real_path(path) : path;
    const char *own = text_format("%s%s", checkout->folder, part_of(checkout, path));
    /* An absolute link would lead back to the work tree. */
    const char *back = g_str_has_prefix(real_path(own), real_path(checkout->folder))
                           ? NULL
                           : inner_part(checkout, real_path(own));

    return back ? text_format("%s%s", checkout->folder, back) : own;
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
