/* A player's components in a snapshot. What a plan works out from them is left out. */
#include "systems/archive/archive.h"
#include "systems/playback/root_motion.h"
#include "systems/scene/island.h"

/* NULL if an edit has removed the sequence. */
static const reel_timeline *timeline_of(const reel_archive *archive)
{
    const uint32_t index = archive->data.timeline;
    return index != REEL_NO_INDEX ? archive->asset->latest->revision->timelines[index] : NULL;
}

static reel_ticks duration_of(const reel_archive *archive)
{
    return timeline_of(archive) ? timeline_of(archive)->duration : REEL_TICKS_MAX;
}

static void transfer_player_data(reel_archive *archive, void *own)
{
    const uint32_t flushes = archive->scene->clock.flushes;
    reel_player_data *data = &archive->data;
    REEL_ARCHIVE(archive, data->started);
    data->playback = reel_archive_choice(archive, data->playback, REEL_FINISHED);
    data->visibility = reel_archive_choice(archive, data->visibility, REEL_HIDDEN_FROZEN);
    data->framed_in = flushes - reel_archive_choice(archive, data->framed_in != flushes, 1);
    REEL_ARCHIVE_FLAG(archive, data->has_frame);
    REEL_ARCHIVE_FLAG(archive, data->is_slowed);
    REEL_ARCHIVE_FLAG(archive, data->is_destroyed);
    REEL_ARCHIVE_FLAG(archive, data->is_turned);
    REEL_ARCHIVE_FLAG(archive, data->is_stand_in);
    REEL_ARCHIVE_FLAG(archive, data->is_fading);
    REEL_ARCHIVE_FLAG(archive, data->has_root_motion);
    REEL_ARCHIVE_FLAG(archive, data->is_layered);
    REEL_ARCHIVE_FLAG(archive, data->is_blend_space);
    data->moves_rig = archive->rig_has_motion;
    reel_archive_check(archive, data->started < INT64_MAX &&
                                    (data->playback == REEL_STOPPED || !data->is_destroyed) &&
                                    (data->playback != REEL_STOPPED || !data->has_frame) &&
                                    (!timeline_of(archive) ||
                                     !timeline_of(archive)->blend_space == !data->is_blend_space));
    if (archive->pass != REEL_STORING)
        return;
    data->steady = REEL_NO_SPAN;
    if (!data->version)
        data->version = reel_asset_version_retain(archive->asset->latest);
    if (archive->animator->starts < data->started)
        archive->animator->starts = data->started;
    *(reel_player_data *)own = *data;
}

static void transfer_rate(reel_archive *archive, reel_ratio *rate)
{
    REEL_ARCHIVE(archive, *rate);
    reel_archive_check(archive, rate->denominator > 0 && rate->numerator != INT32_MIN);
}

static void transfer_player_clock(reel_archive *archive, void *own)
{
    reel_player_clock *clock = own;
    reel_playhead *playhead = &clock->playhead;
    reel_archive_ticks(archive, &playhead->from, 0, duration_of(archive));
    reel_archive_ticks(archive, &playhead->to, playhead->from, duration_of(archive));
    reel_archive_ticks(archive, &playhead->ticks, playhead->from, playhead->to);
    transfer_rate(archive, &playhead->rate);
    REEL_ARCHIVE(archive, playhead->remainder);
    REEL_ARCHIVE(archive, playhead->passes);
    REEL_ARCHIVE(archive, playhead->passes_left);
    playhead->loop = reel_archive_choice(archive, playhead->loop, REEL_LOOP_PING_PONG);
    playhead->direction = reel_archive_choice(archive, playhead->direction > 0, 1) ? 1 : -1;
    REEL_ARCHIVE_FLAG(archive, playhead->finished);
    REEL_ARCHIVE_FLAG(archive, playhead->includes_start);
    REEL_ARCHIVE_FLAG(archive, playhead->open_ended);
    reel_archive_floats(archive, &clock->weight, 1);
    reel_archive_check(archive, playhead->remainder < (uint32_t)playhead->rate.denominator &&
                                    (playhead->ticks < playhead->to || playhead->remainder == 0) &&
                                    (playhead->passes == 0) == (playhead->passes_left == 0));
    clock->anchor = archive->scene->clock.now;
}

static void transfer_fade(reel_archive *archive, void *own)
{
    reel_fade *fade = own;
    const reel_ticks now = archive->scene->clock.now;
    reel_archive_time(archive, &fade->start, true);
    reel_archive_ticks(archive, &fade->duration, 0, REEL_TICKS_MAX);
    reel_archive_floats(archive, &fade->from, 1);
    reel_archive_floats(archive, &fade->to, 1);
    reel_archive_ease(archive, &fade->ease);
    REEL_ARCHIVE(archive, fade->group);
    REEL_ARCHIVE_FLAG(archive, fade->is_crossing);
    reel_archive_check(archive, archive->data.is_fading == (now < fade->start + fade->duration));
}

