#include "insn/loop.h"

#include "insn/isa.h"
#include "insn/symbol.h"

enum {
    /* The loop's own branch then costs under 0.5%, and a pass fits every µop cache. */
    THROUGHPUT_INSTRUCTIONS = 240,
    /* The branch runs beside a chain, so a short pass will do. */
    CHAIN_INSTANCES = 32,
    /* A register is rewritten only every fourth step, so that its old value is never waited for. */
    RING_LENGTH = 4,
    /* Divisible by the number of steps in any link. */
    HELPER_STEPS = 48,
    MAX_REGISTERS = 32,
    /* Slots lie on both sides of the base, where displacements are short. */
    MEMORY_SLOTS = 32,
    MEMORY_MIDDLE = MEMORY_SLOTS / 2 * 64,
    MEMORY_BYTES = 2 * MEMORY_MIDDLE + 64,
};

#define STORES ".Lstores"

/* One loop in the making. */
typedef struct {
    LoopWriter *writer;
    const Form *form;
    enum value_set values;
    int numbers[FORM_MAX_OPERANDS];
    int unused[REGISTER_FILES][MAX_REGISTERS];
    int unused_count[REGISTER_FILES];
    GString *setup;
    GString *period; /* the code that is repeated */
    GString *bare;   /* the same without the instruction */
    guint instances; /* in the period */
} LoopBuilder;

