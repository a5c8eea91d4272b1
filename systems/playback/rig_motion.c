#include "systems/playback/rig_motion.h"

#include "lib/support/float_mode.h"
#include "systems/playback/root_motion.h"
#include "systems/scene/rig.h"

reel_root_choice reel_rig_motion_held(const reel_scene *scene, reel_entity rig,
                                      const reel_layout *layout)
{
    const reel_rig_motion *motion = REEL_PEEK(scene, rig_motion, rig);
    const uint32_t target =
        motion && motion->node ? reel_layout_find_node_target(layout, motion->node) : REEL_NO_INDEX;
    return (reel_root_choice){.target = target, .axes = target != REEL_NO_INDEX ? motion->axes : 0};
}

void reel_rig_motion_copy_clock(const reel_scene *scene, const reel_player_ref *player)
{
    reel_motion_source *source = REEL_GET(scene, motion_source, player->entity);
    const reel_fade *fade = reel_running_fade(scene, player);
    reel_trailing_clock_copy(scene, player, &source->clock);
    source->fade = fade ? *fade : (reel_fade){.to = player->clock->weight};
    source->takes_part =
        player->data->playback != REEL_STOPPED && player->data->timeline != REEL_NO_INDEX;
}

/* The greater of a mask's weights for the node's translation and its rotation. */
static float share_under_mask(const reel_scene *scene, const reel_player_ref *player,
                              const char *node)
{
    const reel_layout *layout = reel_player_revision(player->data)->layout;
    if (!reel_player_mask_in(scene, player->entity, layout))
        layout = reel_rig_peek(scene, player->rig)->version->asset->latest_layout->layout;
    const reel_layout_mask *mask = reel_player_mask_in(scene, player->entity, layout);
    const uint32_t target = reel_layout_find_node_target(layout, node);
    if (!mask || target == REEL_NO_INDEX)
        return 1;
    const float moves =
        reel_mask_weight(mask, reel_layout_find_property(layout, target, "translation"));
    const float turns =
        reel_mask_weight(mask, reel_layout_find_property(layout, target, "rotation"));
    return moves > turns ? moves : turns;
}

static bool blends_after(const reel_motion_term *term, int32_t layer, uint64_t started)
{
    return term->layer != layer ? term->layer > layer : term->data->started > started;
}

/* Lists the players that take part, in the order of blending. */
static bool list_terms(reel_animator *animator, reel_entity rig, const reel_rig_motion *motion)
{
    const reel_scene *scene = &animator->scene;
    reel_motion_term_list *terms = &animator->motion_terms;
    terms->count = 0;
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);) {
        reel_motion_source *source = REEL_GET(scene, motion_source, player.entity);
        if (!source || !source->takes_part)
            continue;
        if (!REEL_ARRAY_RESERVE(&scene->allocator, terms, terms->count + 1))
            return false;
        const bool is_layered = player.data->is_layered;
        const reel_player_layer *own =
            is_layered ? REEL_PEEK(scene, player_layer, player.entity) : NULL;
        const int32_t layer = own ? own->layer : 0;
        reel_motion_term *term = &terms->items[terms->count++];
        for (; term > terms->items && blends_after(term - 1, layer, player.data->started); term--)
            *term = term[-1];
        term->data = player.data;
        term->source = source;
        reel_fetch_all_ahead(source, sizeof *source);
        term->clip_caches = reel_player_clip_caches(scene, &player);
        if (term->clip_caches)
            reel_fetch_all_ahead(term->clip_caches, sizeof(reel_clip_roots));
        term->share = is_layered ? share_under_mask(scene, &player, motion->node) : 1;
        term->layer = layer;
        term->blend = own ? own->blend : REEL_BLEND_ABSOLUTE;
    }
    return true;
}

/* Gives a term the step of its path and its weight at a moment: none, unless it animates the node.
 */
static bool measure_term(reel_animator *animator, const reel_rig_motion *motion, reel_ticks time,
                         reel_motion_term *term)
{
    reel_motion_source *source = term->source;
    const float weight = reel_fade_weight(&source->fade, time);
    const reel_root_reader reader = {.evaluator = &animator->motion_evaluator,
                                     .revision = reel_player_revision(term->data),
                                     .timeline = term->data->timeline,
                                     .node = motion->node,
                                     .axes = motion->axes,
                                     .cache = &source->cache,
                                     .clip_caches = term->clip_caches};
    term->weight = reel_weight_bounded(__builtin_fabsf(weight) * term->share);
    if (term->weight == 0)
        return true;
    if (!reel_root_measure(&reader, &term->path, &term->step))
        return false;
    if (weight < 0)
        reel_placement_between(&term->step, &REEL_NO_MOVE, &term->step);
    term->weight = source->cache.is_animated ? term->weight : 0;
    return true;
}

