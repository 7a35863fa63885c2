/* perf_event against a fake kernel, which the linker puts at the system calls and the mapped page.
 */
#include "lib/counter/events.h"
#include "lib/counter/machine.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <linux/perf_event.h>
#include <math.h>
#include <sys/syscall.h>

enum { FAKE_FD = 900 };

static struct kernel {
    int refusal; /* an errno value */
    double cycles_per_addition;
    bool user_access, multiplexed, lost, without_extended_types, needs_exclude_guest;
    size_t trap_iterations; /* of the unit chain, that a read of the counter takes */
    bool returns_are_stale;
    int interruptions; /* reads during which the kernel rewrites the page */
    uint64_t count;
    struct perf_event_attr opened;
    int opened_cpu;
    struct perf_event_mmap_page page;
} kernel;

void *__real_mmap(void *address, size_t bytes, int protection, int flags, int fd, off_t offset);
int __real_munmap(void *address, size_t bytes);
ssize_t __real_read(int fd, void *buffer, size_t bytes);
int __real_close(int fd);
latput_loop __real_latput_arch_unit_chain;

long __wrap_syscall(long number, struct perf_event_attr *attributes, int process, int cpu)
{
    g_assert_cmpint(number, ==, SYS_perf_event_open);
    g_assert_true(process == 0 && attributes->pinned && attributes->exclude_kernel);
    errno = kernel.without_extended_types && attributes->config >> 32 ? ENOENT : kernel.refusal;
    if (kernel.needs_exclude_guest && !attributes->exclude_guest)
        errno = EOPNOTSUPP;
    kernel.opened = *attributes;
    kernel.opened_cpu = cpu;
    return errno ? -1 : FAKE_FD;
}

void *__wrap_mmap(void *address, size_t bytes, int protection, int flags, int fd, off_t offset)
{
    if (fd != FAKE_FD)
        return __real_mmap(address, bytes, protection, flags, fd, offset);
    kernel.page =
        (struct perf_event_mmap_page){.index = kernel.user_access ? 3 : 0, .pmc_width = 48};
    kernel.page.cap_user_rdpmc = 1;
    return &kernel.page;
}

int __wrap_munmap(void *address, size_t bytes)
{
    return address == &kernel.page ? 0 : __real_munmap(address, bytes);
}

ssize_t __wrap_read(int fd, void *buffer, size_t bytes)
{
    const uint64_t reading[] = {kernel.count, 1000, kernel.multiplexed ? 500 : 1000};
    if (fd != FAKE_FD)
        return __real_read(fd, buffer, bytes);
    kernel.returns_are_stale = true;
    memcpy(buffer, reading, sizeof reading);
    return kernel.lost ? 0 : sizeof reading;
}

int __wrap_close(int fd)
{
    return fd == FAKE_FD ? 0 : __real_close(fd);
}

/* The hardware holds the count less the page's offset, in 48 bits. */
uint64_t __wrap_latput_arch_read_counter(uint32_t index)
{
    g_assert_true(kernel.user_access && index == 2);
    __real_latput_arch_unit_chain(kernel.trap_iterations, NULL);
    kernel.returns_are_stale |= kernel.trap_iterations > 0;
    if (kernel.interruptions-- > 0) {
        kernel.page.lock += 2;
        kernel.page.offset += 5000;
        return 12345;
    }
    return (kernel.count - kernel.page.offset) & (((uint64_t)1 << 48) - 1);
}

void __wrap_latput_arch_unit_chain(size_t iterations, void *data)
{
    kernel.count +=
        (uint64_t)(kernel.cycles_per_addition * (double)(iterations * LATPUT_CHAIN_LENGTH));
    __real_latput_arch_unit_chain(iterations, data);
}

void __wrap_latput_arch_clear_returns(void)
{
    kernel.returns_are_stale = false;
}

static void test_reading_the_page(void)
{
    const struct latput_place place = {0};
    struct latput_perf perf;
    uint64_t count;

    kernel = (struct kernel){.user_access = true, .count = 777, .interruptions = 2};
    g_assert_cmpint(latput_perf_open(&perf, &(struct latput_event){0}, &place), ==, 0);
    /* The retries leave the hardware's value negative, so it must be sign-extended too. */
    g_assert_true(latput_perf_read(&perf, &count));
    g_assert_cmpuint(count, ==, 777);
    g_assert_cmpint(kernel.page.offset, ==, 10000);
    kernel.page.index = 0;
    g_assert_false(latput_perf_read(&perf, &count));
}

