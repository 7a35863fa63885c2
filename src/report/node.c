#include "report/node.h"

#include <math.h>

static void append_path(GString *path, const struct node *node)
{
    if (!node->parent)
        return;
    append_path(path, node->parent);
    if (node->key)
        g_string_append_printf(path, "%s%s", path->len ? "." : "", node->key);
    else
        g_string_append_printf(path, "[%zu]", node->index);
}

void node_reject(const struct node *node, const char *format, ...)
{
    if (node->reading->problem)
        return;
    g_autoptr(GString) problem = g_string_new(NULL);
    append_path(problem, node);
    if (problem->len)
        g_string_append(problem, ": ");
    va_list values;
    va_start(values, format);
    g_string_append_vprintf(problem, format, values);
    va_end(values);
    node->reading->problem = pool_printable(node->reading->pool, problem->str);
}

static struct node child(const struct node *parent, json_t *json, const char *key, size_t index)
{
    return (struct node){json_is_null(json) ? NULL : json, parent->reading, parent, key, index};
}

struct node node_member(const struct node *object, const char *key)
{
    return child(object, json_object_get(object->json, key), key, 0);
}

struct node node_item(const struct node *array, size_t index)
{
    return child(array, json_array_get(array->json, index), NULL, index);
}

static const char *type_name(json_type type)
{
    switch (type) {
    case JSON_OBJECT:
        return "an object";
    case JSON_ARRAY:
        return "an array";
    case JSON_STRING:
        return "a string";
    case JSON_INTEGER:
    case JSON_REAL:
        return "a number";
    default:
        return "true or false";
    }
}

struct node node_as(struct node node, json_type type)
{
    if (node.json && type_name(json_typeof(node.json)) != type_name(type)) {
        node_reject(&node, "expected %s, found %s", type_name(type),
                    type_name(json_typeof(node.json)));
        node.json = NULL;
    }
    return node;
}

void node_require(const struct node *object, const char *key)
{
    if (!node_member(object, key).json)
        node_reject(object, "\"%s\" is missing", key);
}

struct node node_object(const struct node *object, const char *key)
{
    return node_as(node_member(object, key), JSON_OBJECT);
}

struct node node_array(const struct node *object, const char *key)
{
    return node_as(node_member(object, key), JSON_ARRAY);
}

struct node node_short(struct node node)
{
    enum { MOST_ITEMS = 1000 };
    if (json_array_size(node.json) + json_object_size(node.json) > MOST_ITEMS) {
        node_reject(&node, "more than the limit of %d items", MOST_ITEMS);
        node.json = NULL;
    }
    return node;
}

struct node node_object_at(const struct node *array, size_t index)
{
    struct node item = node_item(array, index);
    if (!item.json)
        node_reject(&item, "expected an object, found null");
    return node_as(item, JSON_OBJECT);
}

double node_number(const struct node *object, const char *key)
{
    struct node node = node_as(node_member(object, key), JSON_REAL);
    return node.json ? json_number_value(node.json) : NAN;
}

const char *node_text(const struct node *object, const char *key)
{
    return node_scalar(node_as(node_member(object, key), JSON_STRING));
}

bool node_flag(const struct node *object, const char *key)
{
    struct node node = node_as(node_member(object, key), JSON_TRUE);
    return json_is_true(node.json);
}

const char *node_scalar(struct node node)
{
    Pool *pool = node.reading->pool;
    if (json_is_integer(node.json))
        return pool_printf(pool, "%" JSON_INTEGER_FORMAT, json_integer_value(node.json));
    if (json_is_real(node.json))
        return pool_printf(pool, "%.15g", json_real_value(node.json));
    if (json_is_boolean(node.json))
        return json_is_true(node.json) ? "yes" : "no";
    node = node_as(node, JSON_STRING);
    return node.json ? pool_printable(pool, json_string_value(node.json)) : NULL;
}

int node_choice(const struct node *object, const char *key, const char *const *choices)
{
    struct node node = node_as(node_member(object, key), JSON_STRING);
    if (!node.json)
        return 0;
    for (int i = 0; choices[i]; i++)
        if (g_str_equal(choices[i], json_string_value(node.json)))
            return i;
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    node_reject(&node, "'%s' is none of %s", json_string_value(node.json), list);
    return 0;
}

const char *node_text_list(const struct node *parent, const char *key, const char *separator)
{
    struct node list = node_short(node_array(parent, key));
    const char *joined = NULL;
    for (size_t i = 0; i < json_array_size(list.json); i++)
        joined = pool_join(parent->reading->pool, joined, separator,
                           node_scalar(node_as(node_item(&list, i), JSON_STRING)));
    return joined;
}
