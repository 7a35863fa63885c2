/* Files that are built into the command: workloads, the HTML report's parts, and the runner,
 * its library and their source. */
#pragma once

#include <stddef.h>

struct asset {
    const char *name; /* its path in the source tree */
    const char *data; /* followed by a zero byte */
    size_t size;
};

/* Ends in an entry with no name. scripts/embed-assets writes it. */
extern const struct asset latput_assets[];

/* NULL if there is none. */
const struct asset *asset_find(const char *name);
const char *asset_text(const char *name);
