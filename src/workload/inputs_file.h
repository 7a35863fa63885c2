/* glibc's FUNCTION-inputs format, and our additions to it. See docs/workloads.md. */
#pragma once

#include "workload/workload.h"

/* Fills in WORKLOAD from its name, file and text. Rows point into the text, which this cuts up. */
gboolean inputs_file_parse(Workload *workload, GError **error);
