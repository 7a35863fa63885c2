/* Sizes of the form a*variable+b, which need no compiler. */
#pragma once

#include "lib/inputs/inputs.h"

#include <glib.h>

/* Whether TEXT is a sum of products of literals and at most one integer member of SIGNATURE. */
gboolean formula_parse(const char *text, const struct latput_signature *signature,
                       struct latput_formula *formula);
