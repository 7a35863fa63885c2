#include "lib/call/loop.h"

enum {
    UNROLL = 4,
    SHORT_BODY_BYTES = 128,
    FARTHEST_OFFSET = 4096, /* that every architecture's loads reach */
    START_SPREAD = 1 << 13,
};

static const struct latput_operand zero = {LATPUT_INTEGER, LATPUT_ZERO},
                                   token = {LATPUT_INTEGER, LATPUT_TOKEN},
                                   scratch = {LATPUT_INTEGER, LATPUT_SCRATCH},
                                   vector_token = {LATPUT_VECTOR, LATPUT_VECTOR_TOKEN};

struct loop_writer {
    struct latput_code code;
    const struct latput_call *call;
    const struct latput_design *design;
    const void *target;
    unsigned frame; /* the offset of the current call's */
    bool is_stuck;  /* a body could not be moved */
};

static const struct latput_slot *first_linked(const struct latput_link *link,
                                              const struct latput_call *call)
{
    return &call->convention.slots[__builtin_ctzll(link->slots)];
}

enum latput_file latput_link_file(const struct latput_link *link, const struct latput_call *call)
{
    return first_linked(link, call)->place.file;
}

bool latput_link_is_round_trip(const struct latput_link *link, const struct latput_call *call)
{
    enum latput_file to = latput_link_file(link, call);
    return to == LATPUT_MEMORY || (link->from.file != LATPUT_MEMORY && link->from.file != to);
}

static void move(struct loop_writer *writer, struct latput_operand to, struct latput_operand from,
                 unsigned bytes)
{
    latput_emit_move(&writer->code, to, from, bytes, false);
}

static struct latput_operand in_frame(const struct loop_writer *writer, size_t offset)
{
    return (struct latput_operand){LATPUT_MEMORY, LATPUT_FRAME_POINTER, writer->frame + offset};
}

/* The memory that the frame's pointer at OFFSET points to, by way of the register THROUGH. */
static struct latput_operand pointed_to(struct loop_writer *writer, size_t offset,
                                        struct latput_operand through)
{
    move(writer, through, in_frame(writer, offset), 8);
    return (struct latput_operand){LATPUT_MEMORY, through.number};
}

static void move_results(struct loop_writer *writer, bool to_memory)
{
    const struct latput_convention *convention = &writer->call->convention;
    struct latput_operand memory =
        pointed_to(writer, writer->call->row_bytes + LATPUT_RESULT_ADDRESS, scratch);

    for (unsigned i = 0; i < convention->result_count; i++) {
        const struct latput_slot *result = &convention->results[i];
        memory.offset = result->offset;
        latput_emit_move(&writer->code, to_memory ? memory : result->place,
                         to_memory ? result->place : memory, result->bytes, result->is_signed);
    }
}

static const struct latput_feed *feed_into(const struct latput_design *design, unsigned argument)
{
    for (size_t i = 0; i < design->feed_count; i++)
        if (design->feeds[i].to == argument)
            return &design->feeds[i];
    return NULL;
}

static bool feeds_result(const struct latput_design *design)
{
    for (size_t i = 0; i < design->feed_count; i++)
        if (design->feeds[i].from == LATPUT_RESULT)
            return true;
    return false;
}

static bool feeds_registers(const struct loop_writer *writer)
{
    const struct latput_convention *convention = &writer->call->convention;
    return feeds_result(writer->design) && convention->result_count > 0 &&
           convention->results->place.file != LATPUT_OTHER_FILE;
}

/* Where ARGUMENT starts in the frame. */
static unsigned start_of(const struct latput_convention *convention, unsigned argument)
{
    const struct latput_slot *slot = convention->slots;
    while (slot->argument != argument)
        slot++;
    return slot->offset;
}

/* The last register first: an argument's registers never come before the result's. */
static void feed_registers(struct loop_writer *writer)
{
    const struct latput_convention *convention = &writer->call->convention;

    for (unsigned number = convention->result_count; number-- > 0;)
        for (unsigned i = 0; i < convention->slot_count; i++) {
            const struct latput_slot *slot = &convention->slots[i],
                                     *result = &convention->results[number];
            const struct latput_feed *feed = feed_into(writer->design, slot->argument);
            if (!feed || feed->from != LATPUT_RESULT)
                continue;
            struct latput_operand to = slot->place;
            unsigned offset = slot->offset - start_of(convention, slot->argument);
            if (result->offset < offset || result->offset >= offset + slot->bytes)
                continue;
            to.offset += result->offset - offset;
            if (result->bytes < 4 || memcmp(&to, &result->place, sizeof to) != 0)
                latput_emit_move(&writer->code, to, result->place, result->bytes,
                                 result->is_signed);
        }
}

/* The register that holds SLOT ahead of its call, if there is one. */
static bool is_early(const struct loop_writer *writer, const struct latput_slot *slot,
                     struct latput_operand *kept)
{
    uint64_t early = writer->design->early_slots,
             own = (uint64_t)1 << (slot - writer->call->convention.slots);
    unsigned number = __builtin_popcountll(early & (own - 1));

