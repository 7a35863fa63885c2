/* Workloads and the user's code, built into jobs. */
#pragma once

#include "build/unit.h"

typedef struct {
    char **workloads, **files;
    char **functions; /* [FILE:]SYMBOL; without them, each workload's own function */
    CaseOptions cases;

} FunctionRequest;

/* A workload that cannot be built becomes a failed result; the others go on. */
gboolean functions_add(Session *session, const FunctionRequest *request, GError **error);
