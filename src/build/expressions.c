#include "build/expressions.h"

#include "base/text.h"
#include "build/values.h"
#include "lib/inputs/buffer.h"
#include "lib/type/value.h"
#include "workload/formula.h"

static gboolean hook_needs(const Description *it, const Phrase *hook, const char *name)
{
    return text_needs(hook[FROM_FILE].text, name, it->one->specs) ||
           text_needs(hook[FROM_OPTION].text, name, it->one->specs);
}

static gboolean values_need(const Description *it, const Spec *spec, const char *name)
{
    gboolean needs = FALSE;

    for (guint i = 0; spec && !spec_is_listed(spec) && i < spec->count; i++)
        needs = needs || text_needs(spec->values[i], name, it->one->specs);
    return needs;
}

/* By one of PARTS, a bit for each. */
static gboolean shape_needs(const Description *it, const Spec *buffer, guint parts,
                            const char *name)
{
    gboolean needs = FALSE;

    for (int part = 0; part < LATPUT_SHAPE_PARTS && spec_is_buffer(buffer); part++) {
        const char *option = text_format("%s.%s", buffer->name, shape_names[part]);
        if (parts >> part & 1)
            needs = needs || g_str_equal(option, name) ||
                    text_needs(buffer->shape[part], name, it->one->specs) ||
                    values_need(it, specs_find(it->one->specs, option), name);
    }
    return needs;
}

/* Whether the buffers, the divisor, a feed or --init must wait for it. */
static gboolean comes_early(const Description *it, const Spec *spec)
{
    const GPtrArray *specs = it->one->specs;
    const char *name = description_member(it, spec->name) ? spec->name : spec_root(spec);
    gboolean is_early =
        hook_needs(it, it->workload->init, name) || text_needs(it->workload->per.text, name, specs);

    for (guint i = 0; i < specs->len; i++)
        is_early = is_early || shape_needs(it, specs->pdata[i], G_MAXUINT, name) ||
                   values_need(it, ((Spec *)specs->pdata[i])->fill, name);
    for (guint i = 0; i < it->one->feed_count; i++)
        is_early =
            is_early || text_needs(it->signature->members[it->one->feeds[i].to].name, name, specs);
    return is_early;
}

static unsigned stage_of(const Description *it, const Spec *spec)
{
    unsigned stage = 0;

    if (!comes_early(it, spec))
        return LATPUT_AFTER_INIT;
    for (size_t i = 0; i < it->inputs->buffer_count; i++)
        stage = values_need(it, spec, latput_buffer_name(&it->inputs->buffers[i])) ? i + 1 : stage;
    return stage;
}

/* Another pointer plus a formula, as in s+8 or s+2*n, needs no compiler. */
static gboolean describe_offset(const Description *it, const Spec *spec,
                                struct latput_expression *expression)
{
    const char *text = spec->values[0],
               *name = syntax_trimmed(text, text + syntax_identifier_length(text));
    const char *rest = syntax_trimmed(text + strlen(name), text + strlen(text));
    const struct latput_member *base = description_member(it, name);
    const Spec *own = specs_find(it->one->specs, name);
    const Type *type = workload_type_of(it->workload, name);
    struct latput_formula offset;

    if (!base || own == spec || !latput_is_pointer(base->type) || (*rest && !strchr("+-", *rest)) ||
        !formula_parse(rest, it->signature, &offset))
        return FALSE;
    const double unit = type        ? MAX(type->pointee_bytes, 1)
                        : own->type ? workload_element(it->workload, NULL, own)->size
                                    : 1;
    offset.constant *= unit;
    offset.factor *= unit;
    expression->base = base;
    expression->source.formulas = job_file_copy(it->file, &offset, sizeof offset);
    return TRUE;
}

static const char *drawn_input_of(const Description *it, const Spec *spec)
{
    for (size_t i = 0; i < it->signature->member_count; i++) {
        const char *name = it->signature->members[i].name;
        const Spec *own = specs_find(it->one->specs, name);
        const gboolean is_drawn = own ? !spec_is_buffer(own) && own->kind != SPEC_ONCE &&
                                            (own->kind != SPEC_CHOICE || own->count > 1)
                                      : it->one->variant->rows->len > 1;
        if (own != spec && is_drawn && values_need(it, spec, name))
            return name;
    }
    return NULL;
}