    *kept = (struct latput_operand){LATPUT_INTEGER, LATPUT_FIRST_KEPT + number};
    return early & own && number < LATPUT_KEPT_REGISTERS;
}

/* For the call whose frame is AHEAD bytes on. */
static void load_early_slots(struct loop_writer *writer, size_t ahead)
{
    const struct latput_convention *convention = &writer->call->convention;
    struct latput_operand kept;

    for (unsigned i = 0; i < convention->slot_count; i++)
        if (is_early(writer, &convention->slots[i], &kept))
            move(writer, kept, in_frame(writer, ahead + convention->slots[i].offset), 8);
}

/* Where SLOT stays from one body to the next, if it can: in its own register, or in a spare one. */
static bool is_held(const struct loop_writer *writer, const struct latput_slot *slot,
                    struct latput_operand *holder)
{
    const struct latput_body *body = writer->design->body;

    *holder = slot->place;
    if (!writer->design->holds_vectors || slot->place.file != LATPUT_VECTOR ||
        feed_into(writer->design, slot->argument))
        return false;
    if (!(body->vectors_written >> slot->place.number & 1))
        return true;
    holder->number += LATPUT_FIRST_SPARE_VECTOR;
    return slot->place.number < LATPUT_SPARE_VECTORS &&
           !(body->vectors_named >> holder->number & 1);
}

static void load_held_slots(struct loop_writer *writer)
{
    const struct latput_convention *convention = &writer->call->convention;
    struct latput_operand holder;

    for (const struct latput_slot *slot = convention->slots;
         slot < convention->slots + convention->slot_count; slot++)
        if (is_held(writer, slot, &holder))
            move(writer, holder, in_frame(writer, slot->offset), slot->bytes);
}

static void load_slot(struct loop_writer *writer, const struct latput_slot *slot, bool waits)
{
    const struct latput_convention *convention = &writer->call->convention;
    const struct latput_feed *feed = feed_into(writer->design, slot->argument);
    bool is_on_stack = slot->place.file == LATPUT_MEMORY;
    struct latput_operand to = is_on_stack ? scratch : slot->place,
                          from = in_frame(writer, slot->offset), kept;

    if (is_held(writer, slot, &kept)) {
        if (kept.number != to.number)
            move(writer, to, kept, latput_max(slot->bytes, 16));
        return;
    }
    from = is_early(writer, slot, &kept) ? kept : from;
    if (feed && !slot->is_stack_address) {
        if (feed->from == LATPUT_RESULT && feeds_registers(writer))
            return;
        from =
            pointed_to(writer,
                       feed->from == LATPUT_RESULT ? writer->call->row_bytes + LATPUT_RESULT_ADDRESS
                                                   : start_of(convention, feed->from),
                       token);
        from.offset = slot->offset - start_of(convention, slot->argument);
    }
    if (slot->is_stack_address)
        latput_emit_address(&writer->code, to, latput_on_stack(slot->offset));
    else
        latput_emit_move(&writer->code, to, from, slot->bytes, slot->is_signed);
    if (waits)
        latput_emit_operation(&writer->code, LATPUT_OR, to,
                              to.file == LATPUT_VECTOR ? vector_token : token);
    if (is_on_stack)
        move(writer, slot->place, to, 8);
}

/* With no call between them, takes the linked argument to where the link starts. */
static struct latput_operand close_chain(struct loop_writer *writer)
{
    const struct latput_link *link = &writer->design->link;
    struct latput_operand argument = first_linked(link, writer->call)->place;

    if (argument.file == link->from.file && argument.file != LATPUT_MEMORY)
        return argument;
    if (link->from.file != LATPUT_MEMORY) {
        move(writer, link->from, argument, 8);
        return link->from;
    }
    if (argument.file == LATPUT_MEMORY) {
        move(writer, token, argument, 8);
        argument = token;
    }
    move(writer, pointed_to(writer, writer->call->row_bytes + LATPUT_WORD_ADDRESS, scratch),
         argument, 8);
    return link->from;
}

