/* From a JSON pointer to a property, as KHR_animation_pointer needs. The pointer is cut after its
 * first index: what comes before is the target, and the rest is the property's name. */
#include "formats/gltf/gltf.h"

#include <stdlib.h>

typedef struct resolved {
    size_t owner_length; /* Of the part of the pointer that names the target. */
    json_t *list;        /* The array that the owner is in, if it is in one, */
    size_t index;        /* and where. */
    json_t *owner;
    json_t *value;
} resolved;

/* Copies the segment after the slash at `*at` without its escapes, and moves past it. */
static void take_segment(const char *pointer, size_t *at, char *segment)
{
    for (++*at; pointer[*at] && pointer[*at] != '/'; ++*at) {
        const char next = pointer[*at + 1];
        const bool is_escape = pointer[*at] == '~' && (next == '0' || next == '1');
        *segment++ = is_escape ? "~/"[next - '0'] : pointer[*at];
        *at += is_escape;
    }
    *segment = '\0';
}

static bool is_index(const char *segment)
{
    const size_t digits = strspn(segment, "0123456789");
    return digits > 0 && !segment[digits] && (segment[0] != '0' || digits == 1);
}

static resolved resolve(json_t *root, const char *pointer, char *room)
{
    resolved found = {.value = root};
    for (size_t at = 0; pointer[at];) {
        json_t *parent = found.value;
        if (!found.list) {
            found.owner = parent;
            found.owner_length = at;
        }
        take_segment(pointer, &at, room);
        const size_t index = is_index(room) ? strtoul(room, NULL, 10) : SIZE_MAX;
        found.value =
            json_is_array(parent) ? json_array_get(parent, index) : json_object_get(parent, room);
        if (!found.list && json_is_array(parent))
            found = (resolved){at, parent, index, found.value, found.value};
    }
    return found;
}

/* A mesh's weights are zero for each morph target. */
static reel_value zero_weights(reel_gltf *gltf, const reel_place *place, const json_t *owner,
                               reel_value first)
{
    const json_t *primitive = json_array_get(json_object_get(owner, "primitives"), 0);
    const size_t stated = json_array_size(json_object_get(primitive, "targets"));
    const size_t count = stated > 0 ? stated : first.count;
    if (count == 0 || !reel_claim_decoded(place, count, sizeof(float)) ||
        !REEL_RESERVE(place, &gltf->rearranged, count))
        return reel_value_none();
    memset(gltf->rearranged.items, 0, count * sizeof(float));
    return reel_value_floats(gltf->rearranged.items, (uint32_t)count);
}

static reel_value stated_value(reel_gltf *gltf, const reel_place *place, json_t *given)
{
    reel_place there = *place;
    there.value = given;
    const size_t count = json_array_size(given);
    if (json_is_boolean(given))
        return reel_value_bool(json_is_true(given));
    if (json_is_number(given))
        return reel_value_float(reel_json_float(&there));
    if (!json_is_number(json_array_get(given, 0)))
        REEL_MALFORMED(place, "points at something that is not a number, a bool or a vector");
    if (!reel_claim_decoded(place, count, sizeof(float)) ||
        !REEL_RESERVE(place, &gltf->rearranged, count))
        return reel_value_none();
    reel_json_floats(&there, count, gltf->rearranged.items);
    return reel_value_floats(gltf->rearranged.items, (uint32_t)count);
}

static reel_target ensure_target(const reel_gltf *gltf, const reel_place *place, const char *owner)
{
    reel_target_desc desc = reel_target_defaults();
    desc.name = reel_import_name(place, gltf->options, owner);
    desc.origin = reel_gltf_origin(gltf, owner);
    reel_target target = reel_target_find(gltf->document, desc.name);
    if (!target.id && reel_ok(place))
        reel_edited(place, reel_target_add(gltf->document, &desc, &target));
    return target;
}

