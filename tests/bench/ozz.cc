// ozz-animation, driven as its manual recommends: a sampling context for each instance and layer,
// then its blending job if there are several layers, and its local-to-model job. All instances
// share the buffers in between, so those stay in the cache. Widgets use its float tracks.
#include "tests/bench/bench.h"
#include "tests/bench/model.h"

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/raw_track.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/offline/track_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/animation/runtime/track.h>
#include <ozz/animation/runtime/track_sampling_job.h>
#include <ozz/base/containers/vector.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>

#include <cstdlib>
#include <memory>

namespace
{

namespace anim = ozz::animation;
namespace math = ozz::math;
using anim::offline::RawAnimation;
using anim::offline::RawSkeleton;

constexpr float kScrubIframeSeconds = 0.25F;

math::Float3 float3(const float *v)
{
    return {v[0], v[1], v[2]};
}

math::Quaternion quaternion(const float *v)
{
    return {v[0], v[1], v[2], v[3]};
}

math::Transform rest_of(const bench_node &node)
{
    math::Transform rest = {float3(node.rest[BENCH_TRANSLATION]),
                            quaternion(node.rest[BENCH_ROTATION]), float3(node.rest[BENCH_SCALE])};
    if (node.fixed) {
        math::Float4x4 matrix;
        memcpy(&matrix, node.matrix, sizeof matrix);
        BENCH_CHECK(math::ToAffine(matrix, &rest), "ozz cannot take a node's matrix apart");
    }
    return rest;
}

void add_children(const bench_model &model, int32_t parent, RawSkeleton::Joint::Children &children)
{
    for (size_t n = 0; n < model.node_count; n++) {
        if (model.nodes[n].parent != parent)
            continue;
        children.emplace_back();
        children.back().transform = rest_of(model.nodes[n]);
        add_children(model, static_cast<int32_t>(n), children.back().children);
    }
}

template <typename Keys, typename Value>
void add_keys(const bench_channel &channel, Value rest, Value (*read)(const float *), Keys &keys)
{
    for (size_t k = 0; k < channel.key_count; k++)
        keys.push_back({channel.times[k], read(channel.values + k * sizeof rest / sizeof(float))});
    if (keys.empty())
        keys.push_back({0, rest});
}

class Peer
{
  public:
    Peer(const bench_show &show, const bench_model &model)
        : show_(show), model_(model), clocks_(bench_start_clocks(&show), std::free)
    {
        if (model.node_count > 0)
            build_characters();
        else
            build_widgets();
    }

    void frame()
    {
        const reel_ticks step = bench_frame_step(&show_);
        bool ran = true;
        for (size_t instance = 0; instance < show_.instances; instance++)
            ran &= skeleton_ ? pose_character(instance, step) : sample_widget(instance, step);
        frames_++;
        BENCH_CHECK(ran, "an ozz job failed");
    }

    const float *result(size_t instance) const
    {
        return skeleton_ ? reinterpret_cast<const float *>(&matrices_[instance * result_size()])
                         : &values_[instance * model_.channel_count];
    }

  private:
    size_t result_size() const
    {
        return model_.node_count + (show_.inverse_binds ? 1 : 0);
    }

    void build_characters()
    {
        RawSkeleton raw;
        add_children(model_, -1, raw.roots);
        skeleton_ = anim::offline::SkeletonBuilder()(raw);
        BENCH_CHECK(skeleton_, "ozz refused the skeleton");
        for (size_t c = 0; c < model_.clip_count; c++)
            build_animation(model_.clips[c]);
        contexts_.reset(new anim::SamplingJob::Context[show_.instances * show_.layers]);
        for (size_t i = 0; i < show_.instances * show_.layers; i++)
            contexts_[i].Resize(skeleton_->num_joints());
        for (auto &pose : poses_)
            pose.resize(static_cast<size_t>(skeleton_->num_soa_joints()));
        matrices_.resize(show_.instances * result_size(), math::Float4x4::identity());
        if (show_.inverse_binds)
            build_game();
    }

