#include "worker/check.h"

#include "guard.h"
#include "worker/rig.h"

#include <math.h>
#include <stdlib.h>

/* The largest difference from the baseline so far. */
struct mismatch {
    double ulps;
    char text[MAX_TEXT];
};

struct checker {
    const struct check *check;
    struct rig rig;
    latput_code_address *function, *baseline;
    _Alignas(64) unsigned char wanted_result[LATPUT_MAX_VALUE_BYTES];
    unsigned char *wanted[LATPUT_MAX_BUFFERS];
    struct fields result_fields;
    struct mismatch worst;
};

static void print_input(char *text, size_t size, const struct checker *checker)
{
    latput_row_text(text, size, checker->check->job, checker->rig.board->row);
}

/* A pointer into a buffer is shown as its offset there. */
static void print_value(FILE *stream, const struct checker *checker, const struct latput_type *type,
                        const void *value)
{
    for (size_t i = 0; type->is_pointer && i < checker->check->job->inputs->buffer_count; i++) {
        const struct pen *pen = &checker->rig.pens[i];
        size_t offset = *(const uintptr_t *)value - (uintptr_t)pen->start;
        if (offset <= pen->extent.bytes + 1) {
            fprintf(stream, "%s+%zu", checker->check->job->inputs->buffers[i].fill.field.name,
                    offset);
            return;
        }
    }
    latput_value_print(stream, type, value);
}

struct pair {
    const struct latput_type *type;
    const struct fields *fields;
    const void *wanted, *got;
    const char *buffer; /* NULL for the result */
    size_t element;
};

static void note_distance(struct checker *checker, const struct pair *pair, double ulps)
{
    if (ulps <= checker->worst.ulps)
        return;
    checker->worst = (struct mismatch){.ulps = ulps};
    print_input(checker->check->post->findings.worst_input, MAX_TEXT, checker);
    FILE *stream = fmemopen(checker->worst.text, MAX_TEXT - 1, "w");
    if (!stream)
        return;
    if (pair->buffer)
        fprintf(stream, "%s[%zu] is ", pair->buffer, pair->element);
    else
        fputs("returns ", stream);
    print_value(stream, checker, pair->type, pair->got);
    fprintf(stream, " where %s gives ", checker->check->baseline->name);
    print_value(stream, checker, pair->type, pair->wanted);
    fclose(stream);
}

static void compare_pair(struct checker *checker, const struct pair *pair)
{
    for (size_t i = 0; i < pair->fields->count; i++)
        note_distance(checker, pair,
                      latput_field_ulps(&pair->fields->list[i], pair->wanted, pair->got));
}

static int sign_of(const struct field *field, const void *value)
{
    latput_binary128 number = latput_field_get(field, value);
    return (number > 0) - (number < 0);
}

/* Both sides ran on buffers at the same addresses, so returned pointers compare as they are. */
static void compare_outputs(struct checker *checker)
{
    const struct latput_job *job = checker->check->job;
    const struct field *first = checker->result_fields.list;
    struct pair pair = {&job->signature->result,
                        &checker->result_fields,
                        checker->wanted_result,
                        checker->rig.result,
                        NULL,
                        0};

    if (!job->signature->only_sign_counts)
        compare_pair(checker, &pair);
    else if (sign_of(first, pair.wanted) != sign_of(first, pair.got))
        note_distance(checker, &pair, INFINITY);

    for (size_t i = 0; i < job->inputs->buffer_count; i++) {
        const struct latput_argument *element = &job->inputs->buffers[i].fill.field;
        const struct pen *pen = &checker->rig.pens[i];
        size_t size = element->type.size;
        struct fields fields;
        if (memcmp(checker->wanted[i], pen->start, pen->extent.bytes) == 0)
            continue;
        latput_fields_of(&element->type, &fields);
        for (size_t at = 0; at + size <= pen->extent.bytes && isfinite(checker->worst.ulps);
             at += size)
            compare_pair(checker, &(struct pair){&element->type, &fields, checker->wanted[i] + at,
                                                 pen->start + at, element->name, at / size});
    }
}

