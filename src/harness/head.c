#include "harness/head.h"

#include "base/text.h"
#include "harness/quote.h"

#include <math.h>

static json_t *parameter_value(const Spec *spec)
{
    double number;

    if (spec->kind == SPEC_UNIFORM) {
        g_autofree char *slice = g_strjoinv("..", spec->values);
        return quote_json_string(slice);
    }
    if (!text_to_number(spec->text, &number))
        return quote_json_string(spec->text);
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
        for (guint row = 0; spec->kind == SPEC_FILE && spec->values[row]; rows = MAX(rows, row)) {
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

json_t *head_of(const Harness *harness, const Case *one, const Target *target)
{
    const Workload *workload = harness->workload;
    json_t *parameters = json_object(), *defaults = json_array();
    json_t *head = json_pack(
        "{s:o, s:o, s:o, s:s, s:o, s:s*}", "name", quote_json_string(target->name), "variant",
        quote_json_string(variant_name(one)), "parameters", parameters, "kind", "function",
        "workload", quote_json_string(workload->name), "group", workload->group);

    for (guint i = 0; i < one->swept->len; i++) {
        const Spec *spec = one->swept->pdata[i];
        json_object_set_new(parameters, spec->name, parameter_value(spec));
    }
    for (guint i = 0; i < one->defaulted->len; i++)
        json_array_append_new(defaults, json_string(one->defaulted->pdata[i]));
    if (one->defaulted->len > 0)
        json_object_set(head, "default-inputs", defaults);
    json_decref(defaults);
    if (one->uses_rows)
        json_object_set_new(head, "inputs-file", quote_json_string(workload->file));
    if (harness->options->cold)
        json_object_set_new(head, "cold", json_true());
    add_digest(head, one);
    return head;
}

json_t *head_inputs(const Harness *harness, const Case *one)
{
    const Prototype *prototype = harness->workload->prototype;
    json_t *inputs = json_object();

    /* The parameters in their order, then the rest. */
    for (guint i = 0; i < prototype->parameters->len + one->specs->len; i++) {
        const Spec *spec = i < prototype->parameters->len
                               ? specs_find(one->specs, prototype_parameter(prototype, i)->name)
                               : one->specs->pdata[i - prototype->parameters->len];
        if (spec && spec->text)
            json_object_set_new(inputs, spec->name, quote_json_string(spec->text));
    }
    return inputs;
}
