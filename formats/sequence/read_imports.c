/* Reads imports, and stands in for what a linked one no longer has. */
#include "formats/import/import.h"
#include "formats/import/link.h"
#include "formats/sequence/extra.h"
#include "formats/sequence/read.h"

enum {
    OFFLINE_COMPONENTS =
        256 /* The room in an offline array of which only single floats are keyed. */
};

static void read_clips(const reel_place *object, reel_import_desc *desc)
{
    reel_clip_choice *clips = reel_scratch(object, json_object_size(object->value), sizeof *clips);
    desc->clips = clips;
    desc->all_clips = !object->value;
    REEL_EACH_MEMBER (choice, object) {
        reel_clip_choice *clip = &clips[desc->clip_count++];
        *clip = (reel_clip_choice){choice.key, json_string_value(choice.value), 0};
        if (!clip->animation)
            clip->index = (size_t)reel_json_integer(&choice, 0, INT32_MAX);
    }
}

static const reel_name_pair *read_pairs(const reel_place *object, size_t *count)
{
    reel_name_pair *pairs = reel_scratch(object, json_object_size(object->value), sizeof *pairs);
    REEL_EACH_MEMBER (pair, object)
        pairs[(*count)++] = (reel_name_pair){pair.key, reel_json_string(&pair)};
    return pairs;
}

/* The field is true, or a bone map. */
static void read_retargeting(const reel_reader *reader, const reel_place *import,
                             reel_import_desc *desc)
{
    const reel_place map = reel_field_since(reader, 2, import, "retarget");
    const reel_place onto = reel_field_since(reader, 2, import, "onto");
    desc->retarget = map.value && !json_is_false(map.value);
    if (json_object_size(map.value) > 0)
        desc->bones = read_pairs(&map, &desc->bone_count);
    else if (map.value && !json_is_boolean(map.value))
        REEL_MALFORMED(&map, "must be true, or a bone map such as {\"Hips\": \"pelvis\"}");
    if (onto.value)
        desc->onto = reel_read_target_name(&onto);
}

/* Parents are read after imports. Until then, `node` tells a linked import that the target has a
 * place of its own. */
static void claim_place(const reel_place *target)
{
    reel_document *document = target->loader->document;
    const reel_target handle = reel_target_at(document, target->index);
    reel_target_desc desc = reel_target_defaults();
    if (!reel_json_has(target, "parent") ||
        !REEL_EDIT(target, reel_target_get(document, handle, &desc)) || desc.node)
        return;
    desc.node = true;
    reel_edited(target, reel_target_set(document, handle, &desc));
}

static void read_import(reel_reader *reader, const reel_place *place)
{
    const reel_place uri = reel_json_member(place, "file");
    const reel_place parent = reel_json_member(place, "parent");
    const reel_place clips = reel_json_member(place, "clips");
    const char *const *known = reel_fields_in_version(reel_import_fields, reader->version);
    const bool is_linked = reel_json_bool_or(REEL_SINCE(reader, 2, place, "linked"), false);
    reel_import_desc desc = reel_import_defaults();
    desc.file = reel_json_string(&uri);
    desc.prefix = reel_json_string_or(REEL_AT(place, "prefix"), NULL);
    desc.scale = reel_json_float_or(REEL_SINCE(reader, 2, place, "scale"), desc.scale);
    if (parent.value)
        desc.parent = reel_read_target_name(&parent);
    desc.renames = read_pairs(REEL_SINCE(reader, 2, place, "rename"), &desc.rename_count);
    read_retargeting(reader, place, &desc);
    desc.extra = reel_read_extra(place, known, is_linked ? NULL : "import", &reader->extra);
    if (!is_linked && desc.scale == 1 && desc.rename_count == 0 && !desc.retarget &&
        !desc.onto.id) {
        const reel_import_options options = {.role = REEL_SOURCE_COPY,
                                             .prefix = desc.prefix ? desc.prefix : "",
                                             .parent = desc.parent,
                                             .clips = clips.value ? &clips : NULL,
                                             .extra = desc.extra};
        reel_resource_import(&uri, reel_uri_read(&uri, desc.file), &options);
        return;
    }

    read_clips(&clips, &desc);
    const reel_place targets = reel_json_member(place->parent->parent, "targets");
    REEL_EACH_ITEM (target, &targets)
        if (!desc.retarget)
            claim_place(&target);
    reel_import import = {0};
    reel_link_file(place, &import, &desc, is_linked ? REEL_SOURCE_LINK : REEL_SOURCE_COPY,
                   is_linked);
    if (!is_linked)
        (void)REEL_EDIT(place, reel_import_embed(reader->document, import));
}

