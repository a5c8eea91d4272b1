/* Each animation becomes a sequence, with a track and one section for each property it drives. */
#include "formats/gltf/gltf.h"
#include "formats/gltf/transform.h"

#include <stdio.h>

static reel_words animation_fields = {"name", "channels", "samplers", REEL_GLTF_COMMON_FIELDS};
static reel_words channel_fields = {"sampler", "target", REEL_GLTF_COMMON_FIELDS};
static reel_words target_fields = {"node", "path", REEL_GLTF_COMMON_FIELDS};

/* The channel that drives a property. */
typedef struct drive {
    reel_property property;
    size_t channel;
    bool is_inherited; /* From a channel on a mesh's weights. */
} drive;

typedef struct clip {
    reel_gltf *gltf;
    reel_place channels, samplers;
    REEL_ARRAY(drive) drives;
    reel_table drives_by_property;
} clip;

static void add_drive(clip *animation, const reel_place *channel, drive added)
{
    const reel_allocator *allocator = &channel->loader->allocator;
    uint32_t index = (uint32_t)animation->drives.count;
    if (!added.property.id ||
        !reel_claim_decoded(channel, added.is_inherited, REEL_GLTF_OBJECT_BYTES))
        return;
    if (!reel_table_find(&animation->drives_by_property, added.property.id, &index)) {
        reel_allocated(channel, REEL_ARRAY_PUSH(allocator, &animation->drives, added) &&
                                    reel_table_insert(allocator, &animation->drives_by_property,
                                                      added.property.id, index));
        return;
    }
    drive *earlier = &animation->drives.items[index];
    if (!earlier->is_inherited && !added.is_inherited)
        reel_warn(channel, "animates the same property as channel %zu, and replaces it",
                  earlier->channel);
    if (earlier->is_inherited || !added.is_inherited)
        *earlier = added;
}

static reel_gltf_sampler sampler_of(const clip *animation, const reel_place *channel)
{
    return reel_gltf_sampler_at(animation->gltf, REEL_AT(channel, "sampler"), &animation->samplers);
}

static reel_gltf_aim aim_at(const clip *animation, const reel_place *channel,
                            const reel_place *place, const char *pointer)
{
    const reel_gltf_sampler sampler = sampler_of(animation, channel);
    const reel_value first = reel_gltf_sampler_first(animation->gltf, &sampler);
    return reel_gltf_aim_at_pointer(animation->gltf, place, pointer, first);
}

static reel_property node_weights(const clip *animation, const reel_place *channel, size_t node)
{
    const reel_gltf *gltf = animation->gltf;
    const reel_property weights =
        reel_property_find(gltf->document, gltf->node_states[node].target, "weights");
    if (weights.id)
        return weights;
    char pointer[REEL_GLTF_POINTER_ROOM];
    (void)snprintf(pointer, sizeof pointer, "/nodes/%zu/weights", node);
    reel_warn(channel, "animates the weights of node %zu, which has no morph targets", node);
    return aim_at(animation, channel, channel, pointer).property;
}

static reel_gltf_aim aim_of(const clip *animation, const reel_place *channel)
{
    reel_gltf *gltf = animation->gltf;
    reel_gltf_aim aim = {0};
    const reel_place target = reel_json_member(channel, "target");
    reel_claim_decoded(channel, 1, REEL_GLTF_OBJECT_BYTES);
    reel_gltf_check_object(gltf, channel, channel_fields);
    reel_gltf_check_object(gltf, &target, target_fields);
    const char *path = reel_json_string(REEL_AT(&target, "path"));
    if (strcmp(path, "pointer") == 0) {
        const reel_place extensions = reel_json_member(&target, "extensions");
        const reel_place extension = reel_json_member(&extensions, "KHR_animation_pointer");
        const reel_place pointer = reel_json_member(&extension, "pointer");
        return aim_at(animation, channel, &pointer, reel_json_string(&pointer));
    }
    if (!reel_json_has(&target, "node")) {
        reel_warn(channel, "has no node, and is skipped");
        return aim;
    }
    const size_t node = reel_gltf_follow(REEL_AT(&target, "node"), &gltf->nodes).index;
    if (!reel_ok(channel))
        return aim;
    if (reel_words_find(reel_trs_names, path) >= 0)
        aim.property = reel_gltf_transform_property(gltf, channel, node, path);
    else if (strcmp(path, "weights") == 0)
        aim.property = node_weights(animation, channel, node);
    else
        reel_warn(channel,
                  "is skipped: its path \"%.60s\" is not translation, rotation, scale, weights or "
                  "pointer",
                  path);
    return aim;
}

