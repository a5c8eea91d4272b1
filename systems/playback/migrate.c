/* Carries a rig's values, bases and bindings over to the layout that an edit has made. */
#include "systems/compiled/property.h"
#include "systems/playback/edits.h"
#include "systems/scene/tweens.h"

typedef struct migration {
    reel_scene *scene;
    reel_bound_rig old, new;
    reel_bindings bindings; /* the new ones */
    reel_orphans *orphans;  /* NULL for a rig with no base of its own */
    reel_tweens *tweens;    /* or NULL */
    reel_table by_id;       /* the new layout's declared properties */
} migration;

/* A declared property is known by its id, which survives renaming; an implied one by its names. */
static uint32_t find_counterpart(const migration *moving, const reel_layout_property *property,
                                 uint32_t target)
{
    const reel_layout *layout = moving->new.layout;
    uint32_t index = REEL_NO_INDEX;
    if (!reel_table_find(&moving->by_id, property->id.id, &index) && target != REEL_NO_INDEX)
        index = reel_layout_find_property(layout, target, property->name);
    return index != REEL_NO_INDEX && reel_properties_agree(property, &layout->properties[index])
               ? index
               : REEL_NO_INDEX;
}

static uint32_t successor_of(const migration *moving, uint32_t index)
{
    const reel_layout_property *property = &moving->old.layout->properties[index];
    const reel_layout_target *owner = &moving->old.layout->targets[property->target];
    const uint32_t target = reel_layout_target_index(moving->new.layout, owner->id);
    return find_counterpart(moving, property,
                            target != REEL_NO_INDEX
                                ? target
                                : reel_layout_find_target(moving->new.layout, owner->name));
}

static bool has_hosts_base(const reel_bound_rig *rig, uint32_t index)
{
    const reel_binding *binding = reel_binding_of(rig, index);
    return (binding && (binding->has_hosts_base || binding->borrows)) ||
           (rig->base &&
            !reel_property_is_equal(&rig->layout->properties[index], rig->base, rig->layout->base));
}

static bool add_orphan(migration *moving, uint32_t index)
{
    const reel_bound_rig *old = &moving->old;
    const reel_layout_property *property = &old->layout->properties[index];
    const reel_binding *binding = reel_binding_of(old, index);
    reel_orphan orphan = {.property = *property,
                          .target = old->layout->targets[property->target].id,
                          .target_name = old->layout->targets[property->target].name,
                          .binding = binding ? *binding : (reel_binding){0}};
    orphan.property.offset = 0;
    orphan.property.stride = 1;
    orphan.binding.state = REEL_BINDING_IDLE;
    orphan.binding.borrows = false;
    const bool keeps_base = has_hosts_base(old, index) && !(binding && binding->borrows);
    if (!binding && !keeps_base)
        return true;
    if (!REEL_ARRAY_RESERVE(&moving->scene->allocator, &moving->orphans->list,
                            moving->orphans->list.count + 1))
        return false;
    if (keeps_base) {
        orphan.base = reel_slabs_take(&moving->scene->slabs, reel_orphan_bytes(&orphan));
        if (!orphan.base)
            return false;
        reel_property_copy(&orphan.property, orphan.base, property, old->base);
    }
    moving->orphans->list.items[moving->orphans->list.count++] = orphan;
    return true;
}

static bool add_orphans(migration *moving)
{
    const size_t before = moving->orphans->list.count;
    for (uint32_t at = 0; at < moving->old.layout->property_count; at++) {
        if (successor_of(moving, at) != REEL_NO_INDEX || add_orphan(moving, at))
            continue;
        while (moving->orphans->list.count > before)
            reel_orphan_remove(moving->scene, moving->orphans, moving->orphans->list.count - 1);
        return false;
    }
    return true;
}

static void rebind(migration *moving, uint32_t index, reel_binding binding)
{
    binding.offset = moving->new.layout->properties[index].offset;
    if (binding.kind == REEL_BOUND_TO_HANDLER) /* it has to hear of its base, which may be new */
        binding.state = REEL_BINDING_ACTIVE;
    moving->bindings.items[index] = binding;
    moving->bindings.untouched += binding.is_untouched;
}

/* A base that the host gave stays. One that was authored follows the edit. */
static void carry_over(migration *moving, uint32_t at)
{
    const reel_bound_rig *old = &moving->old;
    const uint32_t index = successor_of(moving, at);
    if (index == REEL_NO_INDEX) {
        reel_binding_restore(old, at);
        return;
    }
    const reel_layout_property *from = &old->layout->properties[at];
    const reel_layout_property *to = &moving->new.layout->properties[index];
    reel_property_copy(to, moving->new.published, from, old->published);
    if (has_hosts_base(old, at))
        reel_property_copy(to, moving->new.base, from, old->base);
    if (!reel_binding_of(old, at))
        return;
    rebind(moving, index, old->bindings->items[at]);
    if (reel_property_is_equal(to, moving->new.published, moving->new.base))
        moving->bindings.items[index].state = old->bindings->items[at].state;
}

