/* The row of a case: its arguments, then its variables. */
#pragma once

#include "build/description.h"

gboolean signature_describe(const Description *it, GError **error);
