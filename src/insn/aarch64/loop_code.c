/* The AArch64 code of loops, in registers that need no saving. x17 counts passes and x16 is the
 * spare register. */
#include "aarch64.h"

const char isa_example_instructions[] = "'mul x0, x1, x2' 'fmla v0.4s, v1.4s, v2.4s'";
const char isa_example_snippet[] = "ldr x1, [x1]";
const char isa_example_setup[] = "mov x1, x0; str x1, [x1]";
const char isa_scratch_register[] = "x0";

const Register isa_spare = {FILE_GENERAL, 16};

/* What this CPU lacks shows as a fault. */
const char *isa_syntax(G_GNUC_UNUSED const char *text)
{
    return ".arch armv8.6-a+crypto+sha3+sm4+fp16+sve\n";
}

const int *isa_registers(G_GNUC_UNUSED const Form *form, enum register_file file)
{
    static const int numbers[REGISTER_FILES][25] = {
        [FILE_GENERAL] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, -1},
        [FILE_VECTOR] = {0,  1,  2,  3,  4,  5,  6,  7,  16, 17, 18, 19, 20,
                         21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, -1},
        [FILE_MASK] = {-1},
        [FILE_FLAGS] = {-1},
    };
    return numbers[file];
}

/* A list of registers, which keep their numbers, may include v8 to v15. */
#define SAVE_VECTORS                             \
    "stp d8, d9, [sp]\nstp d10, d11, [sp, 16]\n" \
    "stp d12, d13, [sp, 32]\nstp d14, d15, [sp, 48]\n"
#define RESTORE_VECTORS                          \
    "ldp d8, d9, [sp]\nldp d10, d11, [sp, 16]\n" \
    "ldp d12, d13, [sp, 32]\nldp d14, d15, [sp, 48]\n"

void isa_write_entry(GString *out)
{
    g_string_append(out, "sub sp, sp, 64\n" SAVE_VECTORS "add x17, x0, 1\n");
}

void isa_write_top(GString *out, G_GNUC_UNUSED const Form *form, G_GNUC_UNUSED guint instances)
{
    g_string_append(out, "b 2f\n.balign 64\n1:\n");
}

void isa_write_bottom(GString *out, G_GNUC_UNUSED const Form *form, G_GNUC_UNUSED guint instances)
{
    g_string_append(out,
                    "2: sub x17, x17, 1\ncbnz x17, 1b\n" RESTORE_VECTORS "add sp, sp, 64\nret\n");
}

void isa_write_instruction(GString *out, const Form *form, const int *numbers,
                           G_GNUC_UNUSED int slot)
{
    const Encoding *encoding = form->encoding;

    for (const guchar *c = (const guchar *)encoding->text; *c; c++)
        if (*c >= FIRST_PLACE)
            g_string_append_printf(out, "%d", numbers[*c - FIRST_PLACE]);
        else
            g_string_append_c(out, (char)*c);
    g_string_append_c(out, '\n');
}

void isa_write_value(GString *out, G_GNUC_UNUSED const Form *form, Register to, guint64 value,
                     const char *symbol)
{
    if (to.file == FILE_FLAGS)
        g_string_append(out, "cmp xzr, xzr\n");
    else if (to.file == FILE_GENERAL && value <= G_MAXUINT16)
        g_string_append_printf(out, "mov x%d, %u\n", to.number, (unsigned)value);
    else
        g_string_append_printf(out, "adrp x16, %s\nldr %c%d, [x16, :lo12:%s]\n", symbol,
                               to.file == FILE_GENERAL ? 'x' : 'q', to.number, symbol);
}

void isa_write_address(GString *out, Register to, const char *symbol, gint64 offset)
{
    g_string_append_printf(out, "adrp x%d, %s%+d\nadd x%d, x%d, :lo12:%s%+d\n", to.number, symbol,
                           (int)offset, to.number, to.number, symbol, (int)offset);
}

