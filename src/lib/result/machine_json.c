#include "worker/describe.h"

#include <math.h>
#include <sys/prctl.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The length of the UTF-8 character at TEXT, or 0 if there is none: text may have been cut short,
 * or come from the code under test. */
static size_t character_length(const unsigned char *text)
{
    size_t length = *text < 0x80   ? 1
                    : *text < 0xc2 ? 0
                    : *text < 0xe0 ? 2
                    : *text < 0xf0 ? 3
                    : *text < 0xf5 ? 4
                                   : 0;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    unsigned lead = length > 2 ? text[0] << 8 | text[1] : 0;
    bool forbidden = (lead >= 0xe080 && lead < 0xe0a0) || (lead >= 0xeda0 && lead <= 0xedbf) ||
                     (lead >= 0xf080 && lead < 0xf090) || lead >= 0xf490;
    return forbidden ? 0 : length;
}

void latput_json_quote(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        size_t length = character_length(c);
        if (length == 0 || *c < ' ' || *c == '"' || *c == '\\')
            fprintf(stream, "\\u%04x", length ? *c : 0xfffd);
        else
            fwrite(c, 1, length, stream);
        c += latput_max(length, 1);
    }
    fputc('"', stream);
}

static void put_key(FILE *stream, const char *key)
{
    fputc(',', stream);
    latput_json_quote(stream, key);
    fputc(':', stream);
}

void latput_json_string(FILE *stream, const char *key, const char *value)
{
    put_key(stream, key);
    latput_json_quote(stream, value);
}

void latput_json_number(FILE *stream, const char *key, double value)
{
    if (!isfinite(value))
        return;
    put_key(stream, key);
    fprintf(stream, value == rint(value) && fabs(value) < 1e15 ? "%.0f" : "%.6g", value);
}

void latput_json_bool(FILE *stream, const char *key, bool value)
{
    put_key(stream, key);
    fputs(value ? "true" : "false", stream);
}

static void describe_counter(FILE *stream, const char *name, bool chosen, const char *reason,
                             const char *cure)
{
    fprintf(stream, "{\"name\":\"%s\"", name);
    latput_json_bool(stream, "chosen", chosen);
    latput_json_string(stream, "reason", reason);
    if (cure)
        latput_json_string(stream, "enable", cure);
    fputc('}', stream);
}

static void describe_counters(FILE *stream, const struct latput_machine *machine)
{
    const struct latput_timebase *base = &machine->base;
    const char *cause = machine->refusal.cause, *cure = machine->refusal.cure;

    fputs(",\"counters\":[", stream);
    describe_counter(stream, LATPUT_ARCH_COUNTER, base->user_access,
                     base->user_access ? "the PMU's core cycles, read in user space"
                     : base->pmu       ? "the kernel does not let user space read the PMU"
                                       : cause,
                     base->pmu && !base->user_access ? LATPUT_ARCH_USER_ACCESS_SETTING : cure);
    fputc(',', stream);
    describe_counter(stream, "read", base->pmu && !base->user_access,
                     base->user_access ? "a system call for each reading is not needed"
                     : base->pmu       ? "the PMU's core cycles, read through the kernel"
                                       : cause,
                     cure);
    fputc(',', stream);
    describe_counter(stream, LATPUT_ARCH_TIMER, !base->pmu,
                     base->pmu ? "the PMU counts cycles directly"
                               : "timer ticks, converted to core cycles by reference chains",
                     base->pmu ? "--counter calibrated" : NULL);
    fputc(']', stream);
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

static void describe_disturbances(FILE *stream, const struct latput_machine *machine, int cpu)
{
    const char *folder = "/sys/devices/system/cpu";
    char line[128], text[192];

    fputs(",\"disturbances\":{\"store-bypass\":", stream);
    latput_json_quote(stream, store_bypass());
    bool found =
        latput_read_line(line, sizeof line, "%s/cpu%d/cpufreq/scaling_governor", folder, cpu);
    latput_json_string(stream, "governor", found ? line : "none visible");

    bool virtual = machine->core.hypervisor[0] != '\0';
    latput_read_line(line, sizeof line, "%s/cpu%d/topology/thread_siblings_list", folder, cpu);
    snprintf(text, sizeof text, "CPUs %s share this core", line);
    latput_json_string(stream, "smt-sibling",
                       strpbrk(line, ",-") ? text
                       : virtual           ? "none visible; the host may have one"
                                           : "none");
    latput_json_string(stream, "hypervisor", virtual ? machine->core.hypervisor : "none visible");
    fputc('}', stream);
}

void latput_describe_machine(FILE *stream, const struct latput_machine *machine, double ghz,
                             double floor_cycles)
{
    const struct latput_timebase *base = &machine->base;
    int cpu = base->place.cpus[base->place.current];
    char libc[64] = "";
    struct utsname system;

    fputs("{\"architecture\":\"" LATPUT_ARCH_NAME "\"", stream);
    latput_json_string(stream, "cpu", machine->core.model);
    latput_json_string(stream, "core", machine->core.name);
    latput_json_string(stream, "counter", base->pmu ? "pmu" : "calibrated");
    latput_json_string(stream, "timer",
                       base->user_access ? LATPUT_ARCH_COUNTER
                       : base->pmu       ? "read"
                                         : LATPUT_ARCH_TIMER);
    latput_json_number(stream, "ghz", ghz > 0 ? ghz : base->ticks_per_ns / base->ticks_per_cycle);
    latput_json_bool(stream, "includes-kernel", !base->pmu);
    latput_json_number(stream, "cpu-index", cpu);
    latput_json_number(stream, "timer-ghz", base->ticks_per_ns);
    latput_json_number(stream, "timer-step-ns", base->step_ticks / base->ticks_per_ns);
    latput_json_number(stream, "timer-overhead-ns", base->overhead_ticks / base->ticks_per_ns);
    if (floor_cycles > 0)
        latput_json_number(stream, "call-floor-cycles", floor_cycles);
    uname(&system);
    latput_json_string(stream, "kernel", system.release);
    confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc);
    latput_json_string(stream, "libc", libc[0] ? libc : "not glibc");
    describe_counters(stream, machine);
    describe_disturbances(stream, machine, cpu);
    fputc('}', stream);
}
