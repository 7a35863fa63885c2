/* An instruction form as the planner sees it: what it reads and writes, on any architecture. */
#pragma once

#include <glib.h>

enum register_file { FILE_GENERAL, FILE_VECTOR, FILE_MASK, FILE_FLAGS, REGISTER_FILES };

typedef struct {
    enum register_file file;
    int number;
} Register;

enum operand_use {
    USE_DATA,
    USE_BASE,
    USE_INDEX,
    USE_WRITE_MASK, /* its path is listed, but is not the instruction's latency */
    USE_UNCHAINED,  /* kept independent, but no chain can run through it */
};

/* Forms whose time depends on their operands are measured with both sets, the rest with the first.
 */
enum value_set { VALUES_HARD, VALUES_EASY, VALUE_SETS };

typedef struct {
    Register reg; /* as written; the planner picks another unless it is fixed */
    enum operand_use use;
    gboolean read; /* also where a write keeps part of the old value */
    gboolean written;
    gboolean fixed;
    gboolean keeps_value;       /* other values would take another time */
    guint64 values[VALUE_SETS]; /* repeated across a vector */
    char label[16];
} Operand;

enum { FORM_MAX_OPERANDS = 10 };

typedef struct {
    char *name;
    const char *group;
    const char *skipped; /* why it cannot be measured */
    Operand operands[FORM_MAX_OPERANDS];
    int operand_count;
    struct {
        gboolean read, written;
        gint64 displacement;
        guint64 values[VALUE_SETS];
    } memory;
    const char *value_names[VALUE_SETS]; /* set where the time depends on the operands */
    gboolean repeats_source;             /* written with one register for two sources */
    gboolean may_be_eliminated;          /* a move that renaming alone may carry out */
    gboolean calibrates;                 /* the cycle counter is calibrated on it */
    gboolean listed;                     /* belongs in the table */
    gpointer encoding;                   /* the architecture's own; one block of memory */
} Form;

void form_free(Form *form);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Form, form_free)

/* Returns OPERAND's index. A fixed register is listed once. With KEEP_REPEATS so is one that two
 * sources name, because `xor eax, eax` is not the same work as `xor eax, ebx`. */
int form_add_operand(Form *form, const Operand *operand, gboolean keep_repeats);

gboolean form_has_range(const Form *form);
gboolean form_touches_memory(const Form *form);

/* Whether TEXT matches one of the space-separated GLOBS, in which only * and ? are special. */
gboolean is_one_of(const char *text, const char *globs);
