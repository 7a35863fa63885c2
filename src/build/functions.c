#include "build/functions.h"

#include "base/text.h"
#include "build/builder.h"
#include "build/head.h"
#include "build/system_libraries.h"

enum { FUNCTION_WEIGHT = 30 };

/* One function of one build, as it will be timed. */
struct entry {
    const Builder *builder;
    guint build;
    const Unit *unit;
    const Target *target;
    gboolean is_rival; /* of the last entry that is none */
};

struct queue {
    Session *session;
    const FunctionRequest *request;
    GPtrArray *builders;
    /* For all units that need only the user's files: a library if that will do, or a program. */
    const char *library;
    Program *common;
};

static gboolean is_in_object(const Location *location)
{
    return location->file && !location->library;
}

/* NULL unless one library can serve all units that have no program of their own. */
static const char *make_library(const Builder *builder)
{
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();

    for (guint i = 0; i < builder->units->len; i++) {
        const Unit *unit = builder->units->pdata[i];
        for (guint j = 0; !unit->error && !unit->program && j < unit->target_count; j++) {
            if (!is_in_object(&unit->targets[j].location))
                return NULL;
            g_ptr_array_add(symbols, (char *)unit->targets[j].location.symbol);
        }
    }
    return symbols->len > 0 ? code_make_library(&builder->code, symbols) : NULL;
}

/* A function of a shared library gets no address, since that would be a stub's. */
static void describe_target(const struct queue *queue, Program *program, const Target *target,
                            struct latput_target *described)
{
    JobFile *file = queue->session->file;
    const Location *location = &target->location;

    *described = (struct latput_target){
        target->link,
        job_file_text(file, program ? location->library : queue->library),
        job_file_text(file, location->symbol),
        job_file_text(file, location->file),
        location->keeps_vectors || g_str_has_prefix(code_symbol_of(target->name), "_ZGVn"),
        target->body};
    if (location->is_sought) {
        program_seek(program, described);
    } else if (program && is_in_object(location)) {
        described->address = program_link(program, location->symbol);
        program->has_ifunc |= location->is_ifunc;
    }
}

/* The C library's own function, as it is shipped or in libm, leaves no trace for the next job to
 * meet. */
static gboolean is_stateless(const struct entry *entry)
{
    const Workload *workload = entry->unit->workload;
    const Code *code = &entry->builder->code;
    gboolean is_shipped = workload->group && g_str_equal(entry->target->name, workload->name);

    return (is_shipped || system_is_math_function(entry->target->name)) &&
           !entry->unit->links_shim && code->files->len == 0 && !code->tools->options->libraries;
}

/* Whether its code depends on the compiler and its flags. */
static gboolean is_compiled(const Target *target)
{
    return target->link || (target->location.home && target->location.home->step);
}

static const char *name_of(const struct queue *queue, const struct entry *entry)
{
    const char *name = entry->target->name, *given = queue->request->name;

    if (given)
        name = entry->builder->code.functions && (entry->builder->code.functions[1] ||
                                                  code_is_glob(*entry->builder->build->functions))
                   ? text_format("%s/%s", given, name)
                   : given;
    return build_name(entry->builder->build, name, is_compiled(entry->target));
}

/* The checks have both sides in one process, which loads a library of one name only once. */
static const char *unchecked_library(const struct queue *queue, const struct entry *entry)
{
    for (guint i = 0; entry->is_rival && i < queue->builders->len; i++) {
        const Checkout *checkout = &((Builder *)queue->builders->pdata[i])->build->tools.checkout;
        FOR_EACH_FILE (file, &entry->builder->code)
            if (file->kind == CODE_SHARED && !file->step && file != entry->target->location.home &&
                checkout_holds(checkout, file->path))
                return file->path;
    }
    return NULL;
}

static void describe_code(const struct queue *queue, const struct entry *entry, json_t *head)
{
    const Toolchain *tools = entry->builder->code.tools;
    const CodeFile *home = entry->target->location.home;

    json_object_set_new(head, "name", text_to_json(name_of(queue, entry)));
    if (is_compiled(entry->target))
        json_object_set_new(head, "build",
                            home ? toolchain_describe_use(home->version, home->flags)
                                 : toolchain_describe(tools));
    if (tools->options->checkout.commit)
        json_object_set_new(head, "commit", json_string(tools->options->checkout.commit));
    if (entry->builder->code.borrowed->len > 0) {
        json_t *borrowed = json_array();
        for (guint i = 0; i < entry->builder->code.borrowed->len; i++)
            json_array_append_new(borrowed, text_to_json(entry->builder->code.borrowed->pdata[i]));
        json_object_set_new(head, "borrowed", borrowed);
    }
    const char *unchecked = unchecked_library(queue, entry);
    if (unchecked)
        json_object_set_new(head, "unchecked-library", text_to_json(unchecked));
    if (entry->target->listing)
        json_object_set(head, "listing", entry->target->listing);
}

