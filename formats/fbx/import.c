/* From assimp's scene to the document. assimp's own root node is left out, since it is where some
 * of its releases convert units and axes. */
#include "formats/fbx/assimp.h"
#include "formats/fbx/fbx.h"
#include "formats/io/text.h"

#include <math.h>

typedef struct fbx_node {
    const struct aiNode *source;
    size_t parent; /* An index, or SIZE_MAX. */
    reel_imported_node imported;
} fbx_node;

typedef struct fbx_reader {
    const reel_place *file;
    const reel_import_options *options;
    const struct aiScene *scene;
    REEL_ARRAY(fbx_node) nodes; /* Depth first. */
    reel_table nodes_by_name;
    REEL_ARRAY(reel_ticks) times;
    reel_float_array values;
} fbx_reader;

static void list_nodes(fbx_reader *reader)
{
    const reel_allocator *allocator = &reader->file->loader->allocator;
    REEL_ARRAY(fbx_node) waiting = {0};
    fbx_node node = {reader->scene->mRootNode, SIZE_MAX, {{0}, false}};
    for (size_t index = SIZE_MAX; node.source && reel_ok(reader->file); index++) {
        for (unsigned i = node.source->mNumChildren; i-- > 0;) {
            const fbx_node child = {.source = node.source->mChildren[i], .parent = index};
            reel_allocated(reader->file, REEL_ARRAY_PUSH(allocator, &waiting, child));
        }
        if (waiting.count == 0)
            break;
        node = waiting.items[--waiting.count];
        reel_allocated(reader->file,
                       REEL_ARRAY_PUSH(allocator, &reader->nodes, node) &&
                           reel_table_insert(allocator, &reader->nodes_by_name,
                                             reel_hash_string(0, node.source->mName.data),
                                             (uint32_t)(index + 1)));
    }
    REEL_ARRAY_RELEASE(allocator, &waiting);
}

static const fbx_node *find_node(const fbx_reader *reader, const char *name)
{
    uint32_t index;
    for (size_t cursor = 0;
         reel_table_next(&reader->nodes_by_name, reel_hash_string(0, name), &cursor, &index);)
        if (strcmp(reader->nodes.items[index].source->mName.data, name) == 0)
            return &reader->nodes.items[index];
    return NULL;
}

static void import_nodes(fbx_reader *reader)
{
    const reel_place *file = reader->file;
    const char **names = reel_scratch(file, reader->nodes.count, sizeof *names);
    for (size_t i = 0; i < reader->nodes.count && reel_ok(file); i++) {
        const struct aiString *name = &reader->nodes.items[i].source->mName;
        names[i] = reel_text_name(file, name->data, strlen(name->data));
    }
    reel_names_make_unique(file, names, reader->nodes.count, "node");
    for (size_t i = 0; i < reader->nodes.count && reel_ok(file); i++) {
        fbx_node *node = &reader->nodes.items[i];
        const struct aiMatrix4x4 m = node->source->mTransformation;
        const reel_trs rest =
            reel_trs_from_matrix((const float[]){m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2,
                                                 m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4});
        node->imported = reel_import_node(file, reel_import_name(file, reader->options, names[i]),
                                          NULL, &rest, NULL);
        reel_import_parent(file, node->imported,
                           node->parent == SIZE_MAX
                               ? reader->options->parent
                               : reader->nodes.items[node->parent].imported.target);
    }
}

typedef struct take {
    fbx_reader *reader;
    reel_sequence sequence;
    reel_ratio rate; /* assimp counts time in the file's frames. */
} take;

/* A time that assimp has rounded off a whole frame goes back to it. */
static reel_ticks ticks_of(const take *into, double frames)
{
    const reel_ticks time =
        fabs(frames - round(frames)) < 1e-4 && fabs(frames) < (double)REEL_TICKS_MAX
            ? reel_ticks_from_frames(llround(frames), into->rate)
            : reel_ticks_from_seconds(frames * into->rate.denominator / into->rate.numerator);
    if (time == REEL_TICKS_INVALID)
        REEL_MALFORMED(into->reader->file, "frame %g is out of range", frames);
    return time;
}

static bool make_room_for_keys(fbx_reader *reader, size_t count)
{
    reader->times.count = reader->values.count = 0;
    return count > 0 && reel_claim_decoded(reader->file, count, REEL_KEY_BYTES) &&
           REEL_RESERVE(reader->file, &reader->times, count) &&
           REEL_RESERVE(reader->file, &reader->values, 4 * count);
}

static void add_key(const take *into, double frames, const float *value, size_t components)
{
    fbx_reader *reader = into->reader;
    reader->times.items[reader->times.count++] = ticks_of(into, frames);
    memcpy(reader->values.items + reader->values.count, value, components * sizeof *value);
    reader->values.count += components;
}

