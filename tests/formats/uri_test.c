/* What a file may name. The model is in a folder of its own, and "outside.bin" is beside that. */
#include "tests/formats/gltf_parts.h"

#include <sys/stat.h>
#include <unistd.h>

static void write_buffer(const char *name)
{
    blob binary = {0};
    blob_add(&binary, BINARY(0, 1, 2, 3));
    write_scratch(name, binary);
}

static blob naming(const char *uri)
{
    return json("{'asset': {'version': '2.0'}, 'buffers': [{'byteLength': 16, 'uri': '%s'}], %s}",
                uri,
                clip(ONE_NODE ", 'bufferViews': [{'buffer': 0, 'byteLength': 16}]",
                     FLOAT_ACCESSOR(SCALAR, 1, 0) "," FLOAT_ACCESSOR(VEC3, 1, 4), "STEP",
                     ON_NODE(0, scale)));
}

static void make_folders(void)
{
    ck_assert_int_eq(mkdir(scratch_path("model"), 0700), 0);
    ck_assert_int_eq(mkdir(scratch_path("model/sub"), 0700), 0);
    ck_assert_int_eq(mkdir(scratch_path("model2"), 0700), 0);
    write_buffer("outside.bin");
    write_buffer("model2/a.bin");
    write_buffer("model/sub/caf\xC3\xA9 1.bin");
    write_buffer("model/100%.bin");
    ck_assert_int_eq(symlink("100%.bin", scratch_path("model/inward.bin")), 0);
    ck_assert_int_eq(symlink("../outside.bin", scratch_path("model/outward.bin")), 0);
    ck_assert_int_eq(symlink("../model2", scratch_path("model/door")), 0);
}

static loaded try_uri(const char *uri, reel_file_access access)
{
    reel_load_desc desc = reel_load_defaults();
    desc.access = access;
    return try_load_path(write_scratch("model/m.gltf", naming(uri)), &desc);
}

static void assert_found(loaded result)
{
    ck_assert_msg(result.status == REEL_OK, "%s", result.error.message);
    assert_plays(result.document, 0, 0, "n", "scale", FLOATS(1, 2, 3));
}

static const char *const within[] = {
    "sub/caf%C3%A9%201.bin",
    "sub/caf\xC3\xA9 1.bin",
    "sub\\\\caf%c3%a9 1.bin",
    "./sub/../100%25.bin",
    "100%.bin",
    "inward.bin",
    "data:application/octet-stream;base64,AAAAAAAAgD8AAABAAABAQA==",
    "DATA:;BASE64,AAAAAAAA\\r\\ngD8AAABAAABAQA",
    "data:,%00%00%00%00%00%00%80?%00%00%00@%00%00@@",
    "inward.bin?v=2#top",
    "file:inward.bin",
    "nowhere/.././inward.bin",
    "../model/inward.bin",
};

TEST_LOOP(a_uri_within_the_folder_is_read, COUNT_OF(within))
{
    make_folders();
    assert_found(try_uri(within[iteration], REEL_FILE_ACCESS_FOLDER));
}

TEST(an_absolute_file_uri_within_the_folder_is_read)
{
    make_folders();
    assert_found(
        try_uri(json("file://%s", scratch_path("model/inward.bin")).data, REEL_FILE_ACCESS_FOLDER));
}

TEST(the_host_can_allow_a_folder)
{
    make_folders();
    reel_load_desc desc = reel_load_defaults();
    desc.folders = (const char *[]){scratch_path("model2")};
    desc.folder_count = 1;
    assert_found(try_load_path(write_scratch("model/m.gltf", naming("../model2/a.bin")), &desc));
    assert_refused(try_load_path(write_scratch("model/m.gltf", naming("../outside.bin")), &desc),
                   REEL_ERROR_LIMIT, "is outside");
    assert_refused(try_load_path(write_scratch("model/m.gltf", naming("../missing.bin")), &desc),
                   REEL_ERROR_LIMIT, "is outside");
}

