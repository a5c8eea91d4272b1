#include "tests/semantics/reference.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

static const quad zero = {{0, 0, 0, 0}};
static const quad identity = {{0, 0, 0, 1}};

/* Every term of one group applies together, in layers. Kept sections make groups of their own. */
typedef struct term {
    int group;
    int64_t bias;
    reel_blend blend;
    double weight;
    quad value, first_key;
} term;

enum {
    ACTIVE_GROUP = 0,
    MOST_TERMS = 4096
};

typedef struct gathering {
    const model *m;
    model_target target;
    model_property property;
    int component; /* floats are evaluated one at a time */
    bool spawned, absent;
    int groups_opened, groups_closed;
    int closing_order[MOST_TERMS];
    int count;
    term terms[MOST_TERMS];
} gathering;

/* What a sequence inherits from the sections above it. */
typedef struct scope {
    int sequence;
    reel_ticks time;
    double weight;
    int64_t bias;
    int group;
    model_target outer[MODEL_TARGETS];
    reel_blend blend;
    double shares[MODEL_TARGETS]; /* that the masks leave */
} scope;

typedef struct placed_section {
    const model_track *track;
    const model_section *section;
} placed_section;

static void gather(gathering *g, const scope *here);

static double ramp(reel_ticks from_edge, double duration, reel_ease ease)
{
    if (from_edge >= ticks(duration))
        return 1;
    return fmax(0, reference_ease(ease, (double)from_edge / (double)ticks(duration)));
}

static bool is_active(const model_section *section, reel_ticks time, double duration)
{
    return time >= ticks(section->start) &&
           (time < ticks(section->end) || (section->end == duration && time == ticks(duration)));
}

/* At its own end, where a kept section is frozen, it still overlaps those that end with it. */
static bool fades_with(placed_section placed, const model_section *other, reel_ticks time,
                       double duration)
{
    const model_section *own = placed.section;
    return placed.track->cross_fade && other != own &&
           (time == ticks(own->end) && own->end != duration
                ? other->start < own->end && other->end >= own->end
                : is_active(other, time, duration));
}

static double own_weight(placed_section placed, reel_ticks local, double duration)
{
    const model_section *section = placed.section;
    const double weight = section->weights.count > 0
                              ? reference_sample(section, &section->weights, LEVEL, local).at[0]
                              : section->desc.weight;
    const reel_ticks left = ticks(section->end - section->start) - local;
    const reel_ticks time = ticks(section->start) + local;
    double in = ramp(local, section->ease_in, section->desc.ease_in.ease);
    double out = ramp(left, section->ease_out, section->desc.ease_out.ease);
    double faded = 1;
    for (int i = 0; i < placed.track->count; i++) {
        const model_section *other = &placed.track->sections[i];
        if (!fades_with(placed, other, time, duration))
            continue;
        const bool is_later =
            section->start > other->start || (section->start == other->start && section > other);
        const model_section *later = is_later ? section : other;
        const double share =
            ramp(time - ticks(later->start), fmin(section->end, other->end) - later->start,
                 later->desc.ease_in.ease);
        faded *= is_later ? share : fmax(0, 1 - share);
        *(is_later ? &in : &out) = 1;
    }
    return fmax(0, weight) * in * out * faded;
}

static quad product(quad a, quad b)
{
    const double *p = a.at;
    const double *q = b.at;
    return (quad){{p[3] * q[0] + p[0] * q[3] + p[1] * q[2] - p[2] * q[1],
                   p[3] * q[1] - p[0] * q[2] + p[1] * q[3] + p[2] * q[0],
                   p[3] * q[2] + p[0] * q[1] - p[1] * q[0] + p[2] * q[3],
                   p[3] * q[3] - p[0] * q[0] - p[1] * q[1] - p[2] * q[2]}};
}

