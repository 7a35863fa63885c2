/* Short trials that say which runs of a function cost what a long plain loop's would. */
#pragma once

#include "lib/experiment/function_loops.h"

/* latput_trial_begin, for runs of that many CYCLES. */
bool latput_begin_timed_trial(const struct latput_subject *subject, unsigned trial, double cycles);

/* Each of these returns false only on failure. */

/* Sets the plan's `reuses_buffers`: whether calls cost the same on buffers that others have used.
 */
bool latput_try_reuse(struct latput_subject *subject, bool updates_a_ring);

/* Whether calls cost the same on the values that PATH's one feed leads to, as on fresh ones. */
bool latput_try_chain(struct latput_subject *subject, const struct latput_path *path,
                      bool *costs_the_same);

/* Sets the plan's `reset_every`, which all loops share: a run's calls, or fewer if the state runs
 * out. */
bool latput_try_reset(struct latput_subject *subject);
