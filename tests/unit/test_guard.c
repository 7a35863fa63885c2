/* The ABI guard, called from a timing loop as the checks call it. */
#include "guard.h"
#include "guard_cases.h"
#include "lib/call/loop.h"
#include "lib/type/value.h"

#include <glib.h>
#include <setjmp.h>
#include <signal.h>

enum { SEEDS = 200, MEMBER_BYTES = 32 };

struct entry_state seen;

struct subject {
    struct latput_call call;
    struct latput_code_buffer code;
    latput_loop *loop;
    _Alignas(64) unsigned char frame[2 * LATPUT_MAX_ROW_BYTES], result[64];
};

struct three_bytes {
    signed char bytes[3];
};

struct three_floats {
    float lanes[3];
};

struct three_words {
    long words[3];
};

static struct latput_type three(enum latput_kind kind, unsigned size)
{
    return (struct latput_type){LATPUT_AGGREGATE,
                                3 * size,
                                size,
                                3,
                                {{kind, 0, size}, {kind, size, size}, {kind, 2 * size, size}}};
}

static struct latput_type type_of(char letter)
{
    switch (letter) {
    case 'b':
        return latput_scalar_type(LATPUT_BOOL, 1);
    case 'c':
        return latput_scalar_type(LATPUT_SIGNED, 1);
    case 's':
        return latput_scalar_type(LATPUT_UNSIGNED, 2);
    case 'i':
        return latput_scalar_type(LATPUT_SIGNED, 4);
    case 'f':
        return latput_scalar_type(LATPUT_FLOAT, 4);
    case 'd':
        return latput_scalar_type(LATPUT_DOUBLE, 8);
    case 'D':
        return latput_scalar_type(LATPUT_LONG_DOUBLE, 16);
    case 'C':
        return three(LATPUT_SIGNED, 1);
    case 'F':
        return three(LATPUT_FLOAT, 4);
    case 'L':
        return three(LATPUT_SIGNED, 8);
    default:
        return latput_scalar_type(LATPUT_SIGNED, 8);
    }
}

/* A letter for each type. Every field of argument N holds N + 1, negated if it is signed. */
static void subject_open(struct subject *subject, char result, const char *arguments)
{
    struct latput_type types[LATPUT_MAX_ARGUMENTS], result_type = type_of(result);
    struct latput_member members[LATPUT_MAX_ARGUMENTS];
    const size_t count = strlen(arguments);
    const struct latput_signature signature = {members, count, count, count * MEMBER_BYTES,
                                               &result_type};
    struct latput_error error;
    uint64_t seed = 1;

    memset(subject, 0, sizeof *subject);
    for (size_t i = 0; i < count; i++) {
        types[i] = type_of(arguments[i]);
        members[i] = (struct latput_member){"", i * MEMBER_BYTES, &types[i]};
        for (const struct latput_field *field = types[i].fields;
             field < types[i].fields + types[i].field_count; field++)
            latput_field_set(field, subject->frame + members[i].offset,
                             field->kind == LATPUT_BOOL
                                 ? 1
                                 : (field->kind == LATPUT_SIGNED ? -1 : 1) * ((int)i + 1));
    }
    memcpy(subject->frame + signature.row_bytes, &(void *){subject->result}, sizeof(void *));
    g_assert_true(latput_call_of(&subject->call, &signature, &error));
    g_assert_true(latput_code_buffer_open(&subject->code, latput_arch_guard, &seed, &error));
    subject->loop = latput_loop_build(&subject->code, latput_arch_guard, &subject->call,
                                      &(struct latput_design){.stores_results = true}, &error);
    g_assert_nonnull(subject->loop);
}

static const char *run(struct subject *subject, void *function, uint64_t junk)
{
    const char *warning = NULL;

    latput_arch_guard_arm(function, &subject->call.convention, junk);
    subject->loop(1, subject->frame);
    const char *verdict = latput_arch_guard_verdict(&warning);
    g_assert_null(warning);
    return verdict;
}

