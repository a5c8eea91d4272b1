/* glTF's nodes and skins. */
#include "tests/formats/gltf_parts.h"

#include <reel/rig.h>

#define QUARTER_TURN "0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1"
#define IDENTITY "1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1"

static blob still(const char *nodes)
{
    return glb(json("'nodes': [%s], 'animations': [{}]", nodes).data, "", 1);
}

static blob sliding(const char *nodes, const char *channel)
{
    return glb(clip(json("'nodes': [%s]", nodes).data, TWO_TIMES "," FLOAT_ACCESSOR(VEC3, 2, 8),
                    "LINEAR", channel),
               BINARY(0, 1, 0, 0, 0, 1, 2, 3));
}

TEST(repeated_and_missing_names_become_unique_and_channels_go_by_index)
{
    reel_document *document =
        load(sliding("{'name': 'a'}, {'name': 'a'}, {}, {'name': 'a#1'}, {'name': ''}",
                     ON_NODE(1, translation)));
    static const char *const names[] = {"a", "a#1#1", "node#2", "a#1", "node#4"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_uint_eq(reel_node_index(document, reel_target_find(document, names[i])), i);
    ck_assert(reel_sequence_find(document, "animation#0").id);
    assert_plays(document, 0, 1, "a#1#1", "translation", FLOATS(1, 2, 3));
    assert_plays(document, 0, 1, "a", "translation", FLOATS(0, 0, 0));
}

TEST(a_child_may_come_before_its_parent_which_may_be_a_matrix)
{
    assert_world(load(sliding("{}, {'children': [0], 'matrix': [" QUARTER_TURN "]}",
                              ON_NODE(0, translation))),
                 1, 0, (const float[]){0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, -1, 8, 19, 1});
}

static const float decomposable[][12] = {
    {0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0},  /* A quarter turn. */
    {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0}, /* Half turns. */
    {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0}, {-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0},
    {0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0}, /* A mirror. */
    {0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}, /* Flattened. */
    {0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0},   {0},
};

TEST_LOOP(an_animated_matrix_node_keeps_the_rest_of_its_transform, COUNT_OF(decomposable))
{
    float expected[16] = {[12] = 1, 2, 3, 1};
    blob node = json("{'matrix': [");
    for (size_t i = 0; i < 12; i++)
        blob_print(&node, "%g, ", expected[i] = decomposable[iteration][i]);
    blob_print(&node, "9, 9, 9, 1]}");
    assert_world(load_with_warning(sliding(node.data, ON_NODE(0, translation)), "decomposed"), 1, 0,
                 expected);
}

TEST(shear_is_kept_in_a_still_node_and_refused_in_an_animated_one)
{
    const char *node = "{'matrix': [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}";
    assert_world(load(still(node)), 0, 0,
                 (const float[]){1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    assert_refused(try_load(sliding(node, ON_NODE(0, scale)), NULL), REEL_ERROR_FORMAT,
                   "/channels/0: animates node 0");
}

#define SAME_AS_PARTS \
    "'translation': [5, 6, 7], 'rotation': [0, 0, 0.7071068, 0.7071068], 'scale': [2, 3, 4]"

TEST_LOOP(a_matrix_beside_its_parts_plays_if_they_do_not_conflict, 3)
{
    static const char *const nodes[] = {"{'matrix': [" QUARTER_TURN "], 'scale': [1, 1, 1]}",
                                        "{'matrix': [" QUARTER_TURN "], " SAME_AS_PARTS "}",
                                        "{'matrix': [" IDENTITY "], " SAME_AS_PARTS "}"};
    assert_world(load_with_warning(still(nodes[iteration]), "has both"), 0, 0,
                 (const float[]){0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1});
}

static const char *const bad_nodes[][2] = {
    {"{'matrix': [" QUARTER_TURN "], 'scale': [2, 2, 2]}", "/nodes/0: its matrix contradicts"},
    {"{'children': [2]}, {'children': [2]}, {}", "/nodes/1/children/0: node 2 has a parent"},
    {"{'children': [1]}", "no item 1 in nodes"},
    {"{'rotation': [0, 0, 0]}", "/nodes/0/rotation: must have 4 numbers"},
    {"{'mesh': 0}", "no item 0 in meshes"},
    {"null", "/nodes/0: must be an object"},
};

TEST_LOOP(a_bad_node_is_refused, COUNT_OF(bad_nodes))
{
    assert_refused(try_load(still(bad_nodes[iteration][0]), NULL), REEL_ERROR_FORMAT,
                   bad_nodes[iteration][1]);
}

TEST(a_cycle_of_nodes_is_refused)
{
    assert_refused(try_load(still("{'children': [1]}, {'children': [0]}"), NULL), REEL_ERROR_CYCLE,
                   "node#");
    assert_refused(try_load(still("{'children': [0]}"), NULL), REEL_ERROR_CYCLE, "node#0");
}

TEST(too_few_default_weights_are_padded_with_a_warning)
{
    const blob file = glb("'animations': [{}], 'nodes': [{'name': 'n', 'mesh': 0, 'weights': [3]}],"
                          "'meshes': [{'primitives': [{'targets': [{}, {}]}]}]",
                          "", 1);
    assert_plays(load_with_warning(file, "1 weights for 2 morph targets"), 0, 0, "n", "weights",
                 FLOATS(3, 0));
}

static blob skinned(const char *skin)
{
    return glb(
        json("'nodes': [{'scale': [2, 2, 2], 'children': [1]}, {'translation': [0, 3, 0]}],"
             "'animations': [{}], 'skins': [%s], 'accessors': [" FLOAT_ACCESSOR(MAT4, 1, 0) "]",
             skin)
            .data,
        BINARY(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, -3, 0, 1));
}

TEST(a_skin_gives_skinning_matrices)
{
    reel_rig rig;
    reel_animator *animator = play_to(
        load(skinned("{'joints': [1], 'inverseBindMatrices': 0}, {'joints': [1]}")), 0, 0, &rig);
    reel_matrix matrix;
    ASSERT_OK(reel_rig_skin(animator, rig, 0, &matrix, 1));
    assert_near(matrix.m, FLOATS(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 2, 0, 0, 1));
    ASSERT_OK(reel_rig_skin(animator, rig, 1, &matrix, 1));
    assert_near(matrix.m, FLOATS(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 6, 0, 1));
    reel_animator_destroy(animator);
}

TEST(a_bad_skin_is_refused)
{
    assert_refused(try_load(skinned("{'joints': [0, 1], 'inverseBindMatrices': 0}"), NULL),
                   REEL_ERROR_FORMAT, "a MAT4 for each of the 2 joints");
    assert_refused(try_load(skinned("{'joints': [2]}"), NULL), REEL_ERROR_FORMAT, "/joints/0: ");
    assert_refused(try_load(skinned("{}"), NULL), REEL_ERROR_FORMAT, "has no joints");
}

TEST(gltf_becomes_a_sequence_file_without_loss)
{
    const reel_document *document = load_path(test_source_path("tests/formats/data/arm.gltf"));
    assert_equal_documents(document, load(saved(document)));
}
