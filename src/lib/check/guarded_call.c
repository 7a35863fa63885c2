#include "lib/check/guarded_call.h"

#include "guard.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MARGIN_BYTES = 64, MARGIN = 0xa5 };

/* A signal handler can be told nothing. Only a runner has buffers, and so installs this one. */
static __thread struct {
    struct latput_guarded_call *guarded; /* while a call is under way */
    bool is_forgiving;
    const struct latput_guarded_buffer *read_only;
    const struct latput_guarded_buffer *buffer;
    unsigned char *address;
    bool wrote;
    sigjmp_buf *escape;
} volatile fault;

static unsigned char *end_of(const struct latput_guarded_buffer *buffer)
{
    return buffer->region.start + buffer->region.bytes;
}

static const struct latput_guarded_buffer *buffer_guarded_at(const unsigned char *address)
{
    for (size_t i = 0; fault.guarded && i < fault.guarded->inputs->buffer_count; i++) {
        const struct latput_guarded_buffer *buffer = &fault.guarded->buffers[i];
        if (address >= buffer->region.start - LATPUT_GUARD_BYTES &&
            address < end_of(buffer) + LATPUT_GUARD_BYTES)
            return buffer;
    }
    return NULL;
}

static void protect_guards(const struct latput_guarded_buffer *buffer, int access)
{
    mprotect(buffer->region.start - LATPUT_GUARD_BYTES, LATPUT_GUARD_BYTES, access);
    mprotect(end_of(buffer), LATPUT_GUARD_BYTES, access);
}

