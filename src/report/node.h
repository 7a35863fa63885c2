/* Typed reading of a JSON tree. The first value of a wrong type is recorded with its path, and
 * reads as absent, so a reader checks once, at its end. Null counts as absent. */
#pragma once

#include "report/pool.h"

#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

struct reading {
    Pool *pool;          /* owns the strings that are read */
    const char *problem; /* "results[3].latency.cycles: ..." */
};

struct node {
    json_t *json; /* NULL if absent */
    struct reading *reading;
    const struct node *parent;
    const char *key; /* NULL for an array's item */
    size_t index;
};

void node_reject(const struct node *node, const char *format, ...) G_GNUC_PRINTF(2, 3);

struct node node_member(const struct node *object, const char *key);
struct node node_item(const struct node *array, size_t index);

/* NODE, rejected and made absent unless it has that TYPE (JSON_REAL: any number; JSON_TRUE: a
 * boolean). */
struct node node_as(struct node node, json_type type);

/* Rejects OBJECT if it has no KEY. */
void node_require(const struct node *object, const char *key);

struct node node_object(const struct node *object, const char *key);
struct node node_array(const struct node *object, const char *key);

/* NODE, rejected and made absent if it has more items or members than a person would read. */
struct node node_short(struct node node);

/* An item that must be there and be an object. */
struct node node_object_at(const struct node *array, size_t index);

double node_number(const struct node *object, const char *key);
const char *node_text(const struct node *object, const char *key);
bool node_flag(const struct node *object, const char *key);

/* A string, number or boolean, as text. */
const char *node_scalar(struct node node);

/* The position of KEY's value in the NULL-terminated CHOICES; 0 if it is absent. */
int node_choice(const struct node *object, const char *key, const char *const *choices);

/* The strings of the array KEY, joined; NULL if there are none. */
const char *node_text_list(const struct node *parent, const char *key, const char *separator);
