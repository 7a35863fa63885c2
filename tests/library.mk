# The C tests of src/lib and src/runner.
check_PROGRAMS += tests/unit/test_inputs tests/unit/test_job_loader tests/unit/test_perf \
	tests/unit/test_sampler tests/unit/test_stats
library_test_libs = librunner.a $(COMMAND_LIBS) -lpfm -lm

tests_unit_test_inputs_CFLAGS = $(latput_CFLAGS)
tests_unit_test_inputs_LDADD = $(library_test_libs)
tests_unit_test_job_loader_CFLAGS = $(latput_CFLAGS)
tests_unit_test_job_loader_LDADD = $(library_test_libs)
tests_unit_test_stats_CFLAGS = $(latput_CFLAGS)
tests_unit_test_stats_LDADD = $(library_test_libs)

tests_unit_test_perf_CFLAGS = $(latput_CFLAGS)
tests_unit_test_perf_LDADD = $(library_test_libs)
tests_unit_test_perf_LDFLAGS = -Wl,--wrap=syscall,--wrap=mmap,--wrap=munmap,--wrap=read,--wrap=close \
	-Wl,--wrap=latput_arch_read_counter,--wrap=latput_arch_unit_chain,--wrap=latput_arch_clear_returns

tests_unit_test_sampler_SOURCES = tests/unit/test_sampler.c tests/unit/scripted_machine.c \
	tests/unit/scripted_machine.h
tests_unit_test_sampler_CFLAGS = $(latput_CFLAGS)
tests_unit_test_sampler_LDADD = $(library_test_libs)
tests_unit_test_sampler_LDFLAGS = -Wl,--wrap=clock_gettime,--wrap=getrusage,--wrap=latput_clock_open \
	-Wl,--wrap=latput_resident_bytes,--wrap=latput_place_move_on,--wrap=latput_arch_core_kind

check_PROGRAMS += tests/unit/test_guard
tests_unit_test_guard_SOURCES = tests/unit/test_guard.c tests/unit/guard_cases.h
tests_unit_test_guard_CFLAGS = $(latput_CFLAGS)
tests_unit_test_guard_LDADD = $(library_test_libs)
if X86_64
tests_unit_test_guard_SOURCES += tests/unit/x86_64/guard_cases.c tests/unit/x86_64/guard_targets.S
endif
if AARCH64
tests_unit_test_guard_SOURCES += tests/unit/aarch64/guard_cases.c tests/unit/aarch64/guard_targets.S
endif

EXTRA_DIST += tests/emulation tests/layout tests/smoke
