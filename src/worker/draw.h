/* Rows of arguments, and the contents of buffers, from their sources. */
#pragma once

#include "measure/base.h"
#include "worker/value.h"

/* COUNT rows from number FIRST on. The same seed gives the same rows, and any run of them is spread
 * evenly over each range, so few rows already give the range's mean. */
void latput_draw_rows(const struct latput_job *job, uint64_t seed, size_t first, size_t count,
                      unsigned char *rows);

/* COUNT random elements of BUFFER's type. */
void latput_draw_elements(const struct latput_buffer *buffer, uint64_t *random, size_t count,
                          unsigned char *elements);

/* The number of rows that INPUTS list: 1 if all are alike, 0 if they are drawn without end. */
size_t latput_listed_rows(const struct latput_inputs *inputs);

/* What a source with no --arg stands for, as one would type it. */
const char *latput_default_text(const struct latput_source *source);

/* Whether every source's range suits its type. */
bool latput_sources_check(const struct latput_inputs *inputs, struct latput_error *error);

/* "x=0.5, n=3", and where the row was listed. The last byte of TEXT must be zero already. */
void latput_row_text(char *text, size_t size, const struct latput_job *job, const void *row);
