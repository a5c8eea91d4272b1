/* The calls that have a rig's skinning matrices written to the host's buffers. */
#include "systems/scene/skins.h"

#include "lib/support/float_mode.h"
#include "systems/api/checks.h"
#include "systems/scene/island.h"

static reel_skin_output *find_output(const reel_scene *scene, reel_rig rig, reel_skin skin)
{
    const reel_skin_outputs *outputs = REEL_PEEK(scene, skin_outputs, reel_rig_entity(rig));
    for (size_t at = 0; outputs && at < outputs->count; at++)
        if (outputs->items[at].skin.id == skin.id)
            return &outputs->items[at];
    return NULL;
}

static reel_status need_output(reel_scene *scene, reel_rig rig, reel_skin skin,
                               reel_skin_output **output)
{
    *output = skin.id != 0 ? find_output(scene, rig, skin) : NULL;
    if (!*output)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND,
                         "that skin of rig " REEL_HANDLE_FORMAT " is not bound",
                         REEL_HANDLE_ARGUMENTS(rig));
    return REEL_OK;
}

static reel_status check_fit(reel_scene *scene, const reel_layout *layout,
                             const reel_skin_output *output)
{
    const reel_layout_skin *skin = reel_layout_find_skin(layout, output->skin);
    if (!skin)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND, "the rig's document has no such skin");
    if (skin->joint_count > output->capacity)
        return REEL_DENY(scene, REEL_ERROR_LIMIT,
                         "the skin has %lu joints, and its buffers have a capacity of %zu",
                         (unsigned long)skin->joint_count, output->capacity);
    return REEL_OK;
}

static reel_status check_buffers(reel_scene *scene, const reel_skin_buffer buffers[2])
{
    REEL_EXPECT(scene, buffers[0].matrices, "the first buffer's `matrices`");
    if (((uintptr_t)buffers[0].matrices | (uintptr_t)buffers[1].matrices) % _Alignof(float) != 0)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "a buffer is not aligned as a float is");
    if (buffers[1].bounds)
        REEL_EXPECT(scene, buffers[1].matrices, "the second buffer has bounds, but its `matrices`");
    if (buffers[0].matrices == buffers[1].matrices ||
        (buffers[0].bounds && buffers[0].bounds == buffers[1].bounds))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "the two buffers share their memory");
    return REEL_OK;
}

static reel_status read_desc(reel_scene *scene, const reel_skin_output_desc *given,
                             reel_skin_output *output)
{
    reel_skin_output_desc desc = reel_skin_output_defaults();
    REEL_EXPECT(scene, given, "the description");
    REEL_TRY(reel_desc_read(&desc, given, "reel_skin_output_desc", &scene->error));
    REEL_TRY(check_buffers(scene, desc.buffers));
    if (desc.form != REEL_MATRIX_4X4 && desc.form != REEL_MATRIX_3X4)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "%d is no form of matrix", (int)desc.form);
    const size_t bytes = (desc.form == REEL_MATRIX_4X4 ? 16 : 12) * sizeof(float);
    const size_t stride = desc.stride > 0 ? desc.stride : bytes;
    if (stride < bytes || stride % sizeof(float) != 0)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT,
                         "the stride is %zu, not a multiple of four from %zu up", stride, bytes);
    if (desc.capacity > PTRDIFF_MAX / stride)
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "no buffer has that capacity and stride");
    memcpy(output->buffers, desc.buffers, sizeof desc.buffers);
    output->capacity = desc.capacity;
    output->stride = stride / sizeof(float);
    output->form = (uint8_t)desc.form;
    return REEL_OK;
}

/* A vacant place, or NULL if memory ran out. Structural. */
static reel_skin_output *add_output(reel_scene *scene, reel_rig rig)
{
    reel_skin_output *vacant = find_output(scene, rig, (reel_skin){0});
    if (vacant)
        return vacant;
    const reel_entity entity = reel_rig_entity(rig);
    reel_skin_outputs *outputs = REEL_NEED(scene, skin_outputs, entity);
    if (!outputs)
        return NULL;
    const size_t count = outputs->count;
    reel_skin_output *items = reel_slabs_grow(&scene->slabs, outputs->items, count * sizeof *items,
                                              (count + 1) * sizeof *items);
    if (!items)
        return NULL;
    *outputs = (reel_skin_outputs){items, count + 1};
    reel_island_replan(scene, entity); /* it costs more now */
    return &items[count];
}

reel_status reel_rig_bind_skin(reel_animator *animator, reel_rig rig, reel_skin skin,
                               const reel_skin_output_desc *desc)
{
    const reel_layout *layout = NULL;
    REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    reel_skin_output wanted = {.skin = skin};
    REEL_TRY(read_desc(scene, desc, &wanted));
    REEL_TRY(check_fit(scene, layout, &wanted));
    reel_skin_output *output = find_output(scene, rig, skin);
    if (!output)
        output = add_output(scene, rig);
    if (!output)
        return REEL_NO_MEMORY(scene);
    *output = wanted;
    const reel_float_mode mode = reel_float_mode_enter();
    reel_skin_output_write(scene, reel_rig_peek(scene, entity), REEL_PEEK(scene, detail, entity),
                           output, NULL);
    reel_float_mode_leave(mode);
    return REEL_OK;
}

reel_status reel_rig_unbind_skin(reel_animator *animator, reel_rig rig, reel_skin skin)
{
    REEL_TRY(reel_rig_open(animator, rig));
    reel_skin_output *output = NULL;
    REEL_TRY(need_output(&animator->scene, rig, skin, &output));
    *output = (reel_skin_output){0};
    return REEL_OK;
}

reel_status reel_rig_acquire_skin(reel_animator *animator, reel_rig rig, reel_skin skin,
                                  size_t *buffer)
{
    REEL_TRY(reel_animator_check_readable(animator));
    reel_scene *scene = &animator->scene;
    REEL_EXPECT(scene, buffer, "the place for the index");
    const reel_rig_data *data = reel_rig_peek(scene, reel_rig_entity(rig));
    if (!data)
        return reel_rig_check(scene, rig);
    reel_skin_output *output = NULL;
    REEL_TRY(need_output(scene, rig, skin, &output));
    REEL_TRY(check_fit(scene, reel_rig_layout(data), output));
    *buffer = output->latest;
    output->back = output->buffers[1].matrices && output->latest == 0;
    return REEL_OK;
}
