/* What each architecture provides, in src/insn/NAME/, for instructions and snippets. */
#pragma once

#include "build/toolchain.h"
#include "insn/form.h"
#include "insn/reference.h"

/* Forms. */

#define TRY_ASM "; time it with latput asm"

/* TEXT is one instruction, and CODE what it assembles to. */
Form *isa_parse(const char *text, GBytes *code, GError **error);

/* Every form that can be named, in the table's order. Those that this CPU lacks are `skipped`. */
GPtrArray *isa_catalogue(void);

/* For help texts. */
extern const char isa_example_instructions[], isa_example_snippet[], isa_example_setup[],
    isa_scratch_register[];

/* Loops around a form. */

/* The directives under which the assembler reads TEXT, or our own code if that is NULL. */
const char *isa_syntax(const char *text);

/* The register numbers that FORM can use in a loop, ending in -1. */
const int *isa_registers(const Form *form, enum register_file file);

/* A general register outside that list, which any of the functions below may overwrite. */
extern const Register isa_spare;

/* A loop is: entry, setup, top, one pass of INSTANCES instructions, bottom. Between passes the
 * flags may be lost, all but the carry. */
void isa_write_entry(GString *out);
void isa_write_top(GString *out, const Form *form, guint instances);
void isa_write_bottom(GString *out, const Form *form, guint instances);

/* FORM with NUMBERS for its operands' registers. Each SLOT may use memory of its own, at
 * most 64 bytes from the next. */
void isa_write_instruction(GString *out, const Form *form, const int *numbers, int slot);

/* Sets TO without reading any register that a chain runs through, and keeps any flags that FORM
 * reads. The memory at SYMBOL is filled with VALUE. */
void isa_write_value(GString *out, const Form *form, Register to, guint64 value,
                     const char *symbol);
void isa_write_address(GString *out, Register to, const char *symbol, gint64 offset);

/* One instruction, never eliminated, that makes TO wait for FROM. Flags pair only with general
 * registers. Among those two files it takes one cycle. */
void isa_write_transfer(GString *out, const Form *form, Register from, Register to);

/* One cycle: TO ^= FROM, on general registers. */
void isa_write_xor(GString *out, Register from, Register to);

/* A loop around users' code, which may change every register but the stack pointer. */
void isa_write_snippet(GString *out, const char *setup, const char *pass);

/* As snippets: a SETUP that defines and jumps over a function of COUNT dependent rotations, which
 * take one cycle each on every core, and a CALL of it that waits for the last call. */
void isa_write_rotations(GString *setup, GString *call, const char *symbol, guint count);

/* Published figures. */

/* Adds the forms of CATALOGUE that ROW describes to FORMS. Returns why there are none, or NULL. */
typedef struct isa_matcher IsaMatcher;
IsaMatcher *isa_matcher_new(GPtrArray *catalogue);
void isa_matcher_free(IsaMatcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IsaMatcher, isa_matcher_free)
const char *isa_match(IsaMatcher *matcher, const ReferenceRow *row, GPtrArray *forms);

/* For the core that latput_arch_identify names: its sheet in Agner Fog's tables, and the asset that
 * holds its built-in figures. Either may be NULL. */
struct isa_references {
    const char *sheet, *built_in;
};
struct isa_references isa_references_for(const char *core);
