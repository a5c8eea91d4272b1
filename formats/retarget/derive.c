#include "formats/retarget/derive.h"

#include "formats/retarget/follow.h"

#include <stdio.h>

/* Keys that differ by less are the same but for rounding: in a quaternion's components, and as a
 * share of the skeleton's size. */
#define ROUNDING 4e-6

typedef struct deriver {
    const reel_place *place;
    reel_follower follower;
    reel_sequence sequence;
    reel_time_list times;
    reel_float_array values;
} deriver;

static void free_matrix(const reel_place *place, reel_bone_map *map, reel_document *model,
                        uint32_t joint)
{
    const reel_joint *own = &map->target.joints.items[joint];
    reel_target_desc desc = reel_target_defaults();
    if (reel_target_get(model, own->target, &desc) != REEL_OK || !desc.matrix)
        return;
    if (desc.link.import.id || !reel_trs_matches(&own->local, desc.matrix)) {
        reel_warn(place, "node \"%.100s\" has a fixed matrix that %s, so it is not retargeted",
                  own->name, desc.link.import.id ? "is linked" : "has shear");
        map->source.partners[map->target.partners[joint]] = 0;
        map->target.partners[joint] = 0;
        map->count--;
        return;
    }
    reel_document *edited = place->loader->document;
    place->loader->document = model;
    desc.matrix = NULL;
    desc.node = true;
    if (REEL_EDIT(place, reel_target_set(model, own->target, &desc)))
        reel_import_transform(place, own->target, desc.origin, &own->local);
    place->loader->document = edited;
}

reel_fit reel_retarget_prepare(const reel_place *place, reel_bone_map *map, reel_document *model)
{
    for (uint32_t joint = 1; joint < map->target.joints.count && reel_ok(place); joint++)
        if (map->target.partners[joint])
            free_matrix(place, map, model, joint);
    if (map->count == 0)
        reel_refuse(place, REEL_ERROR_NOT_FOUND,
                    "no bone of the model matches one of the clip's skeleton: give a bone map");
    return reel_fit_make(place, map);
}

/* The model's property, or one that stands for the part that it lacks. */
static reel_property_desc describe_part(const reel_joints *joints, uint32_t joint,
                                        reel_trs_part part)
{
    const reel_joint *own = &joints->items[joint];
    reel_property_desc desc = reel_property_defaults();
    desc.name = reel_trs_names[part];
    desc.value = own->local.parts[part];
    (void)reel_property_get(joints->document,
                            reel_property_find(joints->document, own->target, desc.name), &desc);
    desc.link = (reel_provenance){0};
    return desc;
}

static void add_track(deriver *job, const reel_joint *own, const reel_property_desc *property,
                      size_t count)
{
    const reel_place *place = job->place;
    reel_document *document = place->loader->document;
    reel_target_desc node = reel_target_defaults();
    node.name = own->name;
    reel_target target = reel_target_find(document, own->name);
    if (!target.id)
        (void)REEL_EDIT(place, reel_target_add(document, &node, &target));
    reel_track_desc track = reel_track_defaults();
    track.property = reel_property_find(document, target, property->name);
    if (!track.property.id)
        (void)REEL_EDIT(place, reel_property_add(document, target, property, &track.property));

    reel_keys_desc keys = reel_keys_defaults();
    keys.count = count;
    keys.times = job->times.items;
    keys.components = property->value.count;
    keys.values = job->values.items;
    const reel_channel channel = reel_import_track(place, job->sequence, &track);
    (void)REEL_EDIT(place, reel_channel_append(document, channel, &keys));
}

/* How many of the keys it takes: none at rest, and one for any other value that holds. */
static size_t keys_needed(const deriver *job, const reel_value *rest, double tolerance)
{
    const float *values = job->values.items;
    const size_t width = rest->count;
    bool is_at_rest = true;
    for (size_t at = 0; at < job->times.count * width; at++) {
        if (!(fabs((double)values[at] - values[at % width]) <= tolerance))
            return job->times.count;
        is_at_rest &= fabs((double)values[at] - rest->as.floats[at % width]) <= tolerance;
    }
    return !is_at_rest;
}

