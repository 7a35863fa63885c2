#include "build/arguments.h"

#include "base/text.h"
#include "build/shim.h"
#include "build/values.h"
#include "workload/formula.h"

enum { WORD_BYTES = 8 };

struct description {
    Unit *unit;
    JobFile *file;
    const Workload *workload;
    const Case *one;
    struct latput_signature *signature;
    struct latput_inputs *inputs;
};

static void add_member(struct description *it, struct latput_member *members, const char *name,
                       const struct latput_type *type)
{
    struct latput_signature *signature = it->signature;
    size_t offset = latput_round_up(signature->row_bytes, MAX(type->alignment, WORD_BYTES));

    members[signature->member_count++] = (struct latput_member){
        job_file_text(it->file, name), offset, job_file_type(it->file, type)};
    signature->row_bytes = offset + type->size;
}

static void describe_signature(struct description *it)
{
    const Prototype *prototype = it->workload->prototype;
    const GPtrArray *specs = it->one->specs;
    const struct latput_type variable = latput_scalar_type(LATPUT_SIGNED, sizeof(gint64));
    struct latput_member *members =
        job_file_reserve(it->file, (prototype->parameters->len + specs->len) * sizeof *members);
    size_t alignment = WORD_BYTES;

    *it->signature = (struct latput_signature){
        members,
        prototype->parameters->len,
        .result = job_file_type(it->file, &prototype->result_type.layout),
        .is_variadic = prototype->is_variadic,
        .result_is_ignored = !prototype->result && prototype->result_type.layout.size > 0,
        .only_sign_counts = it->workload->only_sign_counts};
    for (guint i = 0; i < prototype->parameters->len; i++) {
        const Parameter *parameter = prototype_parameter(prototype, i);
        add_member(it, members, parameter->name, &parameter->type.layout);
        alignment = MAX(alignment, parameter->type.layout.alignment);
    }
    for (guint i = 0; i < specs->len; i++)
        if (spec_parameter(specs->pdata[i], specs, prototype) < 0)
            add_member(it, members, ((Spec *)specs->pdata[i])->name, &variable);
    it->signature->row_bytes = latput_round_up(MAX(it->signature->row_bytes, 1), alignment);
}

static const struct latput_member *find_member(const struct description *it, const char *name)
{
    for (size_t i = 0; i < it->signature->member_count; i++)
        if (g_str_equal(it->signature->members[i].name, name))
            return &it->signature->members[i];
    return NULL;
}

