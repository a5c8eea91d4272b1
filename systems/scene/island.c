#include "systems/scene/island.h"

#include "systems/scene/bindings.h"
#include "systems/scene/player.h"

bool reel_island_is_under_way(const reel_scene *scene, reel_entity rig)
{
    reel_unit_state state = REEL_UNIT_IDLE;
    reel_unit_get_state(scene->runner, reel_island_unit(scene, rig), &state, NULL);
    return state == REEL_UNIT_UNDER_WAY;
}

void reel_island_queue(reel_scene *scene, reel_entity rig, bool prepare)
{
    const reel_entity leader = reel_island_leader(scene, rig);
    const reel_rig_data *data = reel_rig_peek(scene, leader);
    const reel_staging *staging = prepare ? NULL : REEL_PEEK(scene, staging, leader);
    reel_runner_queue_units(scene->runner, &data->unit, 1,
                            prepare || data->needs_plan || (staging && staging->is_used));
}

void reel_island_replan(reel_scene *scene, reel_entity rig)
{
    REEL_GET(scene, rig_data, rig)->needs_plan = true;
    reel_island_queue(scene, rig, true);
}

void reel_island_restart(reel_scene *scene, reel_entity rig)
{
    const reel_entity leader = reel_island_leader(scene, rig);
    reel_long_update *long_update = REEL_GET(scene, long_update, leader);
    if (long_update)
        long_update->is_cancelled = true;
    reel_unit_cancel(scene->runner, reel_rig_peek(scene, leader)->unit);
    reel_island_replan(scene, leader);
}

void reel_island_rank(reel_scene *scene, reel_entity rig)
{
    size_t count = 0;
    const reel_entity *members = reel_island_members(scene, &rig, &count);
    int priority = -REEL_PRIORITY_MAX;
    bool is_critical = false;
    for (size_t at = 0; at < count; at++) {
        const reel_rig_data *member = reel_rig_peek(scene, members[at]);
        priority = member->priority > priority ? (int)member->priority : priority;
        is_critical |= member->is_critical;
    }
    reel_island *island = reel_island_of(scene, rig);
    if (island) {
        island->priority = priority;
        island->is_critical = is_critical;
    }
    reel_unit_set_priority(scene->runner, reel_island_unit(scene, rig), priority, is_critical);
}

static void free_island(reel_scene *scene, reel_island *island)
{
    REEL_ARRAY_RELEASE(&scene->allocator, &island->members);
    REEL_ARRAY_RELEASE(&scene->allocator, &island->planned);
    reel_slabs_give(&scene->slabs, island, sizeof *island);
}

static reel_island *make_island(reel_scene *scene, reel_entity leader, size_t room)
{
    reel_island *island = reel_slabs_take_zeroed(&scene->slabs, sizeof *island);
    if (!island)
        return NULL;
    if (!REEL_ARRAY_RESERVE(&scene->allocator, &island->members, room)) {
        free_island(scene, island);
        return NULL;
    }
    island->leader = leader;
    island->unit = reel_rig_peek(scene, leader)->unit;
    return island;
}

static void add_member(reel_scene *scene, reel_island *island, reel_entity rig)
{
    *REEL_GET(scene, island_member, rig) = (reel_island_member){
        island, (uint32_t)island->members.count, 0, reel_entity_equal(island->leader, rig)};
    REEL_GET(scene, publication, rig)->is_member = true;
    island->members.items[island->members.count++] = rig;
}

/* The other island's leader is left with a unit that does nothing. */
static void merge_into(reel_scene *scene, reel_island *island, reel_entity rig)
{
    reel_island *other = reel_island_of(scene, rig);
    const reel_rig_data *data = reel_rig_peek(scene, rig);
    const reel_unit unit = reel_island_unit(scene, rig);
    const reel_work_desc nothing = reel_work_defaults();
    if (reel_island_is_under_way(scene, rig))
        reel_island_restart(scene, rig);
    reel_unit_set_work(scene->runner, unit, &nothing);
    reel_unit_set_standing(scene->runner, unit, false);

    const int priority = other ? other->priority : data->priority;
    island->priority = priority > island->priority ? priority : island->priority;
    island->is_critical |= other ? other->is_critical : data->is_critical;
    reel_unit_set_priority(scene->runner, island->unit, island->priority, island->is_critical);
    if (!other) {
        add_member(scene, island, rig);
        return;
    }
    island->may_split |= other->may_split;
    for (size_t at = 0; at < other->members.count; at++)
        add_member(scene, island, other->members.items[at]);
    free_island(scene, other);
}

/* The island that goes on is one that is under way, so that links which change in every frame
 * cannot starve it. Otherwise it is the larger. */
static bool survives_merge(const reel_scene *scene, reel_entity a, reel_entity b)
{
    size_t sizes[2];
    reel_island_members(scene, &a, &sizes[0]);
    reel_island_members(scene, &b, &sizes[1]);
    const bool is_under_way = reel_island_is_under_way(scene, a);
    return is_under_way != reel_island_is_under_way(scene, b) ? is_under_way : sizes[0] > sizes[1];
}

bool reel_island_join(reel_scene *scene, reel_entity a, reel_entity b)
{
    if (reel_entity_equal(reel_island_leader(scene, a), reel_island_leader(scene, b)))
        return true;
    if (survives_merge(scene, b, a))
        return reel_island_join(scene, b, a);
    if (!REEL_NEED(scene, island_member, a) || !REEL_NEED(scene, island_member, b))
        return false;

    size_t more = 0;
    reel_island_members(scene, &b, &more);
    reel_island *island = reel_island_of(scene, a);
    if (!island) {
        island = make_island(scene, a, 1 + more);
        if (!island)
            return false;
        add_member(scene, island, a);
        reel_island_rank(scene, a);
    } else if (!REEL_ARRAY_RESERVE(&scene->allocator, &island->members,
                                   island->members.count + more)) {
        return false;
    }
    merge_into(scene, island, b);
    reel_island_replan(scene, a);
    return true;
}

