/* One pinned perf_event of the calling thread, read in user space where the kernel allows. */
#pragma once

#include "lib/counter/cpu.h"

struct latput_event {
    char name[128];
    uint32_t type;
    uint64_t config, config1, config2;
};

struct latput_perf {
    int fd;
    volatile struct perf_event_mmap_page *page; /* NULL without user access */
};

/* Returns 0 or an errno value. The thread must be pinned to PLACE already. */
int latput_perf_open(struct latput_perf *perf, const struct latput_event *event,
                     const struct latput_place *place);
void latput_perf_close(struct latput_perf *perf);

/* False if the event has lost its counter. */
bool latput_perf_read(const struct latput_perf *perf, uint64_t *count);

/* Whether the event has held its counter all along. A system call. */
bool latput_perf_intact(const struct latput_perf *perf);

/* What an errno value from latput_perf_open means, and what would cure it (or NULL). */
const char *latput_perf_cause(int code);
const char *latput_perf_cure(int code);
