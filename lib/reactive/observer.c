/* Subscriptions, and calling them. An observer may subscribe or unsubscribe anything, so no place
 * in a list is kept across a call: the next one is looked up by its order. */
#include "lib/reactive/reactive.h"
#include "lib/storage/checks.h"

enum {
    ALL_KINDS = (1 << REEL_CHANGE_KINDS) - 1,
    KINDS_WITH_NEW_VALUE = REEL_COMPONENT_ADDED | REEL_COMPONENT_REPLACED | REEL_GROUP_UPDATED
};

/* The place in `general` of the first subscription that is later than `order`. */
static size_t general_after(const reel_changes *changes, uint64_t order)
{
    size_t low = 0;
    size_t high = changes->general.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (changes->subscriptions.items[changes->general.items[middle]].order > order)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static const reel_subscription *next_subscription(const reel_changes *changes,
                                                  const reel_change *change, uint64_t order)
{
    const reel_subscription *next = NULL;
    const size_t at = general_after(changes, order);
    if (at < changes->general.count &&
        (change->kind != REEL_COLUMN_WRITTEN || change->entity.index == 0))
        next = &changes->subscriptions.items[changes->general.items[at]];

    size_t cursor = 0;
    uint32_t index;
    while (
        reel_table_next(&changes->by_entity, reel_entity_bits(change->entity), &cursor, &index)) {
        const reel_subscription *own = &changes->subscriptions.items[index];
        if (own->order > order && (!next || own->order < next->order))
            next = own;
    }
    return next;
}

static bool wants(const reel_observer_desc *desc, const reel_change *change)
{
    return (desc->kinds & change->kind) &&
           (desc->component.id == 0 || change->component.id == 0 ||
            desc->component.id == change->component.id) &&
           (!(change->kind & REEL_MEMBERSHIP_KINDS) || desc->group == change->group);
}

bool reel_observers_notify(reel_manager *manager, reel_change change, uint64_t last_order)
{
    bool told = false;
    for (uint64_t order = 0; manager->changes->kinds & change.kind;) {
        const reel_subscription *next = next_subscription(manager->changes, &change, order);
        if (!next || next->order > last_order)
            break;
        order = next->order;
        if (!wants(&next->desc, &change))
            continue;
        if (change.kind & KINDS_WITH_NEW_VALUE)
            change.new_value = reel_entity_get(manager, change.entity, change.component);
        next->desc.notify(next->desc.context, manager, &change);
        told = true;
    }
    return told;
}

static void tally(reel_manager *manager, const reel_observer_desc *desc, bool is_added)
{
    reel_changes *changes = manager->changes;
    const size_t step = is_added ? 1 : SIZE_MAX;
    changes->kinds = 0;
    for (uint32_t bit = 0; bit < REEL_CHANGE_KINDS; bit++) {
        if (desc->kinds & 1U << bit)
            changes->observers_of_kind[bit] += step;
        if (changes->observers_of_kind[bit] > 0)
            changes->kinds |= 1U << bit;
    }
    if (desc->group)
        desc->group->observers += step;
    reel_changes_rewatch(manager);
}

static reel_status check_desc(reel_manager *manager, const reel_observer_desc *desc)
{
    REEL_REQUIRE(manager, desc->notify, "the observer's function");
    if (desc->kinds == 0 || desc->kinds > ALL_KINDS)
        return REEL_REFUSE(manager, REEL_ERROR_ARGUMENT,
                           "an observer's kinds must be some reel_change_kind bits");
    if (desc->component.id != 0)
        REEL_TRY(reel_check_component(manager, desc->component));
    if (reel_entity_bits(desc->entity) != 0)
        REEL_TRY(reel_check_entity(manager, desc->entity, "observe"));
    if (desc->group || (desc->kinds & REEL_MEMBERSHIP_KINDS))
        REEL_TRY(reel_check_group(manager, desc->group));
    return REEL_OK;
}

reel_status reel_observer_add(reel_manager *manager, const reel_observer_desc *desc,
                              reel_observer *observer)
{
    REEL_TRY(reel_check_unlocked(manager, "add an observer"));
    reel_observer_desc settings = reel_observer_defaults();
    REEL_TRY(reel_manager_read_desc(manager, &settings, desc, "reel_observer_desc"));
    REEL_TRY(check_desc(manager, &settings));
    REEL_TRY(reel_writes_record(manager));

    const reel_allocator *allocator = &manager->allocator;
    reel_changes *changes = manager->changes;
    if (changes->first_free == 0) {
        if (!REEL_ARRAY_PUSH(allocator, &changes->subscriptions, (reel_subscription){.serial = 1}))
            return REEL_OUT_OF_MEMORY(manager);
        changes->first_free = (uint32_t)changes->subscriptions.count;
    }
    const uint32_t index = changes->first_free - 1;
    const uint64_t entity = reel_entity_bits(settings.entity);
    if (entity != 0 ? !reel_table_insert(allocator, &changes->by_entity, entity, index)
                    : !REEL_ARRAY_PUSH(allocator, &changes->general, index))
        return REEL_OUT_OF_MEMORY(manager);

    reel_subscription *subscription = &changes->subscriptions.items[index];
    changes->first_free = subscription->next_free;
    subscription->desc = settings;
    subscription->order = ++changes->last_order;
    tally(manager, &settings, true);
    if (observer)
        *observer = (reel_observer){index, subscription->serial};
    return REEL_OK;
}

static void unsubscribe(reel_manager *manager, uint32_t index)
{
    reel_changes *changes = manager->changes;
    reel_subscription *subscription = &changes->subscriptions.items[index];
    const uint64_t entity = reel_entity_bits(subscription->desc.entity);
    if (entity != 0) {
        reel_table_remove(&changes->by_entity, entity, index);
    } else {
        const size_t after = general_after(changes, subscription->order);
        memmove(changes->general.items + after - 1, changes->general.items + after,
                (changes->general.count-- - after) * sizeof(uint32_t));
    }
    subscription->order = 0;
    subscription->serial++;
    subscription->next_free = changes->first_free;
    changes->first_free = index + 1;
    tally(manager, &subscription->desc, false);
}

reel_status reel_observer_remove(reel_manager *manager, reel_observer observer)
{
    REEL_TRY(reel_check_unlocked(manager, "remove an observer"));
    const reel_changes *changes = manager->changes;
    if (observer.index >= changes->subscriptions.count ||
        changes->subscriptions.items[observer.index].serial != observer.serial ||
        changes->subscriptions.items[observer.index].order == 0)
        return REEL_REFUSE(manager, REEL_ERROR_STALE, "observer %lu.%lu is not subscribed",
                           (unsigned long)observer.index, (unsigned long)observer.serial);
    unsubscribe(manager, observer.index);
    return REEL_OK;
}

reel_status reel_observer_remove_all(reel_manager *manager)
{
    REEL_TRY(reel_check_unlocked(manager, "remove the observers"));
    for (size_t index = manager->changes->subscriptions.count; index-- > 0;)
        if (manager->changes->subscriptions.items[index].order != 0)
            unsubscribe(manager, (uint32_t)index);
    return REEL_OK;
}

void reel_observers_forget_entity(reel_manager *manager, reel_entity entity)
{
    uint32_t index;
    while (reel_table_find(&manager->changes->by_entity, reel_entity_bits(entity), &index))
        unsubscribe(manager, index);
}
