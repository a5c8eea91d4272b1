#include "systems/pose/skeleton_data.h"

#include "lib/support/memory.h"

enum {
    NEIGHBOURHOOD = REEL_KEPT_RUNS * REEL_LANES / 2
};

/* Lists the nodes in their own order, but each after its ancestors, and finds their depths, which
 * start zeroed. No node is climbed past more than twice, so a long chain costs only its length. */
static void list_parents_first(uint32_t count, const uint32_t *parents, uint32_t *depths,
                               uint32_t *order)
{
    uint32_t listed = 0;
    for (uint32_t node = 0; node < count; node++) {
        uint32_t unlisted = 0;
        uint32_t known = node;
        for (; known != REEL_NO_NODE && depths[known] == 0; known = parents[known])
            unlisted++;
        uint32_t depth = unlisted + (known == REEL_NO_NODE ? 0 : depths[known]);
        listed += unlisted;
        uint32_t *place = order + listed;
        for (uint32_t at = node; at != known; at = parents[at]) {
            depths[at] = depth--;
            *--place = at;
        }
    }
}

/* Down a chain, each product waits for the last. Sorting by depth interleaves the chains. */
static void sort_neighbourhoods(uint32_t count, const uint32_t *depths, uint32_t *order)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t node = order[i];
        uint32_t at = i;
        for (; at % NEIGHBOURHOOD > 0 && depths[order[at - 1]] > depths[node]; at--)
            order[at] = order[at - 1];
        order[at] = node;
    }
}

static void make_nodes(reel_skeleton_data *data, uint32_t count, const uint32_t *order,
                       const uint32_t *parents, const float *const *fixed_locals)
{
    float *copies = (float *)(data->nodes + count);
    uint32_t copied = 0;
    uint32_t kept_runs[REEL_KEPT_RUNS];
    for (uint32_t slot = 0; slot < REEL_KEPT_RUNS; slot++)
        kept_runs[slot] = slot;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t node = order[i];
        const uint32_t run = node / REEL_LANES;
        const uint32_t slot = run % REEL_KEPT_RUNS;
        const bool root = parents[node] == REEL_NO_NODE;
        const bool fixed = fixed_locals && fixed_locals[node];
        const uint32_t place = node % 4 * 2 + node / 4 % 2; /* where transposing leaves it */
        data->nodes[i] =
            (reel_skeleton_node){.matrix = node * REEL_MATRIX_FLOATS,
                                 .parent = root ? REEL_NO_NODE : parents[node] * REEL_MATRIX_FLOATS,
                                 .fixed = fixed ? copied : REEL_NO_NODE,
                                 .local = (uint16_t)(slot * REEL_KEPT_RUN_FLOATS + place * 4),
                                 .special = root || fixed || kept_runs[slot] != run};
        if (fixed) {
            memcpy(copies + copied, fixed_locals[node], REEL_MATRIX_FLOATS * sizeof(float));
            copied += REEL_MATRIX_FLOATS;
        } else {
            kept_runs[slot] = run;
        }
    }
    data->fixed_locals = copies;
}

static const reel_euler_run *make_euler_runs(reel_euler_run *runs, uint32_t node_count,
                                             const reel_euler_node *eulers)
{
    for (uint32_t node = 0; node < node_count; node++) {
        reel_euler_run *run = &runs[node / REEL_LANES];
        if (node % REEL_LANES == 0)
            *run = (reel_euler_run){0};
        if (eulers[node].order == REEL_EULER_NONE)
            continue;
        run->nodes[node % REEL_LANES] = eulers[node];
        reel_euler_lanes_add(&run->lanes, node % REEL_LANES, eulers[node].order);
    }
    return runs;
}

static size_t bytes_of_links(uint32_t node_count)
{
    return node_count * (sizeof(reel_node_links) + sizeof(uint32_t));
}

/* `memory` has the bytes of the links of `room` nodes. */
static void make_links(reel_skeleton *skeleton, void *memory, uint32_t room)
{
    const reel_skeleton_data *data = skeleton->data;
    reel_node_links *links = memset(memory, 0, bytes_of_links(room));
    uint32_t *depth_first = (uint32_t *)(links + room);
    for (uint32_t at = skeleton->node_count; at-- > 0;) {
        const reel_skeleton_node *node = &data->nodes[at];
        reel_node_links *own = &links[node->matrix / REEL_MATRIX_FLOATS];
        own->parent =
            node->parent != REEL_NO_NODE ? node->parent / REEL_MATRIX_FLOATS : node->parent;
        own->fixed = node->fixed != REEL_NO_NODE ? data->fixed_locals + node->fixed : NULL;
        own->count++;
        if (own->parent != REEL_NO_NODE)
            links[own->parent].count += own->count;
    }
    /* Each count is made again, and meanwhile says where the next child goes. */
    for (uint32_t at = 0, roots = 0; at < skeleton->node_count; at++) {
        const uint32_t node = data->nodes[at].matrix / REEL_MATRIX_FLOATS;
        reel_node_links *own = &links[node];
        const bool is_root = own->parent == REEL_NO_NODE;
        uint32_t *taken = is_root ? &roots : &links[own->parent].count;
        own->first = *taken + (is_root ? 0 : links[own->parent].first);
        *taken += own->count;
        own->count = 1;
        depth_first[own->first] = node;
    }
    skeleton->links = links;
    skeleton->depth_first = depth_first;
}