static reel_value base_of(reel_gltf *gltf, const reel_place *place, const char *pointer,
                          resolved found, reel_value first)
{
    const reel_value usual = reel_gltf_default(pointer);
    if (found.value) {
        const reel_value stated = stated_value(gltf, place, found.value);
        const bool is_rotation = usual.type == REEL_TYPE_QUAT && stated.count == 4;
        return is_rotation ? reel_value_quat(stated.as.floats) : stated;
    }
    if (usual.type != REEL_TYPE_NONE)
        return usual;
    if (strcmp(pointer + found.owner_length, "/weights") == 0)
        first = zero_weights(gltf, place, found.owner, first);
    else if (first.type != REEL_TYPE_NONE)
        reel_warn(place,
                  "\"%.200s\" has no value there and no default, so it rests at its first key",
                  pointer);
    if (first.type == REEL_TYPE_NONE)
        REEL_MALFORMED(place, "there is no \"%.200s\" to animate an element of", pointer);
    return first;
}

/* What the Asset Object Model lets a pointer read on a node, and not change. */
static bool is_read_only(const char *name)
{
    static reel_words names = {
        "mesh",     "camera",       "skin",           "parent",
        "children", "globalMatrix", "weights.length", "extensions/KHR_lights_punctual/light",
        NULL};
    return reel_words_find(names, name) >= 0;
}

static reel_gltf_channel_target resolve_property(reel_gltf *gltf, const reel_place *place,
                                                 const char *pointer, char *room, reel_value first)
{
    reel_gltf_channel_target result = {.component = REEL_GLTF_WHOLE_VALUE};
    const resolved found =
        pointer[0] == '/' ? resolve(gltf->file->value, pointer, room) : (resolved){0};
    if (!json_is_object(found.owner) || found.owner_length == 0 ||
        strlen(pointer) <= found.owner_length + 1) {
        REEL_MALFORMED(place, "\"%.200s\" is not a property of anything in this file", pointer);
        return result;
    }
    const char *name = pointer + found.owner_length + 1;
    const bool is_node = found.list && found.list == gltf->nodes.value;
    if (is_node && reel_words_find(reel_trs_names, name) >= 0) {
        result.property = reel_gltf_transform_property(gltf, place, found.index, name);
        return result;
    }
    if (is_node && is_read_only(name)) {
        reel_warn(place, "\"%.200s\" is read-only, and the channel is skipped", pointer);
        return result;
    }
    if (is_node && strcmp(name, "matrix") == 0)
        REEL_MALFORMED(place, "a node's matrix cannot be animated");
    if (found.list && found.list == gltf->meshes.value && strcmp(name, "weights") == 0)
        result.first_mesh_user = gltf->first_mesh_users[found.index];

    memcpy(room, pointer, found.owner_length);
    room[found.owner_length] = '\0';
    const reel_target target =
        is_node ? gltf->node_states[found.index].imported.target : ensure_target(gltf, place, room);
    result.property = reel_property_find(gltf->document, target, name);
    if (!result.property.id)
        result.property = reel_import_property(place, target, name, reel_gltf_origin(gltf, pointer),
                                               base_of(gltf, place, pointer, found, first));
    return result;
}

/* The slash before an index that picks one float of a property, or NULL. What is in "extras" means
 * what its author likes, so there each element is a property. */
static char *find_element(char *pointer)
{
    char *slash = strrchr(pointer, '/');
    if (!slash || !is_index(slash + 1) || strlen(slash + 1) > 9 || strstr(pointer, "/extras/"))
        return NULL;
    const char *first_index = pointer;
    while (first_index < slash &&
           !(first_index[0] == '/' && first_index[1] >= '0' && first_index[1] <= '9'))
        first_index++;
    return first_index < slash && strchr(first_index + 1, '/') < slash ? slash : NULL;
}

reel_gltf_channel_target reel_gltf_resolve_pointer(reel_gltf *gltf, const reel_place *place,
                                                   const char *pointer, reel_value first)
{
    const size_t size = strlen(pointer) + 1;
    char *whole = reel_claim_decoded(place, size, 2) ? reel_scratch(place, size, 2) : NULL;
    if (!whole)
        return (reel_gltf_channel_target){0};
    memcpy(whole, pointer, size);
    char *element = find_element(whole);
    if (element)
        *element = '\0';
    reel_gltf_channel_target result =
        resolve_property(gltf, place, whole, whole + size, element ? reel_value_none() : first);
    if (element)
        result.component = (int32_t)strtol(element + 1, NULL, 10);
    return result;
}
