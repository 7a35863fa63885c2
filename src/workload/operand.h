/* The workload that an operand names: a shipped one, an inputs file or a prototype. */
#pragma once

#include "workload/workload.h"

Workload *workload_open(const char *operand, GError **error);

/* The shipped names of GROUP, or of all groups, in order. */
char **workload_shipped_names(const char *group);

/* The inputs file of the shipped workload NAME. */
const char *workload_shipped_text(const char *name, GError **error);

/* The same, or a list of parameters such as "int a, int b". */
Workload *workload_open_for_expressions(const char *operand, GError **error);
