/* A progress bar with the time left, on a terminal only. */
#pragma once

#include <glib.h>

typedef struct {
    guint done, total;
    gint64 start_us, drawn_us;
} Progress;

gboolean progress_is_visible(void);
Progress progress_start(guint total);
void progress_show(Progress *progress, guint done, const char *label);
void progress_clear(Progress *progress);
