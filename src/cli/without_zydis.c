/* Stands in for all that needs instruction forms, in an x86-64 build that has no decoder. */
#include "cli/commands.h"
#include "insn/table.h"

const gboolean insn_table_is_built_in = FALSE;

static gboolean needs_zydis(const char *what, GError **error)
{
    return bad_input(error,
                     "%s needs Zydis, and this latput was built without it; install Zydis 4 or 5 "
                     "(libzydis-dev) and build again",
                     what);
}

gboolean insn_table_add(G_GNUC_UNUSED Session *session, G_GNUC_UNUSED const char *filter_glob,
                        GError **error)
{
    return needs_zydis("the table of instructions", error);
}

enum status command_insn(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv, GError **error)
{
    needs_zydis("insn", error);
    return STATUS_BAD_INPUT;
}

enum status command_validate(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv, GError **error)
{
    needs_zydis("validate", error);
    return STATUS_BAD_INPUT;
}
