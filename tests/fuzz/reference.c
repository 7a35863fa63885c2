/* Any text as a CSV sheet or a dump, through to the forms and figures of its rows. */
#include "insn/isa.h"
#include "insn/published.h"
#include "insn/readers.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static GPtrArray *catalogue;
    static IsaMatcher *matcher;
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(Reference) reference = reference_from_text("fuzz", text, NULL);

    if (!catalogue) {
        catalogue = isa_catalogue();
        matcher = isa_matcher_new(catalogue);
    }
    for (guint i = 0; reference && i < reference->rows->len; i++) {
        const ReferenceRow *row = reference->rows->pdata[i];
        g_autoptr(GPtrArray) forms = g_ptr_array_new();
        Published figure;
        const char *reason = isa_match(matcher, row, forms);
        g_assert_true((reason == NULL) == (forms->len > 0));
        if (published_parse(row->figures[REFERENCE_LATENCY], &figure))
            g_assert_true(published_agrees(&figure, figure.low));
    }
    return 0;
}
