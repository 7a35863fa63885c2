/* The files of a git revision, in a temporary folder. The work tree and its index are not touched.
 */
#pragma once

#include <glib.h>

/* All its texts are interned. Without a folder it stands for the work tree itself. */
typedef struct {
    const char *revision; /* as the user gave it */
    const char *commit, *work_tree, *folder;
} Checkout;

/* Fills FOLDER, which must not exist, from the repository that holds the path NEAR. */
gboolean checkout_make(Checkout *checkout, const char *revision, const char *near,
                       const char *folder, GError **error);

gboolean checkout_holds(const Checkout *checkout, const char *path);

/* Where PATH of the work tree is in CHECKOUT. One outside the repository is only made absolute. */
const char *checkout_path(const Checkout *checkout, const char *path);

/* TEXT with the checkout's paths as git names them: REVISION:PATH. */
const char *checkout_reword(const Checkout *checkout, const char *text);
