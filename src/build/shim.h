/* The C that a workload's jobs need: hooks, expressions, and functions that its headers define.
 *
 * Jobs that need a shim are made twice. The first time, each request below only adds its C and
 * gives nothing. The second time, after shim_load, the same requests give their answers. */
#pragma once

#include "build/program.h"
#include "build/unit.h"
#include "lib/type/signature.h"

typedef struct shim Shim;

Shim *shim_new(const Unit *unit);
void shim_free(Shim *shim);

gboolean shim_is_needed(const Shim *shim);
Step *shim_compile_step(Shim *shim, GError **error);

/* Links will be PROGRAM's. */
gboolean shim_load(Shim *shim, Program *program, GError **error);
gboolean shim_is_loaded(const Shim *shim);

/* The object, if the program needs it; else NULL. */
const char *shim_object(const Shim *shim);

/* Links to a function that runs COUNT statements, or returns EXPRESSION. Those may name the members
 * of a row of SIGNATURE. A statement may have no text. */
void *shim_hook(Shim *shim, const struct latput_signature *signature, const Phrase *statements,
                size_t count);
void *shim_formula(Shim *shim, const struct latput_signature *signature, const Phrase *expression);

/* A link to the function NAME that the headers define. */
void *shim_function(Shim *shim, const char *name);

/* The bytes of the array that DEFINITION calls LATPUT_NAME. If it holds addresses, which only the
 * linker knows, LINK is set as well. */
GBytes *shim_array(Shim *shim, const char *definition, void **link);

/* A name for TYPE in C: its own if it is a number, and else DECLARED. */
char *shim_type_name(const struct latput_type *type, const char *declared);