/* Leaves a zero that depends on FROM in the token of the link's file. */
static void make_token(struct loop_writer *writer, struct latput_operand from)
{
    const struct latput_link *link = &writer->design->link;
    struct latput_code *code = &writer->code;
    bool to_vector = latput_link_file(link, writer->call) == LATPUT_VECTOR;
    struct latput_operand own = to_vector ? vector_token : token;

    if (from.file == LATPUT_MEMORY) {
        /* A core may forward a store in no time to a load of the same address, in one loop and not
         * in another. A load from the middle of it takes as long in both. */
        unsigned bytes = to_vector && link->word_bytes >= 4 ? 4 : 1;
        struct latput_operand word =
            pointed_to(writer, writer->call->row_bytes + LATPUT_WORD_ADDRESS, token);
        word.offset = link->word_bytes > bytes ? link->word_bytes / 2 : 0;
        struct latput_operand loaded =
            bytes == 4 ? (struct latput_operand){LATPUT_VECTOR, LATPUT_VECTOR_SCRATCH} : scratch;
        move(writer, loaded, word, bytes);
        from = loaded;
    } else if (from.file == LATPUT_OTHER_FILE || (from.file == LATPUT_VECTOR && !to_vector)) {
        move(writer, scratch, from, 8);
        from = scratch;
    }
    if (from.file == LATPUT_VECTOR) {
        latput_emit_operation(code, LATPUT_CLEAR, vector_token, vector_token);
        latput_emit_operation(code, LATPUT_AND, vector_token, from);
    } else {
        move(writer, token, zero, 8);
        latput_emit_operation(code, LATPUT_AND, token, from);
        if (to_vector)
            move(writer, vector_token, token, 8);
    }
    for (unsigned i = 0; i < link->multiplications; i++)
        latput_emit_operation(code, LATPUT_MULTIPLY, own, own);
}

static void write_call(struct loop_writer *writer)
{
    const struct latput_convention *convention = &writer->call->convention;
    const struct latput_design *design = writer->design;
    const struct latput_link *link = &design->link;
    bool is_alone = design->callee == LATPUT_LINK_ALONE;
    bool has_results = design->callee == LATPUT_FUNCTION_ITSELF;
    unsigned unread = 0;

    if (feeds_registers(writer))
        feed_registers(writer);
    for (unsigned i = 0; i < convention->slot_count; i++)
        if (!is_alone || &convention->slots[i] == first_linked(link, writer->call))
            load_slot(writer, &convention->slots[i], link->slots >> i & 1);
    load_early_slots(writer, design->frame_bytes);
    if (writer->call->is_variadic)
        latput_emit_variadic(&writer->code, convention->vectors_used);
    if (!design->body)
        latput_emit_call(&writer->code, writer->target);
    else if (has_results)
        writer->is_stuck |= !latput_emit_body(&writer->code, writer->target, design->body);
    if (design->is_fenced)
        latput_emit_fence(&writer->code);
    if (link->slots) {
        bool is_in_order = link->from.file == LATPUT_OTHER_FILE;
        for (; is_in_order && has_results && unread < link->from.number; unread++)
            latput_emit_discard(&writer->code, convention->results[unread].place);
        unread += is_in_order;
        make_token(writer,
                   is_alone || (is_in_order && !has_results) ? close_chain(writer) : link->from);
    }
    bool stores = design->stores_results || (feeds_result(design) && !feeds_registers(writer));
    if (stores && (has_results || convention->results->place.file != LATPUT_OTHER_FILE))
        move_results(writer, true);
    for (; has_results && !stores && unread < convention->result_count; unread++)
        latput_emit_discard(&writer->code, convention->results[unread].place);
}

latput_loop *latput_loop_build(struct latput_code_buffer *buffer, const void *function,
                               const struct latput_call *call, const struct latput_design *design,
                               struct latput_error *error)
{
    const void *const targets[] = {function, buffer->start, NULL, NULL};
    struct loop_writer writer = {.call = call, .design = design, .target = targets[design->callee]};
    struct latput_code *code = &writer.code;
    unsigned char *entry = buffer->start + 64 * (4 + buffer->next_place++ % (START_SPREAD / 64));

    if (!latput_code_begin(buffer, code, error))
        return NULL;
    code->vector_bytes = call->convention.vector_bytes;
    code->skew = design->skew;
    latput_emit_return(code);
    code->at = entry;
    latput_emit_enter(code);
    load_early_slots(&writer, 0);
    if (feeds_registers(&writer))
        move_results(&writer, false);
    /* The loop's own branch would show beside a body of a few instructions. */
    unsigned calls =
        design->body && design->body->bytes <= SHORT_BODY_BYTES ? UNROLL * UNROLL : UNROLL;
    while (calls > 1 && calls * design->frame_bytes > FARTHEST_OFFSET)
        calls /= UNROLL;
    for (; calls > 0; calls /= UNROLL) {
        unsigned char *top = latput_emit_loop_top(code);
        for (unsigned i = 0; i < calls; i++) {
            writer.frame = i * design->frame_bytes;
            if (i == 0)
                load_held_slots(&writer);
            write_call(&writer);
        }
        latput_emit_loop_end(code, top, calls, design->frame_bytes);
    }
    writer.frame = 0;
    if (feeds_registers(&writer))
        move_results(&writer, true);
    latput_emit_leave(code);
    if (writer.is_stuck)
        return latput_fail(error, "its code refers to something in a way that cannot be copied "
                                  "into a loop; time a function around it with latput run"),
               NULL;
    return latput_code_end(buffer, code, error) ? (latput_loop *)entry : NULL;
}
