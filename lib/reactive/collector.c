/* Collectors. */
#include "lib/reactive/reactive.h"
#include "lib/storage/checks.h"

static size_t size_of_collector(size_t trigger_count)
{
    return sizeof(reel_collector) + trigger_count * sizeof(reel_trigger);
}

bool reel_collector_reserve(reel_collector *collector, size_t count)
{
    const size_t slot_count = collector->manager->pages.count * REEL_PAGE_SIZE;
    if (collector->is_of_index && count > slot_count - collector->gathered.entities.count)
        count = slot_count - collector->gathered.entities.count;
    return !collector->is_active ||
           reel_handle_set_reserve(&collector->manager->allocator, &collector->gathered, count,
                                   slot_count);
}

void reel_collector_add(reel_collector *collector, const reel_entity *entities, size_t count)
{
    for (size_t at = 0; at < count; at++)
        (void)reel_handle_set_add(&collector->gathered, collector->is_of_index
                                                            ? (reel_entity){entities[at].index, 0}
                                                            : entities[at]);
}

static bool is_triggered(const reel_collector *collector, const reel_change_record *record)
{
    for (size_t at = 0; at < collector->trigger_count; at++)
        if (collector->triggers[at].kinds & reel_group_read(collector->triggers[at].group, record))
            return true;
    return false;
}

void reel_collectors_feed(reel_manager *manager, const reel_change_record *record,
                          const reel_entity *entities, size_t count)
{
    for (size_t number = 0; number < manager->changes->collectors.count; number++) {
        reel_collector *collector = manager->changes->collectors.items[number];
        if (collector->is_active && is_triggered(collector, record))
            reel_collector_add(collector, entities, count);
    }
}

void reel_collector_free(reel_collector *collector)
{
    const reel_allocator *allocator = &collector->manager->allocator;
    reel_handle_set_release(allocator, &collector->gathered);
    reel_release(allocator, collector, size_of_collector(collector->trigger_count));
}

reel_status reel_collector_create(reel_manager *manager, const reel_trigger *triggers, size_t count,
                                  reel_collector **collector)
{
    REEL_TRY(reel_check_unlocked(manager, "create a collector"));
    REEL_REQUIRE(manager, collector, "the place for the collector");
    *collector = NULL;
    if (!triggers || count == 0)
        return REEL_REFUSE(manager, REEL_ERROR_ARGUMENT, "a collector needs a trigger");
    for (size_t at = 0; at < count; at++) {
        REEL_TRY(reel_check_group(manager, triggers[at].group));
        if (triggers[at].kinds == 0 || (triggers[at].kinds & ~(uint32_t)REEL_MEMBERSHIP_KINDS))
            return REEL_REFUSE(manager, REEL_ERROR_ARGUMENT,
                               "trigger %zu must ask for a group's added, removed or updated", at);
    }
    REEL_TRY(reel_writes_record(manager));

    reel_collector *made = reel_allocate_zeroed(&manager->allocator, 1, size_of_collector(count));
    if (!made || !REEL_ARRAY_PUSH(&manager->allocator, &manager->changes->collectors, made)) {
        reel_release(&manager->allocator, made, size_of_collector(count));
        return REEL_OUT_OF_MEMORY(manager);
    }
    *made = (reel_collector){.manager = manager, .is_active = true, .trigger_count = count};
    memcpy(made->triggers, triggers, count * sizeof *triggers);
    reel_changes_rewatch(manager);
    *collector = made;
    return REEL_OK;
}

reel_status reel_collector_destroy(reel_collector *collector)
{
    if (!collector)
        return REEL_OK;
    reel_manager *manager = collector->manager;
    REEL_TRY(reel_check_unlocked(manager, "destroy a collector"));
    if (collector->systems > 0)
        return REEL_REFUSE(manager, REEL_ERROR_PHASE,
                           "cannot destroy a collector that a system has: remove the system first");
    REEL_ARRAY_REMOVE(&manager->changes->collectors, collector);
    reel_collector_free(collector);
    reel_changes_rewatch(manager);
    return REEL_OK;
}

/* Reports the writes that came before this call. */
static reel_status catch_up(reel_collector *collector)
{
    if (!collector)
        return REEL_ERROR_ARGUMENT;
    reel_manager *manager = collector->manager;
    REEL_TRY(reel_changes_report(manager));
    if (!REEL_ARRAY_HAS(&manager->changes->collectors, collector))
        return REEL_REFUSE(manager, REEL_ERROR_STALE, "an observer destroyed the collector");
    return REEL_OK;
}

reel_status reel_collector_set_active(reel_collector *collector, bool active)
{
    REEL_TRY(catch_up(collector));
    REEL_TRY(reel_check_unlocked(collector->manager, "start or stop a collector"));
    collector->is_active = active;
    if (!active)
        collector->gathered.entities.count = 0;
    reel_changes_rewatch(collector->manager);
    return REEL_OK;
}

reel_status reel_collector_entities(reel_collector *collector, const reel_entity **entities,
                                    size_t *count)
{
    REEL_TRY(catch_up(collector));
    REEL_REQUIRE(collector->manager, entities && count, "the place for the list");
    *entities = collector->gathered.entities.items;
    *count = collector->gathered.entities.count;
    return REEL_OK;
}

reel_status reel_collector_take(reel_collector *collector, reel_entity_list *list)
{
    REEL_TRY(catch_up(collector));
    const reel_entity_list gathered = collector->gathered.entities;
    collector->gathered.entities = *list;
    collector->gathered.entities.count = 0;
    *list = gathered;
    return REEL_OK;
}

reel_status reel_collector_clear(reel_collector *collector)
{
    REEL_TRY(catch_up(collector));
    collector->gathered.entities.count = 0;
    return REEL_OK;
}
