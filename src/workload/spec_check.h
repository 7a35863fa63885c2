/* Whether the values of a case suit its function, each other, and latput's limits. */
#pragma once

#include "workload/workload.h"

/* ROWS is the number of listed rows, or 0. */
gboolean specs_check(const GPtrArray *specs, const Workload *workload, guint rows, GError **error);
