# `make check` runs the C tests. scripts/check runs them, and those of the command too.
TESTS = $(check_PROGRAMS)
check_PROGRAMS += tests/unit/test_gate tests/unit/test_literals tests/unit/test_parsers

tests_unit_test_gate_CFLAGS = $(latput_CFLAGS)
tests_unit_test_gate_LDADD = $(latput_LDADD)
tests_unit_test_literals_CFLAGS = $(latput_CFLAGS)
tests_unit_test_literals_LDADD = $(latput_LDADD)
tests_unit_test_parsers_CFLAGS = $(latput_CFLAGS)
tests_unit_test_parsers_LDADD = $(latput_LDADD)

check_PROGRAMS += tests/unit/test_cores
tests_unit_test_cores_SOURCES = tests/unit/test_cores.c tests/unit/core_cases.h
tests_unit_test_cores_CFLAGS = $(latput_CFLAGS)
tests_unit_test_cores_LDADD = $(latput_LDADD)
if X86_64
tests_unit_test_cores_SOURCES += tests/unit/x86_64/core_cases.c
endif
if AARCH64
tests_unit_test_cores_SOURCES += tests/unit/aarch64/core_cases.c
endif

clean-local:
	rm -rf tests/unit/hybrid-sysfs

EXTRA_DIST += tests/arm tests/cli tests/code tests/code_cases.py tests/conftest.py tests/fuzz \
	tests/references tests/results tests/timing
