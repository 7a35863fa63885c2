/* --feed OUT:IN: an output of each call that is an input of the next. */
#pragma once

#include "lib/inputs/inputs.h"
#include "workload/workload.h"

/* SPECS are the values of the case. Refuses what cannot carry over from one call to the next. */
gboolean feed_parse(const Phrase *text, const Workload *workload, const GPtrArray *specs,
                    struct latput_feed *feed, GError **error);

/* As "z:x". */
char *feed_text(const struct latput_feed *feed, const Prototype *prototype);
