/* What a report says, apart from how it looks: text, Markdown and HTML all show a page.
 * A page borrows its strings, from its own pool or from the runs. */
#pragma once

#include "report/pool.h"

#include <stdbool.h>

enum tone { TONE_PLAIN, TONE_QUIET, TONE_GOOD, TONE_WARNING, TONE_BAD };

enum column_type {
    COLUMN_TEXT,
    COLUMN_NUMBER, /* lined up at the decimal point */
    COLUMN_NOTE    /* last and of any length */
};

struct column {
    const char *title;
    enum column_type type;
    bool omit_if_empty;
};

struct cell {
    const char *text; /* NULL if empty */
    enum tone tone;
    bool has_bar;
    float value, low, high; /* the bar and its interval */
    const char *details;    /* lines of "label\ttext", shown on request */
};

struct table {
    GArray *columns;   /* struct column */
    GArray *cells;     /* struct cell, row by row */
    bool side_by_side; /* each row compares sources, so its bars have their own scale */
};

struct point {
    const char *label;
    double position; /* 0 to 1, along the x axis */
    double cycles, low, high;
};

struct curve {
    const char *name;
    struct point *points; /* from left to right */
    size_t point_count;
};

struct chart {
    const char *parameter;
    bool logarithmic_x, logarithmic_y;
    double bottom_cycles, top_cycles;
    struct curve *curves;
    size_t curve_count;
};

enum block_type {
    BLOCK_PARAGRAPH,
    BLOCK_TABLE,
    BLOCK_FACTS, /* a table with no header: labels and texts */
    BLOCK_CHART,
    BLOCK_LISTING /* lines that keep their spaces, and are never wrapped */
};

struct block {
    enum block_type type;
    const char *text; /* the paragraph, or a title that may be NULL */
    enum tone tone;
    struct table table;
    struct chart chart;
    const char *listing;
};

typedef struct page {
    Pool *pool;
    const char *title;
    bool interactive;           /* has room for every chart, and for details on request */
    GPtrArray *blocks;          /* struct block */
    GPtrArray *footnotes;       /* texts; the first is [1] */
    GHashTable *footnote_marks; /* their marks, by text */
} Page;

Page *page_new(bool interactive);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

struct block *page_add(Page *page, enum block_type type, const char *text);
void page_add_paragraph(Page *page, enum tone tone, const char *text);

/* COLUMNS ends with one that has no title; more may be added before the first row. */
struct table *page_add_table(Page *page, const char *title, const struct column *columns);
struct table *page_add_facts(Page *page, const char *title);

/* Appends the mark, such as "[2]", of the footnote that says TEXT, unless that is NULL. */
void cell_add_footnote(Page *page, struct cell *cell, const char *text);
void page_add_footnotes(Page *page);

/* Drops empty tables and the empty columns that may be left out. */
void page_finish(Page *page);

void table_add_column(struct table *table, struct column column);

/* Empty cells, valid until the next row is added. */
struct cell *table_add_row(struct table *table);
void table_add_fact(struct table *table, const char *label, const char *text);
size_t table_row_count(const struct table *table);
struct cell *table_row(const struct table *table, size_t row);
struct column *table_column(const struct table *table, size_t column);
