#include "report/read.h"

#include <math.h>

/* A key to show. One with a UNIT must hold a number. */
struct known_fact {
    const char *key, *label, *unit;
};

static const struct known_fact machine_facts[] = {
    {"cpu", "CPU", NULL},
    {"core", "Core", NULL},
    {"architecture", "Architecture", NULL},
    {"cpu-index", "Pinned to CPU", NULL},
    {"ghz", "Core clock", "GHz"},
    {"counter", "Counter", NULL},
    {"includes-kernel", "Counts kernel time", NULL},
    {"timer", "Timer", NULL},
    {"timer-ghz", "Timer rate", "GHz"},
    {"timer-step-ns", "Timer step", "ns"},
    {"timer-overhead-ns", "Timer overhead", "ns"},
    {"call-floor-cycles", "Empty call", "cycles"},
    {"kernel", "Kernel", NULL},
    {"libc", "C library", NULL},
    {NULL, NULL, NULL},
};

static const struct known_fact disturbance_facts[] = {
    {"governor", "Frequency governor", NULL},
    {"smt-sibling", "SMT sibling", NULL},
    {"hypervisor", "Hypervisor", NULL},
    {"store-bypass", "Store bypass", NULL},
    {NULL, NULL, NULL},
};

static const struct known_fact settings_facts[] = {
    {"max-time", "Time cap per result", "s"},
    {"seed", "Seed", NULL},
    {NULL, NULL, NULL},
};

static void add_fact(Run *run, const char *label, const char *text)
{
    if (text && *text)
        g_array_append_val(run->facts, ((struct fact){label, text}));
}

static void add_quantity(Run *run, const char *label, double number, const char *unit)
{
    if (!isnan(number))
        add_fact(run, label,
                 pool_printf(run->pool, "%.4g%s%s", number, *unit == '%' ? "" : " ", unit));
}

static void read_facts(const struct node *object, const struct known_fact *facts, Run *run)
{
    for (const struct known_fact *fact = facts; fact->key; fact++)
        if (fact->unit)
            add_quantity(run, fact->label, node_number(object, fact->key), fact->unit);
        else
            add_fact(run, fact->label, node_scalar(node_member(object, fact->key)));
}

static void read_counters(const struct node *machine, Run *run)
{
    struct node counters = node_array(machine, "counters");
    for (size_t i = 0; i < json_array_size(counters.json); i++) {
        struct node counter = node_object_at(&counters, i);
        const char *text = node_flag(&counter, "chosen") ? "chosen" : "not used";
        text = pool_join(run->pool, text, ": ", node_text(&counter, "reason"));
        text = pool_join(run->pool, text, "; to enable it: ", node_text(&counter, "enable"));
        add_fact(run, pool_join(run->pool, "Counter", " ", node_text(&counter, "name")), text);
    }
}

static void read_machine(const struct node *document, Run *run)
{
    struct node machine = node_object(document, "machine");
    struct node disturbances = node_object(&machine, "disturbances");
    run->cpu = node_text(&machine, "cpu");
    run->core = node_text(&machine, "core");
    run->counter = node_text(&machine, "counter");
    run->timer = node_text(&machine, "timer");
    run->libc = node_text(&machine, "libc");
    run->ghz = node_number(&machine, "ghz");
    read_facts(&machine, machine_facts, run);
    read_counters(&machine, run);
    read_facts(&disturbances, disturbance_facts, run);
}

static void read_provenance(const struct node *document, Run *run)
{
    struct node tool = node_object(document, "tool");
    struct node build = node_object(document, "build");
    struct node settings = node_object(document, "settings");
    run->command = node_text(document, "command");
    run->label = node_text(document, "label");
    run->interrupted = node_flag(document, "interrupted");
    run->compiler =
        pool_join(run->pool, node_text(&build, "compiler"), " ", node_text(&build, "cflags"));
    run->precision = node_number(&settings, "precision");
    run->confidence = node_number(&settings, "confidence");

    add_fact(run, "Compiler", run->compiler);
    add_quantity(run, "Precision asked for", 100 * run->precision, "%");
    add_quantity(run, "Confidence", 100 * run->confidence, "%");
    read_facts(&settings, settings_facts, run);
    add_fact(run, "Label", run->label);
    add_fact(run, "Date", run->date = node_text(document, "date"));
    add_fact(run, "Tool",
             pool_join(run->pool, node_text(&tool, "name"), " ", node_text(&tool, "version")));
    add_fact(run, "File", run->file);
}

static void read_published_figures(const struct node *node, struct validation *validation)
{
    struct node figures = node_array(node, "figures");
    validation->figure_count = json_array_size(figures.json);
    validation->figures =
        pool_array(node->reading->pool, validation->figure_count, sizeof *validation->figures);
    for (size_t i = 0; i < validation->figure_count; i++) {
        struct node figure = node_object_at(&figures, i);
        node_require(&figure, "name");
        node_require(&figure, "agree");
        validation->figures[i] = (struct published_figure){
            .name = node_text(&figure, "name"),
            .loop = node_text(&figure, "loop"),
            .published = node_scalar(node_member(&figure, "published")),
            .source = node_text(&figure, "source"),
            .measured_cycles = node_number(&figure, "measured"),
            .agrees = node_flag(&figure, "agree"),
        };
    }
}

static void read_skipped_rows(const struct node *node, struct validation *validation)
{
    struct node rows = node_array(node, "skipped");
    validation->skipped_count = json_array_size(rows.json);
    validation->skipped =
        pool_array(node->reading->pool, validation->skipped_count, sizeof *validation->skipped);
    for (size_t i = 0; i < validation->skipped_count; i++) {
        struct node row = node_object_at(&rows, i);
        node_require(&row, "source");
        node_require(&row, "reason");
        validation->skipped[i] =
            (struct fact){node_text(&row, "source"), node_text(&row, "reason")};
    }
}

static void read_validation(const struct node *document, Run *run)
{
    struct node node = node_object(document, "validation");
    struct node summary = node_object(document, "summary");
    if (!node.json)
        return;
    run->validation = pool_array(run->pool, 1, sizeof *run->validation);
    *run->validation = (struct validation){
        .reference = node_text(&node, "reference"),
        .sheet = node_text(&node, "sheet"),
        .credit = node_text(&node, "credit"),
        .skipped_figures = node_number(&summary, "skipped"),
    };
    read_published_figures(&node, run->validation);
    read_skipped_rows(&node, run->validation);
}

static void read_against(const struct node *document, Run *run)
{
    struct node node = node_object(document, "against");
    if (!node.json)
        return;
    node_require(&node, "revision");
    run->against = pool_array(run->pool, 1, sizeof *run->against);
    *run->against =
        (struct against){node_text(&node, "revision"), node_text(&node, "commit"),
                         node_text_list(&node, "removed", ", "), node_number(&node, "fail-above")};
}

void read_run(const struct node *document, Run *run)
{
    node_require(document, "results");
    node_require(document, "machine");
    read_machine(document, run);
    read_provenance(document, run);
    read_validation(document, run);
    read_against(document, run);

    struct node results = node_array(document, "results");
    run->result_count = json_array_size(results.json);
    run->results = pool_array(run->pool, run->result_count, sizeof *run->results);
    for (size_t i = 0; i < run->result_count && !document->reading->problem; i++) {
        struct node result = node_object_at(&results, i);
        read_result(&result, &run->results[i]);
    }
}
