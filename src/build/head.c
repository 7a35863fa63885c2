#include "build/head.h"

#include "base/text.h"

#include <math.h>

static json_t *parameter_value(const Spec *spec)
{
    double number;

    if (spec->kind == SPEC_UNIFORM) {
        g_autofree char *slice = g_strjoinv("..", spec->values);
        return text_to_json(slice);
    }
    if (!text_to_number(spec->text, &number))
        return text_to_json(spec->text);
    return number == floor(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
                                                          : json_real(number);
}

/* Tells `diff` whether two files timed the same listed values. */
static void add_digest(json_t *head, const Case *one)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA1);
    guint rows = one->uses_rows ? one->variant->rows->len : 0;

    for (guint i = 0; i < rows; i++) {
        const char *values = g_array_index(one->variant->rows, Row, i).values;
        g_checksum_update(digest, (const guchar *)values, (gssize)strlen(values) + 1);
    }
    for (guint i = 0; i < one->specs->len; i++) {
        const Spec *spec = one->specs->pdata[i];
        for (guint row = 0; spec_is_listed(spec) && spec->values[row]; rows = MAX(rows, row)) {
            const char *value = spec->values[row++];
            g_checksum_update(digest, (const guchar *)value, (gssize)strlen(value) + 1);
        }
    }
    if (rows == 0)
        return;
    json_object_set_new(head, "rows", json_integer(rows));
    json_object_set_new(head, "inputs-digest", json_stringn(g_checksum_get_string(digest), 16));
}

/* A name such as "typical" would mislead once options have replaced all that it stands for. */
static const char *variant_name(const Case *one)
{
    const GPtrArray *own = one->variant->specs;
    gboolean stands = one->uses_rows || (own->len == 0 && one->variant->rows->len == 0);

    for (guint i = 0; i < own->len; i++)
        stands |= g_ptr_array_find(one->specs, own->pdata[i], NULL);
    return stands || one->has_siblings ? one->variant->name : "";
}

/* Each value as it was given: the parameters in their order, then the rest. */
static json_t *inputs_of(const Prototype *prototype, const Case *one)
{
    json_t *inputs = json_object();

    for (guint i = 0; i < prototype->parameters->len + one->specs->len; i++) {
        const Spec *spec = i < prototype->parameters->len
                               ? specs_find(one->specs, prototype_parameter(prototype, i)->name)
                               : one->specs->pdata[i - prototype->parameters->len];
        if (spec)
            json_object_set_new(inputs, spec->name, text_to_json(spec->text));
    }
    return inputs;
}

static void append_to(json_t *head, const char *key, const char *text)
{
    if (!json_object_get(head, key))
        json_object_set_new(head, key, json_array());
    json_array_append_new(json_object_get(head, key), json_string(text));
}

json_t *head_of(const Workload *workload, const CaseOptions *options, const Case *one)
{
    json_t *parameters = json_object();
    json_t *head = json_pack("{s:s, s:o, s:o, s:s, s:o, s:s*, s:o}", "name", "", "variant",
                             text_to_json(variant_name(one)), "parameters", parameters, "kind",
                             "function", "workload", text_to_json(workload->name), "group",
                             workload->group, "inputs", inputs_of(workload->prototype, one));

    for (guint i = 0; i < one->swept->len; i++) {
        const Spec *spec = one->swept->pdata[i];
        json_object_set_new(parameters, spec->name, parameter_value(spec));
    }
    for (guint i = 0; i < one->defaulted->len; i++)
        append_to(head, "default-inputs", one->defaulted->pdata[i]);
    for (guint i = 0; i < one->feed_count; i++) {
        g_autofree char *feed = feed_text(&one->feeds[i], workload->prototype);
        append_to(head, "feed", feed);
    }
    if (one->uses_rows)
        json_object_set_new(head, "inputs-file", text_to_json(workload->file));
    if (options->cold)
        json_object_set_new(head, "cold", json_true());
    add_digest(head, one);
    return head;
}
