/* The lifetimes, rolls, announced sections and cut that a player is inside, and notices of changes.
 */
#include "systems/playback/report.h"
#include "systems/playback/targets.h"
#include "systems/scene/bindings.h"
#include "systems/timeline/camera.h"
#include "systems/timeline/steady.h"

/* Which spans a player has, as bits. */
enum {
    LIFETIMES = 1,
    HELD_LIFETIMES = 2, /* those of the frame that it holds while it is hidden */
    ROLLS = 4,
    SECTIONS = 8,
    CUTS = 16
};

static uint8_t kinds_of(const reel_player_data *player, const reel_playhead *playhead)
{
    if (player->playback == REEL_STOPPED || player->timeline == REEL_NO_INDEX)
        return 0;
    if (player->is_stand_in)
        return LIFETIMES;
    uint8_t kinds = 0;
    if (player->visibility != REEL_HIDDEN_FROZEN)
        kinds |= playhead->finished ? CUTS : CUTS | SECTIONS;
    if (player->visibility == REEL_VISIBLE)
        kinds |= LIFETIMES | ROLLS;
    else if (player->has_frame)
        kinds |= HELD_LIFETIMES;
    return kinds;
}

static bool has_untouched_memory(const reel_scene *scene, reel_entity rig)
{
    const reel_bindings *bindings = REEL_PEEK(scene, bindings, rig);
    return bindings && bindings->untouched > 0;
}

/* Memory that is bound becomes the base when it is first animated, even if no update shows that. */
static bool has_bases_to_read(const reel_scene *scene, const reel_player_ref *player)
{
    if (!reel_player_takes_part(player->data))
        return false;
    const reel_aliases *aliases = REEL_PEEK(scene, aliases, player->entity);
    for (size_t at = 0; aliases && at < aliases->list.count; at++)
        if (has_untouched_memory(scene, aliases->list.items[at].rig))
            return true;
    return has_untouched_memory(scene, player->rig);
}

bool reel_spans_matter(const reel_scene *scene, const reel_player_ref *player)
{
    return reel_player_has_spans(scene, player->data) || has_bases_to_read(scene, player) ||
           REEL_PEEK(scene, open_spans, player->entity);
}

bool reel_spans_are_current(const reel_open_spans *spans, const reel_player_data *player,
                            const reel_playhead *playhead)
{
    return spans && spans->is_current && spans->kinds == kinds_of(player, playhead) &&
           spans->direction == playhead->direction &&
           reel_span_holds(spans->steady, reel_playhead_time(playhead));
}

static reel_open_span describe(const reel_report *report, const reel_walk *walk, uint32_t index,
                               reel_notice_kind kind)
{
    const reel_visit *visit = &walk->visits.items[index];
    const reel_entry *entry = visit->entry;
    const reel_player_ref *player = report->player;
    reel_open_span span = {.kind = kind,
                           .player = reel_player_handle(player->entity),
                           .user = report->listener.user,
                           .sequence = player->data->sequence,
                           .section = entry->section,
                           .name = "",
                           .data = entry->data ? entry->data : ""};
    if (visit->parent != REEL_NO_INDEX)
        span.sequence = reel_walk_timeline(walk, visit->parent)->id;
    if (entry->target != REEL_NO_INDEX)
        span.name =
            walk->revision->layout->targets[reel_walk_rename(walk, index, entry->target)].name;
    if (kind == REEL_NOTICE_SPAWN)
        span.key = reel_hash_string(0, span.name);
    for (; kind != REEL_NOTICE_SPAWN && index != REEL_NO_INDEX; index = visit->parent) {
        visit = &walk->visits.items[index];
        span.key = reel_hash_bytes(span.key, &visit->entry->id, sizeof visit->entry->id);
    }
    return span;
}

static bool add_span(reel_animator *animator, reel_open_span_list *list, reel_open_span span)
{
    const reel_allocator *allocator = &animator->scene.allocator;
    return reel_table_find(&animator->new_spans, span.key, &(uint32_t){0}) ||
           (reel_table_insert(allocator, &animator->new_spans, span.key, 0) &&
            REEL_ARRAY_PUSH(allocator, list, span));
}

