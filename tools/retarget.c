#include "tools/retarget.h"

#include "tools/scene/limits.h"

#include <reel/retarget.h>
#include <stdlib.h>

/* Its name as the document has it, which outlasts the option's text. */
static outcome find_node(const scene *scene, const char *wanted, const char **name)
{
    const reel_target target = reel_target_find(scene->document, wanted);
    if (reel_node_index(scene->document, target) == SIZE_MAX)
        return FAIL(BAD_CALL, "%s has no node \"%s\"", scene->path, wanted);
    *name = target_of(scene, target).name;
    return SUCCESS;
}

/* Whatever either bone was paired with is left without a partner. */
static outcome amend(const char *option, const scene *model, const scene *clips, bone_map *map)
{
    const char *equals = strchr(option, '=');
    if (!equals)
        return FAIL(BAD_CALL, "--bone needs FROM=TO, not \"%s\"", option);
    reel_name_pair pair = {NULL, ""};
    char *from = allocate_string("%.*s", (int)(equals - option), option);
    const outcome found = find_node(clips, from, &pair.in_file);
    free(from);
    TRY(found);
    if (equals[1])
        TRY(find_node(model, equals + 1, &pair.in_document));
    size_t kept = 0;
    for (size_t i = 0; i < map->count; i++)
        if (strcmp(map->bones[i].in_file, pair.in_file) != 0 &&
            strcmp(map->bones[i].in_document, pair.in_document) != 0)
            map->bones[kept++] = map->bones[i];
    if (equals[1])
        map->bones[kept++] = pair;
    map->count = kept;
    return SUCCESS;
}

static outcome fill(const arguments *given, const scene *model, const scene *clips, bone_map *map)
{
    const char *onto = option_value(given, "onto", NULL);
    if (onto) {
        TRY(find_node(model, onto, &onto));
        map->onto = reel_target_find(model->document, onto);
    }
    reel_error error;
    if (reel_bone_map_suggest(model->document, map->onto, clips->document, map->bones,
                              reel_target_count(model->document), &map->count, &error) != REEL_OK)
        return FAIL(BAD_FILE, "%s: %s", clips->path, error.message);
    for (size_t i = 0; i < given->option_count; i++)
        if (strcmp(given->options[i].name, "bone") == 0)
            TRY(amend(given->options[i].value, model, clips, map));
    if (map->count == 0)
        return FAIL(BAD_FILE, "no bone of %s matches one of %s: pair some with --bone", model->path,
                    clips->path);
    return SUCCESS;
}

outcome bone_map_make(const arguments *given, const scene *model, const scene *clips, bone_map *map)
{
    *map = (bone_map){.bones = allocate(reel_target_count(model->document), sizeof *map->bones)};
    const outcome result = fill(given, model, clips, map);
    if (result != SUCCESS)
        free(map->bones);
    return result;
}

/* A name that is taken gets a number, as an importer would give it. The caller frees it. */
static char *unused_name(const scene *model, const char *name)
{
    char *unused = allocate_string("%s", name);
    for (size_t number = 2; reel_sequence_find(model->document, unused).id; number++) {
        free(unused);
        unused = allocate_string("%s#%zu", name, number);
    }
    if (strcmp(unused, name) != 0)
        complain("note: the model has a \"%s\" already, so the new one is \"%s\"", name, unused);
    return unused;
}

static outcome add_clips(const scene *model, const scene *clips, const bone_map *map)
{
    if (reel_sequence_count(clips->document) == 0)
        return FAIL(BAD_FILE, "%s has no animation to retarget", clips->path);
    for (size_t i = 0; i < reel_sequence_count(clips->document); i++) {
        const scene_animation clip = scene_animation_at(clips, i);
        char *name = unused_name(model, clip.name);
        reel_retarget_desc desc = reel_retarget_defaults();
        desc.from = clips->document;
        desc.sequence = clip.handle;
        desc.name = name;
        desc.bones = map->bones;
        desc.bone_count = map->count;
        desc.onto = map->onto;
        desc.warnings = warning_log();
        reel_error error;
        const reel_status status = reel_sequence_retarget(model->document, &desc, NULL, &error);
        free(name);
        if (status != REEL_OK)
            return FAIL(BAD_FILE, "%s: %s", clips->path, error.message);
    }
    return SUCCESS;
}

outcome retarget_clips(const arguments *given, const scene *model, const char *output)
{
    scene clips;
    bone_map map;
    TRY(scene_load(option_value(given, "retarget", NULL), model->load, &clips));
    outcome result = require_no_source(&clips, output);
    if (result == SUCCESS)
        result = bone_map_make(given, model, &clips, &map);
    if (result == SUCCESS) {
        result = add_clips(model, &clips, &map);
        free(map.bones);
    }
    scene_free(&clips);
    return result;
}
