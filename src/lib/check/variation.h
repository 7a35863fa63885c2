/* The numbers of a check's inputs. */
#pragma once

#include "lib/inputs/rows.h"

enum latput_variation {
    LATPUT_AS_TIMED,
    LATPUT_EDGE_SIZES, /* and any place near a guard page */
    LATPUT_EDGES,      /* of all values and contents, and any alignment */
};

/* Moves the drawn values of ROW to their edges, and makes some equal or nearly so. */
void latput_vary_row(const struct latput_rows *rows, const struct latput_signature *signature,
                     enum latput_variation variation, unsigned char *row, uint64_t *random);

/* The number of the member that SOURCE fills all or part of. */
size_t latput_member_of_source(const struct latput_signature *signature,
                               const struct latput_source *source);
