"""plane(): strides, borders and guarded gaps."""

import pytest
from conftest import HASTY, each

PROTOTYPE = "void f(uint8_t *d, ptrdiff_t ds, const uint8_t *s, ptrdiff_t ss, int w, int h)"
COPY = "for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) d[y * ds + x] = s[y * ss + x];"


def compare(latput, body, stride, source="", status=1, baseline=COPY):
    for name, text in (("a.c", baseline), ("b.c", body)):
        latput.write(name, f"#include <stddef.h>\n#include <stdint.h>\n{PROTOTYPE} {{ {text} }}")
    values = ("d=plane(w, h, stride=ds)", f"s=plane(w, h, stride=ss{source})", f"ds={stride}", f"ss={stride}",
              "w=16", "h=8")
    return latput.results("compare", PROTOTYPE, "-f", "a.c:f", "-f", "b.c:f", *each("--arg", *values), *HASTY,
                          status=status)[1]


@pytest.mark.parametrize("stride", [16, 40, -16, -64])
def test_right_code_passes_and_is_priced_per_element(latput, stride):
    result = compare(latput, COPY.replace("y = 0; y < h; y++", "y = h; y--;"), stride, status=0)
    assert result["per"] == {"count": 128, "unit": "element"}


@pytest.mark.parametrize("stride", [40, -40])
@pytest.mark.parametrize("slip, message", [
    ("d[3 * ds + w] = 1;", "row 3"),
    ("d[3 * ds - 1] = 1;", "row 3"),
    ("d[h * ds] = 1;", "'d'"),
    ("d[-ds] = 1;", "'d'"),
    ("d[5 * ds + 2] ^= 1;", "d at column 2 of row 5 is"),
    ("d[0] |= s[w];", "outside its buffers"),
])
def test_a_slip_is_found_whichever_way_the_rows_go(latput, stride, slip, message):
    assert message in compare(latput, COPY + slip, stride)["error"]


def test_a_border_may_be_read_but_no_more(latput):
    blur = COPY.replace("s[y * ss + x]", "s[(y - 2) * ss + x - 2] + s[(y + 2) * ss + x + 2]")
    compare(latput, blur, -64, ", border=2", status=0, baseline=blur)
    assert "error" in compare(latput, blur, -64, ", border=1", baseline=blur)


def test_a_difference_comes_with_a_map(latput):
    details = compare(latput, COPY + "d[ds + 2] ^= 1; d[2 * ds + 15] ^= 1;", -64)["failure"]["details"]
    rows = [line.split()[-1] for line in details if set(line.split()[-1]) <= set(".x")]
    assert rows[:4] == ["." * 16, "..x" + "." * 13, "." * 15 + "x", "." * 16]


def test_rows_that_overlap_are_refused(latput):
    latput.write("f.c", "void f(char *p) { *p = 0; }")
    [result] = latput.results("run", "void f(char *p)", "f.c", "--arg", "p=plane(16, 4, stride=8)", *HASTY, status=2)
    assert "stride" in result["error"]
