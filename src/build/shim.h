/* The C that a workload's jobs need: hooks, expressions, and functions that its headers define. */
#pragma once

#include "build/unit.h"

/* Adds DEFINITION, which calls its symbol LATPUT_NAME, and returns that symbol. */
const char *shim_define(Unit *unit, const char *definition);

/* What stands for the address of such a SYMBOL in a job. */
void *shim_link(Unit *unit, const char *symbol);

/* Links to a function that runs the parts of HOOK, or returns EXPRESSION. Those may name the
 * members of a row of SIGNATURE. NULL for a hook without text. */
void *shim_hook(Unit *unit, const struct latput_signature *signature, const Phrase *hook);
void *shim_formula(Unit *unit, const struct latput_signature *signature, const Phrase *expression);

/* A link to the function NAME that the headers define. */
void *shim_function(Unit *unit, const char *name);

/* A name for TYPE in C: its own if it is a number, and else DECLARED. */
const char *shim_type_name(const struct latput_type *type, const char *declared);
