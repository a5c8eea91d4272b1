/* Root motion: how far a player's last step carried its root. It is measured when the host asks. */
#ifndef REEL_PLAYBACK_ROOT_MOTION_H
#define REEL_PLAYBACK_ROOT_MOTION_H

#include "systems/playback/animator.h"
#include "systems/scene/blend_space.h"

/* For a host that goes through a crowd in the order that it was made. */
static inline void reel_fetch_all_ahead(const void *component, size_t size)
{
    for (size_t line = 0; line < size; line += REEL_CACHE_LINE)
        reel_fetch_ahead((const char *)component + line);
}

/* Copies the clock of a player that is at the host's time. */
void reel_trailing_clock_copy(const reel_scene *scene, const reel_player_ref *player,
                              reel_trailing_clock *copy);

/* Takes it on to a time of the host's. False if it stands still, and then there is no path. */
static inline bool reel_trailing_clock_move(reel_trailing_clock *clock, reel_ticks time,
                                            reel_root_path *path)
{
    reel_playhead *playhead = &clock->playhead;
    if (clock->until <= clock->anchor || playhead->finished)
        return false;
    const reel_ticks step = reel_earlier(time, clock->until) - clock->anchor;
    clock->anchor += step;
    *path = (reel_root_path){.start = reel_playhead_nearest(playhead)};
    if (reel_playhead_step_inside(playhead, step)) {
        path->end = reel_playhead_nearest(playhead);
    } else {
        const reel_travel travel = reel_playhead_advance(playhead, step);
        *path = reel_root_path_of(&travel);
    }
    path->shares = clock->shares;
    return true;
}

/* NULL unless it plays a blend space. */
static inline reel_clip_cache *reel_player_clip_caches(const reel_scene *scene,
                                                       const reel_player_ref *player)
{
    return reel_player_blend_space(player->data)
               ? REEL_GET(scene, clip_roots, player->entity)->clips
               : NULL;
}

/* A step as the host gets it: it turns the short way round. */
static inline void reel_motion_export(const reel_placement *step, float translation[3],
                                      float rotation[4])
{
    reel_placement_to_floats(step, translation, rotation);
    for (int c = 0; step->rotation[3] < 0 && c < 4; c++)
        rotation[c] = -rotation[c];
}

/* Brings the copy of the player's clock to the host's time, and notes its last step. */
void reel_root_motion_follow(const reel_scene *scene, reel_root_motion *root);

/* Makes a move by hand the last step. */
void reel_root_motion_step(const reel_scene *scene, reel_root_motion *root,
                           const reel_travel *travel);

/* Copies the player's clock again, after a call has changed it. */
void reel_root_motion_copy_clock(const reel_scene *scene, const reel_player_ref *player);

/* Forgets what is known of a player's root, after an edit or a change of mask. */
void reel_root_motion_forget(const reel_scene *scene, reel_entity player);

/* Writes the motion of the last step, if there was one. False if memory ran out. */
bool reel_root_motion_measure(reel_animator *animator, const reel_player_ref *player,
                              reel_player_state *state);

#endif
