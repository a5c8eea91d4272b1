/* Which rigs belong together. */
#include "systems/rig/island.h"

#include "systems/player/player.h"

static reel_rig_extras *extras_of(const reel_animator *animator, reel_entity rig)
{
    const reel_rig_data *data = reel_rig_peek(animator, rig);
    return data ? data->extras : NULL;
}

void reel_island_free(reel_animator *animator, reel_island *island)
{
    REEL_ARRAY_RELEASE(&animator->allocator, &island->members);
    reel_slabs_give(&animator->slabs, island, sizeof *island);
}

static reel_island *make_island(reel_animator *animator, reel_entity leader, size_t room)
{
    reel_island *island = reel_slabs_take_zeroed(&animator->slabs, sizeof *island);
    if (!island)
        return NULL;
    if (!REEL_ARRAY_RESERVE(&animator->allocator, &island->members, room)) {
        reel_island_free(animator, island);
        return NULL;
    }
    island->leader = leader;
    island->unit = reel_rig_peek(animator, leader)->unit;
    return island;
}

static void enrol(reel_animator *animator, reel_island *island, reel_entity rig)
{
    reel_rig_data *data = reel_rig_at(animator, rig);
    reel_rig_extras *extras = data->extras;
    data->is_joined = data->has_errands = true;
    extras->island = island;
    extras->member = (uint32_t)island->members.count;
    island->members.items[island->members.count++] = rig;
    island->holders++;
    for (reel_player_cursor at = reel_players_of(animator, rig); reel_player_next(animator, &at);)
        at.data->is_direct = false; /* it may know another unit */
}

static size_t size_of(const reel_rig_data *rig)
{
    return reel_island_of(rig) ? reel_island_of(rig)->members.count : 1;
}

/* The other island's leader is left with an empty unit. */
static void absorb(reel_animator *animator, reel_island *island, reel_entity entity,
                   reel_rig_data *rig)
{
    reel_island *other = reel_island_of(rig);
    const reel_work_desc nothing = reel_work_defaults();
    reel_island_restart(animator, rig);
    reel_unit_set_work(animator->runner, reel_island_unit(rig), &nothing);

    const int priority = other ? other->priority : rig->priority;
    island->priority = priority > island->priority ? priority : island->priority;
    island->is_critical |= other ? other->is_critical : rig->is_critical;
    reel_unit_set_priority(animator->runner, island->unit, island->priority, island->is_critical);
    if (!other) {
        enrol(animator, island, entity);
        return;
    }
    island->is_loose |= other->is_loose;
    for (size_t at = 0; at < other->members.count; at++)
        enrol(animator, island, other->members.items[at]);
    reel_island_free(animator, other);
}

bool reel_island_join(reel_animator *animator, reel_entity a, reel_entity b)
{
    reel_rig_data *larger = reel_rig_at(animator, a);
    reel_rig_data *smaller = reel_rig_at(animator, b);
    if (size_of(larger) < size_of(smaller))
        return reel_island_join(animator, b, a);
    if (!reel_rig_need_extras(animator, larger) || !reel_rig_need_extras(animator, smaller))
        return false;
    if (reel_island_unit(larger).index == reel_island_unit(smaller).index)
        return true;

    reel_island *island = reel_island_of(larger);
    const size_t size = size_of(larger) + size_of(smaller);
    if (!island) {
        island = make_island(animator, a, size);
        if (!island)
            return false;
        enrol(animator, island, a);
        reel_island_rank(animator, larger);
    } else if (!REEL_ARRAY_RESERVE(&animator->allocator, &island->members, size)) {
        return false;
    }
    absorb(animator, island, b, smaller);
    reel_island_restart(animator, larger);
    return true;
}

void reel_island_leave(reel_animator *animator, const reel_rig_data *rig)
{
    reel_island *island = reel_island_of(rig);
    if (!island)
        return;
    const reel_entity last = island->members.items[--island->members.count];
    if (rig->extras->member < island->members.count) {
        island->members.items[rig->extras->member] = last;
        extras_of(animator, last)->member = rig->extras->member;
    }
    island->is_loose = true;
    if (island->members.count == 0 || !reel_island_is_led_by(rig))
        return;
    island->leader = island->members.items[0];
    reel_rig_data *leader = reel_rig_at(animator, island->leader);
    island->unit = leader->unit;
    reel_unit_set_priority(animator->runner, island->unit, island->priority, island->is_critical);
    reel_island_restart(animator, leader);
}