/* What a key or a sample of a track stands for. */
static quad meaning_of(const model_track *track, quad keyed)
{
    static const char *const orders[] = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"};
    if (track->has_component)
        return (quad){{keyed.at[0], keyed.at[0], keyed.at[0], keyed.at[0]}};
    if (track->euler == REEL_EULER_NONE)
        return keyed;
    quad rotation = identity;
    for (const char *axis = orders[track->euler - 1]; *axis; axis++) {
        const double half = keyed.at[*axis - 'x'] * M_PI / 360;
        quad turn = {{0, 0, 0, cos(half)}};
        turn.at[*axis - 'x'] = sin(half);
        rotation = product(turn, rotation);
    }
    return rotation;
}

static reel_blend blend_of(const scope *here, const model_section *section)
{
    return section->desc.blend != REEL_BLEND_ABSOLUTE ? section->desc.blend : here->blend;
}

static bool adds(reel_blend blend)
{
    return blend == REEL_BLEND_ADDITIVE || blend == REEL_BLEND_ADDITIVE_FROM_BASE;
}

/* The sections of a property track that overlap in a cross-fade mix in the lowest of their layers.
 */
static void align_fade(const scope *here, placed_section placed, double duration, term *t)
{
    int32_t lowest = INT32_MAX;
    int sides = 0;
    bool all_override = true;
    for (int i = 0; placed.track->cross_fade && i < placed.track->count; i++) {
        const model_section *side = &placed.track->sections[i];
        if (!is_active(side, here->time, duration) || adds(blend_of(here, side)))
            continue;
        sides++;
        lowest = side->desc.layer < lowest ? side->desc.layer : lowest;
        all_override &= blend_of(here, side) == REEL_BLEND_OVERRIDE;
    }
    if (sides < 2 || !is_active(placed.section, here->time, duration))
        return;
    t->bias = (adds(t->blend) ? t->bias : here->bias + lowest) + all_override;
    t->blend = t->blend == REEL_BLEND_OVERRIDE ? REEL_BLEND_ABSOLUTE : t->blend;
}

static double warped(const model_section *section, reel_ticks local)
{
    return reference_sample(section, &section->warp, LEVEL, local).at[0] * (double)ticks(1);
}

static reel_ticks inner_time(const model_section *section, reel_ticks local, reel_ticks duration)
{
    const double speed = (double)section->desc.speed.numerator / section->desc.speed.denominator;
    double time = (double)ticks(section->offset) + (double)local * speed;
    bool forward = speed > 0;
    const bool closing = local == ticks(section->end - section->start);
    if (section->warp.count > 0) {
        time = warped(section, local);
        forward = warped(section, local - 1) > warped(section, local - 100000);
    }
    const reel_ticks tick = (reel_ticks)floor(time + 0.5);
    if (section->desc.loop == REEL_LOOP_NONE)
        return tick < 0 ? 0 : tick > duration ? duration : tick;
    const reel_ticks along = (tick % (2 * duration) + 2 * duration) % (2 * duration);
    if (section->desc.loop == REEL_LOOP_PING_PONG)
        return along > duration ? 2 * duration - along : along;
    return closing && forward && along % duration == 0 ? duration : along % duration;
}

