#include "lib/result/machine_json.h"

#include "lib/result/json.h"

#include <sys/prctl.h>
#include <sys/utsname.h>
#include <unistd.h>

static void describe_counter(struct latput_json *json, const char *name, bool chosen,
                             const char *reason, const char *cure)
{
    latput_json_open(json, NULL, '{');
    latput_json_string(json, "name", name);
    latput_json_bool(json, "chosen", chosen);
    latput_json_string(json, "reason", reason);
    latput_json_string(json, "enable", cure);
    latput_json_close(json, '}');
}

static void describe_counters(struct latput_json *json, const struct latput_machine *machine)
{
    const struct latput_timebase *base = &machine->base;
    const char *cause = machine->refusal.cause, *cure = machine->refusal.cure;

    latput_json_open(json, "counters", '[');
    describe_counter(json, LATPUT_ARCH_COUNTER, base->user_access,
                     base->user_access ? "the PMU's core cycles, read in user space"
                     : base->pmu       ? "the kernel does not let user space read the PMU"
                                       : cause,
                     base->pmu && !base->user_access ? LATPUT_ARCH_USER_ACCESS_SETTING : cure);
    describe_counter(json, "read", base->pmu && !base->user_access,
                     base->user_access ? "a system call for each reading is not needed"
                     : base->pmu       ? "the PMU's core cycles, read through the kernel"
                                       : cause,
                     cure);
    describe_counter(json, LATPUT_ARCH_TIMER, !base->pmu,
                     base->pmu ? "the PMU counts cycles directly"
                               : "timer ticks, converted to core cycles by reference chains",
                     base->pmu ? "--counter calibrated" : NULL);
    latput_json_close(json, ']');
}

static const char *store_bypass(void)
{
    enum { GET_SPECULATION_CONTROL = 52, ALLOWED = 1 << 1 }; /* older headers lack them */
    int state = prctl(GET_SPECULATION_CONTROL, 0, 0, 0, 0);

    if (state < 0)
        return "unknown";
    return state == 0 || state & ALLOWED
               ? "allowed"
               : "disabled by a mitigation, which slows loads after stores";
}

static void describe_disturbances(struct latput_json *json, const struct latput_machine *machine,
                                  int cpu)
{
    const char *folder = "/sys/devices/system/cpu";
    char line[128], text[192];

    latput_json_open(json, "disturbances", '{');
    latput_json_string(json, "store-bypass", store_bypass());
    bool found =
        latput_read_line(line, sizeof line, "%s/cpu%d/cpufreq/scaling_governor", folder, cpu);
    latput_json_string(json, "governor", found ? line : "none visible");

    bool virtual = machine->core.hypervisor[0] != '\0';
    latput_read_line(line, sizeof line, "%s/cpu%d/topology/thread_siblings_list", folder, cpu);
    snprintf(text, sizeof text, "CPUs %s share this core", line);
    latput_json_string(json, "smt-sibling",
                       strpbrk(line, ",-") ? text
                       : virtual           ? "none visible; the host may have one"
                                           : "none");
    latput_json_string(json, "hypervisor", virtual ? machine->core.hypervisor : "none visible");
    latput_json_close(json, '}');
}

void latput_machine_write(FILE *stream, const struct latput_machine *machine, double ghz,
                          double floor_cycles)
{
    struct latput_json *json = &(struct latput_json){stream};
    const struct latput_timebase *base = &machine->base;
    int cpu = base->place.cpus[base->place.current];
    char libc[64] = "";
    struct utsname system;

    latput_json_open(json, NULL, '{');
    latput_json_string(json, "architecture", LATPUT_ARCH_NAME);
    latput_json_string(json, "cpu", machine->core.model);
    latput_json_string(json, "core", machine->core.name);
    latput_json_string(json, "counter", base->pmu ? "pmu" : "calibrated");
    latput_json_string(json, "timer",
                       base->user_access ? LATPUT_ARCH_COUNTER
                       : base->pmu       ? "read"
                                         : LATPUT_ARCH_TIMER);
    latput_json_number(json, "ghz", ghz > 0 ? ghz : base->ticks_per_ns / base->ticks_per_cycle);
    latput_json_bool(json, "includes-kernel", !base->pmu);
    latput_json_number(json, "cpu-index", cpu);
    latput_json_number(json, "timer-ghz", base->ticks_per_ns);
    latput_json_number(json, "timer-step-ns", base->step_ticks / base->ticks_per_ns);
    latput_json_number(json, "timer-overhead-ns", base->overhead_ticks / base->ticks_per_ns);
    if (floor_cycles > 0)
        latput_json_number(json, "call-floor-cycles", floor_cycles);
    uname(&system);
    latput_json_string(json, "kernel", system.release);
    confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc);
    latput_json_string(json, "libc", libc[0] ? libc : "not glibc");
    describe_counters(json, machine);
    describe_disturbances(json, machine, cpu);
    latput_json_close(json, '}');
}
