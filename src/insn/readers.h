/* The formats in which published tables come. PATH names the file in messages. */
#pragma once

#include "insn/reference.h"

/* Any of the three. SHEET picks the sheet of a spreadsheet; without one, that is an error. */
Reference *reference_read(const char *path, const char *sheet, GError **error);

/* A CSV file or a dump. */
Reference *reference_from_text(const char *path, const char *text, GError **error);

Reference *reference_from_ods(const char *path, const char *sheet, GError **error);
Reference *reference_from_csv(const char *path, const char *text, GError **error);

/* NULL if no line of TEXT is one of a dump. */
Reference *reference_from_dump(const char *path, const char *text);
