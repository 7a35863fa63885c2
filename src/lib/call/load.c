/* A file of its own, so that static programs do not link the loader. */
#include "worker/program.h"

#include <dlfcn.h>

latput_code_address *latput_load(const char *library, const char *symbol)
{
    int flags = RTLD_NOW | RTLD_LOCAL;
#if defined RTLD_DEEPBIND && !defined __SANITIZE_ADDRESS__
    /* Its calls must reach its own helpers, not a rival's of the same name. */
    flags |= RTLD_DEEPBIND;
#endif
    void *handle = dlopen(library, flags);
    return handle ? (latput_code_address *)dlsym(handle, symbol) : NULL;
}
