# `make check` runs the C tests. scripts/check runs them, and those of the command too.
TESTS = $(check_PROGRAMS)
check_PROGRAMS += tests/unit/test_parsers tests/unit/test_perf tests/unit/test_sampler \
	tests/unit/test_stats

tests_unit_test_parsers_CFLAGS = $(latput_CFLAGS)
tests_unit_test_parsers_LDADD = $(latput_LDADD)
tests_unit_test_sampler_CFLAGS = $(latput_CFLAGS)
tests_unit_test_sampler_LDADD = $(latput_LDADD)
tests_unit_test_stats_CFLAGS = $(latput_CFLAGS)
tests_unit_test_stats_LDADD = $(latput_LDADD)
tests_unit_test_perf_CFLAGS = $(latput_CFLAGS)
tests_unit_test_perf_LDADD = $(latput_LDADD)
tests_unit_test_perf_LDFLAGS = -Wl,--wrap=syscall,--wrap=mmap,--wrap=munmap,--wrap=read,--wrap=close \
	-Wl,--wrap=latput_arch_read_counter,--wrap=latput_arch_unit_chain

clean-local:
	rm -rf tests/unit/hybrid-sysfs

EXTRA_DIST += tests/arm tests/code tests/fuzz tests/references tests/results tests/code_cases.py \
	tests/conftest.py tests/test_asm.py tests/test_compare.py tests/test_diff.py \
	tests/test_ecosystem.py tests/test_failures.py tests/test_fleet.py tests/test_html.py \
	tests/test_inputs.py tests/test_insn.py tests/test_install.py tests/test_method.py \
	tests/test_report.py tests/test_report_glibc.py tests/test_report_input.py \
	tests/test_report_output.py tests/test_signatures.py tests/test_validate.py
