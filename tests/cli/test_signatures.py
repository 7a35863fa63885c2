"""Arguments arrive bit for bit in both loops, for any signature."""

import subprocess

import pytest
from conftest import HASTY, SIGNATURES, cpu_has, each, x86_only
from code_cases import SIGNATURE_CASES, TYPES_HEADER


@pytest.fixture(scope="module")
def signatures(tmp_path_factory):
    path = tmp_path_factory.mktemp("code") / "signatures.o"
    subprocess.run(["cc", "-O2", "-c", SIGNATURES, "-o", path], check=True)
    return path


@pytest.mark.parametrize("prototype, values", SIGNATURE_CASES)
def test_arguments_arrive_intact(latput, signatures, prototype, values):
    latput.write("types.h", TYPES_HEADER)
    [result] = latput.results("run", prototype, signatures, "--include", "types.h",
                              *each("--arg", *values), *HASTY)
    assert result["latency"] and result["reciprocal-throughput"]


@pytest.mark.parametrize("flags", [("--cc", "clang"), ("--cflags", "-O0 -g")])
@pytest.mark.parametrize("prototype, values", SIGNATURE_CASES[::4])
def test_other_compilers_and_flags(latput, signatures, prototype, values, flags):
    latput.write("types.h", TYPES_HEADER)
    latput("run", prototype, signatures, "--include", "types.h", *each("--arg", *values), *flags,
           *HASTY)


def test_no_result_means_no_latency(latput, signatures):
    [result] = latput.results("run", "void no_result(long)", signatures, *HASTY)
    assert result["latency"] is None and "no result" in result["latency-reason"]
    assert result["inputs"] == {"arg1": "uniform(1,100)"}


@pytest.mark.parametrize("prototype", ["_Float128 sqrtf128(_Float128 x)",
                                       "float _Complex cexpf(float _Complex z)",
                                       "long double _Complex csqrtl(long double _Complex z)"])
def test_wide_library_types(latput, prototype):
    [result] = latput.results("run", prototype, *HASTY)
    assert result["latency"]


@x86_only
@pytest.mark.parametrize("kind, flag", [("__m128", "sse2"), ("__m256", "avx"), ("__m512", "avx512f")])
def test_every_lane_of_a_vector_arrives(latput, kind, flag):
    if not cpu_has(flag):
        pytest.skip(f"needs {flag}")
    latput.write("f.c", f"""
        #include <immintrin.h>
        {kind} f({kind} a, {kind} b) {{
            for (unsigned i = 0; i < sizeof a / sizeof a[0]; i++)
                if (a[i] < 1 || a[i] > 2 || b[i] < 3 || b[i] > 4) __builtin_trap();
            return a / b;
        }}""")
    [result] = latput.results("run", f"{kind} f({kind} a, {kind} b)", "f.c", *HASTY,
                              "--arg", "a=uniform(1,2)", "--arg", "b=uniform(3,4)")
    assert result["per"]["count"] == int(kind[3:]) // 32
