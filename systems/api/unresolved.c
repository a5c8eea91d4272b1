/* The report of what a player animates in vain. It reads the document, not the compiled timelines,
 * since it covers every track whether or not that is active. */
#include "systems/api/checks.h"
#include "systems/playback/edits.h"

/* A sub-sequence section on the way down, whose pairs rename the targets beneath it. */
typedef struct scope {
    const struct scope *outer;
    reel_sequence holder;
    const reel_target_pair *pairs;
    size_t pair_count;
} scope;

typedef struct report {
    const reel_scene *scene;
    const reel_aliases *aliases;
    const reel_document *document;
    reel_entity rig;
    reel_table seen; /* by root target and property */
    const reel_log *log;
    size_t count;
} report;

static reel_target target_at_root(const scope *inner, reel_target target)
{
    for (; inner; inner = inner->outer) {
        for (size_t at = 0; at < inner->pair_count; at++) {
            if (inner->pairs[at].inner.id == target.id) {
                target = inner->pairs[at].outer;
                break;
            }
        }
    }
    return target;
}

/* Why nothing takes the property's values, or NULL. */
static const char *find_fault(const report *making, const char *name,
                              const reel_property_desc *property)
{
    const reel_alias *alias = reel_alias_find(making->aliases, name);
    const reel_rig_data *rig = reel_rig_peek(making->scene, alias ? alias->rig : making->rig);
    if (!rig)
        return "its target is bound to nothing";
    const reel_layout *layout = rig->version->asset->latest_layout->layout;
    const uint32_t target = reel_layout_find_target(layout, alias ? alias->target : name);
    if (target == REEL_NO_INDEX)
        return "the rig has no such target";
    const uint32_t index = reel_layout_find_property(layout, target, property->name);
    if (index == REEL_NO_INDEX)
        return "the rig's target has no such property";
    const reel_layout_property *found = &layout->properties[index];
    return found->type == property->value.type && found->count == property->value.count
               ? NULL
               : "the rig's property is of another type";
}

/* `desc` has the name and the type that the target needs. */
static bool check_use(report *making, const scope *inner, reel_target target,
                      const reel_property_desc *desc)
{
    reel_target_desc owner = reel_target_defaults();
    target = target_at_root(inner, target);
    reel_target_get(making->document, target, &owner);

    const uint64_t key = reel_hash_string(target.id, desc->name);
    uint32_t unused = 0;
    if (reel_table_find(&making->seen, key, &unused))
        return true;
    if (!reel_table_insert(&making->scene->allocator, &making->seen, key, 0))
        return false;
    const char *fault = find_fault(making, owner.name, desc);
    making->count += fault != NULL;
    if (fault && making->log && making->log->write) {
        reel_error line;
        reel_error_set(&line, REEL_ERROR_NOT_FOUND, "%s/%s: %s", owner.name, desc->name, fault);
        making->log->write(making->log->context, line.message);
    }
    return true;
}

static bool check_property(report *making, const scope *inner, reel_property property)
{
    reel_property_desc desc = reel_property_defaults();
    reel_property_get(making->document, property, &desc);
    return check_use(making, inner, reel_property_target(making->document, property), &desc);
}

/* Every node has a translation. Takes a zeroed target. */
static bool check_node(report *making, const scope *inner, reel_target node)
{
    reel_property_desc desc = reel_property_defaults();
    desc.name = "translation";
    desc.value = reel_value_floats((const float[3]){0}, 3);
    return node.id == 0 || check_use(making, inner, node, &desc);
}

/* The document's limit on depth bounds this recursion. */
static bool check_sequence(report *making, const scope *outer, reel_sequence sequence)
{
    const reel_document *document = making->document;
    for (const scope *above = outer; above; above = above->outer)
        if (above->holder.id == sequence.id) /* an open transaction may hold a cycle */
            return true;
    for (size_t at = 0; at < reel_track_count(document, sequence); at++) {
        const reel_track track = reel_track_at(document, sequence, at);
        reel_track_desc desc = reel_track_defaults();
        reel_track_get(document, track, &desc);
        if (desc.kind == REEL_TRACK_PROPERTY && !check_property(making, outer, desc.property))
            return false;
        if (desc.kind == REEL_TRACK_CONSTRAINT && !check_node(making, outer, desc.target))
            return false;
        for (size_t n = 0; n < reel_section_count(document, track); n++) {
            reel_section_desc section = reel_section_defaults();
            reel_section_get(document, reel_section_at(document, track, n), &section);
            const scope inner = {outer, sequence, section.binds, section.bind_count};
            if (!check_node(making, outer, section.to) ||
                !check_node(making, outer, section.pole) ||
                (desc.kind == REEL_TRACK_SEQUENCE &&
                 !check_sequence(making, &inner, section.sequence)))
                return false;
        }
    }
    return true;
}

reel_status reel_player_unresolved(reel_animator *animator, reel_player player, const reel_log *log,
                                   size_t *count)
{
    reel_player_ref opened;
    REEL_TRY(reel_player_open(animator, player, &opened));
    reel_scene *scene = &animator->scene;
    const reel_sequence sequence = opened.data->sequence;
    report making = {.scene = scene,
                     .document = opened.data->version->asset->document,
                     .rig = opened.rig,
                     .log = log};
    if (!reel_edits_follow_all(animator))
        return REEL_NO_MEMORY(scene);
    making.aliases = REEL_PEEK(scene, aliases, opened.entity);
    scene->is_read_only = true;
    const bool is_whole = check_sequence(&making, NULL, sequence);
    scene->is_read_only = false;
    reel_table_release(&scene->allocator, &making.seen);
    if (!is_whole)
        return REEL_NO_MEMORY(scene);
    if (count)
        *count = making.count;
    return REEL_OK;
}