static bool add_cut(const reel_report *report, const reel_walk *walk, reel_open_span_list *list)
{
    const reel_live_cut live = reel_walk_cut(walk);
    if (!live.cut)
        return true;
    const reel_entity player = report->player->entity;
    const reel_layout_target *camera = &walk->revision->layout->targets[live.camera];
    const uint32_t base = walk->revision->id_base;
    const int64_t parts[] = {camera->id.id - base, live.timeline->id.id - base, live.cut->time,
                             live.shot ? live.shot->start : 0};
    return add_span(report->animator, list,
                    (reel_open_span){.key = reel_hash_bytes(0, parts, sizeof parts),
                                     .kind = REEL_NOTICE_CUT,
                                     .player = reel_player_handle(player),
                                     .user = report->listener.user,
                                     .sequence = live.timeline->id,
                                     .name = camera->name,
                                     .data = live.cut->data});
}

/* Adds the spans of some kinds at a time, and narrows `steady` to how long those last. */
static bool collect(reel_report *report, reel_walk_start start, unsigned kinds,
                    reel_open_span_list *list, reel_span *steady)
{
    static const struct {
        unsigned kinds;
        reel_notice_kind notice;
    } of_entry[REEL_ENTRY_KINDS] = {[REEL_ENTRY_SPAWNED] = {LIFETIMES, REEL_NOTICE_SPAWN},
                                    [REEL_ENTRY_PRE_ROLL] = {ROLLS, REEL_NOTICE_PRE_ROLL},
                                    [REEL_ENTRY_POST_ROLL] = {ROLLS, REEL_NOTICE_POST_ROLL},
                                    [REEL_ENTRY_ANNOUNCED] = {SECTIONS, REEL_NOTICE_SECTION_BEGIN}};
    reel_animator *animator = report->animator;
    const reel_allocator *allocator = &animator->scene.allocator;
    reel_walk *walk = &animator->scene.evaluator.walk;
    if (!reel_walk_run(allocator, walk, &start))
        return false;
    *steady = reel_spans_meet(*steady, reel_walk_steady(walk, start.revision->has_spans, false));
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const reel_entry_kind kind = walk->visits.items[at].entry->kind;
        if (of_entry[kind].kinds & kinds &&
            !add_span(animator, list, describe(report, walk, at, of_entry[kind].notice)))
            return false;
    }
    return !(kinds & CUTS) || add_cut(report, walk, list);
}

static bool mean_one_target(const reel_scene *scene, reel_entity a, reel_entity b, const char *name)
{
    const reel_alias own = {name, reel_entity_parent(scene->manager, a), name};
    const reel_alias *first = reel_alias_find(REEL_PEEK(scene, aliases, a), name);
    const reel_alias *second = reel_alias_find(REEL_PEEK(scene, aliases, b), name);
    first = first ? first : &own;
    second = second ? second : &own;
    return reel_entity_equal(first->rig, second->rig) && reel_rig_peek(scene, first->rig) &&
           strcmp(first->target, second->target) == 0;
}

/* Another player's part in a lifetime that this one has. If this one's has no number yet, in one
 * that it could share, other than number `except`. */
static const reel_open_span *find_shared(const reel_report *report, const reel_open_span *span,
                                         uint32_t except)
{
    const reel_scene *scene = &report->animator->scene;
    const reel_entity self = report->player->entity;
    for (reel_player_ref other = reel_players_of(report->player->rig);
         span->kind == REEL_NOTICE_SPAWN && reel_player_next(scene, &other);) {
        const reel_open_spans *spans = reel_entity_equal(other.entity, self)
                                           ? NULL
                                           : REEL_PEEK(scene, open_spans, other.entity);
        for (size_t at = 0; spans && at < spans->list.count; at++) {
            const reel_open_span *theirs = &spans->list.items[at];
            if (theirs->key == span->key && theirs->spawn != except &&
                (span->spawn != 0 ? theirs->spawn == span->spawn
                                  : mean_one_target(scene, self, other.entity, span->name)))
                return theirs;
        }
    }
    return NULL;
}

static bool notify(reel_report *report, const reel_open_span *span, reel_notice_kind kind,
                   reel_ticks time)
{
    reel_notice *notice = reel_report_add(report, kind);
    if (notice) {
        notice->player = span->player;
        notice->user = span->user;
        notice->sequence = span->sequence;
        notice->section = span->section;
        notice->time = time;
        notice->name = span->name;
        notice->data = span->data;
    }
    return notice != NULL;
}

/* Whether a player shares a lifetime with the one that spawned it, but means another target by now.
 * That one keeps it, since a host that hears of a spawn may well bind the name. */
static bool now_means_another_target(const reel_report *report, const reel_open_span *span)
{
    const reel_scene *scene = &report->animator->scene;
    const reel_entity sender = reel_player_entity(span->player);
    return !reel_entity_equal(sender, report->player->entity) &&
           reel_player_of(scene, sender).data && find_shared(report, span, 0) &&
           !mean_one_target(scene, report->player->entity, sender, span->name);
}