static bool note_writes(struct checker *checker)
{
    enum { NEAR_THE_END = 8 }; /* the last bytes may have been written with what they held */
    const struct latput_job *job = checker->check->job;
    struct post *post = checker->check->post;

    for (size_t i = 0; i < job->inputs->buffer_count; i++) {
        const struct latput_buffer *buffer = &job->inputs->buffers[i];
        const struct pen *pen = &checker->rig.pens[i];
        size_t end = latput_changed_end(pen->pristine, pen->start, pen->extent.bytes);
        if (end == 0 || (buffer->role == LATPUT_IN && job->signature->reset_uses_arguments))
            continue;
        if (buffer->role == LATPUT_IN)
            return latput_fail(&post->error, "writes to its input '%s', at offset %zu",
                               buffer->fill.field.name, end - 1);
        post->findings.written |= 1U << i;
        if (end + NEAR_THE_END < pen->extent.bytes)
            post->findings.written_to_end &= ~(1U << i);
    }
    return true;
}

static bool call(struct checker *checker, latput_code_address *function, struct post *post)
{
    checker->rig.board->current = post - checker->rig.board->posts;
    latput_arch_guard_arm(function, &post->plan.convention);
    return latput_rig_call(&checker->rig, &checker->check->post->error);
}

static bool run_baseline(struct checker *checker)
{
    struct post *post = checker->check->post;

    if (!call(checker, checker->baseline, checker->check->baseline_post)) {
        checker->check->baseline_post->error = post->error;
        return latput_fail(&post->error, "cannot be checked: its baseline failed");
    }
    checker->rig.warning = NULL;
    memcpy(checker->wanted_result, checker->rig.result, sizeof checker->wanted_result);
    for (size_t i = 0; i < checker->check->job->inputs->buffer_count; i++) {
        const struct pen *pen = &checker->rig.pens[i];
        free(checker->wanted[i]);
        checker->wanted[i] = malloc(pen->extent.bytes + 1);
        if (!checker->wanted[i])
            return latput_fail(&post->error, "out of memory");
        memcpy(checker->wanted[i], pen->start, pen->extent.bytes);
    }
    return true;
}

static bool check_row(struct checker *checker, size_t row)
{
    enum { ROWS_REUSED = 8 };
    struct post *post = checker->check->post;

    if ((checker->baseline && !run_baseline(checker)) || !call(checker, checker->function, post) ||
        !note_writes(checker))
        return false;
    if (checker->rig.warning)
        snprintf(post->findings.warning, MAX_TEXT, "%s", checker->rig.warning);
    if (checker->baseline)
        compare_outputs(checker);
    if (post->findings.written && row < ROWS_REUSED && !latput_rig_survives_reuse(&checker->rig))
        forbid_reuse(&post->supply);
    return checker->check->job->inputs->buffer_count == 0 ||
           latput_rig_call_flush(&checker->rig, &post->error);
}

static void add_input(struct latput_error *error, const char *input)
{
    size_t length = strlen(error->text);
    if (*input)
        snprintf(error->text + length, sizeof error->text - length, ", on input %.200s", input);
}

static bool check_rows(struct checker *checker)
{
    const struct check *check = checker->check;
    struct post *post = check->post;
    double end = INFINITY;

    for (size_t row = 0; row < check->most_rows && isfinite(checker->worst.ulps); row++) {
        /* A rival gets several inputs however slow it is. */
        if (row >= (check->baseline ? 4 : 1) && latput_seconds() > end)
            break;
        if (!latput_rig_load(&checker->rig, row, &post->error)) {
            post->bad_input = true;
            return false;
        }
        if (!check_row(checker, row)) {
            char input[MAX_TEXT] = "";
            print_input(input, sizeof input, checker);
            add_input(&post->error, input);
            return false;
        }
        post->findings.compared_rows += checker->baseline != NULL;
        end = row == 0 ? latput_seconds() + check->seconds : end;
    }
    post->findings.max_ulps = checker->worst.ulps;
    if (checker->worst.ulps <= check->tolerance_ulps)
        return true;
    if (isfinite(checker->worst.ulps))
        latput_fail(&post->error, "wrong result: off by %.3g ULP with a tolerance of %g: %.200s",
                    checker->worst.ulps, check->tolerance_ulps, checker->worst.text);
    else
        latput_fail(&post->error, "wrong result: %.250s", checker->worst.text);
    add_input(&post->error, post->findings.worst_input);
    return false;
}

bool latput_check(const struct check *check, struct board *board)
{
    struct checker checker = {.check = check,
                              .rig = {check->job, board},
                              .function = check->job->find(),
                              .baseline = check->baseline ? check->baseline->find() : NULL};

    latput_fields_of(&check->job->signature->result, &checker.result_fields);
    check->post->findings.written_to_end = UINT32_MAX;
    bool passed = check_rows(&checker);
    board->row_is_known = false;
    latput_rig_free(&checker.rig);
    for (size_t i = 0; i < LATPUT_MAX_BUFFERS; i++)
        free(checker.wanted[i]);
    return passed;
}
