/* What a baked .glb takes from the glTF files that its document came from. */
#include "tests/formats/support.h"

#include <jansson.h>
#include <stdio.h>

#define PUPPET test_source_path("tests/formats/data/puppet.gltf")

/* A part of a .glb's JSON, compact and with apostrophes, by a path as "nodes/0/name". */
static const char *part_of(blob file, const char *path)
{
    json_t *root = json_loads(file.data + 20, JSON_DISABLE_EOF_CHECK, NULL);
    json_t *value = root;
    char *rest = json("%s", path).data;
    for (char *key; (key = strsep(&rest, "/"));)
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_get(value, key);
    char *dumped = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    blob text = {0};
    blob_print(&text, "%s", dumped ? dumped : "none");
    for (char *quote; (quote = strchr(text.data, '"'));)
        *quote = '\'';
    free(dumped);
    json_decref(root);
    return text.data;
}

#define ASSERT_PART(file, path, expected) ck_assert_str_eq(part_of(file, path), expected)

TEST(a_model_comes_out_whole)
{
    blob warnings = {0};
    const blob file = baked_with(load_path(PUPPET), NULL, &warnings);
    ck_assert_str_eq(warnings.data, "");
    ASSERT_PART(file, "scenes", "[{'name':'day','nodes':[0,2,3]},{'name':'night','nodes':[4]}]");
    ASSERT_PART(file, "nodes/1/name", "'bone'");
    ASSERT_PART(file, "nodes/3/name", "none");
    ASSERT_PART(file, "nodes/3/camera", "0");
    ASSERT_PART(file, "skins/0/joints", "[0,1]");
    ASSERT_PART(file, "images/0", "{'bufferView':0,'mimeType':'image/png'}");
    ASSERT_PART(file, "asset/copyright", "'The libreel authors'");
    ck_assert_ptr_nonnull(memmem(file.data, file.size, "\x89PNG", 4));

    reel_document *document = load(file);
    assert_plays(document, 0, 0.25, "cloth", "weights", FLOATS(0.25F));
    assert_plays(document, 0, 0.25, "/materials/0", "pbrMetallicRoughness/roughnessFactor",
                 FLOATS(0.25F));
    ASSERT_PART(file, "animations/0/samplers/4/interpolation", "'STEP'");
    ASSERT_PART(file, "animations/0/channels/4/target/extensions/KHR_animation_pointer/pointer",
                "'/nodes/2/extensions/KHR_node_visibility/visible'");
}

TEST(imports_are_renumbered_and_each_is_there_once)
{
    const blob file =
        baked_with(load_path(test_source_path("tests/formats/data/puppets.json")), NULL, NULL);
    ASSERT_PART(file, "nodes/7/name", "'b.bone'");
    ASSERT_PART(file, "nodes/8/mesh", "1");
    ASSERT_PART(file, "nodes/8/skin", "1");
    ASSERT_PART(file, "nodes/10/extensions", "{'KHR_lights_punctual':{'light':1}}");
    ASSERT_PART(file, "skins/1/joints", "[6,7]");
    ASSERT_PART(file, "meshes/1/primitives/0/material", "1");
    ASSERT_PART(file, "materials/1/pbrMetallicRoughness/baseColorTexture/index", "1");
    ASSERT_PART(file, "textures/1/source", "1");
    ASSERT_PART(file, "meshes/2", "none");
    ASSERT_PART(file, "scenes/0/nodes", "[0,1,3,4]");
    ASSERT_PART(file, "scenes/1/nodes", "[5]");
    assert_plays(load(file), 0, 1.2, "/materials/1", "pbrMetallicRoughness/roughnessFactor",
                 FLOATS(0.5F));
}

static const char *const obstacles[][4] = {
    {"'uri': 'data:image", "'uri': 'gone.png', 'was': '", "image is not embedded", "0"},
    {"'uri': 'data:image", "'uri': '../out.png', 'was': '", "is outside the file's folder", "0"},
    {"'POSITION': 0", "'POSITION': 99", "/meshes/0/primitives/0/attributes/POSITION", "none"},
    {"'extensionsUsed': [", "'extensionsUsed': ['ACME_lod',", "the extension ACME_lod", "0"},
};