typedef void follow_function(reel_follower *follower, uint32_t joint, const reel_ticks *times,
                             size_t count, float *values);

/* The depth stands for the work of sampling, which the file's limit also bounds. */
static bool fill_values(deriver *job, uint32_t joint, follow_function *follow, size_t width)
{
    const reel_bone_map *map = job->follower.fit->map;
    const size_t count = job->times.count;
    const size_t depth = map->source.joints.items[map->target.partners[joint]].depth;
    if (!reel_claim_decoded(job->place, count, REEL_KEY_BYTES + depth) ||
        !REEL_RESERVE(job->place, &job->values, count * width))
        return false;
    for (size_t first = 0; first < count; first += REEL_FOLLOW_BATCH)
        follow(&job->follower, joint, job->times.items + first,
               count - first < REEL_FOLLOW_BATCH ? count - first : REEL_FOLLOW_BATCH,
               job->values.items + first * width);
    return reel_ok(job->place);
}

/* Neighbours share a side, for players that blend without choosing the short way. */
static void make_continuous(float *rotations, size_t count, const float *previous)
{
    for (; count > 0; count--, previous = rotations, rotations += 4) {
        const bool is_far =
            dot(vec3_of(rotations), vec3_of(previous)) + (double)rotations[3] * previous[3] < 0;
        for (size_t c = 0; c < 4 && is_far; c++)
            rotations[c] = -rotations[c];
    }
}

static void turn_into_angles(float *values, size_t count, const reel_property_desc *property)
{
    for (size_t at = 0; at < count; at++) {
        float degrees[3];
        reel_rotation_to_euler(values + 4 * at, property->euler, degrees);
        reel_euler_continue(at > 0 ? values + 3 * (at - 1) : property->value.as.floats,
                            property->euler, degrees);
        memcpy(values + 3 * at, degrees, sizeof degrees);
    }
}

static void derive_rotation(deriver *job, uint32_t joint)
{
    const reel_fit *fit = job->follower.fit;
    const reel_mapped_skeleton *target = &fit->map->target;
    const reel_joint *own = &target->joints.items[joint];
    const reel_property_desc property = describe_part(&target->joints, joint, REEL_TRS_ROTATION);
    reel_clip_key_times(job->place, &job->follower.clip, target->partners[joint],
                        target->partners[fit->bones[joint].parent],
                        property.euler != REEL_EULER_NONE, &job->times);
    if (!fill_values(job, joint, reel_follow_rotation, 4))
        return;
    reel_value rest = own->local.parts[REEL_TRS_ROTATION];
    reel_rotation_normalize(rest.as.floats);
    make_continuous(job->values.items, job->times.count, rest.as.floats);
    const size_t count = keys_needed(job, &rest, ROUNDING);
    if (property.euler != REEL_EULER_NONE)
        turn_into_angles(job->values.items, count, &property);
    if (count > 0)
        add_track(job, own, &property, count);
}

static void derive_translation(deriver *job, uint32_t joint)
{
    const reel_fit *fit = job->follower.fit;
    const reel_mapped_skeleton *target = &fit->map->target;
    const reel_joint *own = &target->joints.items[joint];
    const reel_bone *bone = &fit->bones[joint];
    reel_clip_key_times(job->place, &job->follower.clip, target->partners[joint],
                        target->partners[bone->parent], bone->carrier != bone->parent, &job->times);
    if (!fill_values(job, joint, reel_follow_translation, 3))
        return;
    const double local_size = fit->size / length_of(target->joints.items[own->parent].axes[0]);
    const size_t count =
        keys_needed(job, &own->local.parts[REEL_TRS_TRANSLATION], ROUNDING * local_size);
    const reel_property_desc property = describe_part(&target->joints, joint, REEL_TRS_TRANSLATION);
    if (count > 0)
        add_track(job, own, &property, count);
}

