#include "build/buffers.h"

#include "base/text.h"
#include "lib/type/value.h"
#include "workload/formula.h"

/* The variable, such as "p.offset", that replaces that PART of the buffer SPEC; or NULL. */
static const struct latput_member *shape_variable(const Description *it, const Spec *spec, int part)
{
    return description_member(it, text_format("%s.%s", spec->name, shape_names[part]));
}

static struct latput_formula describe_shape(const Description *it, const Spec *spec, int part)
{
    const struct latput_member *variable = shape_variable(it, spec, part);

    if (variable)
        return (struct latput_formula){0, 1, variable};
    if (spec->kind == SPEC_OUTPUT && part == LATPUT_LENGTH)
        return (struct latput_formula){
            (double)workload_type_of(it->workload, spec->name)->pointee_bytes};
    return description_formula(it, &(Phrase){spec->shape[part], spec->origin});
}

static const char *default_fill(const Spec *spec, const struct latput_type *element)
{
    guint reals = 0;

    for (guint i = 0; i < element->field_count; i++) {
        if (element->fields[i].kind == LATPUT_POINTER)
            return "0";
        reals += latput_is_floating(&element->fields[i]);
    }
    if (reals > 0)
        return type_default_values(element);
    return spec->kind == SPEC_LINES    ? "'a'"
           : spec->kind == SPEC_STRING ? "uniform('a','p')"
                                       : "bits";
}

/* The pointer that leads to the buffer SPEC. A variable's leads to bytes. */
static Parameter holder_of(const Description *it, const Spec *spec)
{
    int index = prototype_find(it->workload->prototype, spec->name);

    return index < 0 ? (Parameter){spec->name, .type = type_pointer_to(NULL, FALSE)}
                     : *prototype_parameter(it->workload->prototype, index);
}

/* A pointer to const does not make it an input if another pointer, as in z=x, may write to it. */
static enum latput_buffer_role role_of(const Description *it, const Spec *spec,
                                       const Parameter *holder)
{
    gboolean is_input = holder->type.points_to_const;

    if (spec->role)
        return spec->role;
    for (guint i = 0; i < it->one->specs->len; i++) {
        const Spec *other = it->one->specs->pdata[i];
        const Type *type = workload_type_of(it->workload, other->name);
        if (other->kind == SPEC_CHOICE && type && latput_is_pointer(&type->layout) &&
            !type->points_to_const)
            is_input &= !text_needs(other->values[0], spec->name, it->one->specs);
    }
    return spec->kind == SPEC_OUTPUT       ? LATPUT_OUT
           : is_input && !spec->is_scratch ? LATPUT_IN
                                           : LATPUT_MAY_WRITE;
}

/* What C lets the function count on. Of a struct, only the size is known. */
static unsigned alignment_of(const Parameter *holder, const struct latput_type *element)
{
    const gsize pointee_bytes = holder->type.pointee_bytes;
    gsize bytes = pointee_bytes > element->size ? pointee_bytes : element->size;

    if (pointee_bytes == 0 && holder->before && !syntax_mentions(holder->before, "void"))
        bytes = 16;
    return MIN(bytes & -bytes, 64);
}

/* The texts, and their lengths, are listed rows. */
static void describe_lines(const Description *it, const Spec *spec, struct latput_buffer *buffer)
{
    const char *key = text_format("lines %p", (const void *)spec);
    const char **texts = g_hash_table_lookup(it->unit->columns, key);

    if (!texts) {
        texts = job_file_reserve(it->file,
                                 spec->count * (sizeof *texts + sizeof(gint64) + sizeof(guint32)));
        g_hash_table_insert(it->unit->columns, (char *)key, texts);
    }
    gint64 *lengths = (gint64 *)(texts + spec->count);
    guint32 *numbers =
        memcpy(lengths + spec->count, spec->lines->data, spec->count * sizeof *numbers);
    for (guint i = 0; i < spec->count && !texts[i]; i++) {
        texts[i] = job_file_text(it->file, spec->values[i]);
        lengths[i] = (gint64)strlen(texts[i]);
    }
    buffer->text = description_member(it, text_format("%s.text", spec->name));
    it->sources[it->inputs->source_count++] =
        (struct latput_source){LATPUT_SEQUENCE, *buffer->text, texts, spec->count};
    it->sources[it->inputs->source_count++] = (struct latput_source){
        LATPUT_SEQUENCE, *shape_variable(it, spec, LATPUT_LENGTH), lengths, spec->count};
    if (it->inputs->line_count == 0) {
        it->inputs->file = job_file_text(it->file, spec->path);
        it->inputs->lines = numbers;
        it->inputs->line_count = spec->count;
    }
}

