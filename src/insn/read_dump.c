/* An InstLatx64 dump, whose lines read
 *     868 SSE   :{REX} MULPS xmm, xmm    L:  0.69ns=  2.98c  T:  0.12ns=  0.498c */
#include "insn/readers.h"

#define CREDIT "InstLatx64, https://github.com/InstLatx64/InstLatx64"

#define TIME "(?:[\\d.,]+ *ns *= *([\\d.,]+) *c|\\[[^]]*\\])"
#define LINE \
    "^\\s*(?:Inst +)?\\d+ +(\\S+?) *: *(?:\\{\\w+\\} *)?(\\S+) *(.*?) *L: *" TIME " *T: *" TIME
enum { FIELD_SET = 1, FIELD_MNEMONIC, FIELD_OPERANDS, FIELD_LATENCY, FIELD_THROUGHPUT, FIELDS };

/* The 1 and 2 of "r1_64, r2_64" and "xmm1, xmm1, xmm2". */
#define REGISTER_NUMBER "(?<=\\br)\\d_|(?<=[xyz]mm|\\bk)\\d"

typedef struct {
    Reference *reference;
    GRegex *line, *register_number;
    GHashTable *distinct; /* the instructions that have a row with different registers */
} Dump;

static char *key_of(const Dump *dump, const ReferenceRow *row)
{
    g_autofree char *operands =
        g_regex_replace_literal(dump->register_number, row->operands, -1, 0, "", 0, NULL);
    return g_strconcat(row->instruction, " ", operands, NULL);
}

static void read_line(Dump *dump, const char *line, guint number)
{
    g_autoptr(GMatchInfo) match = NULL;
    char *fields[FIELDS + 1] = {NULL};

    if (strlen(line) > REFERENCE_MAX_CELL_BYTES || !g_regex_match(dump->line, line, 0, &match))
        return;
    for (int i = 0; i < FIELDS; i++) {
        char *field = g_match_info_fetch(match, i);
        fields[i] = field ? field : g_strdup("");
    }
    ReferenceRow *row =
        reference_add_row(dump->reference, number, fields[FIELD_MNEMONIC], fields[FIELD_OPERANDS],
                          (const char **)&fields[FIELD_LATENCY], fields[FIELD_SET]);
    row->literal = TRUE;
    if (g_regex_match(dump->register_number, row->operands, 0, NULL))
        g_hash_table_add(dump->distinct, key_of(dump, row));
    for (int i = 0; i < FIELDS; i++)
        g_free(fields[i]);
}

/* Where a dump has both "XOR r64, r64" and "XOR r1_64, r2_64", the first names one register twice.
 */
static void skip_repeated_registers(const Dump *dump)
{
    for (guint i = 0; i < dump->reference->rows->len; i++) {
        ReferenceRow *row = dump->reference->rows->pdata[i];
        g_autofree char *key = key_of(dump, row);
        if (g_hash_table_contains(dump->distinct, key) &&
            !g_regex_match(dump->register_number, row->operands, 0, NULL))
            row->skipped = "it names one register twice; the row with two is compared";
    }
}

Reference *reference_from_dump(const char *path, const char *text)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(Reference) reference = reference_new(name, CREDIT, "line");
    g_autoptr(GRegex) line_pattern = g_regex_new(LINE, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) register_number = g_regex_new(REGISTER_NUMBER, 0, 0, NULL);
    g_autoptr(GHashTable) distinct = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Dump dump = {reference, line_pattern, register_number, distinct};

    for (guint number = 1; *text && reference->rows->len <= REFERENCE_MAX_ROWS; number++) {
        size_t length = strcspn(text, "\n");
        if (memmem(text, length, "T:", 2)) {
            g_autofree char *line = g_strdelimit(g_strndup(text, length), "\t", ' ');
            read_line(&dump, line, number);
        }
        text += length + (text[length] == '\n');
    }
    skip_repeated_registers(&dump);
    return reference->rows->len > 0 ? g_steal_pointer(&reference) : NULL;
}
