/* What the commands that retarget share. */
#ifndef TOOLS_RETARGET_H
#define TOOLS_RETARGET_H

#include "tools/command.h"

/* clang-format off */
#define RETARGET_OPTIONS                                                                        \
    {"bone", "FROM=TO", "the model's TO follows FROM, or with no TO nothing does; repeatable"}, \
    {"onto", "NODE", "the node above the skeleton, if the model has several"}
/* clang-format on */

typedef struct bone_map {
    reel_name_pair *bones; /* The caller frees them. */
    size_t count;
    reel_target onto;
} bone_map;

/* The suggested map, as --bone and --onto change it. It is never empty. */
outcome bone_map_make(const arguments *given, const scene *model, const scene *clips,
                      bone_map *map);

/* Adds each clip of the file that --retarget names to the model, and refuses an `output` that would
 * replace that file. */
outcome retarget_clips(const arguments *given, const scene *model, const char *output);

#endif