static const unsigned char *seen_at(const struct entry_state *state, struct latput_operand place)
{
    return (const void *)(place.file == LATPUT_INTEGER  ? &state->integers[place.number]
                          : place.file == LATPUT_VECTOR ? state->vectors[place.number]
                                                        : &state->stack[place.offset / 8]);
}

static void assert_junk(const unsigned char *bytes, enum latput_file file, unsigned defined)
{
    for (unsigned i = defined; file != LATPUT_VECTOR && i < 8; i++)
        g_assert_true(bytes[i] != 0 && bytes[i] != 0xff);
    for (unsigned i = defined; file == LATPUT_VECTOR && i < 16; i += 4) {
        float lane;
        memcpy(&lane, bytes + i, sizeof lane);
        g_assert_true(lane > 1 && lane < 100);
    }
}

/* DEFINED has the bytes that must stay, for each slot. */
static void assert_slots(const char *arguments, const unsigned *defined)
{
    struct subject subject;

    subject_open(&subject, 'l', arguments);
    g_assert_null(run(&subject, record_entry, 0));
    const struct entry_state plain = seen;
    for (uint64_t junk = 1; junk < SEEDS; junk++) {
        g_assert_null(run(&subject, record_entry, junk));
        for (unsigned i = 0; i < subject.call.convention.slot_count; i++) {
            struct latput_operand place = subject.call.convention.slots[i].place;
            g_assert_cmpmem(seen_at(&seen, place), defined[i], seen_at(&plain, place), defined[i]);
            assert_junk(seen_at(&seen, place), place.file, defined[i]);
        }
    }
    latput_code_buffer_close(&subject.code);
}

static void test_narrow_arguments(void)
{
    const unsigned byte = char_bytes, half = MAX(char_bytes, 2);

    assert_slots("bcsilC", (unsigned[]){byte, byte, half, 4, 8, 3});
    assert_slots("llllllllbcsilC", (unsigned[]){8, 8, 8, 8, 8, 8, 8, 8, byte, byte, half, 4, 8, 3});
    assert_slots("fdfdfdfdfd", (unsigned[]){4, 8, 4, 8, 4, 8, 4, 8, 4, 8});
}

static void test_no_junk(void)
{
    struct subject subject;

    subject_open(&subject, 'l', "sf");
    run(&subject, record_entry, 1);
    run(&subject, record_entry, 0);
    g_assert_cmphex(seen.integers[latput_abi_argument(LATPUT_INTEGER, 0).number], ==, 1);
    g_assert_cmphex(seen.vectors[0][0], ==, 0x40000000);
    g_assert_cmphex(seen.vectors[0][1], ==, 0);
    latput_code_buffer_close(&subject.code);
}

static void test_idle_registers(void)
{
    struct subject subject;
    unsigned carries = 0;

    subject_open(&subject, 'l', "");
    for (uint64_t junk = 1; junk < SEEDS; junk++) {
        g_assert_null(run(&subject, record_entry, junk));
        carries += seen.carry;
        for (unsigned i = 0; i < 32; i++) {
            if (scratch_integers >> i & 1)
                assert_junk((void *)&seen.integers[i], LATPUT_INTEGER, 0);
            if (scratch_vectors >> i & 1)
                assert_junk((void *)seen.vectors[i], LATPUT_VECTOR, 0);
        }
    }
    g_assert_true(carries > SEEDS / 4 && carries < 3 * SEEDS / 4);
    latput_code_buffer_close(&subject.code);
}

/* Each kind comes once early, and once when the registers have run out. */
static double mixed(bool a, signed char b, unsigned short c, int d, struct three_bytes e, float f,
                    struct three_floats g, struct three_floats h, double i, long j, long k, long l,
                    bool m, signed char n, unsigned short o, int p, struct three_bytes q, float r,
                    struct three_floats s, long double t)
{
    long integers =
        a + (long)b + c + d + e.bytes[2] + j + k + l + (m ? 1 : 50) + n + o + p + q.bytes[2];
    return (double)(1000 * integers + f + g.lanes[2] + h.lanes[0] + i + r + s.lanes[2] + t);
}

