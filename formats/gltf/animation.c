/* Each animation becomes a sequence, with a track and one section for each property it bindings. */
#include "formats/gltf/gltf.h"

#include <stdio.h>

static reel_words animation_fields = {"name", "channels", "samplers", REEL_GLTF_COMMON_FIELDS};
static reel_words channel_fields = {"sampler", "target", REEL_GLTF_COMMON_FIELDS};
static reel_words target_fields = {"node", "path", REEL_GLTF_COMMON_FIELDS};

/* The channel that drives a property. */
typedef struct binding {
    reel_property property;
    int32_t component;
    size_t channel;
    bool is_inherited; /* From a channel on a mesh's weights. */
} binding;

typedef struct clip {
    reel_gltf *gltf;
    reel_place channels, samplers;
    REEL_ARRAY(binding) bindings;
    reel_table bindings_by_target;
    reel_ticks duration;
    reel_rate_set rates;
} clip;

static void add_binding(clip *animation, const reel_place *channel, binding added)
{
    const reel_allocator *allocator = &channel->loader->allocator;
    uint32_t index = (uint32_t)animation->bindings.count;
    const uint64_t key = (uint64_t)(uint32_t)added.component << 32 | added.property.id;
    if (!added.property.id || !reel_claim_decoded(channel, added.is_inherited, REEL_OBJECT_BYTES))
        return;
    if (!reel_table_find(&animation->bindings_by_target, key, &index)) {
        reel_allocated(
            channel, REEL_ARRAY_PUSH(allocator, &animation->bindings, added) &&
                         reel_table_insert(allocator, &animation->bindings_by_target, key, index));
        return;
    }
    binding *earlier = &animation->bindings.items[index];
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

static reel_gltf_channel_target target_of_pointer(const clip *animation, const reel_place *channel,
                                                  const reel_place *place, const char *pointer)
{
    const reel_gltf_sampler sampler = sampler_of(animation, channel);
    const reel_value first = reel_gltf_sampler_first(animation->gltf, &sampler);
    return reel_gltf_resolve_pointer(animation->gltf, place, pointer, first);
}

static reel_property node_weights(const clip *animation, const reel_place *channel, size_t node)
{
    const reel_gltf *gltf = animation->gltf;
    const reel_property weights =
        reel_property_find(gltf->document, gltf->node_states[node].imported.target, "weights");
    if (weights.id)
        return weights;
    char pointer[REEL_GLTF_POINTER_ROOM];
    (void)snprintf(pointer, sizeof pointer, "/nodes/%zu/weights", node);
    reel_warn(channel, "animates the weights of node %zu, which has no morph targets", node);
    return target_of_pointer(animation, channel, channel, pointer).property;
}

static reel_gltf_channel_target target_of(const clip *animation, const reel_place *channel)
{
    reel_gltf *gltf = animation->gltf;
    reel_gltf_channel_target found = {.component = REEL_GLTF_WHOLE_VALUE};
    const reel_place target = reel_json_member(channel, "target");
    reel_claim_decoded(channel, 1, REEL_OBJECT_BYTES);
    reel_gltf_check_object(gltf, channel, channel_fields);
    reel_gltf_check_object(gltf, &target, target_fields);
    const char *path = reel_json_string(REEL_AT(&target, "path"));
    if (strcmp(path, "pointer") == 0) {
        const reel_place extensions = reel_json_member(&target, "extensions");
        const reel_place extension = reel_json_member(&extensions, "KHR_animation_pointer");
        const reel_place pointer = reel_json_member(&extension, "pointer");
        return target_of_pointer(animation, channel, &pointer, reel_json_string(&pointer));
    }
    if (!reel_json_has(&target, "node")) {
        reel_warn(channel, "has no node, and is skipped");
        return found;
    }
    const size_t node = reel_gltf_follow(REEL_AT(&target, "node"), &gltf->nodes).index;
    if (!reel_ok(channel))
        return found;
    if (reel_words_find(reel_trs_names, path) >= 0)
        found.property = reel_gltf_transform_property(gltf, channel, node, path);
    else if (strcmp(path, "weights") == 0)
        found.property = node_weights(animation, channel, node);
    else
        reel_warn(channel,
                  "is skipped: its path \"%.60s\" is not translation, rotation, scale, weights or "
                  "pointer",
                  path);
    return found;
}

static void bind_channels(clip *animation)
{
    const reel_gltf_node *nodes = animation->gltf->node_states;
    REEL_EACH_ITEM (channel, &animation->channels) {
        const reel_gltf_channel_target found = target_of(animation, &channel);
        add_binding(animation, &channel,
                    (binding){found.property, found.component, channel.index, false});
        for (size_t user = found.first_mesh_user; user > 0 && reel_ok(&channel);
             user = nodes[user - 1].next_mesh_user)
            add_binding(animation, &channel,
                        (binding){node_weights(animation, &channel, user - 1), found.component,
                                  channel.index, true});
    }
}

/* Lengthens the sequence to the track's last key, and keeps the rates that its keys agree with. */
static void add_track(clip *animation, reel_sequence sequence, binding bound)
{
    reel_document *document = animation->gltf->document;
    const reel_place channel = reel_json_item(&animation->channels, bound.channel);
    const reel_gltf_sampler sampler = sampler_of(animation, &channel);
    reel_property_desc property = reel_property_defaults();
    if (REEL_EDIT(&channel, reel_property_get(document, bound.property, &property)) &&
        bound.component != REEL_GLTF_WHOLE_VALUE)
        property.value = reel_value_float(0);
    if (reel_ok(&channel) && sampler.components != property.value.count)
        REEL_MALFORMED(&channel,
                       "\"%.100s\" has %u components, but the output (accessor %zu) has %u for "
                       "each of its %zu keys",
                       property.name, (unsigned)property.value.count, sampler.output.place.index,
                       (unsigned)sampler.components, sampler.input.count);

    reel_track_desc track_desc = reel_track_defaults();
    track_desc.kind = REEL_TRACK_PROPERTY;
    track_desc.property = bound.property;
    track_desc.has_component = bound.component != REEL_GLTF_WHOLE_VALUE;
    track_desc.component = track_desc.has_component ? (uint32_t)bound.component : 0;
    const reel_gltf_times times =
        reel_gltf_sampler_import(animation->gltf, &sampler, property.value,
                                 reel_import_track(&channel, sequence, &track_desc));
    if (!reel_ok(&channel))
        return;
    animation->rates &= times.rates;
    if (times.ticks[sampler.input.count - 1] > animation->duration)
        animation->duration = times.ticks[sampler.input.count - 1];
}

static void import_animation(void *context, size_t index, const char *name)
{
    reel_gltf *gltf = context;
    const reel_place animations = reel_json_member(gltf->file, "animations");
    const reel_place item = reel_json_item(&animations, index);
    const reel_place *place = &item;
    char origin[REEL_GLTF_POINTER_ROOM];
    (void)snprintf(origin, sizeof origin, "/animations/%zu", place->index);
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = name;
    desc.origin = reel_gltf_origin(gltf, origin);
    desc.extra = gltf->options->extra;
    reel_sequence sequence;
    if (!reel_gltf_check_object(gltf, place, animation_fields) ||
        !reel_claim_decoded(place, 1, REEL_OBJECT_BYTES + (desc.extra ? strlen(desc.extra) : 0)) ||
        !reel_edited(place, reel_sequence_add(gltf->document, &desc, &sequence)))
        return;

    clip animation = {.gltf = gltf,
                      .channels = reel_json_member(place, "channels"),
                      .samplers = reel_json_member(place, "samplers"),
                      .rates = REEL_ALL_RATES};
    bind_channels(&animation);
    for (size_t i = 0; i < animation.bindings.count && reel_ok(place); i++)
        add_track(&animation, sequence, animation.bindings.items[i]);
    desc.duration = animation.duration;
    desc.rate = reel_likeliest_rate(animation.rates, desc.rate);
    if (reel_ok(place))
        reel_edited(place, reel_sequence_set(gltf->document, sequence, &desc));
    REEL_ARRAY_RELEASE(&place->loader->allocator, &animation.bindings);
    reel_table_release(&place->loader->allocator, &animation.bindings_by_target);
}

void reel_gltf_import_animations(reel_gltf *gltf)
{
    const reel_place animations = reel_json_member(gltf->file, "animations");
    reel_import_clips(&animations, gltf->options, reel_names_of_items(&animations, "animation"),
                      reel_json_count(&animations), import_animation, gltf);
}