/* The first fault in a guard page makes it readable: if the access faults again, it is a write. */
static void on_fault(int number, siginfo_t *details, void *context)
{
    unsigned char *address = details->si_addr;
    (void)context;

    if (fault.read_only && address >= fault.read_only->region.start &&
        address < end_of(fault.read_only)) {
        mprotect(fault.read_only->region.start, fault.read_only->region.bytes,
                 PROT_READ | PROT_WRITE);
        fault.read_only = NULL;
        return;
    }
    if (!fault.buffer && buffer_guarded_at(address)) {
        fault.buffer = buffer_guarded_at(address);
        fault.address = address;
        protect_guards(fault.buffer, PROT_READ);
        return;
    }
    if (fault.guarded && (fault.buffer || fault.is_forgiving)) {
        fault.wrote = address == fault.address;
        siglongjmp(*fault.escape, 1);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static bool watch_faults(struct latput_error *error)
{
    static _Alignas(64) char stack[1 << 16]; /* the function may have lost the stack pointer */
    struct sigaction action = {.sa_sigaction = on_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};

    return (sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0 &&
            sigaction(SIGSEGV, &action, NULL) == 0 && sigaction(SIGBUS, &action, NULL) == 0 &&
            sigaction(SIGABRT, &action, NULL) == 0) ||
           latput_fail(error, "cannot watch for faults");
}

bool latput_guarded_open(struct latput_guarded_call *guarded, uint64_t seed,
                         struct latput_error *error)
{
    const struct latput_design design = {.stores_results =
                                             guarded->call->convention.result_count > 0};

    if (!latput_rows_open(&guarded->rows, guarded->signature, guarded->inputs, seed, error) ||
        !latput_code_buffer_open(&guarded->code, latput_arch_guard, &seed, error))
        return false;
    latput_rows_seek(&guarded->rows, 0);
    guarded->loop =
        latput_loop_build(&guarded->code, latput_arch_guard, guarded->call, &design, error);
    return guarded->loop != NULL;
}

void latput_guarded_close(struct latput_guarded_call *guarded)
{
    guarded->activity->row_is_known = false;
    for (size_t i = 0; i < LATPUT_MAX_BUFFERS; i++) {
        latput_region_free(&guarded->buffers[i].region);
        free(guarded->buffers[i].pristine);
    }
    latput_code_buffer_close(&guarded->code);
    latput_rows_close(&guarded->rows);
}

static bool make_room(struct latput_guarded_buffer *buffer, struct latput_error *error)
{
    size_t before = buffer->region.bytes;

    if (!latput_region_reserve(
            &buffer->region,
            latput_extent_stride(&buffer->extent) + buffer->extent.align + MARGIN_BYTES, error))
        return false;
    if (buffer->region.bytes != before) {
        free(buffer->pristine);
        buffer->pristine = malloc(buffer->region.bytes);
    }
    return buffer->pristine || latput_fail(error, "out of memory");
}

/* As near the guard as alignment allows; what lies between is marked, to catch writes. */
static void place_buffers(struct latput_guarded_call *guarded, bool is_flush)
{
    for (size_t number = 0; number < guarded->inputs->buffer_count; number++) {
        const struct latput_buffer *wanted = &guarded->inputs->buffers[number];
        struct latput_guarded_buffer *buffer = &guarded->buffers[number];
        const struct latput_extent *extent = &buffer->extent;
        size_t align = extent->align, offset = extent->offset;

        if (is_flush && !extent->align_was_given && !wanted->is_state) {
            align = latput_element_bytes(wanted) & -latput_element_bytes(wanted);
            offset = 0;
        }
        uintptr_t latest = (uintptr_t)end_of(buffer) - extent->pad - extent->bytes - offset;
        buffer->start = (unsigned char *)(latest / align * align + offset);
        memset(buffer->start - MARGIN_BYTES, MARGIN, MARGIN_BYTES);
        /* A state is never taken back: it may own memory that has been freed since. */
        if (wanted->is_state && guarded->is_initialized)
            memcpy(buffer->pristine, buffer->start, extent->bytes);
        else
            memcpy(buffer->start, buffer->pristine, extent->bytes);
        memset(buffer->start + extent->bytes, MARGIN,
               end_of(buffer) - buffer->start - extent->bytes);
        *latput_buffer_pointer(guarded->signature, wanted, guarded->activity->row) = buffer->start;
    }
}

void latput_guarded_refill(struct latput_guarded_call *guarded, size_t number)
{
    const struct latput_buffer *wanted = &guarded->inputs->buffers[number];
    struct latput_generator generator = latput_generator_of(&wanted->fill);

    latput_buffer_fill(wanted, &generator, guarded->buffers[number].pristine,
                       guarded->buffers[number].extent.bytes, &guarded->rows.random);
}

void latput_guarded_initialize(struct latput_guarded_call *guarded)
{
    guarded->is_initialized = false;
    place_buffers(guarded, false);
    if (!guarded->skips_init)
        latput_run_hook(guarded->inputs->init, guarded->activity->row, guarded->activity,
                        LATPUT_IN_INIT);
    guarded->is_initialized = true;
}

bool latput_guarded_load(struct latput_guarded_call *guarded, struct latput_error *error)
{
    const struct latput_inputs *inputs = guarded->inputs;
    struct latput_activity *activity = guarded->activity;
    void *result = guarded->result;

    activity->row_is_known = false;
    latput_rows_draw(&guarded->rows, 1, activity->row, guarded->call->row_bytes);
    activity->listed_row = guarded->rows.last_listed;
    memcpy(activity->row + guarded->call->row_bytes + LATPUT_RESULT_ADDRESS, &result,
           sizeof result);
    for (size_t i = 0; i < inputs->buffer_count; i++) {
        struct latput_guarded_buffer *buffer = &guarded->buffers[i];
        struct latput_extent extent;
        if (!latput_extent_of(&inputs->buffers[i], activity->row, &extent, error))
            return false;
        if (inputs->buffers[i].is_state && guarded->is_initialized) {
            if (extent.bytes != buffer->extent.bytes)
                return latput_state_varies(&inputs->buffers[i], error);
            continue;
        }
        buffer->extent = extent;
        if (!make_room(buffer, error))
            return false;
        latput_guarded_refill(guarded, i);
    }
    if (guarded->is_initialized)
        return true;
    latput_guarded_initialize(guarded);
    return inputs->buffer_count == 0 || watch_faults(error);
}

static bool overstep(const struct latput_guarded_call *guarded,
                     const struct latput_guarded_buffer *buffer, const unsigned char *address,
                     bool wrote, struct latput_error *error)
{
    const char *name = latput_buffer_name(&guarded->inputs->buffers[buffer - guarded->buffers]);
    const char *verb = wrote ? "writes" : "reads";

    if (address < buffer->start)
        return latput_fail(error, "%s before the start of buffer '%s', at offset %td", verb, name,
                           address - buffer->start);
    return latput_fail(error, "%s past the end of buffer '%s', at offset %td of %zu bytes%s%s",
                       verb, name, address - buffer->start, buffer->extent.bytes,
                       address >= end_of(buffer) ? ", into a guard page" : "",
                       wrote ? "" : " (if callers allow that, say so with pad= or align=)");
}

static bool margins_hold(const struct latput_guarded_call *guarded, struct latput_error *error)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++) {
        const struct latput_guarded_buffer *buffer = &guarded->buffers[i];
        for (const unsigned char *byte = buffer->start - MARGIN_BYTES; byte < end_of(buffer);
             byte++) {
            if (byte == buffer->start)
                byte += buffer->extent.bytes;
            if (byte < end_of(buffer) && *byte != MARGIN)
                return overstep(guarded, buffer, byte, true, error);
        }
    }
    return true;
}

