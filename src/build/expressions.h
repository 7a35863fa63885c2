/* A case's values that are worked out for each call. */
#pragma once

#include "build/description.h"

/* Adds SPEC to the EXPRESSIONS of the inputs, which have all that it uses. */
gboolean expression_describe(const Description *it, const Spec *spec,
                             struct latput_expression *expressions, GError **error);

/* Sets the inputs' sets of members, from what uses them. */
void expressions_note_uses(const Description *it);