static void find_drives(clip *animation)
{
    const reel_gltf_node *nodes = animation->gltf->node_states;
    REEL_EACH_ITEM (channel, &animation->channels) {
        const reel_gltf_aim aim = aim_of(animation, &channel);
        add_drive(animation, &channel, (drive){aim.property, channel.index, false});
        for (size_t heir = aim.first_heir; heir > 0 && reel_ok(&channel);
             heir = nodes[heir - 1].next_heir)
            add_drive(animation, &channel,
                      (drive){node_weights(animation, &channel, heir - 1), channel.index, true});
    }
}

/* Yields the time of the track's last key. */
static reel_ticks add_track(const clip *animation, reel_sequence sequence, drive driven)
{
    reel_document *document = animation->gltf->document;
    const reel_place channel = reel_json_item(&animation->channels, driven.channel);
    const reel_gltf_sampler sampler = sampler_of(animation, &channel);
    reel_property_desc property = reel_property_defaults();
    if (REEL_EDIT(&channel, reel_property_get(document, driven.property, &property)) &&
        sampler.components != property.value.count)
        REEL_MALFORMED(&channel,
                       "\"%.100s\" has %u components, but the output (accessor %zu) has %u for "
                       "each of its %zu keys",
                       property.name, (unsigned)property.value.count, sampler.output.place.index,
                       (unsigned)sampler.components, sampler.input.count);

    reel_track_desc track_desc = reel_track_defaults();
    track_desc.kind = REEL_TRACK_PROPERTY;
    track_desc.property = driven.property;
    const reel_section_desc section_desc = reel_section_defaults();
    reel_track track;
    reel_section section;
    if (!REEL_EDIT(&channel, reel_track_add(document, sequence, &track_desc, &track)) ||
        !REEL_EDIT(&channel, reel_section_add(document, track, &section_desc, &section)))
        return 0;
    return reel_gltf_sampler_import(animation->gltf, &sampler, property.value,
                                    reel_section_values(document, section));
}

static void import_animation(reel_gltf *gltf, const reel_place *place, const char *name)
{
    char origin[REEL_GLTF_POINTER_ROOM];
    (void)snprintf(origin, sizeof origin, "/animations/%zu", place->index);
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = name;
    desc.origin = reel_gltf_origin(gltf, origin);
    desc.extra = gltf->choices->extra;
    reel_sequence sequence;
    if (!reel_gltf_check_object(gltf, place, animation_fields) ||
        !reel_claim_decoded(place, 1,
                            REEL_GLTF_OBJECT_BYTES + (desc.extra ? strlen(desc.extra) : 0)) ||
        !reel_edited(place, reel_sequence_add(gltf->document, &desc, &sequence)))
        return;

    clip animation = {.gltf = gltf,
                      .channels = reel_json_member(place, "channels"),
                      .samplers = reel_json_member(place, "samplers")};
    find_drives(&animation);
    for (size_t i = 0; i < animation.drives.count && reel_ok(place); i++) {
        const reel_ticks last = add_track(&animation, sequence, animation.drives.items[i]);
        if (last > desc.duration)
            desc.duration = last;
    }
    if (reel_ok(place))
        reel_edited(place, reel_sequence_set(gltf->document, sequence, &desc));
    REEL_ARRAY_RELEASE(&place->loader->allocator, &animation.drives);
    reel_table_release(&place->loader->allocator, &animation.drives_by_property);
}

/* `choice` is an animation's name or its index. */
static reel_place find_chosen(const reel_place *choice, const reel_place *animations,
                              const reel_gltf_names *names)
{
    uint32_t index = 0;
    if (!json_is_string(choice->value))
        return reel_gltf_follow(choice, animations);
    if (!reel_gltf_names_find(names, json_string_value(choice->value), &index))
        reel_refuse(choice, REEL_ERROR_NOT_FOUND, "the file has no animation \"%.100s\"",
                    json_string_value(choice->value));
    return reel_json_item(animations, index);
}

void reel_gltf_import_animations(reel_gltf *gltf)
{
    const reel_place animations = reel_json_member(gltf->file, "animations");
    reel_gltf_names names = reel_gltf_names_make(&animations, "animation");
    if (gltf->choices->clips) {
        REEL_EACH_MEMBER (choice, gltf->choices->clips) {
            const reel_place chosen = find_chosen(&choice, &animations, &names);
            import_animation(gltf, &chosen, choice.key);
        }
    } else {
        REEL_EACH_ITEM (item, &animations)
            import_animation(gltf, &item, reel_gltf_prefixed(gltf, &item, names.items[item.index]));
    }
    reel_gltf_names_release(&animations, &names);
}