/* An additive or an override term, which comes after its layer's mix. */
static void lay_over(const reel_motion_term *term, reel_placement *blended)
{
    reel_placement_mix mix = {0};
    reel_placement added = REEL_NO_MOVE;
    reel_placement_mix_add(&mix, &term->step, term->weight < 1 ? term->weight : 1);
    reel_placement_mix_finish(&mix, term->blend == REEL_BLEND_OVERRIDE ? blended : &added);
    if (term->blend == REEL_BLEND_OVERRIDE)
        return;
    for (size_t c = 0; c < 3; c++)
        added.translation[c] = term->step.translation[c] * term->weight;
    reel_placement_compose(blended, &added, blended);
}

/* Adds the terms' paths, at the weights of a moment, to `gathered`. */
static bool blend_terms(reel_animator *animator, const reel_rig_motion *motion, reel_ticks time,
                        reel_placement *gathered)
{
    reel_motion_term *term = animator->motion_terms.items;
    reel_placement blended = REEL_NO_MOVE;
    if (animator->motion_terms.count == 1 && term->share == 1 &&
        term->blend == REEL_BLEND_ABSOLUTE && reel_fade_weight(&term->source->fade, time) == 1) {
        if (!measure_term(animator, motion, time, term))
            return false;
        if (term->weight > 0)
            reel_placement_compose(gathered, &term->step, gathered);
        return true;
    }
    for (size_t first = 0, end = 0; first < animator->motion_terms.count; first = end) {
        reel_placement_mix mix = {0};
        for (; end < animator->motion_terms.count && term[end].layer == term[first].layer; end++) {
            if (!measure_term(animator, motion, time, &term[end]))
                return false;
            if (term[end].weight > 0 && term[end].blend <= REEL_BLEND_RELATIVE)
                reel_placement_mix_add(&mix, &term[end].step, term[end].weight);
        }
        if (mix.weight > 0)
            reel_placement_mix_finish(&mix, &blended);
        for (size_t at = first; at < end; at++)
            if (term[at].weight > 0 && term[at].blend > REEL_BLEND_RELATIVE)
                lay_over(&term[at], &blended);
    }
    reel_placement_compose(gathered, &blended, gathered);
    return true;
}

static reel_root_path still_path(const reel_trailing_clock *clock)
{
    const reel_ticks time = reel_playhead_time(&clock->playhead);
    return (reel_root_path){.start = time, .end = time, .shares = clock->shares};
}

/* Goes on to `time`, or to the end of a fade if that comes first. Weights are those of the middle,
 * so a straight fade of a steady walk covers the same ground in steps of any size. */
static bool gather_toward(reel_animator *animator, reel_rig_motion *motion, reel_ticks time)
{
    const reel_motion_term_list *terms = &animator->motion_terms;
    for (size_t at = 0; at < terms->count; at++) {
        const reel_fade *fade = &terms->items[at].source->fade;
        if (fade->start + fade->duration > motion->time)
            time = reel_earlier(time, fade->start + fade->duration);
    }
    for (size_t at = 0; at < terms->count; at++) {
        reel_motion_term *term = &terms->items[at];
        term->moved = term->source->clock;
        if (!reel_trailing_clock_move(&term->moved, time, &term->path))
            term->path = still_path(&term->moved);
    }
    if (!blend_terms(animator, motion, motion->time + (time - motion->time) / 2, &motion->gathered))
        return false;
    for (size_t at = 0; at < terms->count; at++)
        terms->items[at].source->clock = terms->items[at].moved;
    motion->time = time;
    return true;
}

bool reel_rig_motion_gather(reel_animator *animator, reel_entity rig)
{
    const reel_host_clock *clock = &animator->scene.clock;
    reel_rig_motion *motion = REEL_GET(&animator->scene, rig_motion, rig);
    if (!motion || !motion->node || motion->advances == clock->advances)
        return true;
    reel_fetch_all_ahead(motion, sizeof *motion);
    if (clock->advances - motion->advances > REEL_REMEMBERED_STEPS)
        motion->advances = clock->advances - REEL_REMEMBERED_STEPS;
    const reel_float_mode mode = reel_float_mode_enter();
    bool is_whole = list_terms(animator, rig, motion);
    while (is_whole && motion->advances != clock->advances) {
        const reel_ticks time =
            reel_host_clock_before(clock, (uint32_t)(clock->advances - motion->advances - 1));
        if (motion->time < time)
            is_whole = gather_toward(animator, motion, time);
        motion->advances += motion->time == time;
    }
    reel_float_mode_leave(mode);
    return is_whole;
}

bool reel_rig_motion_after(reel_animator *animator, const reel_player_ref *player,
                           const reel_travel *travel, reel_placement *gathered)
{
    const reel_rig_motion *motion = REEL_PEEK(&animator->scene, rig_motion, player->rig);
    if (!list_terms(animator, player->rig, motion))
        return false;
    for (size_t at = 0; at < animator->motion_terms.count; at++) {
        reel_motion_term *term = &animator->motion_terms.items[at];
        term->path = term->data == player->data ? reel_root_path_of(travel)
                                                : still_path(&term->source->clock);
        term->path.shares = term->source->clock.shares;
    }
    *gathered = motion->gathered;
    return blend_terms(animator, motion, motion->time, gathered);
}
