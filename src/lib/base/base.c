#include "lib/base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

bool latput_fail(struct latput_error *error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(error->text, sizeof error->text, format, values);
    va_end(values);
    return false;
}

void latput_append(char *text, size_t size, const char *format, ...)
{
    size_t used = strlen(text);
    va_list values;
    va_start(values, format);
    vsnprintf(text + used, size - used, format, values);
    va_end(values);
}

double latput_seconds_on(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool latput_read_line(char *line, size_t size, const char *format, ...)
{
    char path[512];
    va_list values;
    va_start(values, format);
    vsnprintf(path, sizeof path, format, values);
    va_end(values);

    FILE *file = fopen(path, "re");
    bool found = file && fgets(line, (int)size, file);
    line[found ? strcspn(line, "\n") : 0] = '\0';
    if (file)
        fclose(file);
    return found;
}
