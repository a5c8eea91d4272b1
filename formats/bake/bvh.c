/* Bakes to BVH. It has no scale and no rotation at rest, so a scale goes into the translations
 * beneath it, which keeps each joint where it is, and every frame states every rotation. */
#include "formats/bake/bake.h"

#include "formats/io/text.h"

#include <math.h>
#include <stdio.h>

enum {
    DEEPEST_INDENT = 64
};

/* Exporters leave changes of this share of a bone's length in translations that stand still. */
#define NOISE 1e-5F

typedef struct joint {
    const reel_baked_curve *curves[REEL_TRS_PARTS]; /* NULL for a part that stays at rest. */
    reel_euler_order order;
    bool has_position, is_end_site;
    float offset[3];
    /* In the frame that was worked out last: */
    float position[3], degrees[3];
    double stretch[3][3]; /* What the scales above and its own do, in its own axes. */
} joint;

typedef struct skeleton {
    reel_baker *baker;
    joint *joints;  /* By node. */
    size_t *listed; /* The nodes, depth first. */
    size_t frame_count;
    reel_gatherer text;
} skeleton;

static void put(skeleton *self, const char *text)
{
    if (reel_ok(self->baker->place))
        reel_allocated(self->baker->place, reel_gather(&self->text, text, strlen(text)));
}

static void put_number(skeleton *self, const char *before, float number)
{
    if (!isfinite(number))
        reel_refuse(self->baker->place, REEL_ERROR_LIMIT,
                    "a position is beyond what a float holds");
    char digits[64];
    const reel_numeral shortest = reel_shortest_numeral(number + 0.0F, true);
    /* Some readers know no exponents. */
    (void)snprintf(digits, sizeof digits, "%.9f", number);
    put(self, before);
    put(self, strchr(shortest.digits, 'e') ? digits : shortest.digits);
}

static void put_line(skeleton *self, size_t depth, const char *text)
{
    put(self, "\n");
    for (size_t i = 0; i < depth && i < DEEPEST_INDENT; i++)
        put(self, "\t");
    put(self, text);
}

static const float *part_at(const skeleton *self, size_t node, reel_trs_part part, size_t frame)
{
    const reel_baked_curve *curve = self->joints[node].curves[part];
    return curve ? curve->values.items + frame * curve->components
                 : self->baker->nodes[node].rest.parts[part].as.floats;
}

