/* One sheet in the layout of Agner Fog's tables, a row of cells at a time. */
#pragma once

#include "insn/reference.h"

#define SHEET_CREDIT "Agner Fog, Instruction tables, https://www.agner.org/optimize/"
#define SHEET_HEADER "a header row with Instruction, Operands, Latency and Reciprocal throughput"

enum { SHEET_MAX_COLUMNS = 32 };
enum sheet_column {
    COLUMN_INSTRUCTION,
    COLUMN_OPERANDS,
    COLUMN_LATENCY,
    COLUMN_THROUGHPUT,
    COLUMN_NOTES,
    SHEET_COLUMNS
};

typedef struct {
    Reference *reference;
    GPtrArray *cells;           /* of the row so far */
    guint row_number;           /* of the last row that ended */
    int columns[SHEET_COLUMNS]; /* by the latest header; -1 for one that it lacks */
    guint header_width;         /* 0 before the first header */
} Sheet;

void sheet_init(Sheet *sheet, const char *name);
void sheet_clear(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

void sheet_add_cell(Sheet *sheet, const char *text, gsize length, guint64 repeats);
void sheet_end_row(Sheet *sheet, guint64 repeats);

/* Only the letters and digits of TEXT, in lower case: how names of sheets and columns compare. */
char *sheet_key(const char *text);
