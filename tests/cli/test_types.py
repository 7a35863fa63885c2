"""Types come from the compiler, and values must fit them."""

import json

import pytest
from conftest import HASTY, each, x86_only

HEADER = """
typedef float sample;
typedef unsigned long limbs[5];
typedef const short *cursor;
typedef float quad __attribute__((vector_size(16)));
enum mode { OFF = -1, ON = 7 };
struct flags { unsigned low : 3, high : 9; float weight; };
struct nest { struct { char tag; short items[2]; } inner; double real; };
struct __attribute__((packed)) tight { char tag; long word; };
union either { float real; int whole; };
struct stream { unsigned long left; };
struct huge { char bytes[129]; };
"""


def run(latput, parameters, condition, *options, **expected):
    latput.write("types.h", HEADER)
    latput.write("f.c", f'#include "types.h"\nlong f({parameters}) '
                 f"{{ if (!({condition})) __builtin_trap(); return 1; }}")
    return latput("run", f"long f({parameters})", "f.c", "--include", "types.h", "--format", "json",
                  *options, *HASTY, **expected)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("parameters, values, condition", [
    ("sample x, enum mode m", ["m=OFF"], "x >= 0.5 && x <= 2 && m == OFF"),
    ("const sample *p, cursor c", ["p=buffer(8)", "c=buffer(4, fill=-3)"], "p[1] >= 0.5 && p[1] <= 2 && c[1] == -3"),
    ("const limbs a, const double m[2][2]", ["a=buffer(40, fill=1L << 40)", "m=buffer(32)"],
     "a[4] == 1L << 40 && m[1][1] >= 0.5 && m[1][1] <= 2"),
    ("struct flags s, double x", ["s={5, 300, 1.5}", "x=3"],
     "s.low == 5 && s.high == 300 && s.weight == 1.5 && x == 3"),
    ("struct flags s", ["s=9"], "s.low == 1 && s.high == 0"),
    ("struct nest s", ["s.inner.items[1]=-9", "s.real=choice(4,4)"],
     "s.inner.items[1] == -9 && s.real == 4 && s.inner.tag >= 1 && s.inner.tag <= 2"),
    ("struct tight s, long n", ["s={1, 1L << 50}", "n=6"], "s.word == 1L << 50 && n == 6"),
    ("union either u, float x", ["x=3"], "u.real >= 0.5 && u.real <= 2 && x == 3"),
    ("quad a, quad b", ["a=3", "b=M_PI"], "a[0] == 3 && a[3] == 3 && b[3] > 3.14"),
    ("long double _Complex z, unsigned __int128 n", ["z=uniform(3,4)", "n=-1"], "__imag__ z >= 3 && n + 1 == 0"),
    ("struct huge *h, struct stream *s", ["h=out", "s=out"], "(h->bytes[128] = 1) && (s->left = 1)"),
])
def test_values_arrive_as_their_type_says(latput, compiler, parameters, values, condition):
    run(latput, parameters, condition, *each("--arg", *values), "--cc", compiler)


@x86_only
@pytest.mark.parametrize("header", [[], ["--include", "stddef.h"]])
def test_a_half_is_a_real(latput, header):
    prototype = "_Float16 f(_Float16 x, _Float16 y)"
    latput.write("f.c", prototype + " { if (x < 0.5 || x > 2 || y != (_Float16)0.1) __builtin_trap(); return x; }")
    [result] = latput.results("run", prototype, "f.c", "--arg", "y=0.1", *header, *HASTY)
    assert result["inputs"] == {"x": "uniform(0.5,2)", "y": "0.1"}


def test_a_name_says_nothing_of_a_type(latput):
    latput.write("f.c", "long f(long nfloats) { return nfloats; }")
    results = latput.results("run", "long f(long nfloats)", "f.c", "--sweep", "nfloats=1..4", *HASTY)
    assert [result["parameters"]["nfloats"] for result in results] == [1, 2, 3, 4]


def test_a_typedef_of_float_is_compared_in_ulps(latput):
    latput.write("types.h", HEADER)
    latput.write("f.c", """
        void divide(float *out, const float *in, long n) { while (n--) *out++ = *in++ / 3.f; }
        void multiply(float *out, const float *in, long n) { while (n--) *out++ = *in++ * (1 / 3.f); }""")
    _, rival = latput.results("compare", "void f(sample *out, const sample *in, long n)", "f.c", *HASTY,
                              "--include", "types.h", *each("-f", "divide", "multiply"),
                              *each("--arg", "out=buffer(4*n)", "in=buffer(4*n)"))
    assert rival["check"]["max-ulps"] == 1 and rival["per"] == {"count": 256, "unit": "element"}


def test_flags_can_change_a_standard_type_or_a_name(latput):
    latput.write("f.c", "long f(char c, float x) { if (c != 200 || x != 1.5) __builtin_trap(); return 1; }")
    latput("run", "long f(char c, float x)", "f.c", *each("--arg", "c=200", "x=1.5"), *HASTY,
           "--cflags", "-funsigned-char")
    latput("run", "long g(long x)", "-Dg=labs", *HASTY)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("flags", ["-g0", "-gsplit-dwarf", "-fdebug-types-section", "-gdwarf-2"])
def test_flags_for_debugging_do_not_hide_a_type(latput, compiler, flags):
    run(latput, "struct flags s, enum mode m", "s.high == 300 && s.weight == 1.5 && m == OFF",
        *each("--arg", "s={5, 300, 1.5}", "m=-1"), "--cc", compiler, "--cflags", flags)