static void pose_joint(skeleton *self, size_t node, size_t frame)
{
    static const double none[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    joint *own = &self->joints[node];
    const size_t parent = self->baker->nodes[node].parent;
    double above[3][3], axes[3][3];
    memcpy(above, parent ? &self->joints[parent - 1].stretch[0][0] : &none[0][0], sizeof above);
    const float *translation = part_at(self, node, REEL_TRS_TRANSLATION, frame);
    const float *scale = part_at(self, node, REEL_TRS_SCALE, frame);
    reel_rotation_axes(part_at(self, node, REEL_TRS_ROTATION, frame), axes);
    /* stretch = rotation⁻¹ · above · rotation · scale. Splitting off the uniform part of `above`,
     * which no rotation changes, keeps the usual case exact. */
    const double uniform = above[0][0];
    for (size_t row = 0; row < 3; row++) {
        own->position[row] =
            (float)(above[row][0] * translation[0] + above[row][1] * translation[1] +
                    above[row][2] * translation[2]);
        for (size_t column = 0; column < 3; column++) {
            double sum = uniform * none[row][column];
            for (size_t i = 0; i < 9; i++)
                sum += axes[row][i / 3] * (above[i / 3][i % 3] - uniform * none[i / 3][i % 3]) *
                       axes[column][i % 3];
            own->stretch[row][column] = sum * scale[column];
        }
    }
}

static void list_depth_first(skeleton *self)
{
    const reel_baked_node *nodes = self->baker->nodes;
    size_t count = 0;
    for (size_t root = 0; root < self->baker->node_count; root++) {
        for (size_t link = nodes[root].parent ? 0 : root + 1; link;) {
            self->listed[count++] = link - 1;
            if (nodes[link - 1].first_child) {
                link = nodes[link - 1].first_child;
                continue;
            }
            while (link && !nodes[link - 1].next_sibling)
                link = nodes[link - 1].parent;
            link = link ? nodes[link - 1].next_sibling : 0;
        }
    }
}

/* Euler keys keep their order, so a BVH file comes back with the channels that it had. */
static void take_orders(skeleton *self, reel_sequence sequence)
{
    const reel_document *document = self->baker->document;
    for (size_t i = 0; i < reel_track_count(document, sequence); i++) {
        reel_track_desc track = reel_track_defaults();
        (void)reel_track_get(document, reel_track_at(document, sequence, i), &track);
        const size_t node =
            reel_node_index(document, reel_property_target(document, track.property));
        if (track.euler != REEL_EULER_NONE && node != SIZE_MAX)
            self->joints[node].order = track.euler;
    }
}

static size_t node_of(const reel_baker *baker, reel_property property)
{
    reel_property_desc desc;
    return reel_node_index(baker->document, reel_bake_describe(baker, property, &desc));
}

static void take_curves(skeleton *self)
{
    const reel_baker *baker = self->baker;
    for (size_t i = 0; i < baker->clips->curves.count; i++) {
        const reel_baked_curve *curve = &baker->clips->curves.items[i];
        const size_t node = node_of(baker, curve->property);
        for (size_t part = 0; part < REEL_TRS_PARTS; part++)
            if (baker->nodes[node].parts[part].id == curve->property.id)
                self->joints[node].curves[part] = curve;
    }
}

/* The reader names an End Site for its joint. */
static bool came_from_end_site(const skeleton *self, size_t index)
{
    const reel_baked_node *node = &self->baker->nodes[index];
    const joint *own = &self->joints[index];
    const char *parent = node->parent ? self->baker->nodes[node->parent - 1].desc.name : NULL;
    return parent && !node->first_child && !own->has_position && !own->curves[REEL_TRS_ROTATION] &&
           strncmp(node->desc.name, parent, strlen(parent)) == 0 &&
           strcmp(node->desc.name + strlen(parent), "_end") == 0;
}

static void choose_channels(skeleton *self)
{
    const reel_baker *baker = self->baker;
    for (size_t frame = 0; frame < self->frame_count; frame++) {
        for (size_t i = 0; i < baker->node_count; i++) {
            joint *own = &self->joints[self->listed[i]];
            pose_joint(self, self->listed[i], frame);
            if (frame == 0)
                memcpy(own->offset, own->position, sizeof own->offset);
            const float length =
                fabsf(own->offset[0]) + fabsf(own->offset[1]) + fabsf(own->offset[2]);
            for (size_t axis = 0; axis < 3; axis++)
                own->has_position |=
                    fabsf(own->position[axis] - own->offset[axis]) > NOISE * length;
        }
    }
    reel_loss scales = {0};
    for (size_t i = 0; i < baker->node_count; i++) {
        joint *own = &self->joints[i];
        own->has_position |= !baker->nodes[i].parent;
        own->is_end_site = came_from_end_site(self, i);
        own->order = own->order != REEL_EULER_NONE ? own->order : REEL_EULER_YXZ;
        bool is_scaled = false;
        for (size_t frame = 0; frame < self->frame_count; frame++)
            for (size_t axis = 0; axis < 3; axis++)
                is_scaled |= fabsf(part_at(self, i, REEL_TRS_SCALE, frame)[axis] - 1) > 1e-4F;
        reel_loss_note(&scales, is_scaled, baker->nodes[i].desc.name);
    }
    reel_loss_report(baker, scales, "scales, beyond where they put the joints", "on");
}

static void put_name(skeleton *self, const char *name)
{
    const size_t start = self->text.bytes.count;
    put(self, name);
    if (!reel_ok(self->baker->place))
        return;
    char *written = (char *)self->text.bytes.items + start;
    reel_text_make_printable(written);
    for (char *brace = written; (brace = strpbrk(brace, "{}"));)
        *brace = '_';
    if (strcmp(written, name) != 0)
        reel_bake_warn(self->baker,
                       "a BVH name has no braces or control characters: \"%.100s\" "
                       "becomes \"%.100s\"",
                       name, written);
}

static void open_joint(skeleton *self, size_t node, size_t depth)
{
    const joint *own = &self->joints[node];
    put_line(self, depth, own->is_end_site ? "End Site" : depth == 0 ? "ROOT " : "JOINT ");
    if (!own->is_end_site)
        put_name(self, self->baker->nodes[node].desc.name);
    put_line(self, depth, "{");
    put_line(self, depth + 1, "OFFSET");
    /* Readers differ on whether position channels add to the offset. With none, they agree. */
    for (size_t axis = 0; axis < 3; axis++)
        put_number(self, " ", own->has_position ? 0 : own->offset[axis]);
    if (own->is_end_site)
        return;
    put_line(self, depth + 1,
             own->has_position ? "CHANNELS 6 Xposition Yposition Zposition" : "CHANNELS 3");
    int axes[3];
    reel_euler_axes(own->order, axes);
    for (size_t i = 3; i-- > 0;)
        put(self, (const char *[]){" Xrotation", " Yrotation", " Zrotation"}[axes[i]]);
    if (self->baker->nodes[node].first_child)
        return;
    put_line(self, depth + 1, "End Site");
    put_line(self, depth + 1, "{");
    put_line(self, depth + 2, "OFFSET 0 0 0");
    put_line(self, depth + 1, "}");
}

static void put_hierarchy(skeleton *self)
{
    const reel_baker *baker = self->baker;
    put(self, "HIERARCHY");
    for (size_t i = 0, depth = 0; i < baker->node_count; i++) {
        open_joint(self, self->listed[i], depth++);
        const size_t next_parent =
            i + 1 < baker->node_count ? baker->nodes[self->listed[i + 1]].parent : 0;
        for (size_t link = self->listed[i] + 1; link != next_parent;
             link = baker->nodes[link - 1].parent)
            put_line(self, --depth, "}");
    }
}

static void put_frame(skeleton *self, size_t frame)
{
    const char *before = "";
    for (size_t i = 0; i < self->baker->node_count; i++) {
        joint *own = &self->joints[self->listed[i]];
        if (own->is_end_site)
            continue;
        pose_joint(self, self->listed[i], frame);
        for (size_t axis = 0; axis < 3 && own->has_position; axis++, before = " ")
            put_number(self, before, own->position[axis]);
        float degrees[3];
        int axes[3];
        reel_rotation_to_euler(part_at(self, self->listed[i], REEL_TRS_ROTATION, frame), own->order,
                               degrees);
        if (frame > 0)
            reel_euler_continue(own->degrees, own->order, degrees);
        memcpy(own->degrees, degrees, sizeof degrees);
        reel_euler_axes(own->order, axes);
        for (size_t turn = 3; turn-- > 0; before = " ")
            put_number(self, before, degrees[axes[turn]]);
    }
    put(self, "\n");
}

static bool is_transform(const void *context, reel_property property)
{
    const reel_baker *baker = context;
    const size_t node = node_of(baker, property);
    for (size_t part = 0; node != SIZE_MAX && part < REEL_TRS_PARTS; part++)
        if (baker->nodes[node].parts[part].id == property.id)
            return true;
    return false;
}

static void put_file(skeleton *self, reel_sequence sequence)
{
    const reel_ratio rate = self->baker->desc.rate;
    list_depth_first(self);
    take_curves(self);
    take_orders(self, sequence);
    choose_channels(self);
    put_hierarchy(self);
    char header[96];
    (void)snprintf(header, sizeof header, "\nMOTION\nFrames: %zu\nFrame Time: %.12f\n",
                   self->frame_count, (double)rate.denominator / rate.numerator);
    put(self, header);
    for (size_t frame = 0; frame < self->frame_count && reel_ok(self->baker->place); frame++)
        put_frame(self, frame);
}

void reel_bake_bvh(reel_baker *baker, reel_writer writer)
{
    const reel_place *place = baker->place;
    if (baker->node_count == 0 || baker->clip_count == 0) {
        reel_refuse(place, REEL_ERROR_NOT_FOUND, "BVH needs nodes and a sequence");
        return;
    }
    reel_bake_warn_of_losses(baker, is_transform, baker);
    reel_loss_report(baker, (reel_loss){reel_skin_count(baker->document), NULL}, "skins", NULL);
    if (!baker->desc.sequence.id)
        reel_loss_report(baker, (reel_loss){reel_sequence_count(baker->document) - 1, NULL},
                         "sequences other than the first", NULL);
    reel_bake_record(baker, is_transform, baker);
    skeleton self = {.baker = baker,
                     .joints = reel_scratch(place, baker->node_count, sizeof(joint)),
                     .listed = reel_scratch(place, baker->node_count, sizeof(size_t)),
                     .frame_count = baker->clips->frame_count,
                     .text = {.allocator = baker->allocator}};
    if (reel_ok(place))
        put_file(&self, baker->clips->sequence);
    if (reel_ok(place) &&
        !writer.write(writer.context, (const char *)self.text.bytes.items, self.text.bytes.count))
        reel_refuse(place, REEL_ERROR_IO, "the writer failed");
    REEL_ARRAY_RELEASE(baker->allocator, &self.text.bytes);
}
