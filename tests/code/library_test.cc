// The library from C++: prints the cycles of known chains.
#include <cstdio>
#include <latput.h>
#include <sched.h>

extern "C" long add_40(long);
LATPUT_FUNCTION(timed, add_40, long, *row);

// The wrong overload would fail the measurement.
static long overloaded(long x)
{
    return add_40(x);
}
long overloaded(int)
{
    __builtin_trap();
}
long overloaded(const double &x)
{
    return add_40(static_cast<long>(x));
}
LATPUT_FUNCTION(by_value, overloaded, long, *row);
LATPUT_FUNCTION(by_reference, overloaded, double, *row);
LATPUT_FUNCTION(converted, add_40, int, *row);

static void dependent(size_t iterations, void *)
{
    for (long x = 1; iterations > 0; iterations--)
        x = add_40(x);
}

static void removed(size_t, void *)
{
}

static int allowed_cpus()
{
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    return CPU_COUNT(&set);
}

int main()
{
    const char *const unknown[] = {"no-such-event", nullptr};
    const long inputs[] = {1, 2, 3};
    const int cpus = allowed_cpus();
    latput_options options = {0.02, 30, LATPUT_COUNTER_AUTO, nullptr};
    latput_result function, loops, failed;

    const double reals[] = {1, 2, 3};
    const int narrow[] = {1, 2, 3};
    latput_options hasty = {0.02, 0.02, LATPUT_COUNTER_AUTO, nullptr};
    if (!latput_time_function(&by_value, inputs, 3, &hasty, &function) ||
        !latput_time_function(&by_reference, reals, 3, &hasty, &function) ||
        !latput_time_function(&converted, narrow, 3, &hasty, &function))
        return 1;
    if (!latput_time_function(&timed, inputs, 3, &options, &function) ||
        !latput_time_loops(dependent, nullptr, nullptr, &options, &loops) ||
        loops.throughput.measured ||
        latput_time_loops(removed, nullptr, nullptr, &options, &failed))
        return 1;
    options.events = unknown;
    if (latput_time_function(&timed, inputs, 3, &options, &failed) || allowed_cpus() != cpus)
        return 2;
    std::printf("%f %f %s\n", function.latency.cycles, loops.latency.cycles, failed.error.text);
}