static void adopt_orphans(migration *moving)
{
    for (size_t at = moving->orphans->list.count; at-- > 0;) {
        const reel_orphan *orphan = &moving->orphans->list.items[at];
        const uint32_t index =
            find_counterpart(moving, &orphan->property,
                             reel_layout_target_index(moving->new.layout, orphan->target));
        if (index == REEL_NO_INDEX)
            continue;
        const reel_layout_property *property = &moving->new.layout->properties[index];
        if (orphan->base) {
            reel_property_copy(property, moving->new.base, &orphan->property, orphan->base);
            reel_property_copy(property, moving->new.published, &orphan->property, orphan->base);
        }
        if (orphan->binding.kind != REEL_UNBOUND &&
            moving->bindings.items[index].kind == REEL_UNBOUND)
            rebind(moving, index, orphan->binding);
        reel_orphan_remove(moving->scene, moving->orphans, at);
    }
}

/* A property that is removed keeps the base that its tween was going to, for an undo to find. */
static void finish_orphaned_tweens(const migration *moving)
{
    for (uint32_t at = 0; moving->tweens && at < moving->tweens->count; at++) {
        const reel_tween *tween = &moving->tweens->items[at];
        if (successor_of(moving, tween->property) == REEL_NO_INDEX)
            reel_tween_write(tween, &moving->old.layout->properties[tween->property], tween->to,
                             moving->old.base);
    }
}

/* An insertion sort, since edits seldom change the order of properties. */
static void carry_tweens(const migration *moving)
{
    reel_tweens *tweens = moving->tweens;
    uint32_t kept = 0;
    for (uint32_t at = 0; at < tweens->count; at++) {
        reel_tween tween = tweens->items[at];
        tween.property = successor_of(moving, tween.property);
        if (tween.property == REEL_NO_INDEX)
            continue;
        uint32_t place = kept++;
        for (; place > 0 && tweens->items[place - 1].property > tween.property; place--)
            tweens->items[place] = tweens->items[place - 1];
        tweens->items[place] = tween;
    }
    tweens->count = kept;
}

static bool make_room(migration *moving)
{
    reel_scene *scene = moving->scene;
    const reel_layout *layout = moving->new.layout;
    if (!reel_table_reserve(&scene->allocator, &moving->by_id, layout->property_count))
        return false;
    for (uint32_t at = 0; at < layout->property_count; at++)
        if (layout->properties[at].id.id != 0)
            reel_table_insert(&scene->allocator, &moving->by_id, layout->properties[at].id.id, at);
    finish_orphaned_tweens(moving);
    if (moving->old.bindings) {
        moving->bindings = *moving->old.bindings;
        moving->bindings.untouched = 0;
        moving->bindings.items =
            reel_slabs_take_zeroed(&scene->slabs, layout->property_count * sizeof(reel_binding));
        if (!moving->bindings.items)
            return false;
    }
    if (moving->old.base)
        moving->new.base = reel_base_create(scene, layout);
    return !moving->old.base || (moving->new.base &&add_orphans(moving));
}

static bool take_next_layout(reel_scene *scene, reel_entity rig)
{
    migration moving = {.scene = scene, .old = reel_bound_rig_of(scene, rig)};
    if (moving.old.base && !(moving.orphans = REEL_NEED(scene, orphans, rig)))
        return false;
    moving.old = reel_bound_rig_of(scene, rig);
    moving.tweens = REEL_GET(scene, tweens, rig);
    reel_rig_data *data = REEL_GET(scene, rig_data, rig);
    reel_layout_version *version = data->version;
    const reel_layout *layout = moving.new.layout = version->next->layout;
    float *storage = reel_storage_create(scene, layout);
    if (!storage || !make_room(&moving)) {
        reel_slabs_give(&scene->slabs, storage, reel_storage_bytes(layout));
        reel_slabs_give(&scene->slabs, moving.new.base, reel_pose_bytes(layout));
        reel_slabs_give(&scene->slabs, moving.bindings.items,
                        layout->property_count * sizeof(reel_binding));
        reel_table_release(&scene->allocator, &moving.by_id);
        return false;
    }
    moving.new.published = reel_storage_pose(layout, storage).values;
    for (uint32_t at = 0; at < moving.old.layout->property_count; at++)
        carry_over(&moving, at);
    if (moving.orphans)
        adopt_orphans(&moving);
    if (moving.tweens)
        carry_tweens(&moving);
    reel_table_release(&scene->allocator, &moving.by_id);

    if (moving.old.bindings) {
        reel_slabs_give(&scene->slabs, moving.old.bindings->items,
                        moving.old.layout->property_count * sizeof(reel_binding));
        *moving.old.bindings = moving.bindings;
    }
    reel_storage_release(scene, rig);
    if (moving.new.base)
        REEL_GET(scene, base, rig)->values = moving.new.base;
    data->storage = storage;
    data->version = reel_layout_version_retain(version->next);
    data->needs_plan = true;
    reel_layout_version_release(&scene->assets, version);
    reel_storage_show(scene, rig);
    return true;
}

bool reel_rig_migrate(reel_scene *scene, reel_entity rig)
{
    while (reel_rig_peek(scene, rig)->version->next)
        if (!take_next_layout(scene, rig))
            return false;
    return true;
}
