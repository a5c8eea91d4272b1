/* Where properties lie in a pose, and which targets are nodes. */
#include "systems/authoring/publish.h"
#include "tests/document/author.h"
#include "tests/document/random_edits.h"

#include <stdlib.h>

static reel_target add_child(reel_document *document, const char *name, reel_target parent)
{
    reel_target_desc desc = reel_target_defaults();
    desc.name = name;
    desc.parent = parent;
    reel_target target;
    ASSERT_OK(reel_target_add(document, &desc, &target));
    return target;
}

static const reel_layout_property *find(const reel_layout *layout, const char *target,
                                        const char *name)
{
    const uint32_t index =
        reel_layout_find_property(layout, reel_layout_find_target(layout, target), name);
    return index != REEL_NO_INDEX ? &layout->properties[index] : NULL;
}

TEST(each_reason_makes_a_node)
{
    reel_document *document = new_document(NULL);
    const reel_target widget = add_target(document, "widget");
    add_property(document, widget, "rotation", reel_value_float(90));
    const reel_target parent = add_target(document, "parent");
    add_child(document, "child", parent);
    add_property(document, add_target(document, "scaled"), "scale",
                 reel_value_floats((const float[]){2, 3, 4}, 3));
    const reel_target joint = add_target(document, "joint");
    ck_assert_uint_eq(reel_node_count(document), 3);
    reel_skin_desc skin = reel_skin_defaults();
    skin.joints = &joint;
    skin.joint_count = 1;
    ASSERT_OK(reel_skin_add(document, &skin, NULL));

    ck_assert_uint_eq(reel_node_count(document), 4);
    ck_assert_uint_eq(reel_node_index(document, widget), SIZE_MAX);
    ck_assert_uint_eq(reel_node_index(document, joint), 3);
    ck_assert_uint_eq(reel_node_at(document, 0).id, parent.id);
    ck_assert_uint_eq(reel_node_at(document, 4).id, 0);

    const reel_revision *revision = reel_document_acquire_revision(document);
    const reel_layout *layout = revision->layout;
    ck_assert_uint_eq(find(layout, "scaled", "scale")->offset, REEL_NODE_SCALE + 2);
    ck_assert_float_eq(layout->base[REEL_NODE_SCALE + REEL_LANES + 2], 3);
    ck_assert_uint_eq(find(layout, "child", "rotation")->id.id, 0);
    ck_assert_float_eq(layout->base[find(layout, "child", "rotation")->offset + 3 * REEL_LANES], 1);
    ck_assert_int_eq(find(layout, "widget", "rotation")->kind, REEL_BLOCK_SCALAR);
    ck_assert_ptr_null(find(layout, "widget", "scale"));
    ck_assert_uint_eq(layout->skins[0].joints[0], 3);
    ck_assert_float_eq(layout->skins[0].inverse_binds[10], 1);
    reel_revision_release(revision);
    reel_document_destroy(document);
}

TEST(a_mask_covers_descendants_in_any_order_of_targets)
{
    reel_document *document = new_document(NULL);
    const reel_target hips = add_target(document, "hips");
    const reel_target spine = add_child(document, "spine", hips);
    const reel_target hand = add_child(document, "hand", add_child(document, "arm", spine));
    const reel_property sway = add_property(document, hips, "sway", reel_value_float(0));
    ASSERT_OK(reel_target_move(document, hand, 0));
    reel_mask_desc mask = reel_mask_defaults();
    mask.name = "upper body";
    mask.targets = &spine;
    mask.properties = &sway;
    mask.target_count = mask.property_count = 1;
    mask.descendants = true;
    ASSERT_OK(reel_mask_add(document, &mask, NULL));

    const reel_revision *revision = reel_document_acquire_revision(document);
    const reel_layout *layout = revision->layout;
    ck_assert_uint_eq(layout->property_count, 13);
    for (uint32_t i = 0; i < layout->property_count; i++) {
        const reel_layout_property *property = &layout->properties[i];
        const bool on_hips = layout->targets[property->target].id.id == hips.id;
        ck_assert_int_eq(layout->masks[0].includes[i], !on_hips || property->id.id == sway.id);
    }
    reel_revision_release(revision);
    reel_document_destroy(document);
}

static bool holds_its_base(const reel_document *document, const reel_layout *layout,
                           const reel_layout_property *property)
{
    reel_property_desc desc = reel_property_defaults();
    if (reel_property_get(document, property->id, &desc) != REEL_OK)
        return property->id.id == 0;
    const float *base = &layout->base[property->offset];
    if (property->kind == REEL_BLOCK_STEPPED) {
        const void *low = property->type == REEL_TYPE_INT ? (const void *)&desc.value.as.integer
                                                          : &desc.value.as.string;
        return memcmp(base, low, sizeof *base) == 0;
    }
    bool same = true;
    for (uint32_t c = 0; c < property->count; c++)
        same &= base[c * property->stride] == reel_value_components(&desc.value)[c];
    return same;
}

TEST_LOOP(properties_never_overlap_and_hold_their_bases, 8)
{
    test_random random = {(uint64_t)iteration};
    reel_document *document = new_document(NULL);
    author_at_random(document, &random);
    for (int i = 0; i < 100; i++)
        (void)edit_at_random(document, &random);

    const reel_revision *revision = reel_document_acquire_revision(document);
    const reel_layout *layout = revision->layout;
    ck_assert_uint_eq((uintptr_t)layout->base % REEL_ROW_BYTES + layout->pose_floats % REEL_LANES,
                      0);
    bool *taken = calloc(layout->pose_floats, sizeof *taken);
    for (uint32_t i = 0; i < layout->property_count; i++) {
        const reel_layout_property *property = &layout->properties[i];
        const uint32_t floats = property->kind == REEL_BLOCK_STEPPED ? 2 : property->count;
        for (uint32_t c = 0; c < floats; c++) {
            const uint32_t offset = property->offset + c * property->stride;
            if (offset >= layout->pose_floats || taken[offset])
                ck_abort_msg("\"%s\" overlaps another property", property->name);
            taken[offset] = true;
        }
        ck_assert(holds_its_base(document, layout, property));
        ck_assert_uint_eq(reel_layout_find_property(layout, property->target, property->name), i);
    }
    free(taken);
    reel_revision_release(revision);
    reel_document_destroy(document);
}
