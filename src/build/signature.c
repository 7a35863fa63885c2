#include "build/signature.h"

#include "base/text.h"
#include "lib/type/value.h"

enum { WORD_BYTES = 8 };

static void add_member(const Description *it, const char *name, struct latput_type type)
{
    struct latput_signature *signature = it->signature;
    size_t offset = latput_round_up(signature->row_bytes, MAX(type.alignment, WORD_BYTES));

    ((struct latput_member *)signature->members)[signature->member_count++] =
        (struct latput_member){job_file_text(it->file, name), offset,
                               job_file_type(it->file, &type)};
    signature->row_bytes = offset + type.size;
}

static struct latput_type in_lanes(const Description *it, const struct latput_type *type)
{
    return it->lanes > 1 ? type_repeat(type, it->lanes, LATPUT_LANES) : *type;
}

static gboolean is_real(const Description *it, const Spec *spec)
{
    for (guint i = 0; i < spec->count && !*spec_part(spec); i++)
        if (g_regex_match_simple("^[^\"']*(?<![\\w.])(\\d+\\.|\\.\\d|\\d+[eE]-)", spec->values[i],
                                 G_REGEX_RAW, 0))
            return TRUE;
    for (size_t i = 0; i < it->signature->member_count && !spec_is_listed(spec); i++) {
        const struct latput_member *member = &it->signature->members[i];
        if (type_is_number(member->type) && latput_is_floating(member->type->fields) &&
            spec_names(spec, member->name, syntax_uses))
            return TRUE;
    }
    return FALSE;
}

/* Buffers come first, since only members below LATPUT_RESULT can point to one. */
static gboolean add_variables(const Description *it, GError **error)
{
    const struct latput_type pointer = latput_scalar_type(LATPUT_POINTER, WORD_BYTES),
                             integer = latput_scalar_type(LATPUT_SIGNED, WORD_BYTES);
    const GPtrArray *specs = it->one->specs;

    for (int takes_buffers = 1; takes_buffers >= 0; takes_buffers--)
        for (guint i = 0; i < specs->len; i++) {
            const Spec *spec = specs->pdata[i];
            if (spec_parameter(spec, specs, it->workload->prototype) >= 0 ||
                spec_is_buffer(spec) != takes_buffers)
                continue;
            if (spec_is_buffer(spec) && it->signature->member_count >= LATPUT_RESULT)
                return origin_error(spec->origin, error,
                                    "more parameters and buffers than the limit of %d",
                                    LATPUT_RESULT);
            add_member(it, spec->name,
                       spec_is_buffer(spec) ? pointer
                       : is_real(it, spec)  ? latput_scalar_type(LATPUT_DOUBLE, sizeof(double))
                                            : integer);
        }
    for (guint i = 0; i < specs->len; i++) {
        const Spec *spec = specs->pdata[i];
        if (spec->kind != SPEC_LINES)
            continue;
        if (description_member(it, text_format("%s.size", spec->name)))
            return origin_error(spec->origin, error, "its lines give '%s' its size", spec->name);
        it->inputs->hidden |= (guint64)3 << it->signature->member_count;
        add_member(it, text_format("%s.text", spec->name), pointer);
        add_member(it, text_format("%s.size", spec->name), integer);
    }
    return TRUE;
}

gboolean signature_describe(const Description *it, GError **error)
{
    const Prototype *prototype = it->workload->prototype;
    const Type *result = &prototype->result_type;
    const struct latput_type result_layout = in_lanes(it, &result->layout);
    size_t alignment = WORD_BYTES;

    *it->signature = (struct latput_signature){
        job_file_reserve(it->file, (prototype->parameters->len + 3 * it->one->specs->len) *
                                       sizeof(struct latput_member)),
        prototype->parameters->len,
        .result = job_file_type(it->file, &result_layout),
        .is_variadic = prototype->is_variadic,
        .result_is_ignored = !prototype->result && result->layout.size > 0,
        .result_pointee =
            result->pointee.size > 0 ? job_file_type(it->file, &result->pointee) : NULL,
        .result_is_string = result->pointee.size == 1 &&
                            syntax_mentions(prototype->result, "char") &&
                            !syntax_mentions(prototype->result, "unsigned"),
        .only_sign_counts = it->workload->only_sign_counts};
    for (guint i = 0; i < prototype->parameters->len; i++) {
        const Parameter *parameter = prototype_parameter(prototype, i);
        add_member(it, parameter->name, in_lanes(it, &parameter->type.layout));
        alignment = MAX(alignment, it->signature->members[i].type->alignment);
    }
    gboolean added = add_variables(it, error);
    it->signature->row_bytes = latput_round_up(MAX(it->signature->row_bytes, 1), alignment);
    return added;
}
