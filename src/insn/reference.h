/* Published instruction tables, as rows of text: Agner Fog's spreadsheet and InstLatx64 dumps. */
#pragma once

#include <glib.h>

enum { REFERENCE_LIMIT_MIB = 16, REFERENCE_MAX_ROWS = 20000, REFERENCE_MAX_CELL_BYTES = 400 };

enum reference_loop { REFERENCE_LATENCY, REFERENCE_THROUGHPUT, REFERENCE_LOOPS };

typedef struct {
    guint number; /* of the sheet's row or the dump's line */
    char *instruction, *operands, *notes;
    char *figures[REFERENCE_LOOPS]; /* as published; "" where there is none */
    gboolean literal;               /* names one encoding, rather than a family of them */
    const char *skipped;            /* why the row describes nothing that we measure */
} ReferenceRow;

typedef struct {
    char *sheet; /* or the name of the file or CPU */
    const char *credit;
    const char *row_word; /* "row" or "line" */
    GPtrArray *rows;
} Reference;

Reference *reference_new(const char *sheet, const char *credit, const char *row_word);
void reference_free(Reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reference, reference_free)

/* Adds a row with copies of the texts, each tidied to one line. */
ReferenceRow *reference_add_row(Reference *reference, guint number, const char *instruction,
                                const char *operands, const char *const figures[REFERENCE_LOOPS],
                                const char *notes);

/* "Zen5 row 97: IMUL r,r" */
char *reference_source(const Reference *reference, const ReferenceRow *row);
