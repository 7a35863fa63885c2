/* The published tables that latput reads describe x86 alone. */
#include "aarch64.h"

IsaMatcher *isa_matcher_new(G_GNUC_UNUSED GPtrArray *catalogue)
{
    return NULL;
}

void isa_matcher_free(G_GNUC_UNUSED IsaMatcher *matcher)
{
}

const char *isa_match(G_GNUC_UNUSED IsaMatcher *matcher, G_GNUC_UNUSED const ReferenceRow *row,
                      G_GNUC_UNUSED GPtrArray *forms)
{
    return "it is an x86 instruction, and this CPU is AArch64";
}

struct isa_references isa_references_for(G_GNUC_UNUSED const char *core)
{
    return (struct isa_references){NULL, NULL};
}
