"""C++ and Rust as code."""

import os
import subprocess

import pytest
from conftest import HASTY, each, unsanitized

LONG = "long f(long x)"
# Each overload reads an address of its own, so the crash says which one was called.
OVERLOADS = """
    static int at(long address) { return *(volatile char *)address; }
    namespace ns {
    int f(double) { return at(1); }
    int f(float) { return at(2); }
    int f(const int *, unsigned long) { return at(3); }
    int f(const float *, unsigned long) { return at(4); }
    int f(long &) { return at(5); }
    struct box { int get(int); };
    int box::get(int) { return at(6); }
    template <class T> int sum(T) { return at(8 + sizeof(T)); }
    template int sum<short>(short);
    template int sum<long>(long);
    }
    int plain(int) { return at(7); }
"""


@pytest.mark.parametrize("prototype, options, address", [
    ("int f(double x)", ["-f", "ns::f"], 1),
    ("int ns::f(float x)", [], 2),
    ("int f(const int32_t *p, size_t n)", ["-f", "f.cc:ns::f", "--arg", "p=buffer(4)"], 3),
    ("int f(const float *p, size_t n)", ["-f", "ns::f", "--arg", "p=buffer(4)"], 4),
    ("int f(long *p)", ["-f", "ns::f", "--arg", "p=buffer(8)"], 5),
    ("int get(void *this, int x)", ["-f", "ns::box::get", "--arg", "this=buffer(1)"], 6),
    ("int plain(int x)", [], 7),
    ("int f(short x)", ["-f", "ns::sum"], 10),
    ("int f(long x)", ["-f", "ns::sum<long>"], 16),
])
def test_the_prototype_picks_the_overload(latput, prototype, options, address):
    [result] = latput.results("run", prototype, latput.write("f.cc", OVERLOADS), *options, *HASTY, status=1)
    assert int(result["crash"]["address"], 16) == address


@pytest.mark.parametrize("name, message", [("ns::f", "fits no 'ns::f':\n  ns::f("), ("ns::g", "no C++ function")])
def test_no_overload_is_taken_by_force(latput, name, message):
    assert message in latput("run", "int f(int x)", latput.write("f.cc", OVERLOADS), "-f", name, status=2).stderr


THROWING = """
    #include <stdexcept>
    #include <string>
    struct text { std::string s; text(long x) : s(std::to_string(x + N)) {} };
    long f(long x) { return text(x).s.size(); }
    long g(long x) { if (x == 77) throw std::runtime_error("not " + std::to_string(x)); return f(x); }
"""


@unsanitized
@pytest.mark.parametrize("options", [(), ("--cc", "clang++", "--cflags", "-std=c++17")])
def test_an_exception_fails_with_its_text(latput, options):
    _, thrower = latput.results("compare", LONG, latput.write("f.cpp", THROWING), "-DN=0", "-f", "f", "-f", "g",
                                "--arg", "x=uniform(1,99)", *options, *HASTY, status=1)
    assert thrower["error"].startswith("threw 'std::runtime_error' what(): not 77, on input x=77")


@unsanitized
def test_builds_keep_their_own_inline_functions(latput):
    _, other = latput.results("compare", LONG, latput.write("f.cc", THROWING), "--arg", "x=1", *HASTY,
                              *each("--build", "g++ -O0 -DN=0", "g++ -O0 -DN=100"), status=1)
    assert "returns 3 where" in other["error"]


def test_a_cxx_object_gets_its_runtime(latput):
    subprocess.run(["c++", "-c", "-DN=0", latput.write("f.cc", THROWING)], cwd=latput.folder, check=True)
    assert latput.results("run", LONG, "f.o", *HASTY)[0]["latency"]


RUST = """
    #[no_mangle] pub extern "C" fn f(x: i64) -> i64 { vec![x; 3].iter().sum() }
    #[no_mangle] pub extern "C" fn g(x: i64) -> i64 { if x == 50 { panic!("not {}", x) } 3 * x }
    pub fn hidden(x: i64) -> i64 { x }
"""


@unsanitized
def test_rust_runs_beside_c_and_a_panic_fails_with_its_text(latput):
    latput.write("c.c", "long in_c(long x) { return 3 * x; }")
    _, right, panics = latput.results("compare", LONG, "c.c", latput.write("my-code.rs", RUST), *HASTY,
                                      *each("-f", "in_c", "f", "g"), "--arg", "x=uniform(1,99)", status=1)
    assert right["versus"]["latency"] and right["build"]["compiler"].startswith("rustc")
    assert "panicked at" in panics["error"] and "not 50" in panics["error"]


def test_a_rust_function_must_be_exported(latput):
    assert "no_mangle" in latput("run", LONG, latput.write("f.rs", RUST), "-f", "hidden", status=2).stderr


@pytest.mark.parametrize("name, compiler", [("f.rs", "rustc"), ("f.cc", "c++")])
def test_a_missing_compiler_is_named(latput, name, compiler):
    environment = {key: value for key, value in os.environ.items() if key not in ("CC", "CXX")}
    done = latput("run", LONG, latput.write(name, ""), status=2, env={**environment, "PATH": "/nowhere"})
    assert f"cannot run '{compiler}'" in done.stderr


@pytest.mark.parametrize("name, message", [("f.go", "does not take this kind"), ("f.h", "--include")])
def test_a_file_of_another_kind_is_called_that(latput, name, message):
    assert message in latput("run", LONG, latput.write(name, "func f() {\n}"), status=2).stderr
