/* From a parsed BVH file to nodes and one sequence. Rotations become Euler keys on a quaternion. */
#include "formats/bvh/bvh.h"
#include "formats/bvh/parse.h"
#include "formats/io/input.h"
#include "formats/io/text.h"

#include <math.h>

typedef struct bvh_reader {
    const reel_place *file;
    const reel_import_options *options;
    reel_bvh bvh;
    reel_imported_node *nodes;
    reel_ticks *times;
    float *values; /* Of the track that is being added. */
} bvh_reader;

/* Joints are named before End Sites, so that a made-up name never takes the place of one. */
static const char **name_joints(const bvh_reader *reader)
{
    const reel_bvh_joint *joints = reader->bvh.joints.items;
    const size_t count = reader->bvh.joints.count;
    const char **ordered = reel_scratch(reader->file, count, sizeof *ordered);
    const char **names = reel_scratch(reader->file, count, sizeof *names);
    size_t *places = reel_scratch(reader->file, count, sizeof *places);
    for (size_t i = 0, used = 0; i < 2 * count && reel_ok(reader->file); i++) {
        const reel_bvh_joint *joint = &joints[i % count];
        if ((joint->name != NULL) != (i < count))
            continue;
        places[i % count] = used;
        ordered[used++] = joint->name
                              ? joint->name
                              : reel_scratch_join(reader->file, joints[joint->parent].name, "_end");
    }
    reel_names_make_unique(reader->file, ordered, count, "joint");
    for (size_t i = 0; i < count && reel_ok(reader->file); i++)
        names[i] = reel_import_name(reader->file, reader->options, ordered[places[i]]);
    return names;
}

static void import_joints(bvh_reader *reader)
{
    const char **names = name_joints(reader);
    reader->nodes = reel_scratch(reader->file, reader->bvh.joints.count, sizeof *reader->nodes);
    for (size_t i = 0; i < reader->bvh.joints.count && reel_ok(reader->file); i++) {
        const reel_bvh_joint *joint = &reader->bvh.joints.items[i];
        reel_trs rest = reel_trs_identity();
        rest.parts[REEL_TRS_TRANSLATION] = reel_value_floats(joint->offset, 3);
        reader->nodes[i] = reel_import_node(reader->file, names[i], NULL, &rest, NULL);
        reel_import_parent(reader->file, reader->nodes[i],
                           joint->parent == SIZE_MAX ? reader->options->parent
                                                     : reader->nodes[joint->parent].target);
    }
}

/* Files round the frame time, as 0.0333 for 1/30, which would drift by a frame in half a minute. A
 * usual rate is meant if its time has the same digits. */
static reel_ratio rate_of(double frame_time)
{
    if (!(frame_time > 1e-6 && frame_time < 1e6))
        return frame_time > 0 ? reel_ratio_from_double(1 / frame_time)
                              : reel_sequence_defaults().rate;
    double digits = frame_time, last_digit = 1;
    while (fabs(digits - round(digits)) > 1e-9 * digits && digits < 1e6) {
        digits *= 10;
        last_digit /= 10;
    }
    const reel_ratio whole = {(int32_t)lround(1 / frame_time), 1};
    const double whole_error =
        whole.numerator > 0 ? fabs(1.0 / whole.numerator - frame_time) : INFINITY;
    if (whole_error < 1e-7 * frame_time)
        return whole;
    for (const reel_ratio *rate = reel_common_rates; rate->numerator && digits > 10; rate++)
        if (fabs((double)rate->denominator / rate->numerator - frame_time) < last_digit * 0.999)
            return *rate;
    return digits > 100 && whole_error < last_digit ? whole
                                                    : reel_ratio_from_double(1 / frame_time);
}

/* The channel that is listed last turns first. An axis without a channel may go anywhere. */
static reel_euler_order order_of(const size_t columns[3])
{
    reel_euler_order order = REEL_EULER_XYZ;
    for (int axes[3];; order++) {
        reel_euler_axes(order, axes);
        if (columns[axes[0]] >= columns[axes[1]] && columns[axes[1]] >= columns[axes[2]])
            return order;
    }
}

static bool lies_within(const float degrees[3], float least, float most)
{
    return degrees[0] >= least && degrees[0] <= most && degrees[1] >= least && degrees[1] <= most &&
           degrees[2] >= least && degrees[2] <= most;
}

/* Most exporters keep angles within one turn, so 179 is followed by -179. Between those frames the
 * joint must not spin the long way round. Angles that go beyond a turn mean what they say. */
