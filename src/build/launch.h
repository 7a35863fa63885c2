/* Runs a job file in the runner. */
#pragma once

#include "build/toolchain.h"
#include "runner/job_file.h"

#include <jansson.h>

/* A job, as the progress bar counts it. */
typedef struct {
    const char *name;
    guint weight, percent;
} JobProgress;

/* Returns the document. JOBS holds a JobProgress for each job. LIBRARY_PATH may be NULL. */
json_t *launch_runner(Toolchain *tools, const char *runner, const char *job_file,
                      const char *library_path, GArray *jobs, int *exit_status, GError **error);