static double variadic(int count, ...)
{
    va_list list;

    va_start(list, count);
    double sum = count + va_arg(list, double);
    sum += va_arg(list, int);
    sum += va_arg(list, double);
    va_end(list);
    return sum;
}

static struct three_words changes_its_copy(struct three_words value, int step)
{
    for (int i = 0; i < 3; i++)
        ((volatile long *)value.words)[i] += step;
    return value;
}

static void assert_result(void *function, char result, const char *arguments, const void *expected)
{
    struct subject subject;
    const size_t bytes = type_of(result).size;

    subject_open(&subject, result, arguments);
    for (uint64_t junk = 0; junk < SEEDS; junk++) {
        memset(subject.result, 0, bytes);
        g_assert_null(run(&subject, function, junk));
        g_assert_cmpmem(subject.result, bytes, expected, bytes);
    }
    latput_code_buffer_close(&subject.code);
}

static void test_compiled_code(void)
{
    assert_result(mixed, 'd', "bcsiCfFFdlllbcsiCfFD", &(double){-71000 + 87});
    assert_result(variadic, 'd', "idid", &(double){2});
    assert_result(changes_its_copy, 'L', "Li", &(struct three_words){{-3, -3, -3}});
}

static void assert_stack_guarded(const char *arguments)
{
    struct subject subject;

    subject_open(&subject, 'l', arguments);
    const long own = subject.call.convention.stack_used;
    for (long offset = 0; offset < own + 256; offset++) {
        g_autofree char *expected =
            g_strdup_printf("writes to its caller's stack, %ld byte%s above its arguments",
                            offset - own, offset - own == 1 ? "" : "s");
        memcpy(subject.frame, &offset, sizeof offset);
        g_assert_cmpstr(run(&subject, flip_stack_byte, offset % 3), ==,
                        offset < own ? NULL : expected);
    }
    latput_code_buffer_close(&subject.code);
}

static void test_callers_stack(void)
{
    assert_stack_guarded("l");
    assert_stack_guarded("llllllllc");
    assert_stack_guarded("lLLLLLLLLLLLLLL");
}

static void test_kept_registers(void)
{
    struct subject subject;

    subject_open(&subject, 'l', "l");
    for (const struct guard_case *each = guard_cases; each->function; each++) {
        subject.call.convention.keeps_vectors = each->keeps_vectors;
        g_assert_cmpstr(run(&subject, each->function, 0), ==, each->verdict);
        g_assert_cmpstr(run(&subject, each->function, 7), ==, each->verdict);
    }
    latput_code_buffer_close(&subject.code);
}

static sigjmp_buf escape;

static void leave(int number)
{
    siglongjmp(escape, number);
}

static void test_recovery(void)
{
    static struct subject subject;
    struct sigaction before;

    subject_open(&subject, 'l', "l");
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = leave}, &before);
    toggle_flush_to_zero();
    const uint64_t state = floating_state();
    if (sigsetjmp(escape, 1) == 0) {
        run(&subject, wreck_and_fault, 1);
        g_assert_not_reached();
    }
    g_assert_cmphex(floating_state(), !=, state);
    latput_arch_guard_recover();
    g_assert_cmphex(floating_state(), ==, state);
    g_assert_null(run(&subject, record_entry, 1));
    toggle_flush_to_zero();
    sigaction(SIGSEGV, &before, NULL);
    latput_code_buffer_close(&subject.code);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/guard/narrow-arguments", test_narrow_arguments);
    g_test_add_func("/guard/no-junk", test_no_junk);
    g_test_add_func("/guard/idle-registers", test_idle_registers);
    g_test_add_func("/guard/compiled-code", test_compiled_code);
    g_test_add_func("/guard/callers-stack", test_callers_stack);
    g_test_add_func("/guard/kept-registers", test_kept_registers);
    g_test_add_func("/guard/recovery", test_recovery);
    return g_test_run();
}