static bool retargets(const reel_reader *reader, const reel_place *import)
{
    const json_t *map = json_object_get(import->value, "retarget");
    return reader->version > 1 && map && !json_is_false(map);
}

void reel_read_import(reel_reader *reader, const reel_place *place)
{
    if (!retargets(reader, place))
        read_import(reader, place);
}

void reel_read_retargeted(reel_reader *reader, const reel_place *place)
{
    if (retargets(reader, place))
        read_import(reader, place);
}

/* The import whose prefix fits the name best. Whichever has the name later takes the thing over. */
static reel_provenance go_offline(const reel_place *place, const char *noun, const char *name)
{
    const reel_document *document = place->loader->document;
    reel_provenance link = {reel_import_at(document, 0), true};
    size_t longest = 0;
    reel_import_desc desc = reel_import_defaults();
    for (size_t i = 0; reel_import_get(document, reel_import_at(document, i), &desc) == REEL_OK;
         i++) {
        const size_t length = desc.prefix ? strlen(desc.prefix) : 0;
        if (length > longest && strncmp(name, desc.prefix, length) == 0) {
            link.import = reel_import_at(document, i);
            longest = length;
        }
    }
    if (link.import.id)
        reel_warn(place, "there is no %s \"%.100s\" here or in a linked import, so it is offline",
                  noun, name);
    return link;
}

reel_target reel_offline_target(const reel_place *place, const char *name)
{
    reel_target target = {0};
    reel_target_desc desc = reel_target_defaults();
    desc.name = name;
    desc.node = true;
    desc.link = go_offline(place, "target", name);
    if (desc.link.import.id)
        (void)REEL_EDIT(place, reel_target_add(place->loader->document, &desc, &target));
    return target;
}

reel_sequence reel_offline_sequence(const reel_place *place, const char *name)
{
    reel_sequence sequence = {0};
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = name;
    desc.link = go_offline(place, "sequence", name);
    if (desc.link.import.id)
        (void)REEL_EDIT(place, reel_sequence_add(place->loader->document, &desc, &sequence));
    return sequence;
}

/* A value that the track's keys fit. `track` has no value for a mask's property. */
static reel_value offline_value(const reel_place *track, const char *name)
{
    const json_t *sections = json_object_get(track->value, "sections");
    const json_t *value = NULL;
    for (size_t i = 0; !value && i < json_array_size(sections); i++)
        value = json_object_get(
            json_array_get(json_object_get(json_array_get(sections, i), "keys"), 0), "value");
    const size_t count = json_array_size(value);
    const bool has_component = reel_json_has(track, "component");
    if (strcmp(name, "translation") == 0)
        return reel_value_floats((float[]){0, 0, 0}, 3);
    if (strcmp(name, "scale") == 0)
        return reel_value_floats((float[]){1, 1, 1}, 3);
    if (reel_json_has(track, "euler") ||
        (strcmp(name, "rotation") == 0 && count != 3 && !has_component))
        return reel_value_quat((float[]){0, 0, 0, 1});
    if (json_is_boolean(value))
        return reel_value_bool(false);
    if (json_is_string(value))
        return reel_value_string("");
    const size_t floats = has_component ? OFFLINE_COMPONENTS : count > 0 ? count : 1;
    return reel_value_floats(reel_scratch(track, floats, sizeof(float)), (uint32_t)floats);
}

reel_property reel_offline_property(const reel_place *place, reel_target target, const char *name)
{
    reel_document *document = place->loader->document;
    reel_property property = {0};
    reel_target_desc owner = reel_target_defaults();
    static reel_words of_any_node = {"translation", "rotation", "scale", "weights", NULL};
    if (reel_import_count(document) == 0 || reel_target_get(document, target, &owner) != REEL_OK ||
        (!owner.link.import.id && reel_words_find(of_any_node, name) < 0))
        return property;
    reel_property_desc desc = reel_property_defaults();
    desc.name = name;
    desc.value = offline_value(place->parent, name);
    desc.link = owner.link.offline ? owner.link : go_offline(place, "property", name);
    (void)REEL_EDIT(place, reel_property_add(document, target, &desc, &property));
    return property;
}