static void test_choice_of_counter(void)
{
    static const struct {
        struct kernel kernel;
        const char *cause, *cure;
    } cases[] = {
        {{0, 1, .user_access = true}, NULL, NULL},
        {{0, 1}, NULL, NULL},
        {{EACCES}, "not permitted", "perf_event_paranoid=2"},
        {{0, 1, .needs_exclude_guest = true}, NULL, NULL},
        {{EPERM}, "container", "CAP_PERFMON"},
        {{EOPNOTSUPP}, "no PMU", "virtual PMU"},
        {{ENOENT}, "no PMU", "virtual PMU"},
        {{ENOSYS}, "no perf_event", "CONFIG_PERF_EVENTS"},
        {{0, 0}, "does not move", NULL},
        {{0, 0.7}, "out of proportion", NULL},
        {{0, 1, .multiplexed = true}, "multiplexed", NULL},
        {{0, 1, .lost = true}, "held by another", NULL},
    };
    struct latput_machine machine;
    struct latput_error error;

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        kernel = cases[i].kernel;
        g_assert_true(latput_machine_probe(&machine, LATPUT_ANY_CPU, LATPUT_COUNTER_AUTO, &error));
        g_assert_true(machine.base.pmu == !cases[i].cause &&
                      machine.base.user_access == kernel.user_access);
        g_assert_true(!cases[i].cure || strstr(machine.refusal.cure, cases[i].cure));
        g_assert_true(latput_machine_probe(&machine, LATPUT_ANY_CPU, LATPUT_COUNTER_PMU, &error) ==
                      !cases[i].cause);
        g_assert_true(!cases[i].cause || strstr(error.text, cases[i].cause));
    }
}

static void note_returns(size_t iterations, void *were_stale)
{
    (void)iterations;
    *(bool *)were_stale = kernel.returns_are_stale;
}

static void test_returns_are_cleared_after_a_read_that_traps(void)
{
    static const struct kernel kernels[] = {{0, 1}, {0, 1, true, .trap_iterations = 50}};

    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
        struct latput_machine machine;
        struct latput_clock clock;
        struct latput_error error;
        bool were_stale = true;
        kernel = kernels[i];
        g_assert_true(latput_machine_probe(&machine, LATPUT_ANY_CPU, LATPUT_COUNTER_PMU, &error));
        g_assert_true(latput_clock_open(&clock, &machine.base, &error));
        clock.time(&clock, note_returns, 1, &were_stale);
        g_assert_false(were_stale);
        g_assert_true(kernel.returns_are_stale);
        latput_clock_close(&clock);
    }
}

/* Runs of 20 to 30 ns and more, each longer by a few cycles, that start anywhere within a step. */
static double step_found(double megahertz, double ticks_per_step, GRand *chance)
{
    enum { RUNS = 128 };
    double ticks[RUNS], ns_per_run = g_rand_double_range(chance, 0.75, 6);

    for (size_t i = 0; i < RUNS; i++) {
        double start = g_rand_double_range(chance, 0, 1e6),
               end = start + (g_rand_double_range(chance, 20, 30) + ns_per_run * (double)i) *
                                 megahertz / 1000;
        ticks[i] = floor(floor(end) * ticks_per_step) - floor(floor(start) * ticks_per_step);
    }
    return latput_timer_step(ticks, RUNS);
}

static void test_timer_steps(void)
{
    enum { TRIES = 200 };
    static const double megahertz[] = {19.2, 24, 25, 100};
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);

    for (size_t i = 0; i < 2 * G_N_ELEMENTS(megahertz); i++) {
        double step = i % 2 ? 1000 / megahertz[i / 2] : 1;
        int shown = 0;
        for (int try = 0; try < TRIES; try++) {
            double found = step_found(megahertz[i / 2], step, chance);
            shown += found > 0;
            if (found > 0 && fabs(found - step) >= 1)
                g_error("%g MHz: a step of %g ticks for %g", megahertz[i / 2], found, step);
        }
        g_assert_cmpint(shown, >, 0.9 * TRIES);
    }
    g_assert_cmpfloat(latput_timer_step((double[]){0, 1000, 0, 0, 1000}, 5), ==, 0);
}

