#include "systems/stages/root_motion.h"

#include "lib/support/float_mode.h"
#include "systems/compiled/property.h"
#include "systems/pose/euler.h"

enum {
    TRANSLATION,
    ROTATION,
    PARTS
};

typedef struct root_reader {
    reel_animator *animator;
    const reel_player_ref *player;
    reel_root_motion *root;
} root_reader;

void reel_root_motion_step(const reel_scene *scene, reel_root_motion *root, reel_travel travel)
{
    root->step = travel;
    root->stepped_in = scene->clock.advances;
}

void reel_root_motion_follow(const reel_scene *scene, reel_root_motion *root)
{
    if (root->followed_in == scene->clock.advances)
        return;
    root->followed_in = scene->clock.advances;
    const reel_ticks before = reel_host_clock_before(&scene->clock, 1);
    if (root->until <= before)
        return;
    if (before > root->anchor)
        reel_playhead_step(&root->playhead, before - root->anchor);
    root->anchor = reel_earlier(scene->clock.now, root->until);
    if (!root->playhead.finished)
        reel_root_motion_step(scene, root,
                              reel_playhead_advance(&root->playhead, root->anchor - before));
}

void reel_root_motion_rejoin(const reel_scene *scene, const reel_player_ref *player)
{
    reel_root_motion *root = REEL_GET(scene, root_motion, player->entity);
    root->playhead = player->clock->playhead;
    root->anchor = scene->clock.now;
    root->followed_in = scene->clock.advances;
    root->until =
        player->clock->is_running ? reel_fade_stop_time(reel_running_fade(scene, player)) : 0;
}

void reel_root_motion_forget(reel_root_motion *root)
{
    if (root) {
        root->known[0].time = root->known[1].time = -1;
        root->steady = REEL_NO_SPAN;
    }
}

/* Whether the root has both properties, in the shapes that a node's have. */
static bool find_properties(const reel_layout *layout, const char *node, uint32_t indexes[PARTS])
{
    const uint32_t target = reel_layout_find_target(layout, node);
    if (target == REEL_NO_INDEX)
        return false;
    indexes[TRANSLATION] = reel_layout_find_property(layout, target, "translation");
    indexes[ROTATION] = reel_layout_find_property(layout, target, "rotation");
    return indexes[TRANSLATION] != REEL_NO_INDEX && indexes[ROTATION] != REEL_NO_INDEX &&
           layout->properties[indexes[TRANSLATION]].kind == REEL_BLOCK_VECTOR &&
           (layout->properties[indexes[ROTATION]].kind == REEL_BLOCK_ROTATION ||
            layout->properties[indexes[ROTATION]].euler != REEL_EULER_NONE);
}

/* Where one plain section gives each property, its keys are the answer for as long as it applies.
 */
static void find_sources(reel_root_motion *root, const reel_evaluator *evaluator,
                         const reel_layout_property properties[PARTS])
{
    const reel_walk *walk = &evaluator->walk;
    root->steady = REEL_NO_SPAN;
    root->sources[TRANSLATION] = root->sources[ROTATION] = (reel_root_source){0};
    for (size_t at = 0; at < walk->visits.count; at++)
        if (walk->visits.items[at].entry->kind == REEL_ENTRY_SEQUENCE)
            return;
    for (size_t at = 0; at < evaluator->router.routes.count; at++) {
        const reel_route *route = &evaluator->router.routes.items[at];
        const reel_visit *visit = &walk->visits.items[route->visit];
        const reel_group_channel *channel = &visit->entry->group->channels[route->channel];
        const bool turns =
            reel_route_moves(&evaluator->router, route)->destination >= properties[ROTATION].offset;
        if (root->sources[turns].curve || !visit->entry->plain_weight || visit->entry->kept ||
            visit->weight * route->share != 1 || visit->blend != REEL_BLEND_ABSOLUTE ||
            channel->kind == REEL_BLOCK_SCALAR || channel->euler != REEL_EULER_NONE)
            return;
        root->sources[turns] = (reel_root_source){channel->curve, visit->entry->start};
    }
    root->steady = walk->steady;
}

