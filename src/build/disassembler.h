/* Machine code as text. src/insn defines this, since it has the decoders. */
#pragma once

#include <glib.h>

/* The first instruction of CODE, interned; NULL if it is none, or if there is no decoder. */
const char *disassemble(const guint8 *code, size_t size);