/* Whether the function may write through it to memory that is none of the buffers. */
static gboolean is_unseen(const Description *it, const Spec *spec)
{
    const Type *type = workload_type_of(it->workload, spec->name);
    gboolean may_write = type && latput_is_pointer(&type->layout) && !type->points_to_const;

    for (guint i = 0; i < it->one->specs->len; i++) {
        const Spec *other = it->one->specs->pdata[i];
        may_write &= !(spec_is_buffer(other) && values_need(it, spec, other->name));
    }
    return may_write;
}

gboolean expression_describe(const Description *it, const Spec *spec,
                             struct latput_expression *expressions, GError **error)
{
    struct latput_expression *expression = &expressions[it->inputs->expression_count++];
    const Scope scope = description_scope(it);
    const gboolean names_members =
        spec_names_members(spec, it->one->specs, it->workload->prototype);
    const char *declared;
    struct latput_formula formula;

    *expression = (struct latput_expression){
        {LATPUT_CHOICE, description_target(it, spec, &declared), .count = 1},
        .stage = stage_of(it, spec),
        spec->kind == SPEC_ONCE};
    const struct latput_member *target = &expression->source.target;
    if (expression->is_once && drawn_input_of(it, spec))
        return origin_error(spec->origin, error,
                            "once() gives one value for all calls, but '%s' changes from call to "
                            "call; fix it, or use --sweep",
                            drawn_input_of(it, spec));
    if (it->lanes > 1 && (names_members || expression->is_once))
        return origin_error(spec->origin, error,
                            "the arguments of a vector function cannot depend on each other");
    /* Only a compiler knows where C's arithmetic wraps, but a copy needs none. */
    if (spec->count > 1 ||
        (spec->kind == SPEC_CHOICE && names_members && !latput_is_pointer(target->type) &&
         syntax_is_identifier(spec->values[0]) && !g_str_equal(spec->values[0], spec->name) &&
         target->type->form != LATPUT_AGGREGATE &&
         formula_parse(spec->values[0], it->signature, &formula) && formula.member &&
         formula.member->type->size <= sizeof(gint64)))
        return description_source(it, spec, declared, &expression->source, error);
    if (latput_is_pointer(target->type) && describe_offset(it, spec, expression))
        return TRUE;
    const char *symbol = shim_expression(&scope, spec, target, declared);
    if (!names_members && type_is_number(target->type) && !expression->is_once)
        return values_convert_if_constant(
            it->unit, &(Cells){spec->values, .count = 1, spec->origin, spec->name}, expression,
            symbol, error);
    expression->evaluate = shim_link(it->unit, symbol);
    if (is_unseen(it, spec))
        it->inputs->unseen = job_file_text(it->file, spec->name);
    return TRUE;
}

static void note_use(const Description *it, const Spec *spec, size_t number)
{
    const guint size_parts = 1U << LATPUT_LENGTH | 1U << LATPUT_HEIGHT | 1U << LATPUT_ROOM;
    const char *name = it->signature->members[number].name;
    const Type *type = workload_type_of(it->workload, spec->name);
    const gboolean is_number = type && !latput_is_pointer(&type->layout),
                   is_state =
                       spec_is_buffer(spec) && spec_is_state(spec, it->one->specs, it->workload);
    const gboolean is_needed = !g_str_equal(spec->name, name) && values_need(it, spec, name);
    const guint64 bit = (guint64)1 << number;

    it->inputs->sizes |= shape_needs(it, spec, size_parts, name) ? bit : 0;
    it->inputs->fixed |=
        shape_needs(it, spec, is_state ? G_MAXUINT : ~size_parts, name) ||
                values_need(it, spec->fill, name) ||
                (is_needed &&
                 (!is_number || spec->kind == SPEC_ONCE ||
                  g_regex_match_simple("\\w *\\(|\\[", spec->values[0], G_REGEX_RAW, 0)))
            ? bit
            : 0;
    it->inputs->read_by_expressions |= is_needed && (is_number || !type) ? bit : 0;
}

void expressions_note_uses(const Description *it)
{
    const Workload *workload = it->workload;

    for (size_t number = 0; number < it->signature->member_count; number++) {
        const char *name = it->signature->members[number].name;
        for (guint i = 0; i < it->one->specs->len; i++)
            note_use(it, it->one->specs->pdata[i], number);
        it->inputs->reset_members |= (guint64)hook_needs(it, workload->reset, name) << number;
        it->inputs->fixed |= (guint64)(hook_needs(it, workload->init, name) ||
                                       hook_needs(it, workload->reset, name) ||
                                       hook_needs(it, workload->after, name))
                             << number;
    }
}
