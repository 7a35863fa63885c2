/* Many small strings and arrays that are freed together. */
#pragma once

#include <glib.h>

typedef struct pool Pool;

Pool *pool_new(void);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

/* COUNT zeroed items of SIZE bytes; NULL for none. */
void *pool_array(Pool *pool, size_t count, size_t size);

/* Uninitialised, and aligned for pointers and doubles. Much faster than malloc. */
void *pool_bytes(Pool *pool, size_t size);

void *pool_copy(Pool *pool, GArray *items);
const char *pool_printf(Pool *pool, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A copy of TEXT that is safe to show: valid UTF-8 on one line, with control characters spelled
 * out. */
const char *pool_printable(Pool *pool, const char *text);

/* "LIST SEPARATOR ITEM", or just the one that is not NULL. For short lists. */
const char *pool_join(Pool *pool, const char *list, const char *separator, const char *item);