def test_a_header_overrules_an_inputs_file(latput):
    latput.write("f.h", "static long f(float x, long n) { if (x != 1.5f || n != -2) __builtin_trap(); return 1; }")
    latput.write("f-inputs", "## includes: f.h\n## args: double:int\n## ret: long\n1.5, -2\n3 / 2.0, -1 - 1\n")
    latput("run", "f-inputs", "--reset", "if (arg1 != 1.5f) __builtin_trap()", *HASTY)
    latput.write("f-inputs", "## includes: f.h\n## args: double\n1.5\n")
    assert "another number of parameters" in latput("run", "f-inputs", status=2).stderr


@pytest.mark.parametrize("header", [[], ["--include", "stddef.h"]])
def test_variadic_arguments_are_promoted(latput, header):
    latput.write("f.c", """
        #include <stdarg.h>
        long f(int n, ...) {
            va_list more;
            va_start(more, n);
            if (va_arg(more, double) != 0.5 || va_arg(more, int) != -3) __builtin_trap();
            return n;
        }""")
    latput("run", "long f(int n, ..., float x, signed char c)", "f.c", *each("--arg", "x=0.5", "c=-3"), *header, *HASTY)


@pytest.mark.parametrize("parameter, option, value", [
    ("unsigned char x", "--sweep", "x=256,512"),
    ("unsigned char x", "--arg", "x=UCHAR_MAX + 1"),
    ("int x", "--arg", "x=3000000000"),
    ("int x", "--arg", "x=1.5"),
    ("int x", "--arg", "x=choice(1, M_PI)"),
    ("_Bool x", "--arg", "x=2"),
    ("float x", "--arg", "x=1e300"),
    ("float x", "--arg", "x=DBL_MAX"),
    ("double x", "--arg", "x=1e999"),
    ("short *x", "--arg", "x=buffer(8, fill=70000)"),
])
def test_a_value_that_does_not_fit_is_refused(latput, parameter, option, value):
    assert "the type of 'x' cannot hold" in run(latput, parameter, "1", option, value, status=2).stderr


def test_a_row_that_does_not_fit_names_its_line(latput):
    latput.write("abs-inputs", "## args: int\n1\n\n1e10\n")
    assert "abs-inputs:4: the type of 'arg1' cannot hold 1e10" in latput("run", "abs-inputs", status=2).stderr


@pytest.mark.parametrize("kind, value", [
    ("unsigned", "-1"), ("unsigned char", "~0x80"), ("int", "0xffffffff"), ("int", "~0u"), ("float", "0.1"),
    ("float", "1e-60"), ("long", "1e6"), ("long double", "0.1"), ("long double", "0.1L"), ("double", "010"),
])
def test_what_c_takes_for_granted_is_kept(latput, kind, value):
    run(latput, f"{kind} x", f"x == ({kind})({value})", "--arg", f"x={value}")


def test_a_spreadsheet_may_quote_numbers(latput):
    latput.write("f.c", "long f(float x, int n) { if (x != 1.5 || n != -3) __builtin_trap(); return n; }")
    latput("run", latput.write("f-inputs", '## args: float:int\n## ret: long\n"1.5","-3"\n'), "f.c", *HASTY)


def test_only_a_buffer_has_an_offset(latput):
    assert "dst is no buffer here" in latput("run", "memcpy", *each("--arg", "dst=0", "dst.offset=1"), status=2).stderr


def test_a_type_concerns_only_the_workloads_that_use_it(latput):
    latput.write("f.h", "typedef char letter;")
    latput.write("strlen-inputs", "## proto: size_t strlen(const char *s)\n## includes: f.h\n")
    latput("run", "strlen-inputs", "exp", "--arg", "s=string(8, type=letter)", *HASTY)


def test_the_points_of_a_sweep_share_a_column_of_addresses(latput):
    latput.write("f.h", "static long table[2];\n"
                 "static long f(long *p, long n) { if (p != table + 1) __builtin_trap(); return n; }")
    latput.write("f-inputs", "## proto: long f(long *p, long n)\n## includes: f.h\n## arg: n=1\n&table[1]\n")
    assert len(latput.results("run", "f-inputs", "--sweep", "n=1,2,3", *HASTY)) == 3


def test_an_address_as_a_number(latput):
    latput.write("f.h", "static long table[2];\n"
                 "static long f(long x) { if (x != (long)&table[1]) __builtin_trap(); return 0; }")
    latput("run", "long f(long x)", "--include", "f.h", "--arg", "x=(long)&table[1]", *HASTY)


@pytest.mark.parametrize("parameters, values, message", [
    ("struct huge h", [], "limit of 128 bytes"),
    ("cursor c", [], "'c' is a pointer, so say what it points to"),
    ("cursor c", ["c=uniform(1,2)"], "'c' is a pointer"),
    ("long n", ["n=buffer(8)"], "n is not a pointer"),
    ("void *p", ["p=out"], "a complete type"),
    ("struct nest s", ["s.inner.items[9]=1"], "lies outside"),
    ("struct nest s", ["s.other=1"], "no member named 'other'"),
])
def test_what_a_type_rules_out(latput, parameters, values, message):
    assert message in run(latput, parameters, "1", *each("--arg", *values), status=2).stderr


@pytest.mark.parametrize("first", ["buffer(sizeof(struct stream))", "buffer(sizeof *s)", "state(8 + n)"])
@pytest.mark.parametrize("second", ["buffer(2*n)", "buffer(4*n/2)"])
def test_the_divisor_is_the_buffer_that_varies(latput, first, second):
    done = run(latput, "struct stream *s, const char *p, long n", "1",
               *each("--arg", f"s={first}", f"p={second}", "n=100"))
    assert json.loads(done.stdout)["results"][0]["per"] == {"count": 200, "unit": "byte"}
