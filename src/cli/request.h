/* The options and operands that say what functions to time, and on which inputs. */
#pragma once

#include "build/functions.h"

void request_clear(FunctionRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FunctionRequest, request_clear)

void request_add_options(GOptionContext *context, FunctionRequest *request);

/* Tells code from workloads; or with `expressions` set, from one workload and those. */
gboolean request_take_operands(FunctionRequest *request, char **operands, GError **error);
