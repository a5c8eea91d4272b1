#include "tests/animator/reference_constraints.h"

#include <math.h>

/* NOLINTBEGIN(misc-no-recursion): the rules are recursive. */

typedef struct turn {
    triple v;
    double w;
} turn;

typedef struct transform {
    triple position;
    turn rotation;
    double scale;
} transform;

typedef struct moment {
    const puppet *model;
    double time;
    int depth; /* of looking back */
    bool *is_in_doubt;
    transform animated[PUPPET_NODES], locals[PUPPET_NODES];
    enum {
        WAITING,
        SETTLING,
        SETTLED
    } states[PUPPET_NODES];
} moment;

static triple sum(triple a, double factor, triple b)
{
    return (triple){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static triple times(double factor, triple a)
{
    return sum((triple){0}, factor, a);
}

static double dot(triple a, triple b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static triple cross(triple a, triple b)
{
    return (triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static triple unit(const moment *now, triple a)
{
    *now->is_in_doubt |= dot(a, a) < 0.02;
    return times(1 / sqrt(dot(a, a)), a);
}

static triple across(const moment *now, triple a, triple direction)
{
    a = unit(now, a);
    return unit(now, sum(a, -dot(a, direction), direction));
}

static turn about(triple axis, double radians)
{
    return (turn){times(sin(radians / 2), axis), cos(radians / 2)};
}

static turn product(turn a, turn b)
{
    return (turn){sum(sum(cross(a.v, b.v), a.w, b.v), b.w, a.v), a.w * b.w - dot(a.v, b.v)};
}

static turn undone(turn a)
{
    return (turn){times(-1, a.v), a.w};
}

static triple turned(turn a, triple point)
{
    return product(product(a, (turn){point, 0}), undone(a)).v;
}

static turn between(const moment *now, triple from, triple to)
{
    const triple normal = cross(from, to);
    const double sine = sqrt(dot(normal, normal));
    *now->is_in_doubt |= dot(from, to) < -0.98;
    return about(sine > 0 ? times(1 / sine, normal) : normal, atan2(sine, dot(from, to)));
}

static transform under(transform above, transform own)
{
    return (transform){sum(above.position, above.scale, turned(above.rotation, own.position)),
                       product(above.rotation, own.rotation), above.scale * own.scale};
}

static transform inverse(transform a)
{
    const turn back = undone(a.rotation);
    return (transform){times(-1 / a.scale, turned(back, a.position)), back, 1 / a.scale};
}

static transform world(const moment *now, int node)
{
    return node < 0 ? (transform){.rotation.w = 1, .scale = 1}
                    : under(world(now, now->model->nodes[node].parent), now->locals[node]);
}

static void move_toward(moment *now, int node, transform local, double weight)
{
    transform *own = &now->locals[node];
    const double agreement =
        dot(own->rotation.v, local.rotation.v) + own->rotation.w * local.rotation.w;
    const double side = agreement < 0 ? -weight : weight;
    const turn mixed = {sum(times(1 - weight, own->rotation.v), side, local.rotation.v),
                        (1 - weight) * own->rotation.w + side * local.rotation.w};
    const double length = sqrt(dot(mixed.v, mixed.v) + mixed.w * mixed.w);
    *now->is_in_doubt |= weight < 1 && fabs(agreement) < 0.01;
    *own = (transform){sum(times(1 - weight, own->position), weight, local.position),
                       {times(1 / length, mixed.v), mixed.w / length},
                       (1 - weight) * own->scale + weight * local.scale};
}

static void put(moment *now, int node, transform wanted, double weight)
{
    move_toward(now, node, under(inverse(world(now, now->model->nodes[node].parent)), wanted),
                weight);
}

static transform settle(moment *now, int node);

static transform at_time(const moment *from, double time, int node)
{
    moment then = {.model = from->model,
                   .time = time,
                   .depth = from->depth + 1,
                   .is_in_doubt = from->is_in_doubt};
    *then.is_in_doubt |= then.depth > PUPPET_CONSTRAINTS + 1;
    const double share = time / PUPPET_SECONDS;
    for (int at = 0; at < PUPPET_NODES; at++) {
        const puppet_node *own = &then.model->nodes[at];
        const triple angles =
            times(M_PI / 180, sum(times(1 - share, own->angles[0]), share, own->angles[1]));
        then.locals[at] = then.animated[at] =
            (transform){sum(times(1 - share, own->positions[0]), share, own->positions[1]),
                        product(about((triple){0, 0, 1}, angles.z),
                                product(about((triple){0, 1, 0}, angles.y),
                                        about((triple){1, 0, 0}, angles.x))),
                        own->scale};
    }
    return *then.is_in_doubt ? then.locals[0] : settle(&then, node);
}

static void aim(moment *now, const puppet_constraint *rule, triple direction)
{
    transform own = world(now, rule->node);
    const triple front = unit(now, direction);
    own.rotation =
        product(between(now, turned(own.rotation, unit(now, rule->axis)), front), own.rotation);
    if (rule->has_up) {
        const triple up = {0, 1, 0};
        const triple has = across(now, turned(own.rotation, up), front);
        const triple wants = across(now, up, front);
        own.rotation = product(about(front, atan2(dot(cross(has, wants), front), dot(has, wants))),
                               own.rotation);
    }
    put(now, rule->node, own, rule->weight);
}

static void reach(moment *now, const puppet_constraint *rule, triple goal)
{
    const int middle = now->model->nodes[rule->node].parent;
    const int top = now->model->nodes[middle].parent;
    const triple pole = rule->pole >= 0 ? settle(now, rule->pole).position : (triple){0};
    transform upper = world(now, top);
    const triple a = sum(world(now, middle).position, -1, upper.position);
    const triple b = sum(world(now, rule->node).position, -1, world(now, middle).position);
    const triple hinge = unit(now, cross(unit(now, a), unit(now, b)));
    goal = sum(goal, -1, upper.position);
    const triple along = unit(now, goal);
    const triple present = unit(now, sum(a, 1, b));
    const triple bend = rule->pole >= 0
                            ? across(now, sum(pole, -1, upper.position), along)
                            : turned(between(now, present, along), across(now, a, present));
    const double cosine =
        (dot(a, a) + dot(goal, goal) - dot(b, b)) / (2 * sqrt(dot(a, a) * dot(goal, goal)));
    *now->is_in_doubt |= fabs(fabs(cosine) - 1) < 0.01;
    const double angle = acos(fmax(-1, fmin(cosine, 1)));
    const triple bone = sum(times(cos(angle), along), sin(angle), bend);

    const turn swing = between(now, unit(now, a), bone);
    const triple has = turned(swing, hinge), wants = cross(bend, along);
    const turn twist = about(bone, atan2(dot(cross(has, wants), bone), dot(has, wants)));
    const transform before[2] = {now->locals[top], now->locals[middle]};
    upper.rotation = product(product(twist, swing), upper.rotation);
    put(now, top, upper, 1);
    transform lower = world(now, middle);
    const triple points = sum(world(now, rule->node).position, -1, lower.position);
    const triple needs = sum(sum(upper.position, 1, goal), -1, lower.position);
    lower.rotation = product(between(now, unit(now, points), unit(now, needs)), lower.rotation);
    put(now, middle, lower, 1);
    for (int joint = 0; joint < 2; joint++) {
        const int node = joint == 0 ? top : middle;
        const transform solved = now->locals[node];
        now->locals[node] = before[joint];
        move_toward(now, node, solved, rule->weight);
    }
}

static void apply(moment *now, const puppet_constraint *rule, bool is_kept)
{
    const bool is_put_down = is_kept && rule->kind == REEL_CONSTRAINT_ATTACH;
    const transform to = is_put_down ? at_time(now, rule->end, rule->to) : settle(now, rule->to);
    transform own = world(now, rule->node);
    if (rule->kind == REEL_CONSTRAINT_AIM) {
        aim(now, rule, sum(to.position, -1, own.position));
    } else if (rule->kind == REEL_CONSTRAINT_REACH) {
        reach(now, rule, to.position);
    } else if (rule->kind == REEL_CONSTRAINT_PATH) {
        const triple line = sum(rule->points[1], -1, rule->points[0]);
        const double share = is_kept ? 1 : (now->time - rule->start) / (rule->end - rule->start);
        own.position =
            under(to, (transform){.position = sum(rule->points[0], share, line)}).position;
        put(now, rule->node, own, rule->weight);
        aim(now, rule, turned(to.rotation, line));
    } else {
        own = rule->keeps_world ? under(inverse(at_time(now, rule->start, rule->to)), own)
                                : now->animated[rule->node];
        put(now, rule->node, under(to, own), rule->weight);
    }
}

static bool moves(const moment *now, const puppet_constraint *rule, int node)
{
    const puppet_node *nodes = now->model->nodes;
    return node == (rule->kind == REEL_CONSTRAINT_REACH ? nodes[nodes[rule->node].parent].parent
                                                        : rule->node);
}

/* Applies all that a node depends on, and gives its world transform. Ends are whole eighths. */
static transform settle(moment *now, int node)
{
    if (node >= 0 && now->states[node] == WAITING) {
        settle(now, now->model->nodes[node].parent);
        now->states[node] = SETTLING;
        const puppet_constraint *rules = now->model->constraints;
        for (int eighth = 0; eighth <= now->time * 8 && eighth < PUPPET_SECONDS * 8; eighth++)
            for (int at = 0; at < PUPPET_CONSTRAINTS; at++)
                if (moves(now, &rules[at], node) && rules[at].keeps && rules[at].end * 8 == eighth)
                    apply(now, &rules[at], true);
        for (int at = 0; at < PUPPET_CONSTRAINTS; at++)
            if (moves(now, &rules[at], node) && rules[at].start <= now->time &&
                (now->time < rules[at].end || rules[at].end == PUPPET_SECONDS))
                apply(now, &rules[at], false);
        now->states[node] = SETTLED;
    }
    *now->is_in_doubt |= node >= 0 && now->states[node] == SETTLING;
    return world(now, node);
}

bool puppet_locate(const puppet *model, double time, int node, triple point, triple *located)
{
    bool is_in_doubt = false;
    const moment start = {.model = model, .is_in_doubt = &is_in_doubt};
    *located = under(at_time(&start, time, node), (transform){.position = point}).position;
    return !is_in_doubt;
}

/* NOLINTEND(misc-no-recursion) */
