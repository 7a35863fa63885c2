/* A job file in memory, ready for use. */
#pragma once

#include "runner/job_file.h"

/* Maps the file that FD has open, or with -1 takes the program's own. NULL on failure. */
const struct latput_job_file *latput_jobs_load(int fd, struct latput_error *error);
