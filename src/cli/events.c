#include "cli/events.h"

#include "base/error.h"
#include "base/text.h"
#include "lib/counter/events.h"

#include <perfmon/pfmlib.h>
#include <stdio.h>

char **events_split(char **lists)
{
    GPtrArray *names = g_ptr_array_new();

    for (char **list = lists; list && *list; list++) {
        g_auto(GStrv) listed = g_strsplit(*list, ",", -1);
        for (char **name = listed; *name; name++)
            if (*g_strstrip(*name) &&
                !g_ptr_array_find_with_equal_func(names, *name, g_str_equal, NULL))
                g_ptr_array_add(names, g_strdup(*name));
    }
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

/* Calls VISIT for each event that libpfm4 knows for this CPU's cores. */
static void each_native_event(void (*visit)(const pfm_event_info_t *event, void *context),
                              void *context)
{
    if (pfm_initialize() != PFM_SUCCESS)
        return;
    for (int number = PFM_PMU_NONE; number < PFM_PMU_MAX; number++) {
        pfm_pmu_info_t pmu = {.size = sizeof pmu};
        if (pfm_get_pmu_info(number, &pmu) != PFM_SUCCESS || !pmu.is_present ||
            pmu.type != PFM_PMU_TYPE_CORE)
            continue;
        for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index)) {
            pfm_event_info_t event = {.size = sizeof event};
            if (pfm_get_event_info(index, PFM_OS_NONE, &event) == PFM_SUCCESS)
                visit(&event, context);
        }
    }
}

static void collect_name(const pfm_event_info_t *event, void *names)
{
    g_ptr_array_add(names, (gpointer)event->name);
}

static gboolean check_name(const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    struct latput_event event;
    struct latput_error cause;

    if (latput_event_generic(name, &event) || latput_pfm_encode(name, &event, &cause))
        return TRUE;
    for (size_t i = 0; latput_event_generic_name(i); i++)
        g_ptr_array_add(known, (gpointer)latput_event_generic_name(i));
    each_native_event(collect_name, known);
    g_ptr_array_add(known, NULL);
    g_autofree char *hint = text_suggest(name, (const char **)known->pdata);
    return bad_input(error, "%s%s", cause.text, *hint ? hint : "; see latput list --events");
}

gboolean events_check(char **names, GError **error)
{
    if (g_strv_length(names) > LATPUT_MAX_EVENTS)
        return bad_input(error, "--events: more than the limit of %d", LATPUT_MAX_EVENTS);
    for (char **name = names; *name; name++)
        if (!check_name(*name, error))
            return FALSE;
    return TRUE;
}

static void print_native(const pfm_event_info_t *event, void *count)
{
    if ((*(guint *)count)++ == 0)
        puts("\nThis CPU's own, from libpfm4:");
    printf("  %-40s %.*s\n", event->name, (int)MIN(strcspn(event->desc, "\n"), 100), event->desc);
    for (int i = 0; i < event->nattrs; i++) {
        pfm_event_attr_info_t mask = {.size = sizeof mask};
        if (pfm_get_event_attr_info(event->idx, i, PFM_OS_NONE, &mask) == PFM_SUCCESS &&
            mask.type == PFM_ATTR_UMASK)
            printf("    %s:%s\n", event->name, mask.name);
    }
}

void events_list(void)
{
    struct latput_place place = {0};
    struct latput_error cause = {""}, cycles_cause = {""};
    cpu_set_t allowed;
    guint native = 0;

    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        latput_place_choose(&place, LATPUT_ANY_CPU, &allowed, "/sys", &cause))
        latput_place_pin(&place, &cause);
    puts("Generic events:");
    for (size_t i = 0; latput_event_generic_name(i); i++) {
        struct latput_events events = {0};
        struct latput_event event = {0};
        g_strlcpy(event.name, latput_event_generic_name(i), sizeof event.name);
        if (latput_events_add(&events, &event, NULL, &place, i == 0 ? &cycles_cause : &cause))
            printf("  %s\n", event.name);
        else
            printf("  %-26s (not available here)\n", event.name);
    }
    each_native_event(print_native, &native);
    if (native == 0)
        puts("\nlibpfm4 has no names for this CPU.");
    puts("\nRaw codes, such as r00c0, work wherever there is a PMU.");
    if (*cycles_cause.text)
        printf("No hardware event works here: %s.\n", cycles_cause.text);
}
