/* Figures and results in words, the same in every format. */
#pragma once

#include "report/model.h"
#include "report/page.h"

/* To about four digits; NULL for NAN. */
const char *describe_number(Pool *pool, double number);

/* "29.31 ±0.04", with "≤" before an upper bound. */
const char *describe_figure(Pool *pool, const struct figure *figure);

/* That, with marks for the footnotes that qualify it, and a bar. */
struct cell figure_cell(Page *page, const struct figure *figure);

/* One of RESULT's figures, or why there is none. */
struct cell loop_cell(Page *page, const struct result *result, enum loop loop);

/* What must not be missed: an error, a reason for skipping, warnings, two modes. */
struct cell remarks_cell(Pool *pool, const struct result *result);

/* Latency paths, and figures for particular operands. NULL if there are none. */
const char *describe_paths(Pool *pool, const struct result *result);
const char *describe_ranges(Pool *pool, const struct result *result);

/* "misses: 2.00 (1.90 to 2.10) per call". NULL if there are none. */
const char *describe_metrics(Pool *pool, const struct result *result);

/* What each call waits for in the latency loop, and how. NULL if that is not known. */
const char *describe_chain(Pool *pool, const struct result *result);

/* Where the symbol resolved and how it was called. */
const char *describe_code(Pool *pool, const struct result *result);

/* How and where RESULT was measured, as a cell's details. */
const char *describe_details(Pool *pool, const struct result *result);