static void gather_section(gathering *g, const scope *here, placed_section placed, reel_ticks time,
                           int group)
{
    const model_section *section = placed.section;
    const reel_ticks local = time - ticks(section->start);
    const double length = g->m->sequences[here->sequence].duration;
    const double weight = here->weight * own_weight(placed, local, length);
    if (placed.track->kind == REEL_TRACK_SEQUENCE) {
        const reel_ticks duration = ticks(g->m->sequences[section->sequence].duration);
        scope inner = {.sequence = section->sequence,
                       .time = inner_time(section, local, duration),
                       .weight = weight,
                       .bias = here->bias + section->desc.bias + section->desc.layer,
                       .blend = blend_of(here, section),
                       .group = group};
        for (int target = 0; target < MODEL_TARGETS; target++) {
            const model_target outer = section->outer[target];
            inner.outer[target] = here->outer[outer];
            inner.shares[target] =
                here->shares[outer] * (section->is_masked ? g->m->mask[outer] : 1);
        }
        gather(g, &inner);
    } else if (placed.track->kind == REEL_TRACK_PROPERTY &&
               weight * here->shares[placed.track->target] > 0 &&
               placed.track->property == g->property &&
               (!placed.track->has_component || placed.track->component == g->component) &&
               here->outer[placed.track->target] == g->target) {
        if (g->count == MOST_TERMS)
            ck_abort_msg("too many terms");
        const quad sample =
            reference_sample(section, &section->values, model_key_type(placed.track), local);
        g->terms[g->count] =
            (term){group,
                   here->bias + section->desc.layer,
                   blend_of(here, section),
                   weight * here->shares[placed.track->target],
                   meaning_of(placed.track, sample),
                   meaning_of(placed.track, quad_of(section->values.keys[0].value))};
        align_fade(here, placed, length, &g->terms[g->count++]);
    }
}

/* Tracks as listed, then sections by start. */
static int list_in_order(const model_sequence *sequence, placed_section *list)
{
    int count = 0;
    for (int t = 0; t < sequence->count; t++) {
        const model_track *track = &sequence->tracks[t];
        for (int i = 0; i < track->count; i++) {
            int place = count++;
            for (; place > 0 && list[place - 1].track == track &&
                   list[place - 1].section->start > track->sections[i].start;
                 place--)
                list[place] = list[place - 1];
            list[place] = (placed_section){track, &track->sections[i]};
        }
    }
    return count;
}

static void gather(gathering *g, const scope *here)
{
    const model_sequence *sequence = &g->m->sequences[here->sequence];
    placed_section list[MODEL_TRACKS * MODEL_SECTIONS];
    const int count = list_in_order(sequence, list);
    bool waits[MODEL_TRACKS * MODEL_SECTIONS];
    for (int i = 0; i < count; i++)
        waits[i] = list[i].section->desc.keep && here->time >= ticks(list[i].section->end) &&
                   !is_active(list[i].section, here->time, sequence->duration);
    for (;;) {
        int next = -1;
        for (int i = 0; i < count; i++)
            if (waits[i] && (next < 0 || list[i].section->end < list[next].section->end))
                next = i;
        if (next < 0)
            break;
        waits[next] = false;
        if (++g->groups_opened == MOST_TERMS)
            ck_abort_msg("too many kept sections");
        const int group = g->groups_opened;
        gather_section(g, here, list[next], ticks(list[next].section->end), group);
        g->closing_order[g->groups_closed++] = group;
    }
    for (int i = 0; i < count; i++) {
        const bool active = is_active(list[i].section, here->time, sequence->duration);
        if (list[i].track->kind == REEL_TRACK_SPAWN && here->group == ACTIVE_GROUP &&
            here->outer[list[i].track->target] == g->target)
            *(active ? &g->spawned : &g->absent) = true;
        if (active)
            gather_section(g, here, list[i], here->time, here->group);
    }
}

/* `sum` plus `weight` of `value`; a rotation takes the sign that puts it beside the sum. */
static quad mix_in(bool rotation, quad sum, double weight, quad value)
{
    return quad_sum(sum, rotation && quad_dot(value, sum) < 0 ? -weight : weight, value);
}

static quad toward(bool rotation, quad from, quad to, double weight)
{
    weight = fmin(weight, 1);
    const quad mix = mix_in(rotation, quad_sum(zero, 1 - weight, from), weight, to);
    return rotation ? quad_unit(mix) : mix;
}