static void transfer_held_frame(reel_archive *archive, void *own)
{
    reel_held_frame *held = own;
    held->time = reel_earlier(held->time, duration_of(archive));
    reel_archive_ticks(archive, &held->time, 0, duration_of(archive));
    reel_archive_floats(archive, &held->weight, 1);
}

static void transfer_update_interval(reel_archive *archive, void *own)
{
    reel_update_interval *interval = own;
    reel_archive_ticks(archive, &interval->length, 0, REEL_TICKS_MAX);
    reel_archive_time(archive, &interval->began, true);
}

static void transfer_player_mask(reel_archive *archive, void *own)
{
    reel_player_mask *mask = own;
    reel_archive_name(archive, &mask->name);
}

static void transfer_player_layer(reel_archive *archive, void *own)
{
    reel_player_layer *layer = own;
    REEL_ARCHIVE(archive, layer->layer);
    layer->blend = (reel_blend)reel_archive_choice(archive, layer->blend, REEL_BLEND_OVERRIDE);
    REEL_ARCHIVE_FLAG(archive, layer->has_reference);
    reel_archive_sequence(archive, &layer->reference);
    reel_archive_ticks(archive, &layer->reference_time, -REEL_TICKS_MAX, REEL_TICKS_MAX);
    reel_archive_check(archive, layer->layer >= -REEL_BIAS_MAX && layer->layer <= REEL_BIAS_MAX &&
                                    archive->data.is_layered &&
                                    (!layer->has_reference || reel_blend_adds(layer->blend)));
}

/* In a rig that was not the one saved, a name that meant another rig means what the host has bound
 * it to. */
static void transfer_aliases(reel_archive *archive, void *own)
{
    reel_scene *scene = archive->scene;
    reel_aliases *aliases = own;
    const size_t before = aliases->list.count;
    const uint32_t count = reel_archive_count(archive, before);
    if (archive->pass == REEL_CHECKING &&
        !reel_archive_allocated(
            archive, REEL_ARRAY_RESERVE(&scene->allocator, &aliases->list, before + count) &&
                         reel_table_reserve(&scene->allocator, &aliases->by_name, count)))
        return;
    for (uint32_t at = 0; at < count && archive->status == REEL_OK; at++) {
        reel_alias alias = archive->pass == REEL_SAVING ? aliases->list.items[at] : (reel_alias){0};
        if (!reel_rig_peek(scene, alias.rig))
            alias = (reel_alias){.name = alias.name};
        reel_archive_name(archive, &alias.name);
        reel_archive_text(archive, &alias.target);
        if (!reel_archive_check(archive, alias.name != NULL))
            return;
        const reel_alias *bound = reel_alias_find(aliases, alias.name);
        alias.rig = bound ? bound->rig : REEL_NO_ENTITY;
        reel_archive_rig_handle(archive, &alias.rig);
        reel_archive_check(archive, alias.target || alias.rig.serial == 0);
        if (archive->pass == REEL_CHECKING)
            reel_archive_allocated(archive, reel_rigs_link(scene, archive->rig, alias.rig));
        if (archive->pass == REEL_STORING)
            aliases->list.items[before + at] = alias;
    }
    if (archive->pass != REEL_STORING || before + count == 0)
        return;
    memmove(aliases->list.items, aliases->list.items + before, count * sizeof(reel_alias));
    aliases->list.count = count;
    reel_table_clear(&aliases->by_name);
    for (uint32_t at = 0; at < count; at++)
        reel_table_insert(&scene->allocator, &aliases->by_name,
                          reel_hash_string(0, aliases->list.items[at].name), at);
}

static void transfer_shares(reel_archive *archive, reel_shares *shares)
{
    REEL_ARCHIVE(archive, shares->weights);
    REEL_ARCHIVE(archive, shares->clips);
    for (size_t at = 0; at < REEL_MIXED_CLIPS; at++)
        reel_archive_check(archive, shares->weights[at] >= 0 && shares->weights[at] <= 1);
}

static void transfer_root_motion(reel_archive *archive, void *own)
{
    const uint64_t advances = archive->scene->clock.advances;
    reel_root_motion *root = own;
    const bool has_stepped = root->stepped_in == advances;
    *root = (reel_root_motion){.node = root->node, .step = root->step, .stepped_in = UINT64_MAX};
    reel_archive_name(archive, &root->node);
    reel_archive_check(archive, !root->node == !archive->data.has_root_motion);
    if (reel_archive_choice(archive, root->node && has_stepped, 1)) {
        reel_ticks *const times[] = {&root->step.start, &root->step.end, &root->step.from,
                                     &root->step.to};
        for (size_t at = 0; at < sizeof times / sizeof *times; at++) {
            *times[at] = reel_earlier(*times[at], duration_of(archive));
            reel_archive_ticks(archive, times[at], 0, duration_of(archive));
        }
        reel_archive_ticks(archive, &root->step.seams, -INT64_MAX, INT64_MAX);
        transfer_shares(archive, &root->step.shares);
        root->stepped_in = advances;
    }
}

