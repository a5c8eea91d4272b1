/* The animator's systems and hooks. Each system's query is in systems.c, in the order of its view's
 * columns. */
#ifndef REEL_STAGES_SYSTEMS_H
#define REEL_STAGES_SYSTEMS_H

#include "systems/stages/state.h"

reel_status reel_systems_add(reel_animator *animator);
void reel_systems_remove(reel_animator *animator);

typedef void reel_system_function(reel_context *context, const reel_view *view);

reel_system_function reel_history_rows;
reel_system_function reel_instantiate_rows;
reel_system_function reel_fade_rows;
reel_system_function reel_clock_rows;
reel_system_function reel_nest_rows;
reel_system_function reel_cue_rows;
reel_system_function reel_sample_rows;
reel_system_function reel_subtract_rows;
reel_system_function reel_blend_rows;
reel_system_function reel_interpolate_rows;
reel_system_function reel_world_rows;
reel_system_function reel_constrain_rows;
reel_system_function reel_publish_rows;
reel_system_function reel_skin_rows, reel_tween_rows;

reel_system_function reel_root_edit_rows, reel_blend_clip_rows;

static inline const reel_scene *reel_context_scene(const reel_context *context)
{
    return &((const reel_animator *)context->user)->scene;
}

/* A row's value in an optional column, or NULL. A component that is waiting is in no column. */
#define REEL_OPTIONAL_ROW(scene, name, column, view, row) \
    ((column)                      ? &(column)[row]       \
     : (scene)->waiting.count == 0 ? NULL                 \
                                   : REEL_GET(scene, name, (view)->entities[row]))

/* commit.c */

/* The runner's hook: it tells the host what was published. */
void reel_commit_islands(void *user, const reel_entity *owners, size_t count);

/* compact.c */

/* Moves the few rigs that play among many that don't together, once that would have paid for
 * itself. It goes by what the last flush published. Structural. */
void reel_compact_if_scattered(reel_animator *animator);

#endif