static void add_job(const struct queue *queue, const struct entry *entry, const json_t *case_head,
                    guint number, JobList *list)
{
    JobFile *file = queue->session->file;
    const Unit *unit = entry->unit;
    json_auto_t *head = json_copy((json_t *)case_head);
    struct latput_function_job *parameters = job_file_copy(
        file, &unit->parameters[number * unit->target_count + (entry->target - unit->targets)],
        sizeof *parameters);

    describe_target(queue, list->program, entry->target, &parameters->target);
    describe_code(queue, entry, head);
    struct latput_job job = job_file_job(file, "function", head, parameters);
    job.is_rival = entry->is_rival;
    job.is_stateless = is_stateless(entry);
    g_array_append_val(list->jobs, job);
    g_array_append_val(list->builds, entry->build);
}

static struct entry entry_of(const struct queue *queue, guint build, guint operand, guint target)
{
    const Builder *builder = queue->builders->pdata[build];
    const Unit *unit = builder_unit(builder, operand);

    return (struct entry){builder, build, unit,
                          target < unit->target_count ? &unit->targets[target] : NULL};
}

/* What no compiler makes is the same in all builds of one revision. */
static gboolean is_repeat(const GArray *entries, const struct entry *entry)
{
    for (guint i = 0; i < entries->len && !is_compiled(entry->target); i++) {
        const struct entry *earlier = &g_array_index(entries, struct entry, i);
        if (earlier->build != entry->build &&
            g_str_equal(earlier->target->name, entry->target->name) &&
            earlier->builder->build->tools.checkout.revision ==
                entry->builder->build->tools.checkout.revision)
            return TRUE;
    }
    return FALSE;
}

static void list_in_order(const struct queue *queue, guint operand, GArray *entries)
{
    struct entry entry;

    for (guint build = 0; build < queue->builders->len; build++)
        for (guint i = 0; (entry = entry_of(queue, build, operand, i)).target; i++) {
            entry.is_rival = queue->request->cases.compares && entries->len > 0;
            if (!is_repeat(entries, &entry))
                g_array_append_val(entries, entry);
        }
}

/* ENTRY's function in another BUILD; without a target if that has none. The C library's is no
 * stand-in for one of the user's. */
static struct entry counterpart(const struct queue *queue, const struct entry *entry, guint build)
{
    const gboolean is_lone =
        entry->unit->target_count == 1 &&
        !(entry->builder->build->functions && code_is_glob(*entry->builder->build->functions));
    struct entry other;

    for (guint i = 0; (other = entry_of(queue, build, entry->unit->operand, i)).target; i++)
        if ((is_lone && other.unit->target_count == 1) ||
            g_str_equal(other.target->name, entry->target->name))
            break;
    if (other.target && (entry->target->location.home || entry->target->link) &&
        !other.target->location.home && !other.target->link)
        other.target = NULL;
    return other;
}

static void list_in_pairs(const struct queue *queue, guint operand, GArray *entries)
{
    const guint half = queue->builders->len / 2;
    struct entry entry;

    for (guint build = 0; build < half; build++) {
        for (guint i = 0; (entry = entry_of(queue, half + build, operand, i)).target; i++) {
            struct entry old = counterpart(queue, &entry, build);
            if ((entry.is_rival = old.target != NULL))
                g_array_append_val(entries, old);
            g_array_append_val(entries, entry);
        }
        for (guint i = 0; (entry = entry_of(queue, build, operand, i)).target; i++)
            if (entry.target->location.home && !counterpart(queue, &entry, half + build).target)
                g_ptr_array_add(queue->request->pairing->removed, (char *)entry.target->name);
    }
}

