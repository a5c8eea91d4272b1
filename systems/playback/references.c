#include "systems/playback/references.h"

#include "lib/support/float_mode.h"
#include "systems/scene/rig.h"

static reel_reference *evaluate(reel_scene *scene, const reel_revision *revision,
                                const reel_player_layer *layer)
{
    reel_evaluator *evaluator = &scene->evaluator;
    const uint32_t timeline = reel_revision_find(revision, layer->reference);
    const size_t pose_bytes = reel_pose_bytes(revision->layout);
    const bool is_base = timeline == REEL_NO_INDEX || pose_bytes == 0;
    const reel_float_mode mode = reel_float_mode_enter();
    const bool has_run =
        is_base ||
        (reel_evaluator_begin(evaluator, revision->layout) &&
         reel_evaluator_route(evaluator, reel_walk_at(revision, timeline, layer->reference_time)) &&
         reel_evaluator_blend(evaluator, REEL_ALL_ROUTES));
    reel_float_mode_leave(mode);
    const size_t bytes = reel_align_up(sizeof(reel_reference) + pose_bytes, REEL_CACHE_LINE);
    reel_reference *made = has_run ? reel_slabs_take(&scene->slabs, bytes) : NULL;
    if (made)
        *made = (reel_reference){.users = 1, .bytes = bytes};
    if (made && pose_bytes > 0)
        memcpy(made->values, is_base ? revision->layout->base : evaluator->rigs.items->pose.values,
               pose_bytes);
    return made;
}

static bool has_key(const reel_reference *reference, const struct reel_reference_key *key)
{
    return reference && memcmp(&reference->key, key, sizeof *key) == 0;
}

bool reel_reference_find(reel_scene *scene, const reel_asset_version *version,
                         const reel_player_layer *layer, reel_reference **pose)
{
    const struct reel_reference_key key = {version->serial, layer->reference.id,
                                           layer->reference_time};
    if (has_key(*pose, &key))
        return true;
    reel_reference **recent =
        &scene->references[reel_hash_bytes(0, &key, sizeof key) % REEL_RECENT_REFERENCES];
    if (!has_key(*recent, &key)) {
        reel_reference *made = evaluate(scene, version->revision, layer);
        if (!made)
            return false;
        made->key = key;
        reel_reference_release(scene, *recent);
        *recent = made;
    }
    reel_reference_release(scene, *pose);
    *pose = *recent;
    (*pose)->users++;
    return true;
}
