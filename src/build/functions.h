/* Workloads and the user's code, built into jobs. */
#pragma once

#include "build/function_request.h"

/* A workload that cannot be built becomes a failed result; the others go on. */
gboolean functions_add(Session *session, const FunctionRequest *request, GError **error);