static void unwrap_angles(float *degrees, size_t count, reel_euler_order order)
{
    bool is_centred = true, is_positive = true;
    for (size_t i = 0; i < count && (is_centred || is_positive); i++) {
        is_centred &= lies_within(degrees + 3 * i, -180, 180);
        is_positive &= lies_within(degrees + 3 * i, 0, nextafterf(360, 0));
    }
    for (size_t i = 1; i < count && (is_centred || is_positive); i++)
        reel_euler_continue(degrees + 3 * (i - 1), order, degrees + 3 * i);
}

static void import_part(const bvh_reader *reader, reel_sequence sequence, size_t index,
                        reel_trs_part part)
{
    const reel_bvh *bvh = &reader->bvh;
    const reel_bvh_joint *joint = &bvh->joints.items[index];
    const size_t *columns = joint->columns[part];
    reel_document *document = reader->file->loader->document;
    if (!(columns[0] || columns[1] || columns[2]) ||
        !reel_claim_decoded(reader->file, bvh->frame_count, REEL_KEY_BYTES))
        return;
    /* A position channel takes the place of the offset on its axis. */
    float rest[3] = {part == REEL_TRS_SCALE, part == REEL_TRS_SCALE, part == REEL_TRS_SCALE};
    if (part == REEL_TRS_TRANSLATION)
        memcpy(rest, joint->offset, sizeof rest);
    for (size_t axis = 0; axis < 3; axis++) {
        const float *column =
            columns[axis] ? bvh->values + (columns[axis] - 1) * bvh->column_room : NULL;
        for (size_t frame = 0; frame < bvh->frame_count; frame++)
            reader->values[3 * frame + axis] = column ? column[frame] : rest[axis];
    }
    reel_track_desc track = reel_track_defaults();
    track.property =
        reel_property_find(document, reader->nodes[index].target, reel_trs_names[part]);
    if (part == REEL_TRS_ROTATION) {
        track.euler = order_of(columns);
        unwrap_angles(reader->values, bvh->frame_count, track.euler);
    }
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = bvh->frame_count;
    keys.components = 3;
    keys.times = reader->times;
    keys.values = reader->values;
    const reel_channel channel = reel_import_track(reader->file, sequence, &track);
    if (reel_ok(reader->file))
        reel_edited(reader->file, reel_channel_append(document, channel, &keys));
}

static void import_motion(void *context, size_t index, const char *name)
{
    (void)index;
    bvh_reader *reader = context;
    const reel_place *file = reader->file;
    const size_t count = reader->bvh.frame_count;
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = name;
    desc.extra = reader->options->extra;
    desc.rate = rate_of(reader->bvh.frame_time);
    desc.duration = reel_ticks_from_frames((int64_t)count - 1, desc.rate);
    if (desc.duration == REEL_TICKS_INVALID)
        REEL_MALFORMED(file, "a frame time of %g s is out of range", reader->bvh.frame_time);
    reel_sequence sequence;
    if (!REEL_EDIT(file, reel_sequence_add(file->loader->document, &desc, &sequence)))
        return;
    for (size_t frame = 0; frame < count; frame++)
        reader->times[frame] = reel_ticks_from_frames((int64_t)frame, desc.rate);
    for (size_t i = 0; i < reader->bvh.joints.count; i++)
        for (reel_trs_part part = 0; part < REEL_TRS_PARTS; part++)
            import_part(reader, sequence, i, part);
}

/* The motion has no name of its own, so it takes the file's. */
static const char *name_motion(const reel_place *file)
{
    const char *name = file->file ? file->file + reel_path_folder_length(file->file) : "";
    const char *dot = strrchr(name, '.');
    const size_t length = dot ? (size_t)(dot - name) : strlen(name);
    return length > 0 ? reel_text_name(file, name, length) : "motion";
}

void reel_bvh_import(const reel_place *file, reel_bytes text, const reel_import_options *options)
{
    bvh_reader reader = {.file = file, .options = options, .bvh = reel_bvh_parse(file, text)};
    import_joints(&reader);
    reader.times = reel_scratch(file, reader.bvh.frame_count, sizeof *reader.times);
    reader.values = reel_scratch(file, reader.bvh.frame_count, 3 * sizeof *reader.values);
    reel_import_clips(file, options, (const char *[]){name_motion(file)},
                      reader.bvh.frame_count > 0, import_motion, &reader);
    REEL_ARRAY_RELEASE(&file->loader->allocator, &reader.bvh.joints);
}