/* SOURCE has its target, whose type C calls DECLARED. */
static gboolean describe_source(const struct description *it, const Spec *spec,
                                const char *declared, struct latput_source *source, GError **error)
{
    static const enum latput_draw draws[] = {[SPEC_CHOICE] = LATPUT_CHOICE,
                                             [SPEC_FILE] = LATPUT_SEQUENCE,
                                             [SPEC_UNIFORM] = LATPUT_UNIFORM,
                                             [SPEC_LOGUNIFORM] = LATPUT_LOGUNIFORM,
                                             [SPEC_BITS] = LATPUT_BITS};
    const Cells cells = {spec->values, .count = spec->count, spec->origin, spec->name};
    struct latput_type type = *source->target.type;

    if (latput_is_pointer(&type) && spec->kind != SPEC_CHOICE)
        return origin_error(spec->origin, error, "'%s' is a pointer: add --arg '%s=buffer(BYTES)'",
                            spec->name, spec->name);
    source->draw = draws[spec->kind];
    source->count = spec->count;
    if (spec->kind == SPEC_UNIFORM || spec->kind == SPEC_LOGUNIFORM) {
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

static gboolean describe_argument(const struct description *it, const Spec *spec,
                                  struct latput_source *source, GError **error)
{
    int parameter = spec_parameter(spec, it->one->specs, it->workload->prototype);
    const struct latput_member *member = find_member(it, spec->name);
    const char *declared =
        member ? unit_name(it->unit, "type", parameter) : unit_part_type(it->unit, spec, parameter);

    if (member) {
        source->target = *member;
    } else {
        const Type *part = workload_type_of(it->workload, spec->name);
        source->target =
            (struct latput_member){job_file_text(it->file, spec->name),
                                   it->signature->members[parameter].offset + part->offset,
                                   job_file_type(it->file, &part->layout)};
    }
    return describe_source(it, spec, declared, source, error);
}

static gboolean describe_columns(const struct description *it, struct latput_source *sources,
                                 GError **error)
{
    const Variant *variant = it->one->variant;
    const Prototype *prototype = it->workload->prototype;
    Cells cells = {.rows = variant->rows,
                   .count = variant->rows->len,
                   origin_new(it->workload->file, prototype->origin.line)};
    g_autofree char *file = g_path_get_basename(it->workload->file);

    it->inputs->file = job_file_text(it->file, file);
    it->inputs->lines = values_lines(it->unit, variant->rows);
    it->inputs->line_count = cells.count;
    for (guint i = 0; i < prototype->parameters->len; i++) {
        const Parameter *parameter = prototype_parameter(prototype, i);
        if (!workload_is_column(it->workload, variant, parameter))
            continue;
        if (!specs_find(it->one->specs, parameter->name)) {
            struct latput_source *source = &sources[it->inputs->source_count++];
            *source = (struct latput_source){LATPUT_SEQUENCE, it->signature->members[i], NULL,
                                             cells.count};
            cells.name = parameter->name;
            if (!values_convert(it->unit, &cells, source->target.type,
                                unit_name(it->unit, "type", i), &source->values, error))
                return FALSE;
        }
        cells.column++;
    }
    return TRUE;
}

static struct latput_formula describe_formula(const struct description *it, const Phrase *text)
{
    struct latput_formula formula = {0};

    if (text->text && !formula_parse(text->text, it->signature, &formula))
        formula = (struct latput_formula){.compute = shim_formula(it->unit, it->signature, text)};
    return formula;
}

/* The variable, such as "p.offset", that replaces that PART of the buffer SPEC; or NULL. */
static const struct latput_member *shape_variable(const struct description *it, const Spec *spec,
                                                  int part)
{
    return find_member(it, text_format("%s.%s", spec->name, shape_names[part]));
}

static struct latput_formula describe_shape(const struct description *it, const Spec *spec,
                                            int part)
{
    const struct latput_member *variable = shape_variable(it, spec, part);

    if (variable)
        return (struct latput_formula){0, 1, variable};
    if (spec->kind == SPEC_OUTPUT && part == SHAPE_LENGTH)
        return (struct latput_formula){
            (double)workload_type_of(it->workload, spec->name)->pointee_bytes};
    return describe_formula(it, &(Phrase){spec->shape[part], spec->origin});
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
    return spec->kind == SPEC_STRING ? "uniform('a','p')" : "bits";
}

static enum latput_buffer_role role_of(const Spec *spec, const Parameter *parameter)
{
    if (spec->role)
        return spec->role;
    return spec->kind == SPEC_OUTPUT         ? LATPUT_OUT
           : parameter->type.points_to_const ? LATPUT_IN
                                             : LATPUT_MAY_WRITE;
}

static gboolean is_state(const struct description *it, const Spec *spec)
{
    return spec->kind == SPEC_STATE || hook_mentions(it->workload->init, spec->name);
}

static gboolean describe_buffer(const struct description *it, const Spec *spec,
                                struct latput_buffer *buffer, GError **error)
{
    int index = prototype_find(it->workload->prototype, spec->name);
    const Parameter *parameter = prototype_parameter(it->workload->prototype, index);
    const struct latput_type *element = workload_element(it->workload, parameter, spec);
    const char *pointee = text_format("*(%s)0", unit_name(it->unit, "type", index));
    Spec *fill = spec->fill;

    if (!fill) {
        fill = spec_parse(text_format("%s=%s", spec->name, default_fill(spec, element)),
                          spec->origin, NULL, NULL);
        g_ptr_array_add(it->unit->specs, fill);
    }
    *buffer = (struct latput_buffer){
        index, role_of(spec, parameter), spec->kind == SPEC_STRING, is_state(it, spec),
        .fill.target = {it->signature->members[index].name, 0, job_file_type(it->file, element)}};
    struct latput_formula *shape[] = {&buffer->length, &buffer->align, &buffer->offset,
                                      &buffer->pad};
    for (int part = 0; part < SHAPE_PARTS; part++)
        *shape[part] = describe_shape(it, spec, part);
    return describe_source(it, fill, spec->type ? spec->type : pointee, &buffer->fill, error);
}

/* A pointer can only be there for its type, as in sizeof *p. */
static gboolean size_can_vary(const struct description *it, const Spec *spec)
{
    gboolean varies = shape_variable(it, spec, SHAPE_LENGTH) != NULL;

    for (size_t i = 0; i < it->signature->member_count; i++)
        varies |= !latput_is_pointer(it->signature->members[i].type) &&
                  syntax_mentions(spec->shape[SHAPE_LENGTH], it->signature->members[i].name);
    return varies;
}

static void divide_by_elements(const struct description *it, const Parameter *parameter,
                               const Spec *spec)
{
    guint element_bytes = workload_element(it->workload, parameter, spec)->size;
    guint divisor = spec->kind == SPEC_STRING ? 1 : element_bytes;
    struct latput_formula *per = &it->inputs->per;

    it->inputs->per_unit = job_file_text(it->file, element_bytes == 1 ? "byte" : "element");
    if (!shape_variable(it, spec, SHAPE_LENGTH) &&
        !formula_parse(spec->shape[SHAPE_LENGTH], it->signature, per)) {
        const char *text = text_format("(%s) / %u.0", spec->shape[SHAPE_LENGTH], divisor);
        *per = describe_formula(it, &(Phrase){text, spec->origin});
        return;
    }
    *per = describe_shape(it, spec, SHAPE_LENGTH);
    per->constant /= divisor;
    per->factor /= divisor;
}

/* Without --per: the elements of the first buffer whose size can vary, or a vector's lanes. */
static void describe_per(const struct description *it)
{
    const Prototype *prototype = it->workload->prototype;
    struct latput_inputs *inputs = it->inputs;

    inputs->per_unit = job_file_text(it->file, it->workload->per.text);
    inputs->per = describe_formula(it, &it->workload->per);
    for (guint i = 0; !inputs->per_unit && i < prototype->parameters->len; i++) {
        const Parameter *parameter = prototype_parameter(prototype, i);
        const struct latput_type *type = &parameter->type.layout;
        const Spec *spec = specs_find(it->one->specs, parameter->name);
        if (spec_is_buffer(spec) && !is_state(it, spec) && size_can_vary(it, spec))
            divide_by_elements(it, parameter, spec);
        /* __m128i and its like do not say how wide their lanes are. */
        if (type->form == LATPUT_LANES &&
            (latput_is_floating(type->fields) || !strstr(parameter->before, "__m"))) {
            inputs->per_unit = job_file_text(it->file, "element");
            inputs->per.constant = type->field_count;
        }
    }
}

static void describe_hooks(const struct description *it)
{
    it->inputs->init = shim_hook(it->unit, it->signature, it->workload->init);
    it->inputs->reset = shim_hook(it->unit, it->signature, it->workload->reset);
    for (size_t i = 0; i < it->signature->argument_count; i++)
        if (hook_mentions(it->workload->reset, it->signature->members[i].name))
            it->inputs->reset_arguments |= 1U << i;
}

gboolean arguments_describe(Unit *unit, const Case *one, struct latput_function_job *job,
                            GError **error)
{
    JobFile *file = unit->session->file;
    struct description it = {unit,
                             file,
                             unit->workload,
                             one,
                             job_file_reserve(file, sizeof *it.signature),
                             job_file_reserve(file, sizeof *it.inputs)};

    describe_signature(&it);
    struct latput_source *sources =
        job_file_reserve(file, (it.signature->argument_count + one->specs->len) * sizeof *sources);
    struct latput_buffer *buffers = job_file_reserve(file, one->specs->len * sizeof *buffers);
    *it.inputs = (struct latput_inputs){
        sources,
        .buffers = buffers,
        .feeds = job_file_copy(file, one->feeds, one->feed_count * sizeof *one->feeds),
        .feed_count = one->feed_count,
        .is_trace = case_is_trace(one),
        .chained = one->chained,
        .cold = unit->options->cold,
        .reset_every = one->reset_every};
    if (one->uses_rows && !describe_columns(&it, sources, error))
        return FALSE;
    for (guint i = 0; i < one->specs->len; i++) {
        const Spec *spec = one->specs->pdata[i];
        if (spec_is_buffer(spec)
                ? !describe_buffer(&it, spec, &buffers[it.inputs->buffer_count++], error)
                : !describe_argument(&it, spec, &sources[it.inputs->source_count++], error))
            return FALSE;
    }
    describe_per(&it);
    describe_hooks(&it);
    *job = (struct latput_function_job){.signature = it.signature, .inputs = it.inputs};
    return TRUE;
}
