/* A player of a blend space: its clips' shares, its pace, and whose events it fires. Each of these
 * is for a player that has a reel_blend_point. */
#ifndef REEL_PLAYBACK_BLEND_POINT_H
#define REEL_PLAYBACK_BLEND_POINT_H

#include "systems/playback/animator.h"
#include "systems/scene/blend_space.h"

/* Works out its shares from its parameters, and its playhead's rate from those. */
void reel_blend_point_move(reel_blend_point *point, const reel_player_ref *player);

/* The same when it is new or its document was edited, which may have renumbered the clips. */
void reel_blend_point_renew(const reel_scene *scene, const reel_player_ref *player);

/* Makes the shares of its frame those that the next update shows. */
void reel_blend_point_show(const reel_scene *scene, const reel_player_ref *player);

/* Sets the rate of a blend space's playhead. `rate` is the host's, before the clips scale it. */
void reel_blend_point_set_rate(reel_blend_point *point, const reel_player_data *player,
                               reel_playhead *playhead, reel_ratio rate);

/* The rate that the host knows of. */
reel_ratio reel_blend_point_rate(const reel_blend_point *point, const reel_playhead *playhead);

/* Whether an event that the sweep met fires. `*leader` goes over to the heaviest clip as soon as no
 * event would be doubled or lost by that. */
bool reel_blend_point_fires(const reel_blend_point *point, const reel_player_data *player,
                            const reel_hit *hit, int direction, uint8_t *leader);

#endif
