/* Loading a file and finding things in it. */
#include "tools/scene/scene.h"
#include "tools/scene/limits.h"
#include "tools/support/parse.h"

#include <stdlib.h>
#include <unistd.h>

#define DEFINE_GETTER(kind)                                            \
    reel_##kind##_desc kind##_of(const scene *scene, reel_##kind kind) \
    {                                                                  \
        reel_##kind##_desc desc = reel_##kind##_defaults();            \
        reel_##kind##_get(scene->document, kind, &desc);               \
        return desc;                                                   \
    }

DEFINE_GETTER(target)
DEFINE_GETTER(property)
DEFINE_GETTER(sequence)
DEFINE_GETTER(track)
DEFINE_GETTER(section)
DEFINE_GETTER(key)

static scene_property describe_property(const scene *scene, reel_property handle)
{
    const reel_property_desc desc = property_of(scene, handle);
    const char *target = target_of(scene, reel_property_target(scene->document, handle)).name;
    char *label = desc.origin && *desc.origin ? allocate_string("%s", desc.origin)
                                              : allocate_string("%s/%s", target, desc.name);
    return (scene_property){handle, target, desc.name, label, desc.value};
}

static void list_properties(scene *scene)
{
    const reel_document *document = scene->document;
    size_t count = 0;
    for (size_t t = 0; t < reel_target_count(document); t++)
        count += reel_property_count(document, reel_target_at(document, t));
    scene->properties = allocate(count, sizeof *scene->properties);
    for (size_t t = 0; t < reel_target_count(document); t++) {
        const reel_target target = reel_target_at(document, t);
        for (size_t p = 0; p < reel_property_count(document, target); p++)
            scene->properties[scene->property_count++] =
                describe_property(scene, reel_property_at(document, target, p));
    }
}

outcome scene_load(const char *path, const reel_load_desc *desc, scene *out)
{
    reel_error error;
    *out = (scene){.path = path, .load = desc};
    if (reel_document_load(path, desc, &out->document, &error) != REEL_OK)
        return load_failure(&error);
    list_properties(out);
    return SUCCESS;
}

reel_source_desc source_of(const scene *scene, size_t index)
{
    reel_source_desc desc = reel_source_defaults();
    reel_source_get(scene->document, index, &desc);
    return desc;
}

outcome require_no_source(const scene *scene, const char *output)
{
    if (output && !is_standard_output(output) && is_open_as(output, STDERR_FILENO))
        return FAIL(BAD_CALL, "%s is also where messages go: name another file", output);
    for (size_t i = 0; output && i < reel_source_count(scene->document); i++) {
        const reel_source_desc source = source_of(scene, i);
        const char *role =
            source.role == REEL_SOURCE_DOCUMENT ? "the input" : "a file that the input needs";
        if (source.path && strcmp(output, "-") == 0 && is_open_as(source.path, STDOUT_FILENO))
            return FAIL(BAD_CALL, "standard output is also %s, %s", role, source.path);
        TRY(require_apart(output, source.path, role));
    }
    return SUCCESS;
}

void scene_free(scene *scene)
{
    for (size_t i = 0; i < scene->property_count; i++)
        free(scene->properties[i].label);
    free(scene->properties);
    reel_document_destroy(scene->document);
}

scene_animation scene_animation_at(const scene *scene, size_t index)
{
    const reel_sequence handle = reel_sequence_at(scene->document, index);
    const reel_sequence_desc desc = sequence_of(scene, handle);
    return (scene_animation){handle, index, desc.name, desc.duration, desc.rate};
}

outcome scene_find_animation(const scene *scene, const char *wanted, scene_animation *out)
{
    const size_t count = reel_sequence_count(scene->document);
    if (count == 0)
        return FAIL(BAD_FILE, "%s has no animation", scene->path);
    int64_t index = 0;
    if (!wanted || (is_integer(wanted, &index) && index >= 0 && (uint64_t)index < count)) {
        *out = scene_animation_at(scene, (size_t)index);
        return SUCCESS;
    }
    for (size_t i = 0; i < count; i++) {
        *out = scene_animation_at(scene, i);
        if (strcmp(out->name, wanted) == 0)
            return SUCCESS;
    }
    return FAIL(BAD_CALL, "%s has no animation \"%s\"; \"reel info\" lists its %zu", scene->path,
                wanted, count);
}

static bool is_called(const scene_property *property, const char *wanted)
{
    const size_t length = strlen(property->target);
    return strcmp(wanted, property->label) == 0 ||
           (strncmp(wanted, property->target, length) == 0 && wanted[length] == '/' &&
            strcmp(wanted + length + 1, property->name) == 0);
}

outcome scene_find_property(const scene *scene, const char *wanted, const scene_property **out)
{
    for (size_t i = 0; i < scene->property_count; i++) {
        *out = &scene->properties[i];
        if (is_called(*out, wanted))
            return SUCCESS;
    }
    return FAIL(BAD_CALL,
                "%s has no property \"%s\"; name one as TARGET/PROPERTY from \"reel info\"",
                scene->path, wanted);
}

char *track_title(const scene *scene, reel_track track)
{
    const reel_track_desc desc = track_of(scene, track);
    if (desc.name && *desc.name)
        return allocate_string("%s", desc.name);
    switch (desc.kind) {
    case REEL_TRACK_PROPERTY:
        return allocate_string(
            "%s/%s", target_of(scene, reel_property_target(scene->document, desc.property)).name,
            property_of(scene, desc.property).name);
    case REEL_TRACK_SEQUENCE:
        return allocate_string("sequences");
    case REEL_TRACK_EVENT:
        return allocate_string("events");
    case REEL_TRACK_SPAWN:
        return allocate_string("spawn %s", target_of(scene, desc.target).name);
    case REEL_TRACK_CONSTRAINT:
        return allocate_string("%s %s", constraint_name(desc.constraint),
                               target_of(scene, desc.target).name);
    case REEL_TRACK_CUT:
        return allocate_string("cuts");
    case REEL_TRACK_CUSTOM:
        break;
    }
    return allocate_string("%s", desc.type ? desc.type : "custom");
}

const char *constraint_name(reel_constraint_kind kind)
{
    static const char *const names[] = {[REEL_CONSTRAINT_ATTACH] = "attach",
                                        [REEL_CONSTRAINT_AIM] = "aim",
                                        [REEL_CONSTRAINT_REACH] = "reach",
                                        [REEL_CONSTRAINT_PATH] = "path"};
    return names[kind];
}

const char *blend_name(reel_blend blend)
{
    static const char *const names[] = {
        [REEL_BLEND_ABSOLUTE] = "absolute", [REEL_BLEND_RELATIVE] = "relative",
        [REEL_BLEND_ADDITIVE] = "additive", [REEL_BLEND_ADDITIVE_FROM_BASE] = "additive_from_base",
        [REEL_BLEND_OVERRIDE] = "override",
    };
    return names[blend];
}