    void build_game()
    {
        model_space_.resize(model_.node_count);
        binds_.resize(model_.node_count);
        memcpy(binds_.data(), show_.inverse_binds, binds_.size() * sizeof(math::Float4x4));
        roots_.resize(show_.instances * show_.layers);
        for (size_t instance = 0; instance < show_.instances; instance++) {
            BENCH_CHECK(pose_character(instance, 0), "an ozz job failed");
            matrices_[(instance + 1) * result_size() - 1] = math::Float4x4::identity();
        }
    }

    // Holds the root of a sampled pose in place, and gives its step on the ground. The root is read
    // from the pose, which is cheaper than sampling motion tracks. Each clip ends as it begins.
    static math::Transform take_step(math::SoaTransform &pose, math::Transform &last)
    {
        math::SoaQuaternion &lanes = pose.rotation;
        const math::Quaternion whole = {math::GetX(lanes.x), math::GetX(lanes.y),
                                        math::GetX(lanes.z), math::GetX(lanes.w)};
        const math::Transform now = {
            {math::GetX(pose.translation.x), 0, math::GetX(pose.translation.z)},
            Normalize(math::Quaternion(0, whole.y, 0, whole.w)),
            math::Float3::one()};
        const math::Quaternion left = Conjugate(now.rotation) * whole;
        const auto set = [](math::SimdFloat4 &row, float value) {
            row = math::SetX(row, math::simd_float4::LoadX(value));
        };
        set(pose.translation.x, 0);
        set(pose.translation.z, 0);
        set(lanes.x, left.x);
        set(lanes.y, left.y);
        set(lanes.z, left.z);
        set(lanes.w, left.w);
        const math::Quaternion back = Conjugate(last.rotation);
        const math::Transform step = {TransformVector(back, now.translation - last.translation),
                                      back * now.rotation, now.scale};
        last = now;
        return step;
    }

    void move_character(size_t instance, const float *weights)
    {
        math::Transform mix = {math::Float3::zero(), {0, 0, 0, 0}, math::Float3::one()};
        for (size_t layer = 0; layer < show_.layers; layer++) {
            const math::Transform step =
                take_step(poses_[layer][0], roots_[instance * show_.layers + layer]);
            mix.translation = mix.translation + step.translation * weights[layer];
            mix.rotation = mix.rotation + step.rotation * weights[layer];
        }
        mix.rotation = Normalize(mix.rotation);
        math::Float4x4 &place = matrices_[(instance + 1) * result_size() - 1];
        place = place * math::Float4x4::FromAffine(math::simd_float4::Load3PtrU(&mix.translation.x),
                                                   math::simd_float4::LoadPtrU(&mix.rotation.x),
                                                   math::simd_float4::one());
    }

    void build_animation(const bench_clip &clip)
    {
        RawAnimation raw;
        raw.duration = clip.duration;
        raw.tracks.resize(model_.node_count);
        for (size_t n = 0; n < model_.node_count; n++) {
            const bench_channel *paths = clip.channels + n * BENCH_PATHS;
            const math::Transform rest = rest_of(model_.nodes[n]);
            add_keys(paths[BENCH_TRANSLATION], rest.translation, float3,
                     raw.tracks[n].translations);
            add_keys(paths[BENCH_ROTATION], rest.rotation, quaternion, raw.tracks[n].rotations);
            add_keys(paths[BENCH_SCALE], rest.scale, float3, raw.tracks[n].scales);
        }
        anim::offline::AnimationBuilder builder;
        builder.iframe_interval = show_.scrub ? kScrubIframeSeconds : 0;
        animations_.push_back(builder(raw));
        BENCH_CHECK(animations_.back(), "ozz refused a clip");
    }

    void build_widgets()
    {
        for (const bench_clip *clip = model_.clips; clip < model_.clips + model_.clip_count;
             clip++) {
            for (size_t c = 0; c < model_.channel_count; c++) {
                const bench_channel &channel = clip->channels[c];
                anim::offline::RawFloatTrack raw;
                for (size_t k = 0; k < channel.key_count; k++)
                    raw.keyframes.push_back({anim::offline::RawTrackInterpolation::kLinear,
                                             channel.times[k] / clip->duration, channel.values[k]});
                tracks_.push_back(anim::offline::TrackBuilder()(raw));
                BENCH_CHECK(tracks_.back(), "ozz refused a track");
            }
        }
        values_.resize(show_.instances * model_.channel_count);
    }

