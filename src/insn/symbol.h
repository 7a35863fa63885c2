/* Symbols in generated assembly. */
#pragma once

#include <glib.h>

/* Starts a global function in the text section. */
static inline void symbol_write_function(GString *out, const char *symbol)
{
    g_string_append_printf(out, ".text\n.globl %s\n.type %s, %%function\n%s:\n", symbol, symbol,
                           symbol);
}
