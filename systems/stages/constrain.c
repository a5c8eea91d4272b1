/* The constrain system: runs each island's constraints in their order. The islands of a view go
 * through their lists side by side, so that their aims and reaches share the vector lanes. */
#include "systems/scene/constraints.h"
#include "systems/scene/section.h"
#include "systems/scene/working.h"
#include "systems/stages/systems.h"

/* How many nodes a staged island moves before it lets the clock be read. */
enum {
    NODES_AT_ONCE = 2000,
    NODES_A_CONSTRAINT = 30,
    BYTES_FETCHED = 512 /* of each list, so that a view's misses overlap */
};

typedef struct solver {
    const reel_scene *scene;
    reel_entity holder;            /* the last that was looked up, */
    const reel_instance *instance; /* and its component or NULL */
    reel_solver_batch batch;
} solver;

/* False if it has been destroyed. */
static bool find_rig(const reel_scene *scene, const reel_working_rig *known, reel_entity entity,
                     reel_working_rig *rig)
{
    *rig = *known;
    return reel_entity_equal(entity, known->entity) || reel_working_find(scene, entity, rig);
}

static reel_matrix from_world(const reel_scene *scene, reel_entity rig, reel_matrix matrix)
{
    reel_matrix place;
    return reel_working_place(scene, rig, &place) && reel_matrix_invert(&place, &place)
               ? reel_matrix_times(&place, &matrix)
               : matrix;
}

/* A node's matrix in the space of a rig's matrices, or NULL. It may be made in `made`. */
static const reel_matrix *locate(const reel_scene *scene, const reel_working_rig *rig,
                                 reel_rig_node wanted, reel_matrix *made)
{
    const bool is_own = reel_entity_equal(wanted.rig, rig->entity);
    if (is_own && wanted.node != REEL_NO_NODE)
        return reel_node_matrix(rig->detail, rig->pose.matrices, wanted.node, made);
    reel_working_rig other;
    if (wanted.rig.serial == 0 || !find_rig(scene, rig, wanted.rig, &other))
        return NULL;
    *made = wanted.node == REEL_NO_NODE ? reel_working_root(scene, wanted.rig)
                                        : *locate(scene, &other, wanted, made);
    reel_matrix place;
    if (!is_own && reel_working_place(scene, wanted.rig, &place))
        *made = reel_matrix_times(&place, made);
    if (!is_own)
        *made = from_world(scene, rig->entity, *made);
    return made;
}

static void look_back_matrices(const reel_scene *scene, const reel_constraints *list,
                               const reel_planned_constraint *own, const reel_matrix *root,
                               reel_matrix past[2])
{
    past[0] = own->past[0];
    for (size_t at = !own->entry->constraint->keep_world; at <= own->entry->kept; at++)
        past[at] = list->has_many_rigs ? from_world(scene, own->node.rig, own->past[at])
                                       : reel_matrix_times(root, &own->past[at]);
}

/* The rig whose node a constraint moves. False if it is gone, or has dropped that node. */
static bool find_moved(const reel_scene *scene, const reel_working_rig *leader,
                       const reel_planned_constraint *own, reel_working_rig *rig)
{
    return find_rig(scene, leader, own->node.rig, rig) &&
           rig->pose.skeleton->links[own->node.node].count > 0;
}

/* Only the player's own instance keeps the sign of its weight. */
static bool is_negative(const reel_scene *scene, reel_entity holder)
{
    for (const reel_part *part; (part = REEL_PEEK(scene, part, holder));)
        holder = part->holder;
    const reel_instance *player = REEL_PEEK(scene, instance, holder);
    return player && player->weight < 0;
}

static void run(solver *with, const reel_working_rig *leader, const reel_constraints *list,
                const reel_planned_constraint *own)
{
    const reel_scene *scene = with->scene;
    if (!reel_entity_equal(own->holder, with->holder))
        with->instance = REEL_PEEK(scene, instance, with->holder = own->holder);
    const reel_instance *holder = with->instance;
    reel_working_rig rig;
    if (!holder || (own->is_additive && is_negative(scene, own->holder)) ||
        !find_moved(scene, leader, own, &rig))
        return;
    reel_matrix to, pole, root, past[2];
    const reel_constraint_inputs inputs = {
        .pose = rig.pose,
        .node = own->node.node,
        .time = holder->time,
        .weight = reel_entry_weight(own->entry, holder->time, holder->weight) * own->share,
        .to = locate(scene, &rig, own->to, &to),
        .pole = locate(scene, &rig, own->pole, &pole),
        .root = &root,
        .past = past};
    const reel_constraint_kind kind = own->entry->constraint->kind;
    if (kind == REEL_CONSTRAINT_ATTACH || kind == REEL_CONSTRAINT_PATH)
        root = reel_working_root(scene, rig.entity);
    if (kind == REEL_CONSTRAINT_ATTACH)
        look_back_matrices(scene, list, own, &root, past);
    if (inputs.to)
        reel_solve(&with->batch, own->entry, &inputs);
}