void reel_island_leave(reel_scene *scene, reel_entity rig)
{
    reel_island_member *member = REEL_GET(scene, island_member, rig);
    reel_island *island = member ? member->island : NULL;
    if (!island)
        return;
    const reel_entity last = island->members.items[--island->members.count];
    island->members.items[member->index] = last;
    REEL_GET(scene, island_member, last)->index = member->index;
    member->island = NULL;
    if (island->members.count == 0) {
        free_island(scene, island);
        return;
    }
    island->may_split = true;
    if (reel_entity_equal(island->leader, rig)) {
        island->leader = island->members.items[0];
        REEL_GET(scene, island_member, island->leader)->leads = true;
        island->unit = reel_rig_peek(scene, island->leader)->unit;
        reel_unit_set_priority(scene->runner, island->unit, island->priority, island->is_critical);
    }
    reel_island_replan(scene, island->leader);
}

/* A member's place in a union-find forest. */
typedef struct link {
    uint32_t root;
    uint32_t size;       /* of its set, if it is a root */
    reel_island *island; /* likewise; NULL for a rig that is left alone */
} link;

static uint32_t find_root(link *links, uint32_t member)
{
    while (links[member].root != member)
        member = links[member].root = links[links[member].root].root;
    return member;
}

static void unite(const reel_scene *scene, link *links, uint32_t index, reel_entity other)
{
    const reel_island_member *member = REEL_PEEK(scene, island_member, other);
    if (member && member->island)
        links[find_root(links, index)].root = find_root(links, member->index);
}

static void find_sets(const reel_scene *scene, const reel_island *island, link *links)
{
    const uint32_t count = (uint32_t)island->members.count;
    for (uint32_t at = 0; at < count; at++)
        links[at].root = at;
    for (uint32_t at = 0; at < count; at++) {
        const reel_entity rig = island->members.items[at];
        const reel_attachment *attachment = REEL_PEEK(scene, attachment, rig);
        if (attachment)
            unite(scene, links, at, attachment->parent);
        for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);) {
            const reel_aliases *aliases = REEL_PEEK(scene, aliases, player.entity);
            for (size_t n = 0; aliases && !player.data->is_destroyed && n < aliases->list.count;
                 n++)
                unite(scene, links, at, aliases->list.items[n].rig);
        }
    }
    for (uint32_t at = 0; at < count; at++)
        links[links[at].root = find_root(links, at)].size++;
}

static bool make_islands(reel_scene *scene, const reel_island *island, link *links)
{
    const uint32_t led = links[REEL_PEEK(scene, island_member, island->leader)->index].root;
    for (size_t at = 0; at < island->members.count; at++) {
        if (links[at].size < 2)
            continue;
        const reel_entity leader = at == led ? island->leader : island->members.items[at];
        links[at].island = make_island(scene, leader, links[at].size);
        if (!links[at].island) {
            while (at-- > 0)
                if (links[at].island)
                    free_island(scene, links[at].island);
            return false;
        }
    }
    return true;
}

static void move_members(reel_scene *scene, reel_island *island, const link *links)
{
    const reel_entity *members = island->members.items;
    for (size_t at = 0; at < island->members.count; at++) {
        REEL_GET(scene, island_member, members[at])->island = NULL;
        if (links[links[at].root].island)
            add_member(scene, links[links[at].root].island, members[at]);
    }
    for (size_t at = 0; at < island->members.count; at++) {
        REEL_GET(scene, rig_data, members[at])->needs_plan = true;
        if (!reel_entity_equal(reel_island_leader(scene, members[at]), members[at]))
            continue;
        reel_island_rank(scene, members[at]);
        if (!reel_entity_equal(members[at], island->leader))
            reel_island_queue(scene, members[at], true);
    }
    free_island(scene, island);
}

void reel_island_split(reel_scene *scene, reel_island *island)
{
    const size_t bytes = island->members.count * sizeof(link);
    link *links = reel_slabs_take_zeroed(&scene->slabs, bytes);
    if (!links)
        return;
    find_sets(scene, island, links);
    if (make_islands(scene, island, links))
        move_members(scene, island, links);
    reel_slabs_give(&scene->slabs, links, bytes);
}

bool reel_rigs_link(reel_scene *scene, reel_entity writer, reel_entity rig)
{
    if (!reel_rig_peek(scene, rig) || reel_entity_equal(writer, rig))
        return true;
    reel_writers *writers = REEL_NEED(scene, writers, rig);
    if (!writers)
        return false;
    size_t kept = 0;
    for (size_t at = 0; at < writers->rigs.count; at++) {
        const reel_entity other = writers->rigs.items[at];
        if (reel_rig_peek(scene, other) && !reel_entity_equal(other, writer))
            writers->rigs.items[kept++] = other;
    }
    writers->rigs.count = kept;
    return REEL_ARRAY_PUSH(&scene->allocator, &writers->rigs, writer) &&
           reel_island_join(scene, writer, rig);
}

bool reel_rig_descends_from(const reel_scene *scene, reel_entity rig, reel_entity ancestor)
{
    if (!reel_entity_equal(reel_island_leader(scene, rig), reel_island_leader(scene, ancestor)))
        return false;
    while (!reel_entity_equal(rig, ancestor)) {
        const reel_attachment *attachment = REEL_PEEK(scene, attachment, rig);
        if (!attachment)
            return false;
        rig = attachment->parent;
    }
    return true;
}