static void builder_clear(LoopBuilder *builder)
{
    g_string_free(builder->setup, TRUE);
    g_string_free(builder->period, TRUE);
    g_string_free(builder->bare, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoopBuilder, builder_clear)

void loop_writer_init(LoopWriter *writer)
{
    *writer = (LoopWriter){.shared = g_string_new(isa_syntax(NULL)),
                           .defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_string_append_printf(writer->shared, ".bss\n.balign 4096\n" STORES ": .skip %d\n.text\n",
                           MEMORY_BYTES);
}

void loop_writer_clear(LoopWriter *writer)
{
    g_string_free(writer->shared, TRUE);
    g_hash_table_unref(writer->defined);
}

static gboolean is_first_use(LoopWriter *writer, const char *symbol)
{
    return g_hash_table_add(writer->defined, g_strdup(symbol));
}

static char *constant_symbol(LoopWriter *writer, guint64 value)
{
    char *symbol = g_strdup_printf(".Lvalue_%" G_GINT64_MODIFIER "x", value);
    if (is_first_use(writer, symbol))
        g_string_append_printf(writer->shared,
                               ".section .rodata\n.balign 64\n%s:\n.rept %d\n"
                               ".quad %#" G_GINT64_MODIFIER "x\n.endr\n.text\n",
                               symbol, MEMORY_BYTES / 8, value);
    return symbol;
}

static struct loop_use write_loop(GString *out, char *symbol, const Form *form, const char *setup,
                                  const char *period, guint repeats, guint instances)
{
    symbol_write_function(out, symbol);
    isa_write_entry(out);
    g_string_append(out, setup);
    isa_write_top(out, form, instances);
    g_string_append_printf(out, ".rept %u\n%s.endr\n", repeats, period);
    isa_write_bottom(out, form, instances);
    return (struct loop_use){symbol, instances};
}

static gboolean is_fixed_register(const Form *form, enum register_file file, int number)
{
    for (int i = 0; i < form->operand_count; i++) {
        const Operand *operand = &form->operands[i];
        if (operand->fixed && operand->reg.file == file && operand->reg.number == number)
            return TRUE;
    }
    return FALSE;
}

static Register register_of(const LoopBuilder *builder, int operand)
{
    return (Register){builder->form->operands[operand].reg.file, builder->numbers[operand]};
}

static void write_value(LoopBuilder *builder, GString *out, Register to, guint64 value)
{
    g_autofree char *symbol = constant_symbol(builder->writer, value);
    isa_write_value(out, builder->form, to, value, symbol);
}

/* Gives the operand's present register its starting value. */
static void write_start(LoopBuilder *builder, GString *out, int index)
{
    const Form *form = builder->form;
    const Operand *operand = &form->operands[index];

    if (operand->use != USE_BASE) {
        write_value(builder, out, register_of(builder, index), operand->values[builder->values]);
        return;
    }
    g_autofree char *symbol =
        form->memory.written
            ? g_strdup(STORES)
            : constant_symbol(builder->writer, form->memory.values[builder->values]);
    /* Of the displacement only the position in a cache line is kept. */
    isa_write_address(out, register_of(builder, index), symbol,
                      MEMORY_MIDDLE - (form->memory.displacement & ~63));
}

/* Moves the operand to a register that nothing else uses, unless it is fixed, and sets it up. */
static void assign_register(LoopBuilder *builder, int index)
{
    const Operand *operand = &builder->form->operands[index];
    enum register_file file = operand->reg.file;

    builder->numbers[index] =
        operand->fixed ? operand->reg.number : builder->unused[file][--builder->unused_count[file]];
    if (operand->read)
        write_start(builder, builder->setup, index);
}

static LoopBuilder builder_new(LoopWriter *writer, const Form *form, enum value_set values)
{
    LoopBuilder builder = {.writer = writer,
                           .form = form,
                           .values = values,
                           .setup = g_string_new(NULL),
                           .period = g_string_new(NULL),
                           .bare = g_string_new(NULL)};

    for (enum register_file file = 0; file < REGISTER_FILES; file++) {
        const int *numbers = isa_registers(form, file);
        int count = 0;
        while (numbers[count] >= 0)
            count++;
        while (count-- > 0)
            if (!is_fixed_register(form, file, numbers[count]))
                builder.unused[file][builder.unused_count[file]++] = numbers[count];
    }
    /* Sources come first: some encodings have room only for the low registers there. */
    for (int written = FALSE; written <= TRUE; written++)
        for (int i = 0; i < form->operand_count; i++)
            if (form->operands[i].written == written)
                assign_register(&builder, i);
    return builder;
}

static void add_instance(LoopBuilder *builder, int slot)
{
    isa_write_instruction(builder->period, builder->form, builder->numbers, slot);
    builder->instances++;
}

static void add_breaker(LoopBuilder *builder, int operand)
{
    gsize start = builder->period->len;
    write_start(builder, builder->period, operand);
    g_string_append(builder->bare, builder->period->str + start);
}

static struct loop_figure finish(LoopBuilder *builder, GString *out, guint wanted_instances)
{
    guint repeats = MAX(1, wanted_instances / builder->instances);
    guint instances = repeats * builder->instances;
    guint id = builder->writer->loop_count++;
    struct loop_figure figure = {0};

    figure.loop = write_loop(out, g_strdup_printf("latput_insn_%u", id), builder->form,
                             builder->setup->str, builder->period->str, repeats, instances);
    if (builder->writer->with_bare_loops) {
        figure.bare = write_loop(out, g_strdup_printf("latput_bare_%u", id), builder->form,
                                 builder->setup->str, builder->bare->str, repeats, 0);
        figure.bare.instances = instances;
    }
    return figure;
}

static gboolean is_updated(const Operand *operand)
{
    return operand->read && operand->written;
}

/* Taking turns among registers cannot free a fixed one, nor restore a mask that was used up. */
static gboolean needs_breaker(const Operand *operand)
{
    return is_updated(operand) && (operand->fixed || operand->use == USE_UNCHAINED);
}

static gboolean rotates_registers(const Operand *operand)
{
    return operand->written && !operand->fixed && !needs_breaker(operand);
}

guint loop_breaker_count(const Form *form)
{
    guint count = 0;
    for (int i = 0; i < form->operand_count; i++)
        count += needs_breaker(&form->operands[i]);
    return count;
}

/* How many instances can each have destinations of their own. */
static int independent_instances(const LoopBuilder *builder)
{
    int needed[REGISTER_FILES] = {0};
    int count = MEMORY_SLOTS;

    for (int i = 0; i < builder->form->operand_count; i++)
        needed[builder->form->operands[i].reg.file] +=
            rotates_registers(&builder->form->operands[i]);
    for (enum register_file file = 0; file < REGISTER_FILES; file++)
        if (needed[file] > 0)
            count = MIN(count, 1 + builder->unused_count[file] / needed[file]);
    return count;
}

struct loop_figure loop_write_throughput(LoopWriter *writer, GString *out, const Form *form,
                                         enum value_set values)
{
    g_auto(LoopBuilder) builder = builder_new(writer, form, values);
    int count = independent_instances(&builder);

    for (int slot = 0; slot < count; slot++) {
        for (int i = 0; i < form->operand_count; i++)
            if (needs_breaker(&form->operands[i]))
                add_breaker(&builder, i);
            else if (slot > 0 && rotates_registers(&form->operands[i]))
                assign_register(&builder, i);
        add_instance(&builder, slot - count / 2);
    }
    return finish(&builder, out, THROUGHPUT_INSTRUCTIONS / (1 + loop_breaker_count(form)));
}

/* Cuts every dependency from one instance to the next but those through KEPT and ALSO_KEPT. */
static void add_breakers(LoopBuilder *builder, int kept, int also_kept)
{
    for (int i = 0; i < builder->form->operand_count; i++)
        if (i != kept && i != also_kept && is_updated(&builder->form->operands[i]))
            add_breaker(builder, i);
}

/* An address, a shift count or an integer divider's operand must not take on the result's value. */
static gboolean must_keep_value(const Form *form, const Operand *source)
{
    return source->reg.file == FILE_GENERAL &&
           (source->use != USE_DATA || source->keeps_value || form_has_range(form));
}

static gboolean can_form_ring(const Form *form, Path path)
{
    const Operand *source = &form->operands[path.source];
    const Operand *destination = &form->operands[path.destination];

    /* A ring of eliminated moves would time the front end, and pass that off as a latency. */
    return source->reg.file == destination->reg.file && !source->fixed && !destination->fixed &&
           !source->written && !must_keep_value(form, source) && !form->may_be_eliminated;
}

/* Each instance reads what the last one wrote. No two operands share a register, which could make
 * a zero idiom of the instruction. */
static void add_ring(LoopBuilder *builder, Path path)
{
    int ring[RING_LENGTH];

    for (int i = 0; i < RING_LENGTH; i++) {
        if (i > 0)
            assign_register(builder, path.source);
        ring[i] = builder->numbers[path.source];
    }
    for (int i = 0; i < RING_LENGTH; i++) {
        builder->numbers[path.source] = ring[i];
        builder->numbers[path.destination] = ring[(i + 1) % RING_LENGTH];
        /* Quotients of quotients would run away, so a divider's destination starts afresh. */
        add_breakers(builder, path.source,
                     form_has_range(builder->form) ? path.source : path.destination);
        add_instance(builder, 0);
    }
}

static enum register_file unit_of(enum register_file file)
{
    return file == FILE_FLAGS ? FILE_GENERAL : file;
}

gboolean path_is_round_trip(const Form *form, Path path)
{
    return path.source != LOOP_MEMORY && unit_of(form->operands[path.source].reg.file) !=
                                             unit_of(form->operands[path.destination].reg.file);
}

/* The way back from destination to source. Its steps within one unit can be timed alone. */
typedef struct {
    GString *code;
    enum register_file unit;
    guint timed_steps;
} Link;

static void add_transfer(Link *link, const Form *form, Register from, Register to)
{
    isa_write_transfer(link->code, form, from, to);
    if (unit_of(from.file) == unit_of(to.file)) {
        link->unit = unit_of(to.file);
        link->timed_steps++;
    }
}

static Link link_new(const LoopBuilder *builder, Path path)
{
    const Form *form = builder->form;
    Register from = register_of(builder, path.destination), to = register_of(builder, path.source);
    gboolean keep = must_keep_value(form, &form->operands[path.source]);
    gboolean has_flags = from.file == FILE_FLAGS || to.file == FILE_FLAGS;
    Link link = {.code = g_string_new(NULL), .unit = FILE_GENERAL};

    if (from.file != FILE_GENERAL && (keep || (has_flags && to.file != FILE_GENERAL))) {
        add_transfer(&link, form, from, isa_spare);
        from = isa_spare;
    }
    if (keep) {
        isa_write_xor(link.code, from, to);
        isa_write_xor(link.code, from, to);
        link.timed_steps += 2;
    } else {
        add_transfer(&link, form, from, to);
    }
    return link;
}

/* A chain of transfers within LINK's unit, which every form with the same transfer shares. */
static struct loop_use helper_for(const LoopBuilder *builder, const Link *link)
{
    const int *numbers = isa_registers(builder->form, link->unit);
    Register first = {link->unit, numbers[0]}, second = {link->unit, numbers[1]};
    g_autoptr(GString) period = g_string_new(NULL);

    isa_write_transfer(period, builder->form, first, second);
    isa_write_transfer(period, builder->form, second, first);
    char *symbol = g_strdup_printf("latput_link_%x", g_str_hash(period->str));
    if (is_first_use(builder->writer, symbol))
        write_loop(builder->writer->shared, symbol, NULL, "", period->str, HELPER_STEPS / 2, 0);
    return (struct loop_use){symbol, HELPER_STEPS / link->timed_steps};
}

/* Returns the helper that times the link, if any. */
static struct loop_use add_linked_instance(LoopBuilder *builder, Path path)
{
    Link link = link_new(builder, path);
    /* A pass must not end between a write of the flags and their use. */
    gboolean link_first = builder->form->operands[path.source].reg.file == FILE_FLAGS;
    struct loop_use helper = {0};

    write_value(builder, builder->setup, isa_spare, 0);
    if (link_first)
        g_string_append(builder->period, link.code->str);
    add_breakers(builder, path.source, path.source);
    add_instance(builder, 0);
    if (!link_first)
        g_string_append(builder->period, link.code->str);
    if (link.timed_steps > 0)
        helper = helper_for(builder, &link);
    g_string_free(link.code, TRUE);
    return helper;
}

struct loop_figure loop_write_chain(LoopWriter *writer, GString *out, const Form *form, Path path,
                                    enum value_set values)
{
    g_auto(LoopBuilder) builder = builder_new(writer, form, values);
    struct loop_use helper = {0};

    if (path.source == path.destination) {
        add_breakers(&builder, path.source, path.source);
        add_instance(&builder, 0);
    } else if (can_form_ring(form, path)) {
        add_ring(&builder, path);
    } else {
        helper = add_linked_instance(&builder, path);
    }
    struct loop_figure figure = finish(&builder, out, CHAIN_INSTANCES);
    figure.helper = helper;
    figure.round_trip = path_is_round_trip(form, path);
    return figure;
}
