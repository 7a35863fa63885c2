/* The C library's headers, for names that hooks and expressions use without --include. */
#pragma once

#include <glib.h>

/* A set of headers is a mask. */
#define ALL_LIBC_HEADERS G_MAXUINT32

/* The header of a common NAME; 0 for any other. */
guint32 libc_header_of(const char *name);

void libc_headers_include(GString *source, guint32 headers);
