/* Operand values that an instruction maps back onto themselves, so that no chain drifts. */
#include "x86.h"

#include "insn/values.h"

#define INTEGER_DIVIDERS "div idiv"
#define FLOAT_DIVIDERS "div?? vdiv??"
#define ROOTS "sqrt?? vsqrt??"
#define BIT_MOVERS "pdep pext" /* microcoded, one mask bit at a time, before Zen 3 */

/* Zero is the only value that sums and conversions keep. No CPU takes a short cut for it there. */
#define KEEP_ONLY_ZERO                                                                         \
    "add?* vadd* sub?* vsub* hadd* vhadd* hsub* vhsub* dpp? vdp* cvt* vcvt* *comis? vscalef* " \
    "*gather* *scatter* vfc* vfmaddc* vfmulc*"

/* These have an implicit register that must be zero, or that a zero idiom resets at no cost. */
#define CHEAP_TO_ZERO "xgetbv rdpkru rdpru mul imul cbw cwde cdqe cwd xchg"

static const char *mnemonic_of(const Decoded *decoded)
{
    return ZydisMnemonicGetString(decoded->instruction.mnemonic);
}

/* With N-bit halves, 0x20..0:0x55..5 / 0x60..01 leaves both halves as they were, signed or not. */
static guint64 hard_division_value(const ZydisDecodedOperand *operand, int position, int bits)
{
    guint64 low = G_MAXUINT64 / 3 >> (64 - bits), high = G_GUINT64_CONSTANT(1) << (bits - 3);

    if (position == 1)
        return 3 * high + 1;
    if (bits == 8)
        return high << 8 | low;
    return ZydisRegisterGetId(operand->reg.value) == 0 ? low : high;
}

static void choose_division(const Decoded *decoded, const ZydisDecodedOperand *operand,
                            int position, guint64 values[VALUE_SETS])
{
    int bits = decoded->operands[0].size;
    gboolean is_high_half = position != 1 && ZydisRegisterGetId(operand->reg.value) != 0;

    values[VALUES_HARD] = hard_division_value(operand, position, bits);
    values[VALUES_EASY] = !is_high_half;
    /* In memory every slot must hold the divisor. A high byte register needs it repeated too. */
    for (; position == 1 && bits < 64; bits *= 2)
        for (int set = 0; set < VALUE_SETS; set++)
            values[set] |= values[set] << bits;
}

static int float_bits(const ZydisDecodedOperand *operand)
{
    switch (operand->element_type) {
    case ZYDIS_ELEMENT_TYPE_FLOAT16:
        return 16;
    case ZYDIS_ELEMENT_TYPE_FLOAT32:
        return 32;
    case ZYDIS_ELEMENT_TYPE_FLOAT64:
        return 64;
    default:
        return 0;
    }
}

static gboolean is_last_visible(const Decoded *decoded, const ZydisDecodedOperand *operand)
{
    return operand->id + 1 == decoded->instruction.operand_count_visible;
}

static guint64 float_value(const Decoded *decoded, const ZydisDecodedOperand *operand, int bits)
{
    const char *mnemonic = mnemonic_of(decoded);

    if (is_one_of(mnemonic, FLOAT_DIVIDERS) && !is_last_visible(decoded, operand))
        return float_pattern(FLOAT_DIVIDEND, bits);
    if (is_one_of(mnemonic, FLOAT_DIVIDERS " " ROOTS))
        return float_pattern(FLOAT_ALMOST_ONE, bits);
    return float_pattern(is_one_of(mnemonic, "vfm* vfnm*") ? FLOAT_TINY : FLOAT_ONE, bits);
}

/* Masks select every element, or the instruction would have less to do. What a masked move loads
 * may become the next mask. */
static gboolean is_element_mask(const Decoded *decoded, int position)
{
    const char *mnemonic = mnemonic_of(decoded);
    return is_one_of(mnemonic, "*maskmov*") || (position == 3 && is_one_of(mnemonic, "*gather*"));
}

void x86_choose_values(const Decoded *decoded, const ZydisDecodedOperand *operand, int position,
                       guint64 values[VALUE_SETS])
{
    const guint64 default_mxcsr = 0x1f8000001f80;
    const char *mnemonic = mnemonic_of(decoded);
    int bits = float_bits(operand);

    values[VALUES_HARD] = values[VALUES_EASY] = 1;
    if (is_one_of(mnemonic, INTEGER_DIVIDERS)) {
        choose_division(decoded, operand, position, values);
    } else if (is_one_of(mnemonic, BIT_MOVERS) || is_element_mask(decoded, position)) {
        values[VALUES_HARD] = G_MAXUINT64;
    } else if (is_one_of(mnemonic, "*ldmxcsr")) {
        values[VALUES_HARD] = default_mxcsr;
    } else if (is_one_of(mnemonic, KEEP_ONLY_ZERO " " CHEAP_TO_ZERO)) {
        values[VALUES_HARD] = 0;
    } else if (bits > 0) {
        values[VALUES_HARD] = float_value(decoded, operand, bits);
        values[VALUES_EASY] = float_pattern(FLOAT_ONE, bits);
    }
}

void x86_name_values(const Decoded *decoded, const char *names[VALUE_SETS])
{
    static const struct {
        const char *mnemonics, *hard, *easy;
    } ranges[] = {
        {INTEGER_DIVIDERS, "0x20..0:0x55..5 / 0x60..01", "1 / 1"},
        {FLOAT_DIVIDERS, FLOAT_HARD_DIVISION, FLOAT_EASY_DIVISION},
        {ROOTS, FLOAT_HARD_ROOT, FLOAT_EASY_ROOT},
        {BIT_MOVERS, "mask of all ones", "mask 1"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (is_one_of(mnemonic_of(decoded), ranges[i].mnemonics)) {
            names[VALUES_HARD] = ranges[i].hard;
            names[VALUES_EASY] = ranges[i].easy;
        }
}
