#include "lib/counter/cpu.h"

#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_PMUS = 8, MAX_CANDIDATES = 64 };

struct pmu {
    char name[64];
    uint32_t type;
    cpu_set_t cpus;
};

struct topology {
    const char *sysfs;
    struct pmu pmus[MAX_PMUS + 1]; /* a blank one follows the last */
    size_t pmu_count;
};

/* LIST is in the kernel's format: "0-3,8". */
static void parse_cpu_list(char *list, cpu_set_t *cpus)
{
    CPU_ZERO(cpus);
    while (*list >= '0' && *list <= '9') {
        long first = strtol(list, &list, 10);
        long last = *list == '-' ? strtol(list + 1, &list, 10) : first;
        for (long cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++)
            CPU_SET(cpu, cpus);
        list += *list == ',';
    }
}

/* Only core PMUs have a "cpus" file, and x86 gives them one only on hybrid parts. */
static void find_pmus(struct topology *topology)
{
    char text[1024];
    glob_t found;

    snprintf(text, sizeof text, "%s/bus/event_source/devices/*/cpus", topology->sysfs);
    if (glob(text, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < latput_min(found.gl_pathc, MAX_PMUS); i++) {
        struct pmu *pmu = &topology->pmus[topology->pmu_count++];
        latput_read_line(text, sizeof text, "%s", found.gl_pathv[i]);
        parse_cpu_list(text, &pmu->cpus);
        char *folder = dirname(found.gl_pathv[i]);
        latput_read_line(text, sizeof text, "%s/type", folder);
        pmu->type = strtoul(text, NULL, 10);
        snprintf(pmu->name, sizeof pmu->name, "%s", basename(folder));
    }
    globfree(&found);
}

static const struct pmu *pmu_of(const struct topology *topology, int cpu)
{
    size_t i = 0;
    while (i < topology->pmu_count && !CPU_ISSET(cpu, &topology->pmus[i].cpus))
        i++;
    return &topology->pmus[i];
}

/* Higher for a bigger core, so that reruns on a mixed machine measure the same kind. */
static long rank_of(const struct topology *topology, int cpu)
{
    char capacity[32];
    latput_read_line(capacity, sizeof capacity, "%s/devices/system/cpu/cpu%d/cpu_capacity",
                     topology->sysfs, cpu);
    return 2 * strtol(capacity, NULL, 10) + (strcmp(pmu_of(topology, cpu)->name, "cpu_core") == 0);
}

/* The search starts where the scheduler put us, which keeps simultaneous runs apart. */
static void choose_twins(struct latput_place *place, const struct topology *topology,
                         const cpu_set_t *allowed)
{
    int start = sched_getcpu() < 0 ? 0 : sched_getcpu(), tried = 0;
    long best = -1;

    for (int step = 0; step < CPU_SETSIZE && tried < MAX_CANDIDATES; step++) {
        int cpu = (start + step) % CPU_SETSIZE;
        if (!CPU_ISSET(cpu, allowed))
            continue;
        tried++;
        long rank = rank_of(topology, cpu);
        if (rank > best) {
            best = rank;
            place->count = 0;
        }
        /* On a mixed machine events are bound to one CPU, so the thread must stay there. */
        if (rank == best && place->count < (place->mixed ? 1 : LATPUT_MAX_TWINS))
            place->cpus[place->count++] = cpu;
    }
}

bool latput_place_choose(struct latput_place *place, int cpu, const cpu_set_t *allowed,
                         const char *sysfs, struct latput_error *error)
{
    struct topology topology = {.sysfs = sysfs};

    find_pmus(&topology);
    *place = (struct latput_place){.allowed = *allowed, .mixed = topology.pmu_count > 1};
    if (cpu == LATPUT_ANY_CPU)
        choose_twins(place, &topology, allowed);
    else if (cpu >= 0 && cpu < CPU_SETSIZE && CPU_ISSET(cpu, allowed))
        place->cpus[place->count++] = cpu;
    if (place->count == 0)
        return latput_fail(error, "CPU %d is not among the %d that this process may use", cpu,
                           CPU_COUNT(allowed));

    place->pmu_type = pmu_of(&topology, place->cpus[0])->type;
    return true;
}

bool latput_place_pin(const struct latput_place *place, struct latput_error *error)
{
    int cpu = place->cpus[place->current];
    cpu_set_t only;

    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    return sched_setaffinity(0, sizeof only, place->is_unpinned ? &place->allowed : &only) == 0 ||
           latput_fail(error, "cannot pin to CPU %d: %s", cpu, strerror(errno));
}

void latput_place_move_on(struct latput_place *place)
{
    struct latput_error ignored; /* then we stay pinned where we are */

    place->current = (place->current + 1) % place->count;
    latput_place_pin(place, &ignored);
    nanosleep(&(struct timespec){.tv_nsec = 60000}, NULL);
}
