/* reel bones: the bone map that retargeting would use, as a sequence file holds one. */
#include "tools/retarget.h"

#include <stdlib.h>

static outcome print_map(const arguments *given, const scene *model, const scene *clips)
{
    bone_map map;
    TRY(bone_map_make(given, model, clips, &map));
    text *out = standard_output();
    text_put(out, "{");
    for (size_t i = 0; i < map.count; i++) {
        text_put(out, i > 0 ? ",\n  " : "\n  ");
        text_json(out, map.bones[i].in_file);
        text_put(out, ": ");
        text_json(out, map.bones[i].in_document);
    }
    text_put(out, "\n}\n");
    free(map.bones);
    return SUCCESS;
}

static outcome run(const arguments *given, scene *model)
{
    scene clips;
    TRY(scene_load(given->operands[1], model->load, &clips));
    outcome result = require_no_source(&clips, "-");
    if (result == SUCCESS)
        result = print_map(given, model, &clips);
    scene_free(&clips);
    return result;
}

const command bones_command = {
    .name = "bones",
    .usage = "MODEL CLIPS [OPTION...]",
    .summary = "Prints which bone of a model would follow which of another file's skeleton.",
    .examples = "  reel bones hero.glb walk.bvh\n",
    .operand_count = 2,
    .options = {RETARGET_OPTIONS},
    .run = run,
};