static bool evaluate(const root_reader *reader, reel_ticks time, reel_root_pose *pose)
{
    reel_scene *scene = &reader->animator->scene;
    reel_evaluator *evaluator = &reader->animator->evaluator;
    const reel_player_data *player = reader->player->data;
    const reel_walk_start start = {reel_player_revision(player), player->timeline, time, 1, 1};
    const reel_layout *layout = start.revision->layout;
    const reel_route_rules rules = {.mask =
                                        reel_player_mask_in(scene, reader->player->entity, layout),
                                    .root_motion = REEL_NO_INDEX};
    uint32_t indexes[PARTS];
    reel_layout_property properties[PARTS];
    uint32_t floats = 0;
    *pose = REEL_NO_MOTION;
    if (start.timeline == REEL_NO_INDEX || !find_properties(layout, reader->root->node, indexes))
        return true;
    if (!reel_walk_run(&scene->allocator, &evaluator->walk, &start) ||
        !reel_evaluator_select(&scene->allocator, evaluator, layout, indexes, properties, PARTS,
                               &floats) ||
        !reel_evaluator_route(&scene->allocator, evaluator, &rules) ||
        !reel_evaluator_reserve(&scene->allocator, evaluator, floats))
        return false;
    for (size_t at = 0; at < PARTS; at++)
        reel_property_copy(&properties[at], evaluator->base, &layout->properties[indexes[at]],
                           layout->base);
    reel_evaluator_blend(evaluator, scene->kernels, 0, evaluator->router.routes.count);
    reel_property_export(&properties[TRANSLATION], evaluator->buffers.pose, pose->translation);
    reel_property_export(&properties[ROTATION], evaluator->buffers.pose, pose->rotation);
    if (properties[ROTATION].euler != REEL_EULER_NONE)
        reel_euler_to_rotation((float[]){pose->rotation[0], pose->rotation[1], pose->rotation[2]},
                               properties[ROTATION].euler, pose->rotation);
    find_sources(reader->root, evaluator, properties);
    reader->root->rest = *pose;
    return true;
}

static bool read_root(void *context, reel_ticks time, reel_root_pose *pose)
{
    const root_reader *reader = context;
    reel_root_motion *root = reader->root;
    for (size_t at = 0; at < 2; at++) {
        if (root->known[at].time == time) {
            *pose = root->known[at].pose;
            return true;
        }
    }
    if (reel_span_holds(root->steady, time)) {
        *pose = root->rest;
        float *const parts[PARTS] = {pose->translation, pose->rotation};
        for (size_t at = 0; at < PARTS; at++)
            if (root->sources[at].curve)
                reel_curve_sample(root->sources[at].curve, time - root->sources[at].start,
                                  parts[at]);
    } else if (!evaluate(reader, time, pose)) {
        return false;
    }
    root->known[1] = root->known[0];
    root->known[0] = (reel_root_sample){time, *pose};
    return true;
}

bool reel_root_motion_measure(reel_animator *animator, const reel_player_ref *player,
                              reel_root_pose *motion)
{
    const reel_scene *scene = &animator->scene;
    root_reader reader = {animator, player, REEL_GET(scene, root_motion, player->entity)};
    reel_fetch_ahead(reader.root);
    reel_fetch_ahead(&reader.root->step);
    reel_fetch_ahead(reader.root->known);
    reel_fetch_ahead(&reader.root->steady);
    reel_root_motion_follow(scene, reader.root);
    *motion = REEL_NO_MOTION;
    if (reader.root->stepped_in != scene->clock.advances)
        return true;
    const reel_float_mode mode = reel_float_mode_enter();
    const bool is_measured = reel_measure_motion(&reader.root->step, read_root, &reader, motion);
    reel_float_mode_leave(mode);
    return is_measured;
}
