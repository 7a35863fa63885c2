#include "build/description.h"

#include "base/text.h"
#include "build/values.h"
#include "lib/inputs/generator.h"
#include "lib/type/value.h"
#include "workload/formula.h"

const struct latput_member *description_member(const Description *it, const char *name)
{
    for (size_t i = 0; i < it->signature->member_count; i++)
        if (g_str_equal(it->signature->members[i].name, name))
            return &it->signature->members[i];
    return NULL;
}

struct latput_formula description_formula(const Description *it, const Phrase *text)
{
    const Scope scope = description_scope(it);
    struct latput_formula formula = {0};

    if (text->text && !formula_parse(text->text, it->signature, &formula))
        formula = (struct latput_formula){.compute = shim_formula(&scope, text)};
    return formula;
}

struct latput_member description_target(const Description *it, const Spec *spec,
                                        const char **declared)
{
    const int parameter = spec_parameter(spec, it->one->specs, it->workload->prototype);
    const struct latput_member *member = description_member(it, spec->name);
    const Type *type = workload_type_of(it->workload, spec->name);

    *declared = parameter < 0 ? NULL
                : member      ? unit_name(it->unit, "type", parameter)
                              : unit_part_type(it->unit, spec, parameter);
    if (parameter < 0)
        return *member;
    return (struct latput_member){job_file_text(it->file, spec->name),
                                  it->signature->members[parameter].offset +
                                      (member ? 0 : type->offset),
                                  job_file_type(it->file, &type->layout)};
}

/* Whether every row has the same value for the member NAME, as far as its own spec tells. */
static gboolean is_steady(const Description *it, const char *name)
{
    const Spec *spec = specs_find(it->one->specs, name);

    return spec && (spec->kind == SPEC_ONCE || spec->kind == SPEC_STATE ||
                    (spec->kind == SPEC_CHOICE && spec->count == 1 &&
                     !g_regex_match_simple("\\w *\\(", spec->values[0], G_REGEX_RAW, 0)));
}

static gboolean describe_formulas(const Description *it, const Spec *spec,
                                  struct latput_source *source, GError **error)
{
    struct latput_formula *formulas = job_file_reserve(it->file, spec->count * sizeof *formulas);

    if (spec->count > LATPUT_MAX_FORMULAS || latput_is_pointer(source->target.type))
        return origin_error(
            spec->origin, error,
            "a choice that uses other arguments takes at most %d values, and only numbers",
            LATPUT_MAX_FORMULAS);
    source->formulas = formulas;
    for (guint i = 0; i < spec->count; i++) {
        formulas[i] = description_formula(it, &(Phrase){spec->values[i], spec->origin});
        for (const struct latput_member *member = it->signature->members;
             member < it->signature->members + it->signature->member_count; member++)
            source->formulas_vary |= text_needs(spec->values[i], member->name, it->one->specs) &&
                                     !is_steady(it, member->name);
    }
    return TRUE;
}

gboolean description_source(const Description *it, const Spec *spec, const char *declared,
                            struct latput_source *source, GError **error)
{
    static const enum latput_draw draws[] = {
        [SPEC_CHOICE] = LATPUT_CHOICE,   [SPEC_FILE] = LATPUT_SEQUENCE,
        [SPEC_UNIFORM] = LATPUT_UNIFORM, [SPEC_LOGUNIFORM] = LATPUT_LOGUNIFORM,
        [SPEC_BITS] = LATPUT_BITS,       [SPEC_ONCE] = LATPUT_CHOICE};
    const Cells cells = {spec->values, .count = spec->count, spec->origin, spec->name};
    struct latput_type type = *source->target.type;

    if (latput_is_pointer(&type) && spec->kind != SPEC_CHOICE)
        return origin_error(spec->origin, error, "'%s' is a pointer: add --arg '%s=buffer(BYTES)'",
                            spec->name, spec->name);
    source->draw = draws[spec->kind];
    source->count = spec->count;
    if (spec_names_members(spec, it->one->specs, it->workload->prototype))
        return describe_formulas(it, spec, source, error);
    if (latput_is_range(source)) {
        type = latput_scalar_type(LATPUT_BINARY128, sizeof(latput_binary128));
    } else if (spec->kind == SPEC_FILE && type.form == LATPUT_LANES) {
        /* A file's numbers are dealt out to the lanes. */
        source->count /= type.field_count;
        type = latput_scalar_type(type.fields->kind, type.fields->size);
        if (source->count == 0)
            return origin_error(spec->origin, error, "too few values to fill one vector");
    }
    return spec->kind == SPEC_BITS ||
           values_convert(it->unit, &cells, &type, declared, &source->values, error);
}
