#include "lib/call/load.h"

#include <dlfcn.h>
#include <stdio.h>

static void *find(const char *library, const char *symbol)
{
    int flags = RTLD_NOW | RTLD_LOCAL;
#if defined RTLD_DEEPBIND && !defined __SANITIZE_ADDRESS__
    /* Its calls must reach its own helpers, not a rival's of the same name. */
    flags |= RTLD_DEEPBIND;
#endif
    void *handle = dlopen(library, flags);
    return handle ? dlsym(handle, symbol) : NULL;
}

void *latput_load(const char *library, const char *symbol, char *file, struct latput_error *error)
{
    /* libm depends on libc, and in musl that name is libc's. */
    void *address = find(library ? library : "libm.so.6", symbol);
    Dl_info home;

    if (!address)
        latput_fail(error, "cannot be loaded: %s", dlerror());
    else if (file && dladdr(address, &home))
        snprintf(file, LATPUT_MAX_TEXT, "%s", home.dli_fname);
    return address;
}
