/* A finished job as a JSON result. docs/results.md lists the keys. */
#pragma once

#include "worker/batch.h"

void latput_result_print(FILE *stream, const struct entry *entry, const struct board *board);

/* Whether the job faulted as an instruction does that the CPU lacks or reserves. */
bool latput_entry_unsupported(const struct entry *entry);

/* The cycles of an empty function in the job's throughput loop; 0 for assembly. */
double latput_entry_floor(const struct entry *entry, const struct board *board);
