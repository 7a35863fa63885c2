#include "lib/counter/perf.h"

#include "arch.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_event(struct perf_event_attr *attributes, int cpu)
{
    long fd = syscall(SYS_perf_event_open, attributes, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC);

    /* The driver for Apple's PMU counts nothing that could include a guest. */
    if (fd < 0 && errno == EOPNOTSUPP) {
        struct perf_event_attr host_only = *attributes;
        host_only.exclude_guest = 1;
        fd = syscall(SYS_perf_event_open, &host_only, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    }
    return (int)fd;
}

/* A mixed machine has one PMU for each kind of core, and a generic event must name the right one:
 * in the top of its config or, on Arm before Linux 6.6, by being bound to a CPU. */
static int open_on_place(struct perf_event_attr *attributes, const struct latput_place *place)
{
    if (!place->mixed)
        return open_event(attributes, -1);
    if (attributes->type == PERF_TYPE_RAW)
        attributes->type = place->pmu_type;
    if (attributes->type == PERF_TYPE_HARDWARE || attributes->type == PERF_TYPE_HW_CACHE) {
        struct perf_event_attr named = *attributes;
        named.config |= (uint64_t)place->pmu_type << 32;
        int fd = open_event(&named, place->cpus[0]);
        if (fd >= 0)
            return fd;
    }
    return open_event(attributes, place->cpus[0]);
}

int latput_perf_open(struct latput_perf *perf, const struct latput_event *event,
                     const struct latput_place *place)
{
    bool hardware = event->type != PERF_TYPE_SOFTWARE;
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = event->type,
        .config = event->config,
        .config1 = event->config1 | (hardware ? LATPUT_ARCH_USER_ACCESS_CONFIG1 : 0),
        .config2 = event->config2,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .pinned = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };

    *perf = (struct latput_perf){.fd = open_on_place(&attributes, place)};
    if (perf->fd < 0)
        return errno;
    struct perf_event_mmap_page *page =
        mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, perf->fd, 0);
    if (page == MAP_FAILED)
        return 0;
    /* Arm sets the capability even where user access is off; only the index tells. */
    if (page->cap_user_rdpmc && page->index != 0)
        perf->page = page;
    else
        munmap(page, getpagesize());
    return 0;
}

void latput_perf_close(struct latput_perf *perf)
{
    if (perf->page)
        munmap((void *)perf->page, getpagesize());
    if (perf->fd >= 0)
        close(perf->fd);
    *perf = (struct latput_perf){.fd = -1};
}

/* A pinned event that lost its counter reads as zero bytes. A count is never scaled. */
static bool read_through_kernel(const struct latput_perf *perf, uint64_t *count)
{
    struct {
        uint64_t count, time_enabled, time_running;
    } reading = {0};
    bool whole = read(perf->fd, &reading, sizeof reading) == sizeof reading;

    *count = reading.count;
    return whole && reading.time_running == reading.time_enabled;
}

bool latput_perf_read(const struct latput_perf *perf, uint64_t *count)
{
    volatile struct perf_event_mmap_page *page = perf->page;
    uint32_t sequence;

    if (!page)
        return read_through_kernel(perf, count);
    do {
        sequence = page->lock;
        uint32_t index = page->index;
        if (!page->cap_user_rdpmc || index == 0)
            return false;
        unsigned unused_bits = 64 - page->pmc_width;
        uint64_t raw = latput_arch_read_counter(index - 1);
        *count = (uint64_t)page->offset + (uint64_t)((int64_t)(raw << unused_bits) >> unused_bits);
    } while (page->lock != sequence);
    return true;
}

bool latput_perf_intact(const struct latput_perf *perf)
{
    uint64_t count;
    return read_through_kernel(perf, &count);
}

const char *latput_perf_cause(int code)
{
    switch (code) {
    case EACCES:
        return "perf_event is not permitted for this user (kernel.perf_event_paranoid)";
    case EPERM:
        return "perf_event is not permitted here, as under a container's seccomp filter";
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        return "the kernel has no PMU that counts it, as in most virtual machines";
    case ENOSYS:
        return "this kernel or sandbox has no perf_event";
    default:
        return strerror(code);
    }
}

const char *latput_perf_cure(int code)
{
    switch (code) {
    case EACCES:
        return "sysctl kernel.perf_event_paranoid=2";
    case EPERM:
        return "the capability CAP_PERFMON (docker run --cap-add PERFMON)";
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        return "a virtual PMU from the hypervisor (QEMU: -cpu host,pmu=on), or bare metal";
    case ENOSYS:
        return "a kernel with CONFIG_PERF_EVENTS=y";
    default:
        return NULL;
    }
}