static quad apply_alone(bool rotation, quad x, const term *t)
{
    if (t->blend == REEL_BLEND_OVERRIDE)
        return toward(rotation, x, t->value, t->weight);
    quad added = t->value;
    if (t->blend == REEL_BLEND_ADDITIVE_FROM_BASE) {
        quad inverse = quad_unit(t->first_key);
        inverse.at[3] = -inverse.at[3];
        added = rotation ? product(inverse, added) : quad_sum(added, -1, t->first_key);
    }
    return rotation ? product(x, toward(true, identity, added, t->weight))
                    : quad_sum(x, t->weight, added);
}

static bool mixes(const term *t)
{
    return t->blend == REEL_BLEND_ABSOLUTE || t->blend == REEL_BLEND_RELATIVE;
}

static quad apply_layer(const gathering *g, int group, int64_t bias, quad x)
{
    const bool rotation = g->property == ROTATION;
    const quad base = quad_of(g->m->bases[g->target][g->property]);
    quad sum = zero;
    double total = 0;
    double greatest = 0;
    for (const term *t = g->terms; t < g->terms + g->count; t++) {
        if (t->group != group || t->bias != bias)
            continue;
        /* Weights that are equal on paper may differ here in their last digits. */
        if (g->property == MODE && t->weight >= greatest * (1 - 1e-9)) {
            greatest = t->weight;
            x = t->value;
        }
        if (g->property == MODE || !mixes(t))
            continue;
        quad value = t->value;
        if (t->blend == REEL_BLEND_RELATIVE)
            value = rotation ? product(base, value) : quad_sum(base, 1, value);
        sum = mix_in(rotation, sum, t->weight, value);
        total += t->weight;
    }
    if (total > 0) {
        sum = mix_in(rotation, sum, fmax(0, 1 - total), x);
        x = rotation ? quad_unit(sum) : quad_sum(zero, 1 / fmax(1, total), sum);
    }
    for (const term *t = g->terms; t < g->terms + g->count; t++)
        if (t->group == group && t->bias == bias && g->property != MODE && !mixes(t))
            x = apply_alone(rotation, x, t);
    return x;
}

static quad apply_group(const gathering *g, int group, quad x)
{
    for (int64_t below = INT64_MIN;;) {
        int64_t lowest = INT64_MAX;
        for (const term *t = g->terms; t < g->terms + g->count; t++)
            if (t->group == group && t->bias > below && t->bias < lowest)
                lowest = t->bias;
        if (lowest == INT64_MAX)
            return x;
        x = apply_layer(g, group, lowest, x);
        below = lowest;
    }
}

static quad evaluate(const model *m, const reference_player *players, int player_count,
                     model_target target, model_property property, int component)
{
    static gathering g;
    g.m = m;
    g.target = target;
    g.property = property;
    g.component = component;
    g.count = g.groups_opened = g.groups_closed = 0;
    for (int i = 0; i < player_count; i++) {
        scope root = {.sequence = players[i].sequence,
                      .time = players[i].time,
                      .weight = players[i].weight,
                      .bias = players[i].layer * (int64_t)1000000000,
                      .outer = {HERO, DOUBLE, EXTRA}};
        for (int own = 0; own < MODEL_TARGETS; own++)
            root.shares[own] = players[i].is_masked ? m->mask[own] : 1;
        const int earlier = g.count;
        g.spawned = g.absent = false;
        gather(&g, &root);
        if (g.absent && !g.spawned)
            g.count = earlier;
    }
    quad x = quad_of(m->bases[target][property]);
    for (int i = 0; i < g.groups_closed; i++)
        x = apply_group(&g, g.closing_order[i], x);
    return apply_group(&g, ACTIVE_GROUP, x);
}

quad reference_value(const model *m, const reference_player *players, int player_count,
                     model_target target, model_property property)
{
    quad value = evaluate(m, players, player_count, target, property, 0);
    for (int c = 1; property != ROTATION && c < (int)model_widths[property]; c++)
        value.at[c] = evaluate(m, players, player_count, target, property, c).at[c];
    return value;
}
