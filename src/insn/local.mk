# Snippets and reference tables.
libcommand_a_SOURCES += \
	src/insn/form.c \
	src/insn/form.h \
	src/insn/isa.h \
	src/insn/published.c \
	src/insn/published.h \
	src/insn/read_csv.c \
	src/insn/read_dump.c \
	src/insn/read_ods.c \
	src/insn/readers.c \
	src/insn/readers.h \
	src/insn/reference.c \
	src/insn/reference.h \
	src/insn/sheet.c \
	src/insn/sheet.h \
	src/insn/snippet.c \
	src/insn/snippet.h \
	src/insn/symbol.h \
	src/insn/table.h
latput_SOURCES += src/cli/asm.c

if X86_64
libcommand_a_SOURCES += \
	src/insn/x86_64/callee_saved.h \
	src/insn/x86_64/snippet_code.c
endif

# Instruction forms, which on x86-64 come from Zydis.
if INSTRUCTION_FORMS
libcommand_a_SOURCES += \
	src/insn/loop.c \
	src/insn/loop.h \
	src/insn/planner.c \
	src/insn/planner.h \
	src/insn/table.c \
	src/insn/validation.c \
	src/insn/validation.h \
	src/insn/values.c \
	src/insn/values.h
latput_SOURCES += src/cli/insn.c src/cli/validate.c
check_PROGRAMS += tests/unit/test_reference

if X86_64
libcommand_a_SOURCES += \
	src/insn/x86_64/catalogue.c \
	src/insn/x86_64/disassembler.c \
	src/insn/x86_64/encode.c \
	src/insn/x86_64/extensions.c \
	src/insn/x86_64/loop_code.c \
	src/insn/x86_64/match.c \
	src/insn/x86_64/mnemonics.c \
	src/insn/x86_64/names.c \
	src/insn/x86_64/notation.c \
	src/insn/x86_64/operand_values.c \
	src/insn/x86_64/roles.c \
	src/insn/x86_64/x86.h
endif

if AARCH64
libcommand_a_SOURCES += \
	src/insn/aarch64/aarch64.h \
	src/insn/aarch64/catalogue.c \
	src/insn/aarch64/loop_code.c \
	src/insn/aarch64/match.c \
	src/insn/aarch64/roles.c \
	src/insn/no_disassembler.c
endif
else
libcommand_a_SOURCES += src/insn/no_disassembler.c
latput_SOURCES += src/cli/without_zydis.c
endif

ASSETS += \
	workloads/instructions/aarch64.txt \
	workloads/instructions/ice-lake.csv \
	workloads/instructions/skylake.csv \
	workloads/instructions/zen2.csv \
	workloads/instructions/zen3.csv \
	workloads/instructions/zen4.csv \
	workloads/instructions/zen5.csv

tests_unit_test_reference_CFLAGS = $(latput_CFLAGS)
tests_unit_test_reference_LDADD = $(latput_LDADD)
