/* --sweep NAME=LOW..HIGH and NAME=a,b,c: the values that one argument or variable takes in turn. */
#pragma once

#include "workload/workload.h"

enum { MAX_SWEEP_POINTS = 4096 };

/* A spec for each point. WORKLOAD's types tell whether a range is of sizes or of real numbers. */
GPtrArray *sweep_points(const char *text, const Workload *workload, GError **error);
