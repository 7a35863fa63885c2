/* Decides whether a benchmark has become slower, from several comparisons with its old self. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* ATTEMPTS holds the results of each comparison so far, all in one order. Gives each of the last
 * one's rivals a "gate", and returns whether that needs another attempt. LIMIT is a ratio. */
gboolean gate_judge(const json_t *attempts, double limit);

gboolean gate_is_tripped(const json_t *result);