/* A member's place in a union-find forest. */
typedef struct link {
    uint32_t root;
    uint32_t size;       /* of its part, if it is a root */
    reel_island *island; /* likewise; NULL for a rig that is left alone */
} link;

static uint32_t find_root(link *links, uint32_t member)
{
    while (links[member].root != member)
        member = links[member].root = links[links[member].root].root;
    return member;
}

static void unite(const reel_animator *animator, link *links, uint32_t member, reel_entity other)
{
    const reel_rig_extras *extras = extras_of(animator, other);
    if (extras)
        links[find_root(links, member)].root = find_root(links, extras->member);
}

static void find_parts(const reel_animator *animator, const reel_island *island, link *links)
{
    const uint32_t count = (uint32_t)island->members.count;
    for (uint32_t at = 0; at < count; at++)
        links[at].root = at;
    for (uint32_t at = 0; at < count; at++) {
        const reel_entity rig = island->members.items[at];
        unite(animator, links, at, extras_of(animator, rig)->attachment.parent);
        reel_player_cursor cursor = reel_players_of(animator, rig);
        while (reel_player_next(animator, &cursor))
            for (size_t n = 0; n < reel_player_alias_count(cursor.data); n++)
                unite(animator, links, at, cursor.data->extras->aliases.items[n].rig);
    }
    for (uint32_t at = 0; at < count; at++)
        links[links[at].root = find_root(links, at)].size++;
}

static bool make_islands(reel_animator *animator, const reel_island *island, link *links)
{
    const size_t count = island->members.count;
    const uint32_t led = links[extras_of(animator, island->leader)->member].root;
    for (size_t at = 0; at < count; at++) {
        if (links[at].size < 2)
            continue;
        const reel_entity leader = at == led ? island->leader : island->members.items[at];
        links[at].island = make_island(animator, leader, links[at].size);
        if (!links[at].island) {
            while (at-- > 0)
                if (links[at].island)
                    reel_island_free(animator, links[at].island);
            return false;
        }
    }
    return true;
}

static void scatter(reel_animator *animator, reel_island *island, const link *links)
{
    const reel_entity *members = island->members.items;
    for (size_t at = 0; at < island->members.count; at++) {
        reel_rig_data *rig = reel_rig_at(animator, members[at]);
        rig->is_joined = false;
        rig->extras->island = NULL;
        rig->extras->member = 0;
        if (links[links[at].root].island)
            enrol(animator, links[links[at].root].island, members[at]);
    }
    for (size_t at = 0; at < island->members.count; at++) {
        reel_rig_data *rig = reel_rig_at(animator, members[at]);
        rig->needs_plan = true;
        if (!reel_island_is_led_by(rig))
            continue;
        reel_island_rank(animator, rig);
        if (!reel_entity_equal(members[at], island->leader))
            reel_island_touch(animator, rig);
    }
    reel_island_free(animator, island);
}

void reel_island_split(reel_animator *animator, reel_entity leader)
{
    reel_island *island = extras_of(animator, leader)->island;
    const size_t bytes = island->members.count * sizeof(link);
    link *links = reel_slabs_take_zeroed(&animator->slabs, bytes);
    if (!links)
        return;
    find_parts(animator, island, links);
    if (make_islands(animator, island, links))
        scatter(animator, island, links);
    reel_slabs_give(&animator->slabs, links, bytes);
}

void reel_island_order(reel_animator *animator, reel_entity leader)
{
    reel_rig_extras *first = extras_of(animator, leader);
    if (!first || !first->island) {
        if (first)
            first->attachment.node = reel_attachment_node(animator, &first->attachment);
        return;
    }
    /* Each place takes its member's highest ancestor that has no place yet. */
    reel_entity *members = first->island->members.items;
    for (uint32_t at = 0; at < first->island->members.count; at++) {
        reel_rig_extras *extras = extras_of(animator, members[at]);
        reel_rig_extras *highest = extras;
        for (reel_rig_extras *above = extras; above && above->member >= at;
             above = extras_of(animator, above->attachment.parent))
            highest = above;

        const reel_entity displaced = members[at];
        members[at] = members[highest->member];
        members[highest->member] = displaced;
        extras->member = highest->member;
        highest->member = at;
        highest->attachment.node = reel_attachment_node(animator, &highest->attachment);
    }
}