bool reel_skeleton_build(const reel_allocator *allocator, reel_skeleton *skeleton,
                         uint32_t node_count, const uint32_t *parents,
                         const float *const *fixed_locals, const reel_euler_node *eulers)
{
    *skeleton = (reel_skeleton){0};
    if (node_count == 0)
        return true;
    if (node_count > UINT32_MAX / REEL_MATRIX_FLOATS)
        return false;

    size_t size = sizeof(reel_skeleton_data) + node_count * sizeof(reel_skeleton_node);
    for (uint32_t node = 0; fixed_locals && node < node_count; node++)
        size += fixed_locals[node] ? REEL_MATRIX_FLOATS * sizeof(float) : 0;
    const uint32_t run_count = (node_count - 1) / REEL_LANES + 1;
    const size_t euler_runs = size;
    size += eulers ? run_count * sizeof(reel_euler_run) : 0;
    const size_t links = reel_align_up(size, _Alignof(reel_node_links));
    size = links + bytes_of_links(node_count);
    uint32_t *depths = reel_allocate_zeroed(allocator, node_count, 2 * sizeof *depths);
    reel_skeleton_data *data = depths ? reel_allocate(allocator, size, REEL_CACHE_LINE) : NULL;
    if (data) {
        data->size = size;
        data->euler_runs = eulers ? make_euler_runs((reel_euler_run *)((char *)data + euler_runs),
                                                    node_count, eulers)
                                  : NULL;
        uint32_t *order = depths + node_count;
        list_parents_first(node_count, parents, depths, order);
        sort_neighbourhoods(node_count, depths, order);
        make_nodes(data, node_count, order, parents, fixed_locals);
        *skeleton =
            (reel_skeleton){.node_count = node_count, .step_count = run_count, .data = data};
        make_links(skeleton, (char *)data + links, node_count);
    }
    reel_release(allocator, depths, node_count * (2 * sizeof *depths));
    return data != NULL;
}

bool reel_skeleton_select(const reel_allocator *allocator, const reel_skeleton *whole,
                          const bool *flags, bool wanted, reel_skeleton *part)
{
    const size_t links =
        sizeof(reel_skeleton_data) + whole->node_count * sizeof(reel_skeleton_node);
    const size_t size = links + bytes_of_links(whole->node_count);
    reel_skeleton_data *data = reel_allocate(allocator, size, REEL_CACHE_LINE);
    if (!data)
        return false;
    *data = (reel_skeleton_data){size, whole->data->fixed_locals, whole->data->euler_runs};
    *part = (reel_skeleton){.data = data};
    for (uint32_t at = 0; at < whole->node_count; at++) {
        reel_skeleton_node node = whole->data->nodes[at];
        const uint32_t index = node.matrix / REEL_MATRIX_FLOATS;
        if (flags[index] != wanted)
            continue;
        if (node.parent != REEL_NO_NODE && flags[node.parent / REEL_MATRIX_FLOATS] != wanted)
            node.parent = REEL_NO_NODE;
        node.special |= node.parent == REEL_NO_NODE || !reel_skeleton_is_small(whole);
        data->nodes[part->node_count++] = node;
        if (index / REEL_LANES >= part->step_count)
            part->step_count = index / REEL_LANES + 1;
    }
    make_links(part, (char *)data + links, whole->node_count);
    /* A small skeleton's steps are the runs that it needs. A large one's only divide its work. */
    if (!reel_skeleton_is_small(part) && part->node_count / REEL_LANES >= REEL_KEPT_RUNS)
        part->step_count = part->node_count / REEL_LANES + 1;
    else if (!reel_skeleton_is_small(part))
        part->step_count = REEL_KEPT_RUNS + 1;
    return true;
}

void reel_skeleton_release(const reel_allocator *allocator, reel_skeleton *skeleton)
{
    if (skeleton->data)
        reel_release(allocator, (void *)skeleton->data, skeleton->data->size);
    *skeleton = (reel_skeleton){0};
}

static reel_euler_node euler_of(const reel_skeleton *skeleton, uint32_t node)
{
    const reel_euler_run *runs = skeleton->data->euler_runs;
    return runs ? runs[node / REEL_LANES].nodes[node % REEL_LANES] : (reel_euler_node){0};
}

void reel_skeleton_rotation(const reel_skeleton *skeleton, const float *pose, uint32_t node,
                            float rotation[4])
{
    const reel_euler_node euler = euler_of(skeleton, node);
    for (size_t c = 0; c < 4; c++)
        rotation[c] = pose[reel_node_lane(node) + REEL_NODE_ROTATION + c * REEL_LANES];
    if (euler.order != REEL_EULER_NONE)
        reel_euler_to_rotation(pose + euler.offset, euler.order, rotation);
}

void reel_skeleton_set_rotation(const reel_skeleton *skeleton, float *pose, uint32_t node,
                                const float rotation[4])
{
    const reel_euler_node euler = euler_of(skeleton, node);
    for (size_t c = 0; c < 4; c++)
        pose[reel_node_lane(node) + REEL_NODE_ROTATION + c * REEL_LANES] = rotation[c];
    if (euler.order != REEL_EULER_NONE)
        reel_euler_from_rotation(rotation, euler.order, pose + euler.offset);
}
