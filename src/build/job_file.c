#include "build/job_file.h"

#include "base/error.h"
#include "lib/experiment/function_job.h"
#include "lib/experiment/snippet_job.h"
#include "lib/type/value.h"

#include <errno.h>

enum { FIRST_BLOCK_BYTES = 1 << 16, WIDEST_ALIGNMENT = 64 };

/* The file is its blocks, one after the other. */
struct block {
    char *start;
    size_t offset, used, capacity;
};

struct job_file {
    GArray *blocks;
    GHashTable *types;
    /* Once writing has begun: the address of each pointer, in order and as a set. */
    GPtrArray *pointers;
    GHashTable *noted;
};

static struct block *last_block(const JobFile *file)
{
    return &g_array_index(file->blocks, struct block, file->blocks->len - 1);
}

static void add_block(JobFile *file, size_t offset, size_t capacity)
{
    struct block block = {g_malloc0(capacity), offset, 0, capacity};
    g_array_append_val(file->blocks, block);
}

JobFile *job_file_new(void)
{
    JobFile *file = g_new(JobFile, 1);

    *file = (JobFile){
        g_array_new(FALSE, FALSE, sizeof(struct block)),
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
    add_block(file, 0, FIRST_BLOCK_BYTES);
    job_file_reserve(file, sizeof(struct latput_job_file));
    return file;
}

void job_file_free(JobFile *file)
{
    for (guint i = 0; i < file->blocks->len; i++)
        g_free(g_array_index(file->blocks, struct block, i).start);
    g_array_unref(file->blocks);
    g_hash_table_unref(file->types);
    g_ptr_array_unref(file->pointers);
    g_hash_table_unref(file->noted);
    g_free(file);
}

void *job_file_reserve(JobFile *file, size_t bytes)
{
    struct block *block = last_block(file);

    bytes = latput_round_up(MAX(bytes, 1), WIDEST_ALIGNMENT);
    /* Growing with the file keeps the blocks few. */
    if (bytes > block->capacity - block->used) {
        add_block(file, block->offset + block->used, block->offset + block->used + bytes);
        block = last_block(file);
    }
    block->used += bytes;
    return block->start + block->used - bytes;
}

void *job_file_copy(JobFile *file, const void *data, size_t bytes)
{
    return bytes ? memcpy(job_file_reserve(file, bytes), data, bytes) : NULL;
}

const char *job_file_text(JobFile *file, const char *text)
{
    return text ? job_file_copy(file, text, strlen(text) + 1) : NULL;
}

const char *job_file_members(JobFile *file, const json_t *object)
{
    g_autofree char *text = json_dumps(object, JSON_COMPACT | JSON_EMBED | JSON_REAL_PRECISION(15));
    return job_file_text(file, text ? text : "");
}

struct latput_job job_file_job(JobFile *file, const char *experiment, const json_t *head,
                               const void *parameters)
{
    return (struct latput_job){
        job_file_text(file, json_string_value(json_object_get(head, "name"))),
        job_file_members(file, head), job_file_text(file, experiment), parameters};
}

const struct latput_type *job_file_type(JobFile *file, const struct latput_type *type)
{
    g_autoptr(GBytes) key = g_bytes_new(type, sizeof *type);

    if (!g_hash_table_contains(file->types, key))
        g_hash_table_insert(file->types, g_bytes_ref(key), job_file_copy(file, type, sizeof *type));
    return g_hash_table_lookup(file->types, key);
}

/* 0 for what is not in the file; nothing points to its header. */
static guint64 offset_of(const JobFile *file, const void *address)
{
    for (guint i = 0; i < file->blocks->len; i++) {
        const struct block *block = &g_array_index(file->blocks, struct block, i);
        if ((guintptr)address - (guintptr)block->start < block->used)
            return block->offset + ((guintptr)address - (guintptr)block->start);
    }
    return 0;
}

static void *pointer_at(const void *place)
{
    void *pointer;
    memcpy(&pointer, place, sizeof pointer);
    return pointer;
}

static void note_pointers(JobFile *file, const void *const *places, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pointer_at(places[i]) && g_hash_table_add(file->noted, (void *)places[i]))
            g_ptr_array_add(file->pointers, (void *)places[i]);
}

/* Takes the addresses of pointers. */
#define NOTE(FILE, ...)                                \
    note_pointers(FILE, (const void *[]){__VA_ARGS__}, \
                  G_N_ELEMENTS(((const void *[]){__VA_ARGS__})))

static void note_formula(JobFile *file, const struct latput_formula *formula)
{
    NOTE(file, &formula->member, &formula->compute);
}

static void note_source(JobFile *file, const struct latput_source *source)
{
    const void *const *strings = source->values;

    NOTE(file, &source->target.name, &source->target.type, &source->values, &source->formulas);
    for (size_t i = 0; source->formulas && i < source->count; i++)
        note_formula(file, &source->formulas[i]);
    if (!latput_is_pointer(source->target.type) || source->draw > LATPUT_SEQUENCE ||
        !offset_of(file, strings))
        return;
    for (size_t i = 0; i < source->count; i++)
        if (offset_of(file, strings[i]))
            NOTE(file, &strings[i]);
}

