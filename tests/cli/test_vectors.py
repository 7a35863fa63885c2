"""Names in the vector ABI."""

import pytest
from conftest import ARCHITECTURE, HASTY, each, latency, unsanitized, x86_only

ISA = {"x86_64": "b", "aarch64": "n"}[ARCHITECTURE]
NAME = f"_ZGV{ISA}N4v_twice"
SCALAR = "float twice(float x)"


def write(latput, lanes="x + x"):
    return latput.write("f.c", f"""
        typedef float floats __attribute__((vector_size(16)));
        {SCALAR} {{ return x + x; }}
        floats {NAME}(floats x) {{ return {lanes}; }}""")


def test_the_name_brings_its_signature(latput):
    [result] = latput.results("run", NAME, write(latput), *HASTY)
    assert (result["lanes"], result["per"]["count"]) == (4, 4)


def test_a_vector_is_compared_with_its_scalar_for_each_lane(latput):
    scalar, vector = latput.results("compare", SCALAR, write(latput), "-f", "twice", "-f", NAME, *HASTY)
    assert vector["check"]["max-ulps"] == 0 and vector["lanes"] == 4 and "lanes" not in scalar


@pytest.mark.parametrize("lanes", ["(floats){x[0], x[1], x[3], x[2]} * 2", "x * (floats){2, 2, 2, 3}",
                                   "x[0] == x[1] && x[1] == x[2] && x[2] == x[3] && x[0] > 99 ? x : x + x"])
def test_one_wrong_lane_fails(latput, lanes):
    _, vector = latput.results("compare", SCALAR, write(latput, lanes), "-f", "twice", "-f", NAME, *HASTY, status=1)
    assert "wrong result" in vector["error"]


def test_rows_of_scalars_fill_the_lanes(latput):
    latput.write("twice-inputs", "## args: float\n## ret: float\n" + "1.5\n2.5\n3.5\n" * 20)
    write(latput, "({ for (int i = 0; i < 4; i++) if (x[i] - (int)x[i] != 0.5f) __builtin_trap(); x; })")
    [result] = latput.results("run", "twice-inputs", "f.c", "-f", NAME, *HASTY)
    assert result["rows"] == 60 and result["lanes"] == 4


def test_a_name_that_does_not_fit_is_refused(latput):
    done = latput("run", "double twice(double x, double y)", write(latput), "-f", NAME, *HASTY, status=2)
    assert "takes 1 vector of 4 numbers" in done.stderr


@x86_only
@unsanitized
def test_libmvec_is_found_and_its_ratio_is_per_lane(latput):
    scalar, vector = latput.results("compare", "exp", *each("-f", "exp", "_ZGVbN2v_exp"), *HASTY)
    assert "libmvec" in vector["resolved"]
    assert vector["versus"]["latency"]["ratio"] == pytest.approx(latency(vector) / 2 / latency(scalar), rel=0.25)
