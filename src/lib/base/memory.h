/* Memory between guard pages, and how much of it a process holds. */
#pragma once

#include "lib/base/base.h"

enum { LATPUT_GUARD_BYTES = 1 << 16 }; /* a whole number of pages everywhere */

struct latput_region {
    unsigned char *start;
    size_t bytes;
};

/* Makes REGION at least BYTES long. If it has to grow, its contents are lost. */
bool latput_region_reserve(struct latput_region *region, size_t bytes, struct latput_error *error);
void latput_region_free(struct latput_region *region);

/* 0 if the system does not say. */
size_t latput_resident_bytes(void);

/* Whether the 8 bytes at WORD are an address within some mapping. */
bool latput_is_address(const void *word);
