/* A loaded file, and the names by which the command knows what is in it. */
#ifndef TOOLS_SCENE_SCENE_H
#define TOOLS_SCENE_SCENE_H

#include "tools/support/output.h"

#include <reel/reel.h>

typedef struct scene_property {
    reel_property handle;
    const char *target;
    const char *name;
    char *label; /* Its JSON pointer if it came from glTF, and otherwise "target/name". */
    reel_value base;
} scene_property;

typedef struct scene_animation {
    reel_sequence handle;
    size_t index;
    const char *name;
    reel_ticks duration;
    reel_ratio rate;
} scene_animation;

typedef struct scene {
    const char *path;
    const reel_load_desc *load; /* How it was loaded. */
    reel_document *document;
    scene_property *properties; /* All of them, in the file's order. */
    size_t property_count;
} scene;

outcome scene_load(const char *path, const reel_load_desc *desc, scene *out);
void scene_free(scene *scene);

/* Refuses an output, which may be NULL, that would replace any file that the scene came from, or
 * the file that messages go to. */
outcome require_no_source(const scene *scene, const char *output);

scene_animation scene_animation_at(const scene *scene, size_t index);

/* `wanted` is an index or, failing that, a name. NULL is the first animation. */
outcome scene_find_animation(const scene *scene, const char *wanted, scene_animation *out);

/* By its label, or as "target/name". */
outcome scene_find_property(const scene *scene, const char *wanted, const scene_property **out);

/* The properties that a sequence or one beneath it has a track for, in the file's order and ended
 * by NULL. The caller frees the list. */
const scene_property **scene_animated(const scene *scene, reel_sequence sequence);

/* Shorthands for the `_get` calls, which cannot fail on handles that the document gave. */
reel_target_desc target_of(const scene *scene, reel_target target);
reel_property_desc property_of(const scene *scene, reel_property property);
reel_sequence_desc sequence_of(const scene *scene, reel_sequence sequence);
reel_track_desc track_of(const scene *scene, reel_track track);
reel_section_desc section_of(const scene *scene, reel_section section);
reel_key_desc key_of(const scene *scene, reel_key key);
reel_source_desc source_of(const scene *scene, size_t index);

/* What to call a track: its label, what it animates, or its kind. The caller frees it. */
char *track_title(const scene *scene, reel_track track);

/* As a sequence file spells them. */
const char *constraint_name(reel_constraint_kind kind);
const char *blend_name(reel_blend blend);

#endif
