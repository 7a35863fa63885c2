/* Event names on the command line. */
#pragma once

#include <glib.h>

/* The names in comma-separated LISTS, each once. */
char **events_split(char **lists);

/* Refuses an unknown name, with near matches, and an event that cannot be counted here. */
gboolean events_check(char **names, GError **error);

/* Prints the events that this machine can count. */
void events_list(void);
