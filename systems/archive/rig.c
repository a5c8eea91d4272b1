/* A rig's own components in a snapshot. */
#include "systems/archive/archive.h"
#include "systems/compiled/property.h"
#include "systems/scene/island.h"
#include "systems/scene/saved.h"
#include "systems/scene/tweens.h"
#include "systems/stages/interpolate.h"

#define END_OF_POSE UINT32_MAX
#define IN_MEMORY (UINT32_C(1) << 31) /* on a property's index: the value is the host's */

/* `hosts` is the value to save, if that is not the pose's. There is no `pose` while checking. */
static void transfer_value(reel_archive *archive, const reel_layout_property *property, float *pose,
                           const void *hosts)
{
    const size_t size = reel_property_size(property);
    const char *text = NULL;
    unsigned char *bytes = property->type == REEL_TYPE_STRING ? (unsigned char *)&text
                                                              : reel_archive_next(archive, size);
    if (bytes && archive->pass == REEL_SAVING && hosts)
        memcpy(bytes, hosts, size);
    else if (bytes && archive->pass == REEL_SAVING)
        reel_property_export(property, pose, bytes);
    if (property->type == REEL_TYPE_STRING)
        reel_archive_text(archive, &text);
    if (bytes && archive->pass == REEL_CHECKING)
        reel_archive_check(archive, reel_property_accepts(property, bytes));
    if (bytes && archive->pass == REEL_STORING)
        reel_property_import(property, pose, bytes);
}

/* Writes the properties that differ from the document's base. Most poses have few, close together.
 */
static void save_pose(reel_archive *archive, float *pose, const reel_bound_rig *bound)
{
    const reel_layout *layout = archive->layout;
    uint32_t first = 0;
    uint32_t end = layout->pose_floats;
    while (first < end && memcmp(pose + first, layout->base + first, REEL_ROW_BYTES) == 0)
        first += REEL_LANES;
    while (first < end &&
           memcmp(pose + end - REEL_LANES, layout->base + end - REEL_LANES, REEL_ROW_BYTES) == 0)
        end -= REEL_LANES;
    for (uint32_t at = 0; (bound || first < end) && at < layout->property_count; at++) {
        const reel_layout_property *property = &layout->properties[at];
        const void *hosts = bound ? reel_binding_idle_value(bound, at) : NULL;
        const bool is_near =
            property->offset < end &&
            property->offset + reel_property_rows(property) * property->stride > first;
        if (is_near && !reel_property_is_equal(property, pose, layout->base)) {
            REEL_ARCHIVE(archive, (uint32_t){at});
            transfer_value(archive, property, pose, NULL);
        }
        if (hosts) {
            REEL_ARCHIVE(archive, (uint32_t){at | IN_MEMORY});
            transfer_value(archive, property, pose, hosts);
        }
    }
    REEL_ARCHIVE(archive, (uint32_t){END_OF_POSE});
}

/* Bound memory that nothing animated holds the base. Where it is not bound now, the pose does. */
static void read_idle_value(reel_archive *archive, const reel_bound_rig *bound, uint32_t index,
                            float *pose)
{
    reel_binding *binding = bound ? reel_binding_of(bound, index) : NULL;
    const reel_layout_property *property = &archive->layout->properties[index];
    if (!binding || binding->kind != REEL_BOUND_TO_MEMORY) {
        transfer_value(archive, property, pose, NULL);
        return;
    }
    transfer_value(archive, property, bound->published, NULL);
    reel_property_export(property, bound->published, binding->address);
    binding->state = REEL_BINDING_IDLE;
}

static void read_pose(reel_archive *archive, float *pose, const reel_bound_rig *bound)
{
    const reel_layout *layout = archive->layout;
    if (archive->pass == REEL_STORING && layout->pose_floats > 0)
        memcpy(pose, layout->base, reel_pose_bytes(layout));
    for (uint32_t at = 0; !archive->is_blank;) {
        REEL_ARCHIVE(archive, at);
        if (at == END_OF_POSE ||
            !reel_archive_check(archive, (at & ~IN_MEMORY) < layout->property_count))
            return;
        if (at & IN_MEMORY)
            read_idle_value(archive, bound, at & ~IN_MEMORY, pose);
        else
            transfer_value(archive, &layout->properties[at], pose, NULL);
    }
}

