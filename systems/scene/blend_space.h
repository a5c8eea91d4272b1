/* The components of a player whose sequence is a blend space. */
#ifndef REEL_SCENE_BLEND_SPACE_H
#define REEL_SCENE_BLEND_SPACE_H

#include "systems/scene/player.h"

/* Where the player is in its space. */
typedef struct reel_blend_point {
    reel_shares shown;  /* by the update under way */
    reel_shares shares; /* at its parameters */
    reel_shares held;   /* with its reel_held_frame */
    float parameters[2];
    /* The size of the rate that it was given. Its playhead's has the sign, and the clips' pace. */
    reel_ratio rate;
    uint8_t leader;      /* the clip whose events fire */
    bool has_parameters; /* the host has set them; until then they are the document's */
} reel_blend_point;

/* On the part for one of its clips, in place of a reel_sub_sequence. */
typedef struct reel_clip {
    reel_ticks duration;
    uint32_t index;
} reel_clip;

/* What is known of the roots of the clips that count. */
typedef struct reel_clip_roots {
    reel_clip_cache clips[REEL_MIXED_CLIPS];
} reel_clip_roots;

/* NULL unless its sequence is there, and is a blend space. */
static inline const reel_blend_space *reel_player_blend_space(const reel_player_data *player)
{
    return player->is_blend_space && player->timeline != REEL_NO_INDEX
               ? reel_player_revision(player)->timelines[player->timeline]->blend_space
               : NULL;
}

#endif
