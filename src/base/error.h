/* The command's one error convention: a GError whose code is the exit status. */
#pragma once

#include <glib.h>

enum status {
    STATUS_OK = 0,
    STATUS_FAILED = 1,   /* the code under test failed, a gate tripped, or nothing was measured */
    STATUS_BAD_INPUT = 2 /* bad usage or bad input, compile errors included */
};

GQuark status_quark(void);

/* Both set ERROR and return FALSE. */
gboolean bad_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean failure(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Errors from other libraries count as bad input. */
enum status status_of(const GError *error);