static void transfer_base(reel_archive *archive, void *own)
{
    float *values = ((const reel_base *)own)->values;
    const reel_bound_rig bound = reel_bound_rig_of(archive->scene, archive->rig);
    if (archive->pass == REEL_SAVING) {
        save_pose(archive, values ? values : (float *)archive->layout->base,
                  bound.bindings ? &bound : NULL);
    } else if (archive->pass == REEL_CHECKING) {
        reel_archive_allocated(archive, reel_rig_own_base(archive->scene, archive->rig) != NULL);
        read_pose(archive, NULL, NULL);
    } else if (values) {
        for (uint32_t at = 0; bound.bindings && at < archive->layout->property_count; at++)
            reel_binding_send_base(&bound, at);
        read_pose(archive, values, &bound);
    }
}

static void transfer_tween(reel_archive *archive, reel_tween *tween)
{
    reel_archive_time(archive, &tween->start, true);
    reel_archive_time(archive, &tween->end, false);
    reel_archive_ease(archive, &tween->ease);
    reel_archive_floats(archive, &tween->frequency, 1);
    reel_archive_floats(archive, &tween->damping, 1);
    reel_archive_floats(archive, tween->from, REEL_TWEEN_FLOATS);
    reel_archive_floats(archive, tween->to, REEL_TWEEN_FLOATS);
    reel_archive_floats(archive, tween->velocity, REEL_TWEEN_FLOATS);
    if (archive->pass != REEL_CHECKING)
        return;
    const double longest = 2 * (double)REEL_TICKS_MAX / (double)REEL_TICKS_PER_SECOND;
    const bool is_spring = tween->frequency > 0 && tween->damping > 0;
    const double seconds = is_spring ? reel_spring_duration(tween->frequency, tween->damping) : 0;
    reel_archive_check(archive, tween->start <= tween->end &&
                                    (is_spring ? seconds <= longest &&
                                                     reel_ticks_to_seconds(
                                                         tween->end - tween->start) <= 2 * seconds
                                               : tween->frequency == 0 && tween->damping == 0));
}

/* A property's tweens come together and share their times, and properties come in order. */
static void transfer_tweens(reel_archive *archive, void *own)
{
    const reel_layout *layout = archive->layout;
    reel_tweens *tweens = own;
    const uint32_t count = reel_archive_count(archive, tweens->count);
    reel_tween last = {0};
    uint32_t parts_left = 0;
    for (uint32_t at = 0; at < count && archive->status == REEL_OK; at++) {
        reel_tween tween = archive->pass == REEL_SAVING ? tweens->items[at] : (reel_tween){0};
        REEL_ARCHIVE(archive, tween.property);
        transfer_tween(archive, &tween);
        const bool follows = parts_left > 0 ? tween.property == last.property &&
                                                  tween.start == last.start && tween.end == last.end
                                            : at == 0 || tween.property > last.property;
        if (!reel_archive_check(archive,
                                follows && tween.property < layout->property_count &&
                                    layout->properties[tween.property].kind != REEL_BLOCK_STEPPED))
            return;
        tween.first = parts_left > 0 ? last.first + REEL_TWEEN_FLOATS : 0;
        parts_left = (parts_left > 0 ? parts_left
                                     : reel_tweens_needed(&layout->properties[tween.property])) -
                     1;
        last = tween;
        if (archive->pass == REEL_STORING)
            tweens->items[at] = tween;
    }
    if (reel_archive_check(archive, parts_left == 0) && archive->pass == REEL_CHECKING)
        reel_archive_allocated(archive,
                               reel_tweens_reserve(archive->scene, archive->rig, count) != NULL);
    if (archive->pass == REEL_STORING) {
        tweens->count = count;
        tweens->is_live = false;
    }
}

static void transfer_transform(reel_archive *archive, void *own)
{
    reel_transform *transform = own;
    REEL_ARCHIVE_FLAG(archive, transform->is_model_space);
    if (REEL_ARCHIVE_FLAG(archive, transform->is_set))
        reel_archive_floats(archive, transform->matrix.m, 16);
}

