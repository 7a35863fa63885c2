/* This CPU's table of instructions. */
#pragma once

#include "build/session.h"

/* If not, insn_table_add fails and says what is missing. */
extern const gboolean insn_table_is_built_in;

/* Queues the forms whose name, mnemonic or group matches FILTER_GLOB, or all if that is NULL. It is
 * an error if none does. */
gboolean insn_table_add(Session *session, const char *filter_glob, GError **error);