TEST_LOOP(what_cannot_be_carried_is_named_and_the_rest_goes, COUNT_OF(obstacles))
{
    const char *const *change = obstacles[iteration];
    blob warnings = {0};
    const blob file = baked_with(
        load_path(write_scratch("a.gltf", replaced(read_file(PUPPET), change[0], change[1]))), NULL,
        &warnings);
    ASSERT_CONTAINS(warnings.data, change[2]);
    ASSERT_PART(file, "nodes/2/mesh", change[3]);
    assert_position(load(file), 0, 0.5, "bone#1", FLOATS(0, 2, 0));
}

TEST(a_source_that_cannot_be_read_again_is_named)
{
    blob warnings = {0};
    baked_with(load(read_file(PUPPET)), NULL, &warnings);
    ASSERT_CONTAINS(warnings.data, "loaded from memory");
    reel_document *document = load_path(write_scratch("a.gltf", read_file(PUPPET)));
    ck_assert_int_eq(remove(scratch_path("a.gltf")), 0);
    baked_with(document, NULL, &warnings);
    ASSERT_CONTAINS(warnings.data, "a.gltf: cannot be read");
}

TEST(a_node_that_the_host_has_renamed_keeps_its_mesh)
{
    reel_document *document = load_path(PUPPET);
    reel_target_desc desc = reel_target_defaults();
    ASSERT_OK(reel_target_get(document, reel_target_at(document, 2), &desc));
    desc.name = "cape";
    ASSERT_OK(reel_target_set(document, reel_target_at(document, 2), &desc));
    const blob file = baked_with(document, NULL, NULL);
    ASSERT_PART(file, "nodes/2/name", "'cape'");
    ASSERT_PART(file, "nodes/2/mesh", "0");
}

static reel_document *linking(const char *settings)
{
    write_scratch("a.gltf", read_file(PUPPET));
    write_scratch("b.gltf", replaced(read_file(PUPPET), ", 'skin': 0", ""));
    return load_path(write_scratch(
        "film.json", json("{'reel': 2, 'imports': [{'linked': true, %s}]}", settings)));
}

/* The second joint is bound at a height of 1. */
TEST(an_imports_scale_reaches_its_meshes)
{
    const reel_document *skinned =
        load(baked_with(linking("'file': 'a.gltf', 'scale': 2"), NULL, NULL));
    reel_skin_desc skin = reel_skin_defaults();
    ASSERT_OK(reel_skin_get(skinned, reel_skin_at(skinned, 0), &skin));
    assert_near(skin.inverse_binds + 16, FLOATS(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, -2, 0, 1));

    const blob rigid = baked_with(linking("'file': 'b.gltf', 'scale': 2"), NULL, NULL);
    ASSERT_PART(rigid, "nodes/2/mesh", "none");
    ASSERT_PART(rigid, "nodes/2/children", "[5]");
    ASSERT_PART(rigid, "nodes/5", "{'mesh':0,'scale':[2.0,2.0,2.0],'weights':[0.0]}");
    assert_plays(load(rigid), 0, 0.25, "node#5", "weights", FLOATS(0.25F));
}

TEST(a_link_is_followed_through_renames_and_to_another_file)
{
    reel_document *document =
        linking("'file': 'a.gltf', 'rename': {'cloth': 'cape', 'bone': 'hip'}");
    blob warnings = {0};
    blob file = baked_with(document, NULL, &warnings);
    ASSERT_PART(file, "nodes/2/name", "'cape'");
    ASSERT_PART(file, "nodes/2/skin", "0");

    reel_import import = reel_import_at(document, 0);
    reel_import_desc desc = reel_import_defaults();
    ASSERT_OK(reel_import_get(document, import, &desc));
    desc.file = "b.gltf";
    ASSERT_OK(reel_document_link(document, &import, &desc, scratch_path("film.json"), NULL, NULL));
    file = baked_with(document, NULL, &warnings);
    ASSERT_PART(file, "nodes/2/skin", "none");
    ASSERT_PART(file, "meshes/1", "none");
    ck_assert_str_eq(warnings.data, "");
}
