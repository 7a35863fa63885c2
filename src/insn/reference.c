#include "insn/reference.h"

static void row_free(gpointer data)
{
    ReferenceRow *row = data;
    g_free(row->instruction);
    g_free(row->operands);
    g_free(row->notes);
    for (int loop = 0; loop < REFERENCE_LOOPS; loop++)
        g_free(row->figures[loop]);
    g_free(row);
}

Reference *reference_new(const char *sheet, const char *credit, const char *row_word)
{
    Reference *reference = g_new(Reference, 1);
    *reference = (Reference){g_utf8_make_valid(sheet, -1), credit, row_word,
                             g_ptr_array_new_with_free_func(row_free)};
    return reference;
}

void reference_free(Reference *reference)
{
    g_free(reference->sheet);
    g_ptr_array_unref(reference->rows);
    g_free(reference);
}

/* Single spaces and plain hyphens, whatever a spreadsheet made of them. */
static char *tidy(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *line = g_string_new(NULL);

    for (const char *c = valid; *c && line->len < REFERENCE_MAX_CELL_BYTES;
         c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        if (g_unichar_type(character) == G_UNICODE_DASH_PUNCTUATION)
            g_string_append_c(line, '-');
        else if (!g_unichar_isspace(character) && !g_unichar_iscntrl(character))
            g_string_append_unichar(line, character);
        else if (line->len > 0 && line->str[line->len - 1] != ' ')
            g_string_append_c(line, ' ');
    }
    return g_strchomp(g_string_free(line, FALSE));
}

ReferenceRow *reference_add_row(Reference *reference, guint number, const char *instruction,
                                const char *operands, const char *const figures[REFERENCE_LOOPS],
                                const char *notes)
{
    ReferenceRow *row = g_new(ReferenceRow, 1);

    *row = (ReferenceRow){.number = number,
                          .instruction = tidy(instruction),
                          .operands = tidy(operands),
                          .notes = tidy(notes)};
    for (int loop = 0; loop < REFERENCE_LOOPS; loop++)
        row->figures[loop] = tidy(figures[loop]);
    g_ptr_array_add(reference->rows, row);
    return row;
}

char *reference_source(const Reference *reference, const ReferenceRow *row)
{
    return g_strchomp(g_strdup_printf("%s %s %u: %s %s", reference->sheet, reference->row_word,
                                      row->number, row->instruction, row->operands));
}