static void add_track(const take *into, const reel_track_desc *track)
{
    const fbx_reader *reader = into->reader;
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = reader->times.count;
    keys.components = (uint32_t)(reader->values.count / keys.count);
    keys.times = reader->times.items;
    keys.values = reader->values.items;
    const reel_channel channel = reel_import_track(reader->file, into->sequence, track);
    if (reel_ok(reader->file))
        reel_edited(reader->file,
                    reel_channel_append(reader->file->loader->document, channel, &keys));
}

static void import_part(const take *into, const struct aiNodeAnim *channel, reel_target target,
                        reel_trs_part part)
{
    const unsigned counts[] = {channel->mNumPositionKeys, channel->mNumRotationKeys,
                               channel->mNumScalingKeys};
    if (!make_room_for_keys(into->reader, counts[part]))
        return;
    for (size_t i = 0; i < counts[part]; i++) {
        if (part == REEL_TRS_ROTATION) {
            const struct aiQuatKey key = channel->mRotationKeys[i];
            add_key(into, key.mTime,
                    (const float[]){key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w}, 4);
        } else {
            const struct aiVectorKey key =
                (part == REEL_TRS_SCALE ? channel->mScalingKeys : channel->mPositionKeys)[i];
            add_key(into, key.mTime, (const float[]){key.mValue.x, key.mValue.y, key.mValue.z}, 3);
        }
    }
    reel_track_desc track = reel_track_defaults();
    track.property =
        reel_property_find(into->reader->file->loader->document, target, reel_trs_names[part]);
    add_track(into, &track);
}

/* FBX states NTSC's rates to a few digits. */
static reel_ratio rate_of(double frames_a_second)
{
    for (const reel_ratio *rate = reel_common_rates; rate->numerator; rate++)
        if (fabs(frames_a_second - (double)rate->numerator / rate->denominator) < 1e-3)
            return *rate;
    const reel_ratio rate = reel_ratio_from_double(frames_a_second);
    return rate.numerator > 0 && rate.denominator > 0 ? rate : (reel_ratio){1, 1};
}

static void import_take(void *context, size_t index, const char *name)
{
    fbx_reader *reader = context;
    const reel_place *file = reader->file;
    const struct aiAnimation *animation = reader->scene->mAnimations[index];
    take into = {.reader = reader, .rate = rate_of(animation->mTicksPerSecond)};
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = name;
    desc.rate = into.rate;
    desc.duration = ticks_of(&into, fmax(animation->mDuration, 0));
    desc.extra = reader->options->extra;
    if (!REEL_EDIT(file, reel_sequence_add(file->loader->document, &desc, &into.sequence)))
        return;
    for (size_t i = 0; i < animation->mNumChannels && reel_ok(file); i++) {
        const struct aiNodeAnim *channel = animation->mChannels[i];
        const fbx_node *node = find_node(reader, channel->mNodeName.data);
        if (!node)
            reel_warn(file, "take \"%.100s\" animates \"%.100s\", which is no node", name,
                      channel->mNodeName.data);
        for (reel_trs_part part = 0; node && part < REEL_TRS_PARTS; part++)
            import_part(&into, channel, node->imported.target, part);
    }
    if (animation->mNumMorphMeshChannels > 0)
        reel_warn(file, "the blend shapes of take \"%.100s\" are left out", name);
}

static void import_takes(fbx_reader *reader)
{
    const reel_place *file = reader->file;
    const size_t count = reader->scene->mNumAnimations;
    const char **names = reel_scratch(file, count, sizeof *names);
    for (size_t i = 0; i < count && reel_ok(file); i++) {
        const struct aiString *name = &reader->scene->mAnimations[i]->mName;
        names[i] = reel_text_name(file, name->data, strlen(name->data));
    }
    reel_names_make_unique(file, names, count, "take");
    reel_import_clips(file, reader->options, names, count, import_take, reader);
}

void reel_fbx_import(const reel_place *file, reel_bytes bytes, const reel_import_options *options)
{
    reel_assimp_scene read = reel_assimp_read_fbx(file, bytes);
    fbx_reader reader = {.file = file, .options = options, .scene = read.scene};
    if (read.scene) {
        list_nodes(&reader);
        import_nodes(&reader);
        import_takes(&reader);
    }
    const reel_allocator *allocator = &file->loader->allocator;
    REEL_ARRAY_RELEASE(allocator, &reader.nodes);
    REEL_ARRAY_RELEASE(allocator, &reader.times);
    REEL_ARRAY_RELEASE(allocator, &reader.values);
    reel_table_release(allocator, &reader.nodes_by_name);
    reel_assimp_release(&read);
}
