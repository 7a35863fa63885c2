/* Builds the file that tells a runner what to measure. Its format is in runner/job_file.h. */
#pragma once

#include "abi.h"
#include "runner/job_file.h"

#include <glib.h>
#include <jansson.h>

/* Jobs are made of ordinary structures. Each pointer in them leads to memory from the functions
 * below, or is a link from program_link. */
typedef struct job_file JobFile;

JobFile *job_file_new(void);
void job_file_free(JobFile *file);

/* Zeroed, and in place until the file is freed. */
void *job_file_reserve(JobFile *file, size_t bytes);
void *job_file_copy(JobFile *file, const void *data, size_t bytes);

/* NULL stays NULL. */
const char *job_file_text(JobFile *file, const char *text);

/* OBJECT's members as JSON, without the braces. */
const char *job_file_members(JobFile *file, const json_t *object);

/* A job that is named as its HEAD says. */
struct latput_job job_file_job(JobFile *file, const char *experiment, const json_t *head,
                               const void *parameters);

/* Equal types share one copy. */
const struct latput_type *job_file_type(JobFile *file, const struct latput_type *type);

/* JOBS holds struct latput_job. Afterwards, the file can only be freed. */
gboolean job_file_write(JobFile *file, const struct latput_settings *settings, const GArray *jobs,
                        const char *path, GError **error);