static void transfer_blend_point(reel_archive *archive, void *own)
{
    const reel_blend_space *space = timeline_of(archive) ? timeline_of(archive)->blend_space : NULL;
    reel_blend_point *point = own;
    reel_archive_floats(archive, point->parameters, 2);
    REEL_ARCHIVE_FLAG(archive, point->has_parameters);
    transfer_shares(archive, &point->held);
    transfer_rate(archive, &point->rate);
    REEL_ARCHIVE(archive, point->leader);
    reel_archive_check(archive,
                       archive->data.is_blend_space && point->rate.numerator >= 0 &&
                           (!space || point->leader == 0 || point->leader < space->clip_count));
    if (space && archive->pass == REEL_STORING)
        point->shares = reel_blend_space_shares(space, point->parameters);
}

static void transfer_listener(reel_archive *archive, void *own)
{
    reel_listener *listener = own;
    reel_archive_floats(archive, &listener->min_event_weight, 1);
    REEL_ARCHIVE_FLAG(archive, listener->has_notified);
    listener->overflow = NULL;
}

static void transfer_span(reel_archive *archive, reel_open_span *span)
{
    REEL_ARCHIVE(archive, span->key);
    span->kind = (reel_notice_kind)reel_archive_choice(archive, span->kind, REEL_NOTICE_CUT);
    REEL_ARCHIVE(archive, span->spawn);
    reel_archive_player_handle(archive, &span->player, &span->user);
    reel_archive_sequence(archive, &span->sequence);
    reel_archive_section(archive, &span->section);
    reel_archive_text(archive, &span->name);
    reel_archive_text(archive, &span->data);
    reel_archive_check(archive, span->name && span->data);
}

static void transfer_open_spans(reel_archive *archive, void *own)
{
    reel_open_spans *spans = own;
    const uint32_t count = reel_archive_count(archive, spans->list.count);
    if (archive->pass == REEL_CHECKING)
        reel_archive_allocated(archive,
                               REEL_ARRAY_RESERVE(&archive->scene->allocator, &spans->list, count));
    for (uint32_t at = 0; at < count && archive->status == REEL_OK; at++) {
        reel_open_span span =
            archive->pass == REEL_SAVING ? spans->list.items[at] : (reel_open_span){0};
        transfer_span(archive, &span);
        if (archive->pass == REEL_STORING)
            spans->list.items[at] = span;
    }
    if (archive->pass == REEL_STORING) {
        spans->list.count = count;
        spans->is_current = false;
    }
}

enum {
    DATA,
    CLOCK,
    FADE,
    HELD_FRAME,
    ROOT_MOTION,
    BLEND_POINT,
    WITH_NOTICES = 2 /* at the end of the list */
};

/* The first are in the order of that enum. */
static const reel_archive_entry entries[] = {
    REEL_BY_COPY(player_data),     REEL_BY_COPY(player_clock), REEL_BY_COPY(fade),
    REEL_BY_COPY(held_frame),      REEL_BY_COPY(root_motion),  REEL_BY_COPY(blend_point),
    REEL_BY_COPY(update_interval), REEL_BY_COPY(player_mask),  REEL_BY_COPY(player_layer),
    REEL_IN_PLACE(aliases),        REEL_BY_COPY(listener),     REEL_IN_PLACE(open_spans)};

void reel_archive_player(reel_archive *archive, const reel_archived_player *player)
{
    reel_scene *scene = archive->scene;
    reel_player_data *data = &archive->data;
    archive->asset = player->asset;
    *data = *REEL_PEEK(scene, player_data, player->entity);
    data->sequence = player->sequence;
    if (archive->pass != REEL_SAVING)
        data->timeline = reel_revision_find(player->asset->latest->revision, player->sequence);
    const size_t count = sizeof entries / sizeof *entries - (scene->has_notices ? 0 : WITH_NOTICES);
    const uint32_t present = reel_archive_components(archive, player->entity, entries, count);
    const uint32_t needed = 1U << DATA | 1U << CLOCK | (uint32_t)data->is_fading << FADE |
                            (uint32_t)reel_player_is_held(data) << HELD_FRAME |
                            (uint32_t)data->has_root_motion << ROOT_MOTION |
                            (uint32_t)data->is_blend_space << BLEND_POINT;
    if (reel_archive_check(archive, (present & needed) == needed) && archive->pass == REEL_CHECKING)
        reel_archive_allocated(
            archive, (!data->moves_rig || REEL_NEED(scene, motion_source, player->entity)) &&
                         (!data->is_blend_space || REEL_NEED(scene, clip_roots, player->entity)));
    if (archive->pass == REEL_STORING)
        reel_root_motion_forget(scene, player->entity);
}
