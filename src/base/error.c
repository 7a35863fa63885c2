#include "base/error.h"

GQuark status_quark(void)
{
    return g_quark_from_static_string("latput-status");
}

gboolean bad_input(GError **error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_propagate_error(error, g_error_new_valist(status_quark(), STATUS_BAD_INPUT, format, values));
    va_end(values);
    return FALSE;
}

gboolean failure(GError **error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_propagate_error(error, g_error_new_valist(status_quark(), STATUS_FAILED, format, values));
    va_end(values);
    return FALSE;
}

enum status status_of(const GError *error)
{
    return error->domain == status_quark() ? (enum status)error->code : STATUS_BAD_INPUT;
}
