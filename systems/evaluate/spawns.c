#include "systems/evaluate/spawns.h"

#include "systems/evaluate/parts.h"
#include "systems/evaluate/work.h"
#include "systems/player/player.h"

static const char *target_name(const reel_walk *walk, uint32_t visit)
{
    const uint32_t target = walk->visits.items[visit].entry->target;
    if (target == REEL_NO_INDEX)
        return "";
    return walk->revision->layout->targets[reel_walk_rename(walk, visit, target)].name;
}

static reel_ticks shown_time(const reel_animator *animator, reel_entity player,
                             reel_ticks otherwise)
{
    const reel_instance *instance =
        reel_entity_get(animator->manager, player, animator->components.instance);
    return instance ? instance->time : otherwise;
}

static reel_letter *write_letter(reel_animator *animator, reel_entity player, const reel_walk *walk,
                                 uint32_t index, reel_notice_kind kind)
{
    reel_letter *letter = reel_letter_write(animator, player, kind);
    if (!letter)
        return NULL;
    const reel_visit *visit = &walk->visits.items[index];
    if (visit->parent != REEL_NO_INDEX) {
        const reel_nesting *nesting = walk->visits.items[visit->parent].entry->nesting;
        letter->notice.sequence = walk->revision->timelines[nesting->timeline]->id;
    }
    letter->notice.section = visit->entry->section;
    letter->notice.time = shown_time(animator, player, 0);
    letter->notice.name = target_name(walk, index);
    return letter;
}

static reel_rig_extras *rig_extras_of(reel_animator *animator, reel_entity player)
{
    const reel_entity rig = reel_entity_parent(animator->manager, player);
    return reel_rig_need_extras(animator, reel_rig_at(animator, rig));
}

bool reel_roll_announce(reel_animator *animator, reel_entity player, const reel_walk *walk,
                        uint32_t visit)
{
    const reel_entry_kind kind = walk->visits.items[visit].entry->kind;
    if (!animator->on_notice || (kind != REEL_ENTRY_PRE_ROLL && kind != REEL_ENTRY_POST_ROLL))
        return true;
    const reel_notice_kind notice =
        kind == REEL_ENTRY_PRE_ROLL ? REEL_NOTICE_PRE_ROLL : REEL_NOTICE_POST_ROLL;
    reel_rig_extras *extras = rig_extras_of(animator, player);
    reel_letter *letter = extras ? write_letter(animator, player, walk, visit, notice) : NULL;
    if (letter)
        reel_letters_push(&extras->due, letter);
    return letter != NULL;
}

void reel_spawns_begin(const reel_allocator *allocator, reel_spawns *spawns)
{
    spawns->letters.count = 0;
    reel_table_recycle(allocator, &spawns->by_name);
}

static bool remember(const reel_allocator *allocator, reel_spawns *spawns, reel_letter *despawn)
{
    const uint64_t hash = reel_hash_string(despawn->notice.rig.index, despawn->notice.name);
    const size_t index = spawns->letters.count;
    return REEL_ARRAY_PUSH(allocator, &spawns->letters, despawn) &&
           reel_table_insert(allocator, &spawns->by_name, hash, (uint32_t)index);
}

static reel_meaning meaning_of(const reel_animator *animator, reel_entity player, const char *name)
{
    const reel_alias *alias = reel_player_alias(reel_player_peek(animator, player), name);
    return alias ? (reel_meaning){alias->rig, alias->target}
                 : (reel_meaning){reel_entity_parent(animator->manager, player), name};
}

bool reel_spawns_doubt(reel_animator *animator, reel_spawns *spawns, const reel_rig_data *rig)
{
    if (!rig->extras)
        return true;
    rig->extras->may_despawn = true;
    for (reel_letter *letter = rig->extras->despawns.first; letter; letter = letter->next) {
        /* Players that are planned before its own must see what that one means by now. */
        const reel_entity player = reel_player_entity(letter->notice.player);
        if (!letter->is_inherited && reel_player_peek(animator, player))
            letter->spawned = meaning_of(animator, player, letter->notice.name);
        letter->is_leaving = true;
        if (!remember(&animator->allocator, spawns, letter))
            return false;
    }
    return true;
}

/* A player keeps its own spawn whatever the name has come to mean, since a host that hears of a
 * spawn may well bind the name. It shares another's only if both mean one target. */
static reel_letter *find_despawn(const reel_animator *animator, const reel_spawns *spawns,
                                 reel_entity player, const char *name, reel_meaning meaning)
{
    const reel_entity rig = reel_entity_parent(animator->manager, player);
    const uint64_t hash = reel_hash_string(rig.index, name);
    reel_letter *shared = NULL;
    uint32_t index = 0;
    for (size_t cursor = 0; reel_table_next(&spawns->by_name, hash, &cursor, &index);) {
        reel_letter *letter = spawns->letters.items[index];
        if (letter->notice.rig.index != rig.index || strcmp(letter->notice.name, name) != 0)
            continue;
        if (reel_entity_equal(reel_player_entity(letter->notice.player), player))
            return letter;
        if (reel_entity_equal(letter->spawned.rig, meaning.rig) &&
            reel_rig_peek(animator, meaning.rig) &&
            strcmp(letter->spawned.target, meaning.target) == 0)
            shared = letter;
    }
    return shared;
}

bool reel_spawns_confirm(reel_animator *animator, reel_spawns *spawns, reel_entity player,
                         const reel_walk *walk, uint32_t visit)
{
    if (!animator->on_notice)
        return true;
    const char *name = target_name(walk, visit);
    const reel_meaning meaning = meaning_of(animator, player, name);
    reel_letter *despawn = find_despawn(animator, spawns, player, name, meaning);
    if (despawn) {
        const bool is_own = reel_entity_equal(reel_player_entity(despawn->notice.player), player);
        despawn->is_inherited = !is_own && (despawn->is_leaving || despawn->is_inherited);
        despawn->is_leaving = false;
        if (is_own)
            despawn->spawned = meaning; /* another's string might not last as long as the letter */
        return true;
    }

    reel_rig_extras *extras = rig_extras_of(animator, player);
    reel_letter *spawn =
        extras ? write_letter(animator, player, walk, visit, REEL_NOTICE_SPAWN) : NULL;
    despawn = spawn ? write_letter(animator, player, walk, visit, REEL_NOTICE_DESPAWN) : NULL;
    if (!despawn || !remember(&animator->allocator, spawns, despawn)) {
        reel_letter_discard(animator, spawn);
        reel_letter_discard(animator, despawn);
        return false;
    }
    despawn->spawned = meaning;
    reel_letters_push(&extras->despawns, despawn);
    reel_letters_push(&animator->outbox.letters, spawn);
    animator->outbox.urgent = animator->outbox.delivered + animator->outbox.letters.count;
    return true;
}

void reel_spawns_dismiss(const reel_animator *animator, reel_rig_extras *extras)
{
    reel_letters staying = {0};
    while (extras->despawns.first) {
        reel_letter *letter = reel_letters_pop(&extras->despawns);
        reel_notice *notice = &letter->notice;
        notice->time = shown_time(animator, reel_player_entity(notice->player), notice->time);
        reel_letters_push(letter->is_leaving ? &extras->due : &staying, letter);
    }
    extras->despawns = staying;
    extras->may_despawn = false;
}

void reel_spawns_release(const reel_allocator *allocator, reel_spawns *spawns)
{
    REEL_ARRAY_RELEASE(allocator, &spawns->letters);
    reel_table_release(allocator, &spawns->by_name);
}