static void note_locals(const reel_scene *scene, const reel_working_rig *leader,
                        const reel_constraints *list)
{
    for (const reel_planned_constraint *own = list->items; own < list->items + list->count; own++) {
        reel_working_rig rig;
        if (own->past && reel_entity_is_alive(scene->manager, own->holder) &&
            reel_constraint_needs_local(own->entry->constraint) &&
            find_moved(scene, leader, own, &rig))
            own->past[0] = reel_node_local(&rig.pose, own->node.node);
    }
}

/* After a constraint has been solved. Returns how many of its rig's nodes it moved. */
static uint32_t move_attached(const reel_scene *scene, const reel_working_rig *leader,
                              const reel_planned_constraint *own)
{
    reel_working_rig rig;
    if (!reel_entity_is_alive(scene->manager, own->holder) || !find_moved(scene, leader, own, &rig))
        return 0;
    const uint32_t top =
        reel_constraint_top(rig.pose.skeleton, own->node.node, own->entry->constraint->kind);
    reel_working_move_attached(scene, &rig, top);
    return rig.pose.skeleton->links[top].count;
}

static void constrain_staged(solver *with, reel_context *context, const reel_view *view)
{
    reel_constraints *list = reel_view_write(view, 1);
    reel_working_rig leader;
    if (list->count == 0 || !reel_working_find(with->scene, view->entities[0], &leader))
        return;
    if (list->slice != context->slice) {
        list->slice = context->slice;
        list->next = 0;
        note_locals(with->scene, &leader, list);
    }
    for (uint32_t nodes = 0; list->next < list->count && nodes < NODES_AT_ONCE; list->next++) {
        run(with, &leader, list, &list->items[list->next]);
        reel_solver_batch_flush(&with->batch);
        nodes += NODES_A_CONSTRAINT + move_attached(with->scene, &leader, &list->items[list->next]);
    }
    if (list->next < list->count)
        reel_context_yield(context);
}

static reel_working_rig leader_of(const reel_view *view, uint32_t row)
{
    const reel_rig_data *rigs = reel_view_read(view, 0);
    const reel_pose *poses = reel_view_read(view, 2);
    const reel_detail *details = reel_view_read(view, 3);
    const reel_detail *detail = details ? &details[row] : NULL;
    return (reel_working_rig){
        view->entities[row],
        {reel_rig_skeleton(&rigs[row], detail), poses[row].values, poses[row].matrices},
        detail};
}

/* Starts an island's constraints up to the next that has to wait. False if there are no more. */
static bool run_next(solver *with, const reel_working_rig *leader, reel_constraints *list)
{
    if (list->next == 0 && list->has_attachments)
        note_locals(with->scene, leader, list);
    if (list->next > 0 && list->has_many_rigs)
        move_attached(with->scene, leader, &list->items[list->next - 1]);
    if (list->next == list->count) {
        list->next++;
        return false;
    }
    do
        run(with, leader, list, &list->items[list->next++]);
    while (list->next < list->count && !list->items[list->next].waits);
    return list->next < list->count || list->has_many_rigs;
}

static void constrain_together(solver *with, const reel_view *view)
{
    reel_constraints *lists = reel_view_write(view, 1);
    for (uint32_t row = 0; row < view->count; row++) {
        lists[row].next = 0;
        for (size_t at = 0; at < lists[row].bytes && at < BYTES_FETCHED; at += REEL_CACHE_LINE)
            __builtin_prefetch((const char *)lists[row].items + at);
    }
    for (bool has_more = true; has_more; reel_solver_batch_flush(&with->batch)) {
        has_more = false;
        for (uint32_t row = 0; row < view->count; row++) {
            const reel_working_rig leader = leader_of(view, row);
            has_more |= lists[row].next <= lists[row].count && run_next(with, &leader, &lists[row]);
        }
    }
}

static void run_constrain(reel_context *context, const reel_view *view)
{
    solver with;
    with.scene = reel_context_scene(context);
    with.holder = REEL_NO_ENTITY;
    with.instance = NULL;
    reel_solver_batch_begin(&with.batch, with.scene->kernels);
    reel_view_write(view, 2);
    if (context->staged)
        constrain_staged(&with, context, view);
    else
        constrain_together(&with, view);
}

const reel_builtin_system reel_constrain_system = {
    .name = REEL_SYSTEM_CONSTRAIN,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_constrain,
    .queries = {{READS(rig_data), WRITES(constraints), WRITES(pose), MAY_READ(detail),
                 MAY_READ(instance), MAY_READ(transform), MAY_READ(staging),
                 MAY_READ(island_member), MAY_READ(part)}},
};
