/* One build of the user's code, with a unit for each workload: from their texts to described jobs.
 */
#pragma once

#include "build/function_request.h"
#include "build/unit.h"

typedef struct {
    Session *session;
    const FunctionRequest *request;
    const Build *build;
    GPtrArray *units;
    Code code;
    CaseOptions cases;
} Builder;

/* PROGRAMS, if there are several builds, has the one that they share for each workload. A unit that
 * fails has its own error. */
Builder *builder_run(Session *session, const FunctionRequest *request, const Build *build,
                     const GPtrArray *programs, GError **error);
void builder_free(gpointer builder);

/* NULL if no variant of that workload is wanted. */
Unit *builder_unit(const Builder *builder, guint operand);