/* A rig that was not the one saved keeps the attachment that the host gave it. */
static void transfer_attachment(reel_archive *archive, void *own)
{
    reel_scene *scene = archive->scene;
    reel_attachment attachment = *(const reel_attachment *)own;
    REEL_ARCHIVE(archive, attachment.parent);
    REEL_ARCHIVE(archive, attachment.node);
    if (archive->pass == REEL_STORING && archive->is_same_rig)
        *(reel_attachment *)own = attachment;
    if (archive->pass != REEL_CHECKING || !archive->is_same_rig || archive->status != REEL_OK ||
        !reel_rig_peek(scene, attachment.parent))
        return;
    if (reel_rig_descends_from(scene, attachment.parent, archive->rig))
        reel_archive_fail(
            archive, REEL_ERROR_CYCLE,
            "the rig would hang from itself: restore the one that it hung from first");
    else
        reel_archive_allocated(archive, reel_island_join(scene, attachment.parent, archive->rig));
}

static void transfer_detail(reel_archive *archive, void *own)
{
    reel_detail *detail = own;
    reel_archive_ticks(archive, &detail->interval, 0, REEL_TICKS_MAX);
    reel_archive_time(archive, &detail->next, false);
    reel_archive_time(archive, &detail->shown, true);
    REEL_ARCHIVE(archive, detail->updates);
    REEL_ARCHIVE_FLAG(archive, detail->has_changes);
    REEL_ARCHIVE_FLAG(archive, detail->interpolates);
    reel_archive_name(archive, &detail->mask);
    reel_archive_check(archive,
                       detail->interval > 0 || !(detail->has_changes || detail->interpolates));
}

static void transfer_interpolation(reel_archive *archive, void *own)
{
    reel_interpolation *made = &archive->interpolation;
    reel_interpolation saved = *(const reel_interpolation *)own;
    if (archive->pass == REEL_STORING)
        reel_interpolation_release(archive->scene, archive->rig);
    if (!reel_archive_choice(archive, saved.has_update, 1))
        return;
    if (archive->pass == REEL_CHECKING &&
        !reel_archive_allocated(archive,
                                reel_interpolation_create(archive->scene, archive->layout, made)))
        return;
    reel_interpolation *value = archive->pass == REEL_SAVING ? &saved : made;
    value->has_update = true;
    REEL_ARCHIVE(archive, value->update);
    REEL_ARCHIVE_FLAG(archive, value->is_new);
    reel_archive_time(archive, &value->began, true);
    reel_archive_ticks(archive, &value->length, 0, REEL_TICKS_MAX);
    for (size_t at = 0; at < 2; at++) {
        float *pose = value->poses + at * archive->layout->pose_floats;
        if (archive->pass != REEL_SAVING)
            read_pose(archive, pose, NULL);
        else
            save_pose(archive, pose, NULL);
    }
    if (archive->pass == REEL_STORING) {
        *(reel_interpolation *)own = *made;
        *made = (reel_interpolation){0};
    }
}

static void transfer_rig_motion(reel_archive *archive, void *own)
{
    reel_rig_motion *motion = own;
    *motion = (reel_rig_motion){.node = motion->node,
                                .axes = motion->axes,
                                .advances = archive->scene->clock.advances,
                                .time = archive->scene->clock.now,
                                .gathered = motion->gathered};
    reel_archive_name(archive, &motion->node);
    motion->axes = reel_archive_choice(archive, motion->axes, REEL_MOTION_ALL);
    REEL_ARCHIVE(archive, motion->gathered);
    bool is_sound = reel_motion_axes_are_valid(motion->axes) && !motion->node == !motion->axes;
    for (size_t c = 0; c < 4; c++)
        is_sound &=
            fabs(motion->gathered.rotation[c]) < 2 && !isnan(motion->gathered.translation[c % 3]);
    reel_archive_check(archive, is_sound);
    archive->rig_has_motion = motion->node != NULL;
}

static const reel_archive_entry entries[] = {REEL_IN_PLACE(base),     REEL_IN_PLACE(tweens),
                                             REEL_BY_COPY(transform), REEL_IN_PLACE(attachment),
                                             REEL_BY_COPY(detail),    REEL_IN_PLACE(interpolation),
                                             REEL_BY_COPY(rig_motion)};

void reel_archive_rig(reel_archive *archive)
{
    uint32_t stagger = REEL_PEEK(archive->scene, saved, archive->rig)->stagger;
    REEL_ARCHIVE(archive, stagger);
    if (archive->pass == REEL_STORING)
        REEL_GET(archive->scene, saved, archive->rig)->stagger = stagger;
    archive->asset = reel_rig_peek(archive->scene, archive->rig)->version->asset;
    archive->rig_has_motion = false;
    reel_archive_components(archive, archive->rig, entries, sizeof entries / sizeof *entries);
}
