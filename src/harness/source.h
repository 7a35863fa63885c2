/* The C text of a function's harness: declarations and tables, and no loop. */
#pragma once

#include "harness/code.h"
#include "workload/cases.h"

typedef struct {
    const Workload *workload;
    const CaseOptions *options;
    GPtrArray *cases, *targets;
    gboolean as_rivals;
    gboolean header_declares; /* take the function's type from its header, not from the workload */
    guint batch;
} Harness;

/* Appends to what session_start_source began. */
void source_write(GString *source, const Harness *harness, const char *architecture);

/* The rest is shared by the files that write it. */

/* C statements that give each argument and variable that TEXT mentions its value from `latput_row`.
 */
void source_bind(GString *source, const Harness *harness, const char *text);

/* The member of the row that SPEC sets. */
char *source_member(const Harness *harness, const Case *one, const Spec *spec);

/* Defines latput_inputs_NUMBER for that case. */
void source_write_inputs(GString *source, const Harness *harness, guint number);

/* --init and the workload's `init`, or NULL. */
char *source_init_text(const Harness *harness);