/* Says which build it is about. In a pair, the old one's is no error of the user's. */
static gboolean pass_on(const struct queue *queue, const GPtrArray *builds, guint number,
                        GError *cause, GError **error)
{
    const Build *build = builds->pdata[number];
    const char *message = checkout_reword(&build->tools.checkout, cause->message),
               *where = build_name(build, "", TRUE);

    if (queue->request->pairing && number < builds->len / 2)
        queue->request->pairing->problem = message;
    g_set_error(error, cause->domain, cause->code, "%s%s%s", where + (*where == ' '),
                !*where                        ? ""
                : g_str_has_suffix(where, ":") ? " "
                                               : ": ",
                message);
    g_error_free(cause);
    return FALSE;
}

static gboolean link_builds(const struct queue *queue, guint operand, JobList *list, GError **error)
{
    Program *program = list->program;

    for (guint i = 0; i < queue->builders->len; i++) {
        const struct entry entry = entry_of(queue, i, operand, 0);
        program->build = i;
        if (!code_link_into(&entry.builder->code, program,
                            entry.unit->links_shim ? entry.unit->shim_object : NULL, error))
            return FALSE;
    }
    if (program->arguments->len + program->links->len + g_hash_table_size(program->undefined) ==
            0 &&
        !queue->session->tools->always_links)
        list->program = NULL;
    return TRUE;
}

static gboolean queue_workload(const struct queue *queue, const GPtrArray *builds, guint operand,
                               GError **error)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    const Unit *first = builder_unit(queue->builders->pdata[0], operand);

    /* The newest first, whose errors say most. */
    for (guint i = builds->len; i-- > 0;) {
        Unit *unit = builder_unit(queue->builders->pdata[i], operand);
        if (!unit)
            return TRUE;
        if (unit->error) {
            pass_on(queue, builds, i, g_steal_pointer(&unit->error),
                    &session_new_list(queue->session, unit->name, FUNCTION_WEIGHT)->error);
            return TRUE;
        }
    }
    (queue->request->pairing ? list_in_pairs : list_in_order)(queue, operand, entries);
    if (queue->request->cases.compares && !queue->request->pairing && entries->len < 2)
        return bad_input(
            error,
            "compare needs at least two functions, as in -f baseline -f other, or two --build");
    if (entries->len > MAX_FUNCTIONS)
        return bad_input(error, "more functions than the limit of %d", MAX_FUNCTIONS);
    JobList *list = session_new_list(
        queue->session, queue->request->name ? queue->request->name : first->name, FUNCTION_WEIGHT);
    list->program = first->program ? first->program : queue->common;
    for (guint i = 0; i < first->cases->len; i++) {
        json_auto_t *head = head_of(first->workload, first->options, first->cases->pdata[i]);
        for (guint j = 0; j < entries->len; j++)
            add_job(queue, &g_array_index(entries, struct entry, j), head, i, list);
    }
    return !list->program || link_builds(queue, operand, list, error);
}

static gboolean run_builders(struct queue *queue, const GPtrArray *builds, GError **error)
{
    Session *session = queue->session;
    const FunctionRequest *request = queue->request;
    g_autoptr(GPtrArray) programs = builds->len > 1 ? g_ptr_array_new() : NULL;

    for (guint i = 0; programs && request->workloads[i]; i++) {
        Program *program = session_new_program(session);
        program->placement = request->pairing ? request->pairing->placement : 0;
        g_ptr_array_add(programs, program);
    }
    for (guint i = 0; i < builds->len; i++) {
        GError *cause = NULL;
        Builder *builder = builder_run(session, request, builds->pdata[i], programs, &cause);
        if (!builder)
            return pass_on(queue, builds, i, cause, error);
        g_ptr_array_add(queue->builders, builder);
    }
    const Builder *first = queue->builders->pdata[0];
    /* Several builds each have a path of their own. */
    session->library_path = programs ? NULL : first->code.library_path;
    queue->library = programs ? NULL : make_library(first);
    queue->common = programs || queue->library ? NULL : session_new_program(session);
    return TRUE;
}

gboolean functions_add(Session *session, const FunctionRequest *request, GError **error)
{
    g_autoptr(GPtrArray) builds = request->builds ? g_ptr_array_ref(request->builds) : builds_new();
    g_autoptr(GPtrArray) builders = g_ptr_array_new_with_free_func(builder_free);
    struct queue queue = {session, request, builders};

    if ((!request->builds && !builds_plan(builds, &request->code, session, error)) ||
        !run_builders(&queue, builds, error))
        return FALSE;
    for (guint i = 0; request->workloads[i]; i++)
        if (!queue_workload(&queue, builds, i, error))
            return FALSE;
    return TRUE;
}
