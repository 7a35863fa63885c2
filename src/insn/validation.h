/* Measured figures beside published ones. */
#pragma once

#include "build/session.h"
#include "insn/reference.h"

typedef struct validation Validation;

/* ORIGIN is what the output calls the reference. */
Validation *validation_new(const char *origin);
void validation_free(Validation *validation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Validation, validation_free)

/* Queues every form that a row of REFERENCE describes. */
gboolean validation_add_reference(Validation *validation, Session *session,
                                  const Reference *reference, GError **error);

/* Queues functions whose cost follows from how they are built. */
gboolean validation_add_known_costs(Validation *validation, Session *session, GError **error);

struct validation_summary {
    guint agree, disagree, skipped;
};

/* Adds "summary" and "validation" to DOCUMENT, which holds the measured results. */
struct validation_summary validation_finish(Validation *validation, json_t *document);