static void copy_keys(const reel_place *place, const reel_document *from, reel_channel original,
                      reel_channel copy)
{
    for (size_t at = 0; at < reel_key_count(from, original) && reel_ok(place); at++) {
        reel_key_desc key = reel_key_defaults();
        (void)reel_key_get(from, reel_key_at(from, original, at), &key);
        reel_edited(place, reel_key_add(place->loader->document, copy, &key, NULL));
    }
}

static void copy_events(const deriver *job, const reel_document *from, reel_sequence clip)
{
    reel_document *document = job->place->loader->document;
    copy_keys(job->place, from, reel_sequence_markers(from, clip),
              reel_sequence_markers(document, job->sequence));
    for (size_t at = 0; at < reel_track_count(from, clip); at++) {
        const reel_track original = reel_track_at(from, clip, at);
        reel_track_desc desc = reel_track_defaults();
        reel_track copy;
        (void)reel_track_get(from, original, &desc);
        desc.solo = false; /* it would mute the new tracks */
        if (desc.kind == REEL_TRACK_EVENT &&
            REEL_EDIT(job->place, reel_track_add(document, job->sequence, &desc, &copy)))
            copy_keys(job->place, from, reel_track_events(from, original),
                      reel_track_events(document, copy));
    }
}

static void warn_of_losses(const deriver *job)
{
    const reel_clip_survey *clip = &job->follower.clip;
    const reel_document *document = clip->joints->document;
    reel_property_desc property = reel_property_defaults();
    reel_target_desc owner = reel_target_defaults();
    char example[REEL_MESSAGE_SIZE] = "";
    if (reel_property_get(document, clip->other_property, &property) == REEL_OK &&
        reel_target_get(document, reel_property_target(document, clip->other_property), &owner) ==
            REEL_OK)
        (void)snprintf(example, sizeof example, ", such as \"%.60s/%.60s\"", owner.name,
                       property.name);
    if (clip->other_tracks > 0)
        reel_warn(job->place, "clip \"%.100s\" is retargeted without %zu %s no node%s",
                  clip->desc.name, clip->other_tracks,
                  clip->other_tracks == 1 ? "track that moves" : "tracks that move", example);
    if (job->follower.has_stretched)
        reel_warn(job->place, "clip \"%.100s\" is retargeted without its changes of scale",
                  clip->desc.name);
    if (clip->is_composed)
        reel_warn(job->place,
                  "clip \"%.100s\" is retargeted with only the motion of its sub-sequences and "
                  "constraints, on its frames",
                  clip->desc.name);
}

reel_sequence reel_retarget_derive(const reel_place *place, const reel_fit *fit, reel_sequence clip,
                                   const char *name)
{
    if (!reel_ok(place))
        return (reel_sequence){0};
    const reel_bone_map *map = fit->map;
    deriver job = {.place = place, .follower = reel_follower_make(place, fit, clip)};
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = name;
    desc.duration = job.follower.clip.desc.duration;
    desc.rate = job.follower.clip.desc.rate;
    (void)REEL_EDIT(place, reel_sequence_add(place->loader->document, &desc, &job.sequence));
    for (uint32_t joint = 1; joint < map->target.joints.count && reel_ok(place); joint++) {
        if (!map->target.partners[joint])
            continue;
        if (reel_follower_moves(&job.follower, joint))
            derive_translation(&job, joint);
        derive_rotation(&job, joint);
    }
    copy_events(&job, map->source.joints.document, clip);
    warn_of_losses(&job);
    REEL_ARRAY_RELEASE(&place->loader->allocator, &job.times);
    REEL_ARRAY_RELEASE(&place->loader->allocator, &job.values);
    return job.sequence;
}
