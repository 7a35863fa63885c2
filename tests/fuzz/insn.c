/* Any bytes as an instruction's machine code and text, through to its loops. */
#include "insn/isa.h"
#include "insn/planner.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(GBytes) code = g_bytes_new(data, size);
    g_autoptr(Form) form = isa_parse(text, code, NULL);
    g_auto(Planner) planner;

    planner_init(&planner, DETAIL_FULL);
    if (form) {
        planner_add(&planner, form, "fuzz");
        const LoopJob *job = planner.jobs->pdata[0];
        g_assert_cmpuint(job->figures->len, <=, LATPUT_MAX_METRICS);
        g_assert_true((job->figures->len == 0) == (form->skipped != NULL));
    }
    return 0;
}
