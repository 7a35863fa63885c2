#include "report/pool.h"

struct pool {
    GStringChunk *strings;
    GPtrArray *arrays;
    char *spare; /* the unused end of the block that pool_bytes is cutting up */
    size_t spare_size;
};

Pool *pool_new(void)
{
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){.strings = g_string_chunk_new(1 << 14),
                   .arrays = g_ptr_array_new_with_free_func(g_free)};
    return pool;
}

void pool_free(Pool *pool)
{
    g_string_chunk_free(pool->strings);
    g_ptr_array_unref(pool->arrays);
    g_free(pool);
}

void *pool_array(Pool *pool, size_t count, size_t size)
{
    void *array = g_malloc0_n(count, size);
    if (array)
        g_ptr_array_add(pool->arrays, array);
    return array;
}

void *pool_bytes(Pool *pool, size_t size)
{
    enum { ALIGNMENT = 8, BLOCK_SIZE = 1 << 16 };
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > pool->spare_size) {
        pool->spare_size = MAX(size, BLOCK_SIZE);
        pool->spare = g_malloc(pool->spare_size);
        g_ptr_array_add(pool->arrays, pool->spare);
    }
    pool->spare_size -= size;
    pool->spare += size;
    return pool->spare - size;
}

void *pool_copy(Pool *pool, GArray *items)
{
    size_t size = g_array_get_element_size(items);
    void *copy = pool_array(pool, items->len, size);
    return copy ? memcpy(copy, items->data, items->len * size) : NULL;
}

const char *pool_printf(Pool *pool, const char *format, ...)
{
    char brief[256];
    va_list values;
    va_start(values, format);
    int length = g_vsnprintf(brief, sizeof brief, format, values);
    va_end(values);
    if (length < (int)sizeof brief)
        return g_string_chunk_insert_len(pool->strings, brief, length);

    char *text = pool_array(pool, length + 1, 1);
    va_start(values, format);
    g_vsnprintf(text, length + 1, format, values);
    va_end(values);
    return text;
}

static gboolean is_plain_ascii(const char *text)
{
    while (g_ascii_isprint(*text))
        text++;
    return *text == '\0';
}

const char *pool_printable(Pool *pool, const char *text)
{
    if (is_plain_ascii(text))
        return g_string_chunk_insert(pool->strings, text);

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) shown = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        GUnicodeType type = g_unichar_type(character);
        if (g_unichar_isspace(character))
            g_string_append_c(shown, ' ');
        else if (type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT)
            g_string_append_printf(shown, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
        else
            g_string_append_unichar(shown, character);
    }
    return g_string_chunk_insert(pool->strings, shown->str);
}

const char *pool_join(Pool *pool, const char *list, const char *separator, const char *item)
{
    if (!list || !item)
        return list ? list : item;
    return pool_printf(pool, "%s%s%s", list, separator, item);
}
