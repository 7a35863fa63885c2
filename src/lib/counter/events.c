#include "lib/counter/events.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/resource.h>

#define HARDWARE(event) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##event
#define SOFTWARE(event) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##event
#define CACHE(cache, operation, result)                                                         \
    PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
                            PERF_COUNT_HW_CACHE_RESULT_##result << 16

static const struct {
    const char *name;
    uint32_t type;
    uint64_t config;
} generic[] = {
    {"cycles", HARDWARE(CPU_CYCLES)},
    {"cpu-cycles", HARDWARE(CPU_CYCLES)},
    {"instructions", HARDWARE(INSTRUCTIONS)},
    {"branches", HARDWARE(BRANCH_INSTRUCTIONS)},
    {"branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS)},
    {"branch-misses", HARDWARE(BRANCH_MISSES)},
    {"cache-references", HARDWARE(CACHE_REFERENCES)},
    {"cache-misses", HARDWARE(CACHE_MISSES)},
    {"bus-cycles", HARDWARE(BUS_CYCLES)},
    {"ref-cycles", HARDWARE(REF_CPU_CYCLES)},
    {"stalled-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND)},
    {"stalled-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND)},
    {"L1-dcache-loads", CACHE(L1D, READ, ACCESS)},
    {"L1-dcache-load-misses", CACHE(L1D, READ, MISS)},
    {"L1-dcache-stores", CACHE(L1D, WRITE, ACCESS)},
    {"L1-icache-load-misses", CACHE(L1I, READ, MISS)},
    {"LLC-loads", CACHE(LL, READ, ACCESS)},
    {"LLC-load-misses", CACHE(LL, READ, MISS)},
    {"dTLB-load-misses", CACHE(DTLB, READ, MISS)},
    {"iTLB-load-misses", CACHE(ITLB, READ, MISS)},
    {"page-faults", SOFTWARE(PAGE_FAULTS)},
    {"faults", SOFTWARE(PAGE_FAULTS)},
    {"minor-faults", SOFTWARE(PAGE_FAULTS_MIN)},
    {"major-faults", SOFTWARE(PAGE_FAULTS_MAJ)},
    {"context-switches", SOFTWARE(CONTEXT_SWITCHES)},
    {"cs", SOFTWARE(CONTEXT_SWITCHES)},
    {"alignment-faults", SOFTWARE(ALIGNMENT_FAULTS)},
    {"task-clock", SOFTWARE(TASK_CLOCK)},
};

const char *latput_event_generic_name(size_t index)
{
    return index < LATPUT_COUNT(generic) ? generic[index].name : NULL;
}

bool latput_event_generic(const char *name, struct latput_event *event)
{
    for (size_t i = 0; i < LATPUT_COUNT(generic); i++)
        if (strcasecmp(name, generic[i].name) == 0) {
            *event = (struct latput_event){.type = generic[i].type, .config = generic[i].config};
            return true;
        }
    if (name[0] != 'r')
        return false;
    const char *digits = name + (strncmp(name, "r0x", 3) == 0 ? 3 : 1);
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    *event = (struct latput_event){.type = PERF_TYPE_RAW, .config = strtoull(digits, NULL, 16)};
    return length > 0 && length <= 16 && digits[length] == '\0';
}

static bool is(const struct latput_event *event, uint32_t type, uint64_t config)
{
    return event->type == type && event->config == config;
}

bool latput_event_is_cycles(const struct latput_event *event)
{
    return is(event, HARDWARE(CPU_CYCLES));
}

bool latput_event_is_instructions(const struct latput_event *event)
{
    return is(event, HARDWARE(INSTRUCTIONS));
}

/* Switches happen in the kernel, so an unprivileged event for them reads zero. */
static bool counted_by_rusage(const struct latput_event *event)
{
    return is(event, SOFTWARE(CONTEXT_SWITCHES));
}

bool latput_tally_open(struct latput_tally *tally, const struct latput_event *event,
                       const struct latput_place *place, struct latput_error *error)
{
    *tally = (struct latput_tally){event, {.fd = -1}};
    int code = counted_by_rusage(event) ? 0 : latput_perf_open(&tally->perf, event, place);
    if (code == 0)
        return true;
    const char *cure = latput_perf_cure(code);
    return latput_fail(error, "cannot count '%s': %s%s%s", event->name, latput_perf_cause(code),
                       cure ? "; it needs " : "", cure ? cure : "");
}

static bool read_tally(const struct latput_tally *tally, uint64_t *count)
{
    struct rusage usage;

    if (!counted_by_rusage(tally->event))
        return latput_perf_read(&tally->perf, count);
    getrusage(RUSAGE_THREAD, &usage);
    *count = usage.ru_nvcsw + usage.ru_nivcsw;
    return true;
}

/* Not inlined, so that both of its uses run the very same instructions. */
__attribute__((noinline)) static double count_run(const struct latput_tally *tally,
                                                  latput_loop *loop, size_t iterations, void *data)
{
    uint64_t before = 0, after = 0;
    bool held = read_tally(tally, &before);
    loop(iterations, data);
    held &= read_tally(tally, &after);
    return held ? (double)(after - before) : NAN;
}

double latput_tally_count(const struct latput_tally *tally, latput_loop *loop, size_t iterations,
                          void *data)
{
    count_run(tally, loop, 0, data);
    double idle = count_run(tally, loop, 0, data);
    return count_run(tally, loop, iterations, data) - idle;
}

bool latput_tally_close(struct latput_tally *tally, struct latput_error *error)
{
    bool intact = counted_by_rusage(tally->event) || latput_perf_intact(&tally->perf);
    latput_perf_close(&tally->perf);
    return intact || latput_fail(error, "cannot count '%s': another program holds its counter",
                                 tally->event->name);
}

bool latput_events_add(struct latput_events *events, const struct latput_event *event,
                       latput_encoder *encoder, const struct latput_place *place,
                       struct latput_error *error)
{
    struct latput_tally tally;

    if (events->count == LATPUT_MAX_EVENTS)
        return latput_fail(error, "more events than the limit of %d", LATPUT_MAX_EVENTS);
    struct latput_event *added = &events->list[events->count++];
    if (!latput_event_generic(event->name, added)) {
        *added = *event;
        if (encoder && !encoder(event->name, added, error))
            return false;
    }
    memcpy(added->name, event->name, sizeof added->name);
    return latput_tally_open(&tally, added, place, error) && latput_tally_close(&tally, error);
}
