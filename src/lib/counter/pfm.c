/* The only part of the library that needs libpfm4. */
#include "lib/counter/events.h"

#include <linux/perf_event.h>
/* Must follow the kernel's header, whose definitions it otherwise repeats. */
#include <perfmon/pfmlib_perf_event.h>

bool latput_pfm_encode(const char *name, struct latput_event *event, struct latput_error *error)
{
    struct perf_event_attr attributes = {.size = sizeof attributes};
    pfm_perf_encode_arg_t request = {.attr = &attributes, .size = sizeof request};

    int status = pfm_initialize();
    if (status == PFM_SUCCESS)
        status = pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &request);
    if (status != PFM_SUCCESS)
        return latput_fail(error, "unknown event '%s' (%s)", name, pfm_strerror(status));
    *event = (struct latput_event){.type = attributes.type,
                                   .config = attributes.config,
                                   .config1 = attributes.config1,
                                   .config2 = attributes.config2};
    return true;
}