/* False if it touched a guard page. */
static bool call(struct latput_guarded_call *guarded, bool is_forgiving, struct latput_error *error)
{
    const double start = latput_seconds();
    sigjmp_buf escape;

    fault.guarded = guarded;
    fault.buffer = NULL;
    fault.wrote = false;
    fault.is_forgiving = is_forgiving;
    fault.escape = &escape;
    latput_arch_guard_arm(guarded->function, &guarded->call->convention, 0);
    guarded->activity->row_is_known = true;
    latput_enter(guarded->activity, guarded->phase);
    if (sigsetjmp(escape, 0) == 0)
        guarded->loop(1, guarded->activity->row);
    latput_enter(guarded->activity, LATPUT_OWN_WORK);
    guarded->seconds = latput_seconds() - start;
    fault.guarded = NULL;
    fault.escape = NULL;
    if (!fault.buffer)
        return true;
    protect_guards(fault.buffer, PROT_NONE);
    return overstep(guarded, fault.buffer, fault.address, fault.wrote, error);
}

static void reset(const struct latput_guarded_call *guarded)
{
    latput_run_hook(guarded->inputs->reset, guarded->activity->row, guarded->activity,
                    LATPUT_IN_RESET);
}

static bool call_afresh(struct latput_guarded_call *guarded, bool is_flush,
                        struct latput_error *error)
{
    place_buffers(guarded, is_flush);
    reset(guarded);
    return call(guarded, is_flush, error);
}

bool latput_guarded_run(struct latput_guarded_call *guarded, struct latput_error *error)
{
    if (!call_afresh(guarded, false, error))
        return false;
    const char *breach = latput_arch_guard_verdict(&guarded->warning);
    return breach ? latput_fail(error, "breaks the ABI: it %s", breach)
                  : margins_hold(guarded, error);
}

bool latput_guarded_run_flush(struct latput_guarded_call *guarded, struct latput_error *error)
{
    return call_afresh(guarded, true, error);
}

bool latput_guarded_survives_reuse(struct latput_guarded_call *guarded)
{
    struct latput_error ignored;

    if (!latput_trial_begin(guarded->activity, guarded->failed_trials, LATPUT_SECOND_CALL_TRIAL,
                            guarded->seconds))
        return false;
    reset(guarded);
    bool survives = call(guarded, true, &ignored) && margins_hold(guarded, &ignored);
    latput_trial_end(guarded->activity);
    return survives;
}

bool latput_guarded_stores(struct latput_guarded_call *guarded, size_t number)
{
    const struct latput_region *region = &guarded->buffers[number].region;
    struct latput_error ignored;

    place_buffers(guarded, false);
    reset(guarded);
    fault.read_only = &guarded->buffers[number];
    mprotect(region->start, region->bytes, PROT_READ);
    call(guarded, true, &ignored);
    mprotect(region->start, region->bytes, PROT_READ | PROT_WRITE);
    bool has_stored = !fault.read_only;
    fault.read_only = NULL;
    return has_stored;
}