static bool open_span(reel_report *report, reel_open_span *span, uint32_t except, reel_ticks time)
{
    const reel_open_span *shared = find_shared(report, span, except);
    if (shared) {
        const char *name = span->name; /* the other's may not last as long */
        *span = *shared;
        span->name = name;
        return true;
    }
    if (span->kind == REEL_NOTICE_SPAWN)
        span->spawn = ++report->counts.spawns;
    return notify(report, span, span->kind, time);
}

static bool close_span(reel_report *report, const reel_open_span *span, reel_ticks time)
{
    if (span->kind == REEL_NOTICE_SECTION_BEGIN)
        return notify(report, span, REEL_NOTICE_SECTION_END, time);
    return span->kind != REEL_NOTICE_SPAWN || find_shared(report, span, 0) ||
           notify(report, span, REEL_NOTICE_DESPAWN, time);
}

/* Ends are reported before beginnings. A span that goes on keeps the fields of its first notice. */
static bool notify_changes(reel_report *report, reel_open_span_list *list, reel_ticks time)
{
    reel_animator *animator = report->animator;
    const reel_open_span_list *old = &report->spans.list;
    uint32_t index = 0;
    for (uint32_t at = 0; at < old->count; at++) {
        const reel_open_span *span = &old->items[at];
        if (reel_table_find(&animator->new_spans, span->key, &index)
                ? !reel_table_insert(&animator->scene.allocator, &animator->old_spans, span->key,
                                     at)
                : !close_span(report, span, time))
            return false;
    }
    for (size_t at = 0; at < list->count; at++) {
        const reel_open_span *before =
            reel_table_find(&animator->old_spans, list->items[at].key, &index) ? &old->items[index]
                                                                               : NULL;
        if (before && !now_means_another_target(report, before))
            list->items[at] = *before;
        else if (!open_span(report, &list->items[at], before ? before->spawn : 0, time))
            return false;
    }
    return true;
}

bool reel_spans_update(reel_report *report, const reel_playhead *playhead)
{
    reel_animator *animator = report->animator;
    const reel_scene *scene = &animator->scene;
    const reel_player_ref *player = report->player;
    if (reel_spans_are_current(&report->spans, player->data, playhead))
        return true;
    reel_open_spans found = {.steady = REEL_ALL_TIME,
                             .direction = playhead->direction,
                             .kinds = kinds_of(player->data, playhead),
                             .is_current = true};
    const bool is_visible = player->data->visibility == REEL_VISIBLE;
    reel_walk_start start = reel_walk_at(reel_player_revision(player->data), player->data->timeline,
                                         reel_playhead_time(playhead));
    start.direction = playhead->direction < 0 ? -1 : 1;
    reel_walk_start shown = start;
    shown.time = is_visible ? start.time : reel_player_frame(scene, player).time;
    reel_span *shown_steady = is_visible ? &found.steady : &(reel_span){0};
    if (has_bases_to_read(scene, player) &&
        !reel_player_take_bases(animator, player, &shown, shown_steady))
        return false;
    if (is_visible && player->data->is_slowed && has_bases_to_read(scene, player)) {
        reel_walk_start held = start; /* an update shows this frame until its interval ends */
        held.time = reel_player_frame(scene, player).time;
        if (!reel_player_take_bases(animator, player, &held, &(reel_span){0}))
            return false;
    }

    reel_open_span_list *list =
        &animator->spans[report->spans.list.items == animator->spans->items];
    unsigned kinds = reel_player_has_spans(scene, player->data) ? found.kinds : 0;
    if (!(animator->desc.notify & REEL_NOTIFY_SECTIONS))
        kinds &= ~(unsigned)SECTIONS;
    if (!(animator->desc.notify & REEL_NOTIFY_CUTS))
        kinds &= ~(unsigned)CUTS;
    list->count = 0;
    reel_table_recycle(&scene->allocator, &animator->old_spans);
    reel_table_recycle(&scene->allocator, &animator->new_spans);
    if ((kinds & HELD_LIFETIMES && !collect(report, shown, LIFETIMES, list, shown_steady)) ||
        (kinds & (LIFETIMES | SECTIONS | CUTS) &&
         !collect(report, start, kinds, list, &found.steady)) ||
        !notify_changes(report, list, start.time))
        return false;
    found.list = *list;
    report->spans = found;
    return true;
}
