#include "systems/playback/root_motion.h"

#include "lib/support/float_mode.h"

void reel_root_motion_step(const reel_scene *scene, reel_root_motion *root,
                           const reel_travel *travel)
{
    root->step = reel_root_path_of(travel);
    root->step.shares = root->clock.shares;
    root->stepped_in = scene->clock.advances;
}

void reel_root_motion_follow(const reel_scene *scene, reel_root_motion *root)
{
    if (root->followed_in == scene->clock.advances)
        return;
    root->followed_in = scene->clock.advances;
    const reel_ticks before = reel_host_clock_before(&scene->clock, 1);
    if (root->clock.until <= before)
        return;
    if (before > root->clock.anchor)
        reel_playhead_step(&root->clock.playhead, before - root->clock.anchor);
    root->clock.anchor = before;
    if (reel_trailing_clock_move(&root->clock, scene->clock.now, &root->step))
        root->stepped_in = scene->clock.advances;
}

void reel_trailing_clock_copy(const reel_scene *scene, const reel_player_ref *player,
                              reel_trailing_clock *copy)
{
    copy->playhead = player->clock->playhead;
    copy->anchor = scene->clock.now;
    if (player->data->is_blend_space)
        copy->shares = REEL_PEEK(scene, blend_point, player->entity)->shares;
    copy->until =
        player->clock->is_running ? reel_fade_stop_time(reel_running_fade(scene, player)) : 0;
}

void reel_root_motion_copy_clock(const reel_scene *scene, const reel_player_ref *player)
{
    reel_root_motion *root = REEL_GET(scene, root_motion, player->entity);
    reel_trailing_clock_copy(scene, player, &root->clock);
    root->followed_in = scene->clock.advances;
}

void reel_root_motion_forget(const reel_scene *scene, reel_entity player)
{
    reel_root_motion *root = REEL_GET(scene, root_motion, player);
    if (root)
        root->cache = (reel_root_cache){0};
    reel_motion_source *source = REEL_GET(scene, motion_source, player);
    if (source)
        source->cache = (reel_root_cache){0};
    reel_clip_roots *roots = REEL_GET(scene, clip_roots, player);
    if (roots)
        *roots = (reel_clip_roots){0};
}

bool reel_root_motion_measure(reel_animator *animator, const reel_player_ref *player,
                              reel_player_state *state)
{
    const reel_scene *scene = &animator->scene;
    reel_root_motion *root = REEL_GET(scene, root_motion, player->entity);
    reel_fetch_all_ahead(root, sizeof *root);
    reel_root_motion_follow(scene, root);
    if (root->stepped_in != scene->clock.advances)
        return true;
    const reel_revision *revision = reel_player_revision(player->data);
    const reel_root_reader reader = {
        .evaluator = &animator->motion_evaluator,
        .revision = revision,
        .timeline = player->data->timeline,
        .node = root->node,
        .mask = reel_player_mask_in(scene, player->entity, revision->layout),
        .cache = &root->cache,
        .clip_caches = reel_player_clip_caches(scene, player)};
    const reel_float_mode mode = reel_float_mode_enter();
    reel_placement step;
    const bool is_measured = reel_root_measure(&reader, &root->step, &step);
    if (is_measured)
        reel_motion_export(&step, state->root_translation, state->root_rotation);
    reel_float_mode_leave(mode);
    return is_measured;
}