static void note_inputs(JobFile *file, const struct latput_inputs *inputs)
{
    NOTE(file, &inputs->sources, &inputs->expressions, &inputs->buffers, &inputs->feeds,
         &inputs->file, &inputs->lines, &inputs->init, &inputs->reset, &inputs->after,
         &inputs->per_unit, &inputs->unseen);
    note_formula(file, &inputs->per);
    note_formula(file, &inputs->per_factor);
    for (size_t i = 0; i < inputs->source_count; i++)
        note_source(file, &inputs->sources[i]);
    for (size_t i = 0; i < inputs->expression_count; i++) {
        NOTE(file, &inputs->expressions[i].base, &inputs->expressions[i].evaluate);
        note_source(file, &inputs->expressions[i].source);
    }
    for (size_t i = 0; i < inputs->buffer_count; i++) {
        NOTE(file, &inputs->buffers[i].text);
        for (int part = 0; part < LATPUT_SHAPE_PARTS; part++)
            note_formula(file, &inputs->buffers[i].shape[part]);
        note_source(file, &inputs->buffers[i].fill);
    }
}

static void note_function(JobFile *file, const struct latput_function_job *job)
{
    NOTE(file, &job->target.address, &job->target.library, &job->target.symbol, &job->target.file,
         &job->target.body, &job->signature, &job->inputs, &job->domains);
    if (job->target.body)
        NOTE(file, &job->target.body->fixups);
    for (const struct latput_domain *domain = job->domains;
         domain < job->domains + job->domain_count; domain++) {
        const struct latput_signature *signature = domain->signature;
        NOTE(file, &domain->signature, &domain->inputs, &signature->members, &signature->result,
             &signature->result_pointee);
        for (size_t i = 0; i < signature->member_count; i++)
            NOTE(file, &signature->members[i].name, &signature->members[i].type);
        note_inputs(file, domain->inputs);
    }
}

static void note_snippet(JobFile *file, const struct latput_snippet_job *job)
{
    NOTE(file, &job->figures);
    for (size_t i = 0; i < job->figure_count; i++) {
        const struct latput_snippet_figure *figure = &job->figures[i];
        NOTE(file, &figure->name, &figure->loop.run, &figure->helper.run, &figure->bare.run);
    }
}

static void note_all(JobFile *file, const struct latput_job_file *header)
{
    NOTE(file, &header->settings.head, &header->settings.events, &header->settings.encoder,
         &header->jobs);
    for (const struct latput_job *job = header->jobs; job < header->jobs + header->job_count;
         job++) {
        NOTE(file, &job->name, &job->head, &job->experiment, &job->parameters, &job->program,
             &job->error);
        if (job->parameters && g_str_equal(job->experiment, "function"))
            note_function(file, job->parameters);
        else if (job->parameters)
            note_snippet(file, job->parameters);
    }
}

static guint64 append_list(JobFile *file, const GArray *offsets)
{
    return offset_of(file, job_file_copy(file, offsets->data, offsets->len * sizeof(guint64)));
}

static void relocate(JobFile *file, struct latput_job_file *header)
{
    g_autoptr(GArray) data = g_array_new(FALSE, FALSE, sizeof(guint64)),
                      links = g_array_new(FALSE, FALSE, sizeof(guint64));

    note_all(file, header);
    for (guint i = 0; i < file->pointers->len; i++) {
        void *place = file->pointers->pdata[i];
        guint64 offset = offset_of(file, place), target = offset_of(file, pointer_at(place));
        g_array_append_val(target ? data : links, offset);
        if (target)
            memcpy(place, &target, sizeof target);
    }
    header->data_pointers = append_list(file, data);
    header->data_pointer_count = data->len;
    header->links = append_list(file, links);
    header->link_count = links->len;
    header->bytes = last_block(file)->offset + last_block(file)->used;
}

gboolean job_file_write(JobFile *file, const struct latput_settings *settings, const GArray *jobs,
                        const char *path, GError **error)
{
    struct latput_job_file *header = (void *)g_array_index(file->blocks, struct block, 0).start;

    *header = (struct latput_job_file){
        LATPUT_JOB_MAGIC, .settings = *settings,
        .jobs = job_file_copy(file, jobs->data, jobs->len * sizeof(struct latput_job)),
        .job_count = jobs->len};
    relocate(file, header);

    FILE *stream = fopen(path, "wbe");
    gboolean written = stream != NULL;
    for (guint i = 0; written && i < file->blocks->len; i++) {
        const struct block *block = &g_array_index(file->blocks, struct block, i);
        written = fwrite(block->start, 1, block->used, stream) == block->used;
    }
    if (stream && fclose(stream) != 0)
        written = FALSE;
    return written || bad_input(error, "cannot write %s: %s", path, g_strerror(errno));
}
