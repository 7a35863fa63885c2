/* Short trials that say which runs of a function cost what a long plain loop's would. */
#pragma once

#include "lib/experiment/function_loops.h"

/* The function meets its own outputs between these two, in runs of about that many CYCLES. If it
 * dies there, the step is run again with TRIAL among the failed ones; then the first returns false.
 */
bool latput_trial_begin(const struct latput_subject *subject, unsigned trial, double cycles);
void latput_trial_end(const struct latput_subject *subject);

/* Each of these returns false only on failure. */

/* Sets the plan's `reuses_buffers`: whether calls cost the same on buffers that others have used.
 */
bool latput_try_reuse(struct latput_subject *subject);

/* Whether calls cost the same on the values that PATH's one feed leads to, as on fresh ones. */
bool latput_try_chain(struct latput_subject *subject, const struct latput_path *path,
                      bool *costs_the_same);

/* Sets the plan's `reset_every`, if the state runs out some calls after a reset. */
bool latput_try_reset(struct latput_subject *subject);