static void lose_the_counter(size_t iterations, void *calls_left)
{
    __wrap_latput_arch_unit_chain(iterations, NULL);
    if (--*(int *)calls_left == 0) {
        kernel.lost = true;
        kernel.page.index = 0;
    }
}

static void test_a_lost_counter_yields_no_number(gconstpointer user_access)
{
    const struct latput_options options = {.max_seconds = 0.2};
    struct latput_result result;
    int calls_left = 60;

    kernel = (struct kernel){0, 1, .user_access = user_access != NULL};
    g_assert_false(latput_time_loops(lose_the_counter, NULL, &calls_left, &options, &result));
    g_assert_nonnull(strstr(result.error.text, "lost in mid-run"));
    g_assert_false(result.latency.measured);
}

static void write_file(const char *root, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(root, name, NULL), *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void test_a_hybrid_machine(void)
{
    const struct latput_event cycles = {.type = PERF_TYPE_HARDWARE},
                              raw = {.type = PERF_TYPE_RAW, .config = 0xc0};
    const char *sysfs = "tests/unit/hybrid-sysfs";
    struct latput_place place;
    struct latput_error error;
    struct latput_perf perf;
    cpu_set_t allowed;

    write_file(sysfs, "bus/event_source/devices/cpu_atom/cpus", "0-1,4\n");
    write_file(sysfs, "bus/event_source/devices/cpu_atom/type", "10\n");
    write_file(sysfs, "bus/event_source/devices/cpu_core/cpus", "2-3\n");
    write_file(sysfs, "bus/event_source/devices/cpu_core/type", "4\n");
    CPU_ZERO(&allowed);
    CPU_SET(1, &allowed);
    CPU_SET(3, &allowed);
    CPU_SET(4, &allowed);

    g_assert_true(latput_place_choose(&place, LATPUT_ANY_CPU, &allowed, sysfs, &error));
    g_assert_true(place.count == 1 && place.cpus[0] == 3 && place.pmu_type == 4);
    g_assert_false(latput_place_choose(&place, 2, &allowed, sysfs, &error));
    g_assert_true(latput_place_choose(&place, 4, &allowed, sysfs, &error));

    kernel = (struct kernel){0};
    g_assert_cmpint(latput_perf_open(&perf, &cycles, &place), ==, 0);
    g_assert_true(kernel.opened.config == (uint64_t)10 << 32 && kernel.opened_cpu == 4);
    g_assert_cmpint(latput_perf_open(&perf, &raw, &place), ==, 0);
    g_assert_true(kernel.opened.type == 10 && kernel.opened.config == 0xc0);
    kernel.without_extended_types = true;
    g_assert_cmpint(latput_perf_open(&perf, &cycles, &place), ==, 0);
    g_assert_true(kernel.opened.config == 0 && kernel.opened_cpu == 4);
}

static void test_event_names(void)
{
    struct latput_event event;
    struct latput_error error;

    g_assert_true(latput_event_generic("r01c2", &event) && event.type == PERF_TYPE_RAW &&
                  event.config == 0x1c2);
    g_assert_true(latput_event_generic("L1-dcache-load-misses", &event) && event.config == 0x10000);
    g_assert_false(latput_event_generic("retired", &event) || latput_event_generic("r", &event));
    g_assert_false(latput_pfm_encode("NO_SUCH_EVENT", &event, &error));
    if (g_str_equal(LATPUT_ARCH_NAME, "x86_64")) {
        g_assert_true(latput_pfm_encode("skl::UOPS_ISSUED:ANY", &event, &error));
        g_assert_cmphex(event.config & 0xffff, ==, 0x010e);
    }
}

int main(int argc, char **argv)
{
    g_setenv("LIBPFM_ENCODE_INACTIVE", "1", TRUE);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/page", test_reading_the_page);
    g_test_add_func("/choice", test_choice_of_counter);
    g_test_add_data_func("/lost/read", NULL, test_a_lost_counter_yields_no_number);
    g_test_add_data_func("/lost/user-access", "", test_a_lost_counter_yields_no_number);
    g_test_add_func("/trap", test_returns_are_cleared_after_a_read_that_traps);
    g_test_add_func("/timer-step", test_timer_steps);
    g_test_add_func("/hybrid", test_a_hybrid_machine);
    g_test_add_func("/names", test_event_names);
    return g_test_run();
}
