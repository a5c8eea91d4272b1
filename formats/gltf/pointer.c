/* From a JSON pointer to a property, as KHR_animation_pointer needs. The pointer is cut after its
 * first index: what comes before is the target, and the rest is the property's name. */
#include "formats/gltf/gltf.h"

#include <stdlib.h>

typedef struct known_default {
    const char *ending; /* Of the pointer. */
    uint32_t count;
    float value; /* Of every component. */
} known_default;

/* What glTF and its extensions give a value that a file leaves out. */
static const known_default defaults[] = {
    {"/baseColorFactor", 4, 1},
    {"/metallicFactor", 1, 1},
    {"/roughnessFactor", 1, 1},
    {"/emissiveFactor", 3, 0},
    {"/alphaCutoff", 1, 0.5F},
    {"Texture/scale", 1, 1},
    {"/occlusionTexture/strength", 1, 1},
    {"/KHR_texture_transform/offset", 2, 0},
    {"/KHR_texture_transform/rotation", 1, 0},
    {"/KHR_texture_transform/scale", 2, 1},
    {"/color", 3, 1},
    {"/intensity", 1, 1},
    {"/innerConeAngle", 1, 0},
    {"/outerConeAngle", 1, 0.785398163F},
    {"/anisotropyStrength", 1, 0},
    {"/anisotropyRotation", 1, 0},
    {"/clearcoatFactor", 1, 0},
    {"/clearcoatRoughnessFactor", 1, 0},
    {"/dispersion", 1, 0},
    {"/emissiveStrength", 1, 1},
    {"/ior", 1, 1.5F},
    {"/iridescenceFactor", 1, 0},
    {"/iridescenceIor", 1, 1.3F},
    {"/iridescenceThicknessMinimum", 1, 100},
    {"/iridescenceThicknessMaximum", 1, 400},
    {"/sheenColorFactor", 3, 0},
    {"/sheenRoughnessFactor", 1, 0},
    {"/specularFactor", 1, 1},
    {"/specularColorFactor", 3, 1},
    {"/transmissionFactor", 1, 0},
    {"/thicknessFactor", 1, 0},
    {"/attenuationColor", 3, 1},
};

/* These are true unless a file says otherwise. */
static reel_words flags = {"/KHR_node_visibility/visible", "/KHR_node_selectability/selectable",
                           "/KHR_node_hoverability/hoverable", NULL};

typedef struct resolved {
    size_t owner_length; /* Of the part of the pointer that names the target. */
    json_t *list;        /* The array that the owner is in, if it is in one, */
    size_t index;        /* and where. */
    json_t *owner;
    json_t *value;
} resolved;

static bool ends_with(const char *text, const char *ending)
{
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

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

static reel_value default_of(reel_gltf *gltf, const reel_place *place, const char *pointer,
                             reel_value first)
{
    if (ends_with(pointer, "/weights") && REEL_RESERVE(place, &gltf->rearranged, first.count)) {
        memset(gltf->rearranged.items, 0, first.count * sizeof(float));
        return reel_value_floats(gltf->rearranged.items, first.count);
    }
    for (size_t i = 0; flags[i]; i++)
        if (ends_with(pointer, flags[i]))
            return reel_value_bool(true);
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++) {
        const float value = defaults[i].value;
        if (ends_with(pointer, defaults[i].ending))
            return reel_value_floats((const float[]){value, value, value, value},
                                     defaults[i].count);
    }
    reel_warn(place, "\"%.200s\" has no value there and no default, so it rests at its first key",
              pointer);
    return first;
}

static reel_value base_of(reel_gltf *gltf, const reel_place *place, json_t *given)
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

reel_gltf_aim reel_gltf_aim_at_pointer(reel_gltf *gltf, const reel_place *place,
                                       const char *pointer, reel_value first)
{
    reel_gltf_aim aim = {0};
    const size_t size = strlen(pointer) + 1;
    char *room = reel_claim_decoded(place, size, 1) ? reel_scratch(place, size, 1) : NULL;
    if (!room)
        return aim;
    const resolved found =
        pointer[0] == '/' ? resolve(gltf->file->value, pointer, room) : (resolved){0};
    if (!json_is_object(found.owner) || found.owner_length == 0 ||
        strlen(pointer) <= found.owner_length + 1) {
        REEL_MALFORMED(place, "\"%.200s\" is not a property of anything in this file", pointer);
        return aim;
    }
    const char *name = pointer + found.owner_length + 1;
    const bool is_node = found.list && found.list == gltf->nodes.value;
    if (is_node && reel_words_find(reel_trs_names, name) >= 0) {
        aim.property = reel_gltf_transform_property(gltf, place, found.index, name);
        return aim;
    }
    if (is_node && strcmp(name, "matrix") == 0)
        REEL_MALFORMED(place, "a node's matrix cannot be animated");
    if (found.list && found.list == gltf->meshes.value && strcmp(name, "weights") == 0)
        aim.first_mesh_user = gltf->first_mesh_users[found.index];

    memcpy(room, pointer, found.owner_length);
    room[found.owner_length] = '\0';
    const reel_target target =
        is_node ? gltf->node_states[found.index].imported.target : ensure_target(gltf, place, room);
    aim.property = reel_property_find(gltf->document, target, name);
    if (aim.property.id)
        return aim;
    const reel_value base =
        found.value ? base_of(gltf, place, found.value) : default_of(gltf, place, pointer, first);
    aim.property = reel_import_property(place, target, name, reel_gltf_origin(gltf, pointer), base);
    return aim;
}
