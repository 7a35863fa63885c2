#include "base/progress.h"

#include <stdio.h>
#include <unistd.h>

enum { WIDTH = 30, REDRAW_US = 100000 };

Progress progress_start(guint total)
{
    return (Progress){.total = total, .start_us = g_get_monotonic_time()};
}

gboolean progress_is_visible(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void progress_show(Progress *progress, guint done, const char *label)
{
    gint64 now_us = g_get_monotonic_time();

    progress->done = MIN(done, progress->total);
    if (progress->done == 0 || now_us - MAX(progress->start_us, progress->drawn_us) < REDRAW_US ||
        !progress_is_visible())
        return;
    progress->drawn_us = now_us;
    double share = (double)progress->done / progress->total;
    double seconds_left = (double)(now_us - progress->start_us) / 1e6 * (1 - share) / share;
    g_autofree char *bar = g_strnfill((gsize)(share * WIDTH), '#');
    fprintf(stderr, "\r[%-*s] %3.0f%%  %.0f s left  %.24s\033[K", WIDTH, bar, 100 * share,
            seconds_left, label);
}

void progress_clear(Progress *progress)
{
    if (progress->drawn_us)
        fputs("\r\033[K", stderr);
}
