/* For builds that have no decoder. */
#include "build/disassembler.h"

const char *disassemble(G_GNUC_UNUSED const guint8 *code, G_GNUC_UNUSED size_t size)
{
    return NULL;
}
