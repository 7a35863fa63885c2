/* From runs to a page. Each section adds nothing if the runs hold nothing for it. */
#pragma once

#include "report/grid.h"
#include "report/page.h"

/* The page borrows from GRID and its runs. */
Page *layout_report(const Grid *grid, bool interactive);

/* The figures of one source, or of several side by side. */
void layout_results(Page *page, const Grid *grid);
void layout_sweeps(Page *page, const Grid *grid);

/* Inputs, code and chains, each said once for all the results that share it. */
void layout_conditions(Page *page, const Grid *grid);

/* Sections of one run. SOURCE names it among several, or is NULL. */
void layout_comparison(Page *page, const Run *run, const char *source);
void layout_against(Page *page, const Run *run, const char *source);
void layout_failures(Page *page, const Run *run, const char *source);
void layout_listings(Page *page, const Run *run, const char *source);
void layout_per_input(Page *page, const Run *run, const char *source);
void layout_events(Page *page, const Run *run, const char *source);
void layout_validation(Page *page, const Run *run, const char *source);
