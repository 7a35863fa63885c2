/* What every measuring command shares: its options, its session and its last step. */
#pragma once

#include "base/error.h"
#include "build/session.h"
#include "cli/output.h"

typedef struct {
    Output output;
    SessionOptions options;
    Session *session;
    gboolean has_time_limit; /* from --max-time */
    char **words; /* borrowed: the command line from the command on, if it can fail checks */
} Measuring;

void measuring_clear(Measuring *measuring);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Measuring, measuring_clear)

/* Adds the shared options to CONTEXT, parses the command line and opens the session. ARGV keeps
 * the command's name and its operands. */
gboolean measuring_start(Measuring *measuring, GOptionContext *context, int *argc, char ***argv,
                         GError **error);

/* All of that but the output's check and the session. */
gboolean measuring_parse(Measuring *measuring, GOptionContext *context, int *argc, char ***argv,
                         GError **error);

/* Writes DOCUMENT, whose results had that STATUS. */
enum status measuring_write(Measuring *measuring, json_t *document, enum status status,
                            GError **error);

/* Measures what is queued, unless session_run already has, and writes the document. The status
 * is STATUS_FAILED if a result has an error or nothing was measured. */
enum status measuring_finish(Measuring *measuring, GError **error);

/* Reads --cpu and --counter, either of which may be NULL. */
gboolean measuring_parse_place(const char *cpu_text, const char *counter_text, int *cpu,
                               enum latput_counter *counter, GError **error);

/* Refuses a CPU outside the allowed mask. */
gboolean measuring_check_cpu(int cpu, GError **error);