void isa_write_transfer(GString *out, G_GNUC_UNUSED const Form *form, Register from, Register to)
{
    int source = from.number, target = to.number;

    if (to.file == FILE_FLAGS)
        g_string_append_printf(out, "cmp x%d, 1\n", source);
    else if (from.file == FILE_FLAGS)
        g_string_append_printf(out, "cset x%d, ne\n", target);
    else if (from.file != to.file && to.file == FILE_GENERAL)
        g_string_append_printf(out, "fmov x%d, d%d\n", target, source);
    else if (from.file != to.file)
        g_string_append_printf(out, "fmov d%d, x%d\n", target, source);
    else if (to.file == FILE_GENERAL)
        g_string_append_printf(out, "mvn x%d, x%d\n", target, source);
    else
        g_string_append_printf(out, "ext v%d.16b, v%d.16b, v%d.16b, 8\n", target, source, source);
}

void isa_write_xor(GString *out, Register from, Register to)
{
    g_string_append_printf(out, "eor x%d, x%d, x%d\n", to.number, to.number, from.number);
}

/* The frame of a snippet, from the bottom: 256 bytes for its own use, the count, room for x28,
 * FPCR, x19 to x30, and d8 to d15. */
enum { COUNT = 256, SPILL = 264, FPCR = 272, GENERALS = 288, VECTORS = 384, FRAME = 448 };

static void write_saved_registers(GString *out, const char *operation)
{
    for (int i = 0; i < 12; i += 2)
        g_string_append_printf(out, "%s x%d, x%d, [sp, %d]\n", operation, 19 + i, 20 + i,
                               GENERALS + 8 * i);
    for (int i = 0; i < 8; i += 2)
        g_string_append_printf(out, "%s d%d, d%d, [sp, %d]\n", operation, 8 + i, 9 + i,
                               VECTORS + 8 * i);
}

/* x28 counts passes. Where the snippet may use it too, it does so only between them. */
static void write_passes(GString *out, const char *setup, const char *pass)
{
    g_autofree char *code = g_strconcat(setup, pass, NULL);
    gboolean shares_counter = g_regex_match_simple("[xw]28|\\\\", code, G_REGEX_CASELESS, 0);

    g_string_append(out, setup);
    if (!shares_counter) {
        g_string_append_printf(out,
                               "ldr x28, [sp, %d]\nb 7002f\n.balign 64\n7001:\n%s"
                               "7002: sub x28, x28, 1\ncbnz x28, 7001b\n",
                               COUNT, pass);
        return;
    }
    g_string_append_printf(out,
                           "b 7002f\n.balign 64\n7001: ldr x28, [sp, %d]\n%s"
                           "7002: str x28, [sp, %d]\nldr x28, [sp, %d]\nsub x28, x28, 1\n"
                           "str x28, [sp, %d]\ncbnz x28, 7001b\n",
                           SPILL, pass, SPILL, COUNT, COUNT);
}

void isa_write_snippet(GString *out, const char *setup, const char *pass)
{
    g_string_append_printf(out,
                           "sub sp, sp, %d\nadd x0, x0, 1\nstr x0, [sp, %d]\n"
                           "mrs x0, fpcr\nstr x0, [sp, %d]\nmov x0, x1\n",
                           FRAME, COUNT, FPCR);
    write_saved_registers(out, "stp");
    for (int number = 1; number <= 30; number++)
        g_string_append_printf(out, "mov x%d, 0\n", number);
    for (int number = 0; number < 32; number++)
        g_string_append_printf(out, "movi v%d.2d, 0\n", number);
    write_passes(out, setup, pass);
    write_saved_registers(out, "ldp");
    g_string_append_printf(out, "ldr x0, [sp, %d]\nmsr fpcr, x0\nadd sp, sp, %d\nret\n", FPCR,
                           FRAME);
}

void isa_write_rotations(GString *setup, GString *call, const char *symbol, guint count)
{
    g_string_append_printf(
        setup, "b 1f\n.balign 64\n%s:\n.rept %u\nror x1, x1, x2\n.endr\nret\n1:", symbol, count);
    g_string_append_printf(call, "bl %s", symbol);
}
