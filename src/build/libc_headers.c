#include "build/libc_headers.h"

#include "base/text.h"
#include "build/system_libraries.h"

/* Those without names are only tried for a name that is not listed. */
static const struct {
    const char *header, *names;
} table[] = {
    {"stdlib.h", " malloc calloc realloc free aligned_alloc posix_memalign rand srand random "
                 "srandom drand48 lrand48 abs labs llabs atoi atol atof strtol strtoul strtod "
                 "qsort getenv setenv abort exit "},
    {"string.h", " strlen strnlen strdup strndup strcmp strncmp strcat strchr strrchr strstr "
                 "memchr memcmp "},
    {"stdio.h", " FILE fopen fclose fmemopen fread fwrite fflush fseek rewind tmpfile printf "
                "fprintf sprintf snprintf puts fputs stdin stdout stderr "},
    {"unistd.h", " close read write lseek dup pipe sysconf getpid usleep "},
    {"fcntl.h", " open O_RDONLY O_WRONLY O_RDWR "},
    {"sys/mman.h", " mmap munmap mprotect madvise "},
    {"errno.h", " errno "},
    {"assert.h", " assert "},
    {"math.h", " isnan isinf isfinite signbit "},
    {"ctype.h"},
    {"fenv.h"},
    {"inttypes.h"},
    {"locale.h"},
    {"malloc.h"},
    {"pthread.h"},
    {"signal.h"},
    {"sys/stat.h"},
    {"time.h"},
    {"wchar.h"},
};

guint32 libc_header_of(const char *name)
{
    const char *word = text_format(" %s ", system_is_math_function(name) ? "isnan" : name);

    for (size_t i = 0; i < G_N_ELEMENTS(table) && table[i].names; i++)
        if (strstr(table[i].names, word))
            return 1U << i;
    return 0;
}

void libc_headers_include(GString *source, guint32 headers)
{
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (headers & 1U << i)
            g_string_append_printf(source, "#include <%s>\n", table[i].header);
}
