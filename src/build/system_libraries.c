#include "build/system_libraries.h"

#include "base/text.h"

#include <dlfcn.h>

static void *find_in_libm_or_libc(const char *symbol)
{
    static void *libm;
    libm = libm ? libm : dlopen("libm.so.6", RTLD_LAZY);
    return dlsym(libm, symbol);
}

gboolean system_defines(const char *symbol)
{
    return find_in_libm_or_libc(symbol) != NULL;
}

gboolean system_is_math_function(const char *symbol)
{
    Dl_info home, libm;
    return dladdr(find_in_libm_or_libc(symbol), &home) &&
           dladdr(find_in_libm_or_libc("cos"), &libm) && home.dli_fbase == libm.dli_fbase &&
           !strstr(home.dli_fname, "libc.");
}

gboolean system_is_vector_name(const char *symbol)
{
    return g_str_has_prefix(symbol, "_ZGV");
}

const char *system_library_path(SystemLibrary library)
{
    Dl_info home;

    if (!dladdr(find_in_libm_or_libc(library == LIBC ? "abs" : "cos"), &home))
        return "";
    g_autofree char *folder = g_path_get_dirname(home.dli_fname);
    return library == LIBMVEC ? text_format("%s/libmvec.so.1", folder) : home.dli_fname;
}

const Object *system_library(SystemLibrary library)
{
    static Object *opened[SYSTEM_LIBRARIES];

    if (!opened[library])
        opened[library] = object_open(system_library_path(library));
    return opened[library];
}