gboolean buffer_describe(const Description *it, const Spec *spec, struct latput_buffer *buffer,
                         GError **error)
{
    const struct latput_member *member = description_member(it, spec->name);
    const unsigned index = member - it->signature->members;
    const Parameter holder = holder_of(it, spec);
    const struct latput_type *element = workload_element(it->workload, &holder, spec);
    Spec *fill = spec->fill;

    if (!fill) {
        fill = spec_parse(text_format("%s=%s", spec->name, default_fill(spec, element)),
                          spec->origin, NULL, NULL);
        g_ptr_array_add(it->unit->specs, fill);
    }
    *buffer =
        (struct latput_buffer){index,
                               role_of(it, spec, &holder),
                               spec->kind == SPEC_STRING || spec->kind == SPEC_LINES,
                               spec->kind == SPEC_PLANE,
                               spec_is_state(spec, it->one->specs, it->workload),
                               spec->is_scratch,
                               true,
                               alignment_of(&holder, element),
                               .fill.target = {member->name, 0, job_file_type(it->file, element)}};
    for (int part = 0; part < LATPUT_SHAPE_PARTS; part++) {
        buffer->shape[part] = describe_shape(it, spec, part);
        buffer->is_simple &=
            part < LATPUT_BEFORE || !(spec->shape[part] || shape_variable(it, spec, part));
    }
    if (spec->kind == SPEC_LINES)
        describe_lines(it, spec, buffer);
    if (!description_source(it, fill,
                            spec->type ? spec->type
                                       : text_format("*(%s)0", unit_name(it->unit, "type", index)),
                            &buffer->fill, error))
        return FALSE;
    buffer->fill.is_default = !spec->fill;
    return !buffer->is_state || !(buffer->text || buffer->fill.formulas_vary) ||
           origin_error(spec->origin, error,
                        "'%s' is a state, or --init or once() uses it, so its contents cannot "
                        "depend on the call",
                        spec->name);
}

/* A pointer can only be there for its type, as in sizeof *p. */
static gboolean size_can_vary(const Description *it, const Spec *spec)
{
    gboolean varies = spec->kind == SPEC_PLANE || shape_variable(it, spec, LATPUT_LENGTH);

    for (size_t i = 0; i < it->signature->member_count; i++)
        varies |= !latput_is_pointer(it->signature->members[i].type) &&
                  syntax_mentions(spec->shape[LATPUT_LENGTH], it->signature->members[i].name);
    return varies;
}

static void divide_by_elements(const Description *it, const Spec *spec)
{
    const Parameter holder = holder_of(it, spec);
    const guint element_bytes = workload_element(it->workload, &holder, spec)->size;
    const guint divisor = spec->kind == SPEC_STRING || spec->kind == SPEC_PLANE ? 1 : element_bytes;
    const char *length = spec->shape[LATPUT_LENGTH];
    struct latput_formula *per = &it->inputs->per;

    it->inputs->per_unit = job_file_text(
        it->file, element_bytes == 1 && spec->kind != SPEC_PLANE ? "byte" : "element");
    if (spec->kind == SPEC_PLANE) {
        *per = describe_shape(it, spec, LATPUT_LENGTH);
        it->inputs->per_factor = describe_shape(it, spec, LATPUT_HEIGHT);
    } else if (!shape_variable(it, spec, LATPUT_LENGTH) &&
               !formula_parse(length, it->signature, per)) {
        *per = description_formula(
            it, &(Phrase){text_format("(%s) / %u.0", length, divisor), spec->origin});
    } else {
        *per = describe_shape(it, spec, LATPUT_LENGTH);
        per->constant /= divisor;
        per->factor /= divisor;
    }
}

void per_describe(const Description *it)
{
    const Prototype *prototype = it->workload->prototype;
    struct latput_inputs *inputs = it->inputs;

    inputs->per_unit = job_file_text(it->file, it->workload->per.text);
    inputs->per = description_formula(it, &it->workload->per);
    inputs->per_factor.constant = 1;
    for (guint i = 0; !inputs->per_unit && i < prototype->parameters->len; i++) {
        const Parameter *parameter = prototype_parameter(prototype, i);
        const struct latput_type *type = it->signature->members[i].type;
        const Spec *spec = specs_find(it->one->specs, parameter->name);

        if (spec_is_buffer(spec) && !spec_is_state(spec, it->one->specs, it->workload) &&
            !spec->is_scratch && size_can_vary(it, spec))
            divide_by_elements(it, spec);
        /* __m128i and its like do not say how wide their lanes are. */
        if (type->form == LATPUT_LANES &&
            (latput_is_floating(type->fields) || !strstr(parameter->before, "__m"))) {
            inputs->per_unit = job_file_text(it->file, "element");
            inputs->per.constant = type->field_count;
        }
    }
}
