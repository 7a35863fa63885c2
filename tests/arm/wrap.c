/* Counts cycles across more than 2^32 of them, in steps, and prints each step's count. */
#include "lib/counter/perf.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>

int main(void)
{
    const struct latput_event cycles = {.type = PERF_TYPE_HARDWARE,
                                        .config = PERF_COUNT_HW_CPU_CYCLES};
    struct latput_perf perf;

    if (latput_perf_open(&perf, &cycles, &(struct latput_place){0}) != 0 || !perf.page)
        return 1;
    printf("{\"width\": %u, \"steps\": [", perf.page->pmc_width);
    for (int step = 0; step < 24; step++) {
        uint64_t before, after, left = 1000000;
        if (!latput_perf_read(&perf, &before))
            return 1;
        /* 100 million instructions. */
        __asm__ volatile("1: .rept 98\n nop\n .endr\n subs %0, %0, 1\n b.ne 1b"
                         : "+r"(left)
                         :
                         : "cc");
        if (!latput_perf_read(&perf, &after))
            return 1;
        printf("%s%" PRIu64, step ? ", " : "", after - before);
    }
    puts("]}");
    return 0;
}
