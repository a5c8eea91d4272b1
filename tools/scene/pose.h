/* Evaluating one animation at any time, and reading a rig's values as they were last published. */
#ifndef TOOLS_SCENE_POSE_H
#define TOOLS_SCENE_POSE_H

#include "tools/scene/scene.h"

/* Complains with the animator's message unless the status is REEL_OK. */
outcome animator_outcome(const reel_animator *animator, reel_status status);

/* One rig with one paused player. */
typedef struct preview {
    reel_animator *animator;
    reel_rig rig;
    reel_player player;
} preview;

/* The caller calls preview_close, whatever the result. */
outcome preview_open(const scene *scene, reel_sequence sequence, preview *out);
outcome preview_seek(const preview *preview, reel_ticks time);
void preview_close(preview *preview);

/* Floats beyond those that a value holds itself go to `room`, which must fit the property's. */
outcome read_property(reel_animator *animator, reel_rig rig, const scene_property *property,
                      float *room, reel_value *out);

#define MATRIX_COLUMNS "node,m0,m1,m2,m3,m4,m5,m6,m7,m8,m9,m10,m11,m12,m13,m14,m15\n"
#define PROPERTY_COLUMNS "property,index,value\n"

/* CSV rows, each starting with `prefix`: one for each node, or for each component. Nodes go by
 * their names in `named`, or with NULL by their indexes. */
void write_matrix_rows(text *out, const char *prefix, const reel_animator *animator, reel_rig rig,
                       const scene *named);
outcome write_property_rows(text *out, const char *prefix, reel_animator *animator, reel_rig rig,
                            const scene_property *property);

#endif
