#include "lib/counter/machine.h"

#include <errno.h>

bool latput_machine_probe(struct latput_machine *machine, int cpu, enum latput_counter counter,
                          struct latput_error *error)
{
    struct latput_place *place = &machine->base.place;
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return latput_fail(error, "cannot read the allowed CPUs: %s", strerror(errno));
    if (!latput_place_choose(place, cpu, &allowed, "/sys", error) ||
        !latput_place_pin(place, error))
        return false;
    latput_arch_identify(&machine->core);
    return latput_timebase_probe(&machine->base, counter, &machine->core, &machine->refusal, error);
}
