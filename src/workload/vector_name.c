#include "workload/vector_name.h"

#include "base/error.h"
#include "base/text.h"

gboolean vector_name_parse(const char *symbol, VectorName *name)
{
    const char *shape = text_capture("^_ZGV([b-ens][NM](?:\\d{1,2}|x)[a-zA-Z0-9]+)_\\w", symbol);
    char *parameters;

    if (!shape)
        return FALSE;
    *name = (VectorName){symbol + strlen("_ZGV_") + strlen(shape), NULL,
                         g_ascii_strtoull(shape + 2, &parameters, 10),
                         *shape == 'e'                    ? 64
                         : *shape == 'c' || *shape == 'd' ? 32
                                                          : 16,
                         shape[1] == 'M'};
    name->parameters = parameters + (name->lanes == 0);
    return TRUE;
}

char *vector_name_prototype(const VectorName *name, const char *symbol)
{
    const char *type = name->lanes * sizeof(double) == name->vector_bytes ? "double" : "float";
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s %s(", type, symbol);
    for (size_t i = 0; i < strlen(name->parameters); i++)
        g_string_append_printf(text, "%s%s %c", i ? ", " : "", type,
                               'a' + (int)(('x' - 'a' + i) % 26));
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

const char *vector_name_type(const char *symbol)
{
    VectorName name;

    return vector_name_parse(symbol, &name) && name.vector_bytes > 16
               ? text_format("__m%u;", 8 * name.vector_bytes)
               : "";
}

guint vector_name_lanes(const char *symbol, const Prototype *prototype, GError **error)
{
    const guint count = prototype->parameters->len;
    gboolean has_vectors = prototype->result_type.layout.form == LATPUT_LANES, fits = TRUE,
             is_full = FALSE;
    VectorName name;

    if (!vector_name_parse(symbol, &name))
        return 1;
    for (guint i = 0; i <= count; i++) {
        const struct latput_type *type = i < count ? &prototype_parameter(prototype, i)->type.layout
                                                   : &prototype->result_type.layout;
        has_vectors |= type->form == LATPUT_LANES;
        fits &= type_is_number(type) && type->size * name.lanes <= name.vector_bytes &&
                type->size * name.lanes >= 8;
        /* AArch64 has half vectors. */
        is_full |= type->size * name.lanes == name.vector_bytes || symbol[strlen("_ZGV")] == 'n' ||
                   !latput_is_floating(type->fields);
    }
    if (has_vectors)
        return 1;
    if (name.is_masked || name.lanes < 2 || name.lanes & (name.lanes - 1) ||
        strspn(name.parameters, "v") != strlen(name.parameters))
        return bad_input(error,
                         "%s: only names with N, a number of lanes and v parameters bring their "
                         "signature; give this one's prototype",
                         symbol);
    if (strlen(name.parameters) != count || !fits || !is_full)
        return bad_input(
            error,
            "%s takes %zu vector%s of %u numbers in %u bytes, which %s's signature does not give",
            symbol, strlen(name.parameters), name.parameters[1] ? "s" : "", name.lanes,
            name.vector_bytes, prototype->name);
    return name.lanes;
}
