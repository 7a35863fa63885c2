/* The C that a workload's jobs need: hooks, expressions, and functions that its headers define. */
#pragma once

#include "build/unit.h"

/* Adds DEFINITION, which calls its symbol LATPUT_NAME, and returns that symbol. */
const char *shim_define(Unit *unit, const char *definition);

/* What stands for the address of such a SYMBOL in a job. */
void *shim_link(Unit *unit, const char *symbol);

/* The names that the user's C can use: the members of a row, and the values that they have. */
typedef struct {
    Unit *unit;
    const struct latput_signature *signature;
    const GPtrArray *specs;
} Scope;

/* Links to a function that runs the parts of HOOK, or returns EXPRESSION. NULL for a hook without
 * text. */
void *shim_hook(const Scope *scope, const Phrase *hook, gboolean has_result);
void *shim_formula(const Scope *scope, const Phrase *expression);

/* The symbol of a function that stores SPEC's one value as TARGET, whose type C calls DECLARED
 * unless it is a variable. */
const char *shim_expression(const Scope *scope, const Spec *spec,
                            const struct latput_member *target, const char *declared);

/* A link to the function NAME that the headers define. */
void *shim_function(Unit *unit, const char *name);

/* A name for TYPE in C: its own if it is a number, and else DECLARED. */
const char *shim_type_name(const struct latput_type *type, const char *declared);
