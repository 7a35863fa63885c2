#include "worker/rig.h"

#include "guard.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_BYTES = 1 << 16, MARGIN_BYTES = 64, MARGIN = 0xa5 };

/* A signal handler can be told nothing, so this is global. */
static struct {
    struct rig *rig; /* while a call is under way */
    bool forgiving;
    const struct pen *pen;
    unsigned char *address;
    bool wrote;
} volatile fault;
static sigjmp_buf escape;

static const struct pen *pen_guarded_at(const unsigned char *address)
{
    for (size_t i = 0; fault.rig && i < fault.rig->job->inputs->buffer_count; i++) {
        const struct pen *pen = &fault.rig->pens[i];
        if (address >= pen->mapping && address < pen->guard + GUARD_BYTES)
            return pen;
    }
    return NULL;
}

/* The first fault in a guard page makes it readable: if the access faults again, it is a write. */
static void on_fault(int number, siginfo_t *details, void *context)
{
    unsigned char *address = details->si_addr;
    (void)context;

    if (!fault.pen && pen_guarded_at(address)) {
        fault.pen = pen_guarded_at(address);
        fault.address = address;
        mprotect(address < fault.pen->guard ? fault.pen->mapping : fault.pen->guard, GUARD_BYTES,
                 PROT_READ);
        return;
    }
    if (fault.rig && (fault.pen || fault.forgiving)) {
        fault.wrote = address == fault.address;
        siglongjmp(escape, 1);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void watch_faults(void)
{
    static _Alignas(64) char stack[1 << 16]; /* the function may have lost the stack pointer */
    struct sigaction action = {.sa_sigaction = on_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};

    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGABRT, &action, NULL);
}

static void free_pen(struct pen *pen)
{
    if (pen->mapping)
        munmap(pen->mapping, pen->guard + GUARD_BYTES - pen->mapping);
    free(pen->pristine);
    *pen = (struct pen){0};
}

static bool make_room(struct pen *pen, const struct extent *extent, struct latput_error *error)
{
    size_t room =
        latput_round_up(latput_extent_stride(extent) + extent->align + MARGIN_BYTES, GUARD_BYTES);

    if (pen->mapping && pen->mapping + GUARD_BYTES + room <= pen->guard)
        return true;
    free_pen(pen);
    unsigned char *mapping =
        mmap(NULL, room + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping != MAP_FAILED)
        *pen = (struct pen){mapping, mapping + GUARD_BYTES + room, .pristine = malloc(room)};
    if (!pen->pristine || mprotect(mapping + GUARD_BYTES, room, PROT_READ | PROT_WRITE) != 0)
        return latput_fail(error, "cannot get %zu MiB for a buffer: %s", room >> 20,
                           strerror(errno));
    return true;
}

/* As near the guard as alignment allows; what lies between is marked, to catch writes. */
static void place(struct rig *rig, size_t number, bool flush)
{
    const struct latput_buffer *buffer = &rig->job->inputs->buffers[number];
    struct pen *pen = &rig->pens[number];
    const struct extent *extent = &pen->extent;
    size_t align = extent->align, offset = extent->offset;

    if (flush && !extent->align_was_given && !buffer->is_kept) {
        align = buffer->fill.field.type.size & -buffer->fill.field.type.size;
        offset = 0;
    }
    uintptr_t latest = (uintptr_t)pen->guard - extent->pad - extent->bytes - offset;
    pen->start = (unsigned char *)(latest / align * align + offset);
    memset(pen->start - MARGIN_BYTES, MARGIN, MARGIN_BYTES);
    memcpy(pen->start, pen->pristine, extent->bytes);
    memset(pen->start + extent->bytes, MARGIN, pen->guard - pen->start - extent->bytes);
    *latput_buffer_pointer(rig->job, number, rig->board->row) = pen->start;
}

static void place_all(struct rig *rig, bool flush)
{
    for (size_t i = 0; i < rig->job->inputs->buffer_count; i++)
        place(rig, i, flush);
}

static void keep_contents(struct rig *rig)
{
    for (size_t i = 0; i < rig->job->inputs->buffer_count; i++)
        memcpy(rig->pens[i].pristine, rig->pens[i].start, rig->pens[i].extent.bytes);
}

bool latput_rig_load(struct rig *rig, size_t index, struct latput_error *error)
{
    const struct latput_inputs *inputs = rig->job->inputs;
    uint64_t random = rig->board->seed + index * 0x2545f4914f6cdd1d;

    rig->board->row_is_known = false;
    latput_draw_rows(rig->job, rig->board->seed, index, 1, rig->board->row);
    for (size_t i = 0; i < inputs->buffer_count; i++) {
        const struct latput_buffer *buffer = &inputs->buffers[i];
        struct pen *pen = &rig->pens[i];
        struct extent extent;
        if (!latput_extent_of(buffer, rig->board->row, &extent, error))
            return false;
        if (buffer->is_kept && rig->started && extent.bytes != pen->extent.bytes)
            return latput_fail(error, "--init uses '%s', so its size must not vary",
                               buffer->fill.field.name);
        if (buffer->is_kept && rig->started)
            continue;
        if (!make_room(pen, &extent, error))
            return false;
        pen->extent = extent;
        latput_buffer_fill(buffer, pen->pristine, extent.bytes, &random);
    }
    if (!rig->started) {
        place_all(rig, false);
        latput_run_init(rig->job, rig->board->row);
        keep_contents(rig);
        watch_faults();
        rig->started = true;
    }
    return true;
}

static bool overstep(const struct rig *rig, const struct pen *pen, const unsigned char *address,
                     bool wrote, struct latput_error *error)
{
    const char *name = rig->job->inputs->buffers[pen - rig->pens].fill.field.name;
    const char *verb = wrote ? "writes" : "reads";

    if (address < pen->start)
        return latput_fail(error, "%s before the start of buffer '%s', at offset %td", verb, name,
                           address - pen->start);
    return latput_fail(error, "%s past the end of buffer '%s', at offset %td of %zu bytes%s%s",
                       verb, name, address - pen->start, pen->extent.bytes,
                       address >= pen->guard ? ", into a guard page" : "",
                       wrote ? "" : " (if callers allow that, say so with pad= or align=)");
}

static bool margins_hold(const struct rig *rig, const struct pen *pen, struct latput_error *error)
{
    for (const unsigned char *byte = pen->start - MARGIN_BYTES; byte < pen->guard; byte++) {
        if (byte == pen->start)
            byte += pen->extent.bytes;
        if (byte < pen->guard && *byte != MARGIN)
            return overstep(rig, pen, byte, true, error);
    }
    return true;
}

/* False if it touched a guard page. */
static bool call_guarded(struct rig *rig, bool forgiving)
{
    fault.rig = rig;
    fault.pen = NULL;
    fault.wrote = false;
    fault.forgiving = forgiving;
    rig->board->row_is_known = true;
    rig->board->progress++;
    if (sigsetjmp(escape, 0) == 0)
        rig->job->signature->caller(latput_arch_guard, rig->board->row, rig->result);
    fault.rig = NULL;
    return !fault.pen;
}

static bool call_afresh(struct rig *rig, bool flush)
{
    place_all(rig, flush);
    if (rig->job->signature->reset)
        rig->job->signature->reset(rig->board->row);
    return call_guarded(rig, flush);
}

bool latput_rig_survives_reuse(struct rig *rig)
{
    struct latput_error ignored;
    bool survives = call_guarded(rig, true);

    for (size_t i = 0; i < rig->job->inputs->buffer_count; i++) {
        survives &= margins_hold(rig, &rig->pens[i], &ignored);
        mprotect(rig->pens[i].mapping, GUARD_BYTES, PROT_NONE);
        mprotect(rig->pens[i].guard, GUARD_BYTES, PROT_NONE);
    }
    return survives;
}

bool latput_rig_call(struct rig *rig, struct latput_error *error)
{
    if (!call_afresh(rig, false))
        return overstep(rig, fault.pen, fault.address, fault.wrote, error);
    const char *breach = latput_arch_guard_verdict(&rig->warning);
    if (breach)
        return latput_fail(error, "breaks the ABI: it %s", breach);
    for (size_t i = 0; i < rig->job->inputs->buffer_count; i++)
        if (!margins_hold(rig, &rig->pens[i], error))
            return false;
    return true;
}

bool latput_rig_call_flush(struct rig *rig, struct latput_error *error)
{
    return call_afresh(rig, true) || overstep(rig, fault.pen, fault.address, fault.wrote, error);
}

void latput_rig_free(struct rig *rig)
{
    for (size_t i = 0; i < LATPUT_MAX_BUFFERS; i++)
        free_pen(&rig->pens[i]);
}