TEST(a_name_that_only_looks_encoded_is_found_with_a_warning)
{
    make_folders();
    write_buffer("model/a%20b.bin");
    const loaded result = try_uri("a%20b.bin", REEL_FILE_ACCESS_FOLDER);
    assert_found(result);
    ASSERT_CONTAINS(result.warnings.data, "is not percent-encoded");
}

TEST_LOOP(a_uri_leaves_the_folder_only_if_the_host_allows_it, 7)
{
    const char *const outside[] = {
        "../outside.bin",           "sub/../../outside.bin", "%2e%2e%2foutside.bin",
        "..\\\\outside.bin",        "outward.bin",           "door/a.bin",
        scratch_path("outside.bin")};
    make_folders();
    assert_refused(try_uri(outside[iteration], REEL_FILE_ACCESS_FOLDER), REEL_ERROR_LIMIT,
                   "is outside the file's folder");
    assert_found(try_uri(outside[iteration], REEL_FILE_ACCESS_ANYWHERE));
}

TEST(an_import_is_confined_too)
{
    make_folders();
    write_scratch("m.gltf", naming("outside.bin"));
    const char *path =
        write_scratch("model/s.json", json("{'reel': 1, 'imports': [{'file': '../m.gltf'}]}"));
    assert_refused(try_load_path(path, NULL), REEL_ERROR_LIMIT, "/imports/0/file: ");
}

TEST(a_uri_with_a_scheme_is_refused_by_its_text)
{
    assert_refused(try_load(naming("scheme:a.bin"), NULL), REEL_ERROR_UNSUPPORTED,
                   "nothing is fetched");
    assert_refused(try_load(naming("//a.bin"), NULL), REEL_ERROR_UNSUPPORTED, "nothing is fetched");
}

TEST(a_load_may_be_kept_from_opening_any_file)
{
    make_folders();
    assert_refused(try_uri("inward.bin", REEL_FILE_ACCESS_NONE), REEL_ERROR_LIMIT, "may open none");
    const blob file = naming("inward.bin");
    assert_refused(try_load(file, NULL), REEL_ERROR_LIMIT, "has no path to look beside");
    loaded result = {0};
    result.status = reel_document_load_memory(file.data, file.size, scratch_path("model/any.gltf"),
                                              NULL, &result.document, NULL);
    destroy_at_exit(result.document);
    assert_found(result);
}

TEST(what_cannot_be_read_is_named)
{
    make_folders();
    ck_assert_int_eq(mkfifo(scratch_path("model/pipe"), 0600), 0);
    assert_refused(try_uri("pipe", REEL_FILE_ACCESS_FOLDER), REEL_ERROR_IO, "not a regular file");
    assert_refused(try_uri("no.bin", REEL_FILE_ACCESS_FOLDER), REEL_ERROR_IO,
                   "no.bin\": No such file");
    assert_refused(try_uri("inward.bin%00x", REEL_FILE_ACCESS_FOLDER), REEL_ERROR_FORMAT,
                   "not a file name");
    assert_refused(try_load(naming("data:;base64,AA*A"), NULL), REEL_ERROR_FORMAT, "not base64");
    assert_refused(try_load(naming("data:"), NULL), REEL_ERROR_FORMAT, "no comma");
    assert_refused(try_load_path(scratch_path("no.glb"), NULL), REEL_ERROR_IO,
                   "no.glb: cannot be read: No such file");
    assert_refused(try_load_path(scratch_path("model"), NULL), REEL_ERROR_IO, "Is a directory");
}

TEST(the_hosts_own_file_may_be_a_pipe)
{
    int ends[2];
    const blob file = naming(within[6]);
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], file.data, file.size), (ssize_t)file.size);
    ck_assert_int_eq(close(ends[1]), 0);
    assert_found(try_load_path(json("/dev/fd/%d", ends[0]).data, NULL));
}