    float step_ratio(size_t index, reel_ticks step)
    {
        bench_clock &clock = clocks_[index];
        return static_cast<float>(bench_clock_step(&clock, step)) /
               static_cast<float>(clock.duration);
    }

    bool pose_character(size_t instance, reel_ticks step)
    {
        bool ran = true;
        anim::BlendingJob::Layer layers[BENCH_MOST_LAYERS];
        const bool is_game = show_.inverse_binds;
        float weights[BENCH_MOST_LAYERS];
        memcpy(weights, show_.weights, sizeof weights);
        if (is_game)
            bench_steer(instance, frames_, weights);
        float ratio = 0;
        for (size_t layer = 0; layer < show_.layers; layer++) {
            anim::SamplingJob sampling;
            sampling.animation = animations_[layer].get();
            sampling.context = &contexts_[instance * show_.layers + layer];
            ratio =
                is_game && layer > 0 ? ratio : step_ratio(instance * show_.layers + layer, step);
            sampling.ratio = ratio;
            sampling.output = ozz::make_span(poses_[layer]);
            ran &= sampling.Run();
            layers[layer].transform = sampling.output;
            layers[layer].weight = weights[layer];
        }
        if (is_game)
            move_character(instance, weights);

        anim::LocalToModelJob to_model;
        to_model.input = ozz::make_span(poses_[0]);
        if (show_.layers > 1) {
            anim::BlendingJob blending;
            blending.layers = {layers, show_.layers};
            blending.rest_pose = skeleton_->joint_rest_poses();
            blending.output = ozz::make_span(poses_[BENCH_MOST_LAYERS]);
            ran &= blending.Run();
            to_model.input = blending.output;
        }
        to_model.skeleton = skeleton_.get();
        math::Float4x4 *results = &matrices_[instance * result_size()];
        to_model.output = {is_game ? model_space_.data() : results, model_.node_count};
        ran &= to_model.Run();
        for (size_t joint = 0; joint < binds_.size(); joint++)
            results[joint] = model_space_[joint] * binds_[joint];
        return ran;
    }

    bool sample_widget(size_t instance, reel_ticks step)
    {
        bool ran = true;
        const size_t channels = model_.channel_count;
        const auto *tracks = &tracks_[instance % model_.clip_count * channels];
        anim::FloatTrackSamplingJob sampling;
        sampling.ratio = step_ratio(instance, step);
        for (size_t c = 0; c < channels; c++) {
            sampling.track = tracks[c].get();
            sampling.result = &values_[instance * channels + c];
            ran &= sampling.Run();
        }
        return ran;
    }

    const bench_show &show_;
    const bench_model &model_;
    std::unique_ptr<bench_clock[], void (*)(void *)> clocks_;

    ozz::unique_ptr<anim::Skeleton> skeleton_;
    ozz::vector<ozz::unique_ptr<anim::Animation>> animations_;
    std::unique_ptr<anim::SamplingJob::Context[]> contexts_;
    ozz::vector<math::SoaTransform> poses_[BENCH_MOST_LAYERS + 1];
    ozz::vector<math::Float4x4> matrices_;

    size_t frames_ = 0;
    ozz::vector<math::Float4x4> model_space_, binds_;
    ozz::vector<math::Transform> roots_;

    ozz::vector<ozz::unique_ptr<anim::FloatTrack>> tracks_;
    ozz::vector<float> values_;
};

} // namespace

// It keeps keys in 16 bits and interpolates rotations along the chord, hence the tolerance.
const bench_peer bench_ozz = {
    "ozz",
    0.05,
    true,
    [](const bench_show *show, const bench_model *model) -> void * {
        return new Peer(*show, *model);
    },
    [](void *peer) { static_cast<Peer *>(peer)->frame(); },
    [](void *peer, size_t instance) { return static_cast<Peer *>(peer)->result(instance); },
    [](void *peer) { delete static_cast<Peer *>(peer); }};
