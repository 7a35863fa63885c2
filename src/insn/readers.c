#include "insn/readers.h"

#include "base/error.h"
#include "base/outputs.h"
#include "base/text.h"

#include <sys/stat.h>

static gboolean check_size(const char *path, guint64 bytes, GError **error)
{
    return bytes <= (guint64)REFERENCE_LIMIT_MIB << 20 ||
           bad_input(error, "%s: larger than the limit of %d MiB for a reference", path,
                     REFERENCE_LIMIT_MIB);
}

static Reference *with_rows_checked(const char *path, Reference *taken, GError **error)
{
    g_autoptr(Reference) reference = taken;

    if (reference && reference->rows->len == 0)
        bad_input(error, "%s: no row of %s has a latency or a throughput", path, reference->sheet);
    else if (reference && reference->rows->len > REFERENCE_MAX_ROWS)
        bad_input(error, "%s: more than the limit of %d rows", path, REFERENCE_MAX_ROWS);
    else
        return g_steal_pointer(&reference);
    return NULL;
}

Reference *reference_from_text(const char *path, const char *text, GError **error)
{
    if (!check_size(path, strlen(text), error))
        return NULL;
    Reference *dump = reference_from_dump(path, text);
    return with_rows_checked(path, dump ? dump : reference_from_csv(path, text, error), error);
}

static gboolean is_zip_archive(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return file && g_mapped_file_get_length(file) >= 4 &&
           memcmp(g_mapped_file_get_contents(file), "PK\3\4", 4) == 0;
}

Reference *reference_read(const char *path, const char *sheet, GError **error)
{
    struct stat status;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        if (!outputs_check_input(path, error) || !check_size(path, status.st_size, error))
            return NULL;
        if (is_zip_archive(path))
            return with_rows_checked(path, reference_from_ods(path, sheet, error), error);
    }
    g_autofree char *text = text_read_file(path, error);
    return text ? reference_from_text(path, text, error) : NULL;
}
