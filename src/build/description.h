/* One case on its way to a job's signature and inputs: what the files that describe it share. */
#pragma once

#include "build/shim.h"

typedef struct {
    Unit *unit;
    JobFile *file;
    const Workload *workload;
    const Case *one;
    guint lanes;
    struct latput_signature *signature;
    struct latput_inputs *inputs;
    struct latput_source *sources; /* those of `inputs`, with room for more */
} Description;

static inline Scope description_scope(const Description *it)
{
    return (Scope){it->unit, it->signature, it->one->specs};
}

/* NULL if the row has none of that NAME. */
const struct latput_member *description_member(const Description *it, const char *name);

struct latput_formula description_formula(const Description *it, const Phrase *text);

/* What SPEC, which is no buffer, sets: a member or a part of one. DECLARED receives its type in C.
 */
struct latput_member description_target(const Description *it, const Spec *spec,
                                        const char **declared);

/* SOURCE has its target, whose type C calls DECLARED. */
gboolean description_source(const Description *it, const Spec *spec, const char *declared,
                            struct latput_source *source, GError **error);
