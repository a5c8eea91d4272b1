/* Saving: the layout, unknown fields, and writes that fail. */
#include "tests/formats/support.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static blob canonical(void)
{
    return json("{\n"
                "  'reel': 1,\n"
                "  'targets': [\n"
                "    {\n"
                "      'name': 'lamp',\n"
                "      'properties': {\n"
                "        'level': 0.1\n"
                "      }\n"
                "    }\n"
                "  ],\n"
                "  'sequences': [\n"
                "    {\n"
                "      'name': 'main',\n"
                "      'duration': 2.5,\n"
                "      'rate': 24,\n"
                "      'tracks': [\n"
                "        {\n"
                "          'target': 'lamp',\n"
                "          'property': 'level',\n"
                "          'sections': [\n"
                "            {\n"
                "              'keys': [\n"
                "                {'time': 0, 'value': -0.0, 'ease': 'ease_out'},\n"
                "                {'time': 0.001, 'value': 3.4028235e+38},\n"
                "                {'time': '7f', 'value': 16777216, 'interp': 'step'}\n"
                "              ]\n"
                "            }\n"
                "          ]\n"
                "        }\n"
                "      ]\n"
                "    }\n"
                "  ]\n"
                "}\n");
}

TEST(the_layout_is_fixed)
{
    assert_equal_text(saved(load(canonical())), canonical());
}

TEST(an_edit_changes_its_own_line_and_undo_gives_the_bytes_back)
{
    reel_document *document = load(canonical());
    const reel_track track = reel_track_at(document, reel_sequence_at(document, 0), 0);
    const reel_channel keys = reel_section_values(document, reel_section_at(document, track, 0));
    ASSERT_OK(reel_key_move(document, reel_key_at(document, keys, 1), 705601));
    assert_equal_text(saved(document), replaced(canonical(), "0.001", "0.001000001"));
    ASSERT_OK(reel_document_undo(document));
    assert_equal_text(saved(document), canonical());
}

TEST(unknown_fields_survive_on_every_kind_of_object)
{
    const reel_document *document = load_with_warning(
        json("{'reel': 1, 'u0': 9007199254740993, 'targets': [{'name': 'a', 'u1': [1, {'b': null}],"
             "'properties': {'p': {'value': 1, 'u2': 0.30000000000000004}}}],"
             "'skins': [{'joints': ['a'], 'u3': true}], 'masks': [{'name': 'm', 'u4': {}}],"
             "'sequences': [{'name': 's', 'duration': 1, 'u5': '\\u0001\\n',"
             "'markers': [{'time': 0, 'name': 'n', 'u6': []}], 'tracks': [{'target': 'a',"
             "'property': 'p', 'u7': 1e300, 'sections': [{'u8': false, 'extra': 'own',"
             "'keys': [{'time': 0, 'value': 0, 'u9': -1}]}]}]}]}"),
        "unknown field \"u9\"");
    ck_assert_uint_eq(reel_warning_count(document), 10);
    static const char *const kept[] = {"'u0': 9007199254740993",
                                       "'u1': [1, {'b': null}]",
                                       "'u2': 0.30000000000000004",
                                       "'u3': true",
                                       "'u4': {}",
                                       "'u5': '\\u0001\\n'",
                                       "'u6': []",
                                       "'u7': 1e+300",
                                       "'u8': false",
                                       "'extra': 'own'",
                                       "'u9': -1"};
    const blob text = saved(document);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        ASSERT_CONTAINS(text.data, json("%s", kept[i]).data);
    assert_equal_documents(document, load_with_warning(text, "u0"));
}

TEST(an_integer_too_large_for_64_bits_is_read_as_a_number)
{
    const blob file = json("{'reel': 1, 'id': 100000000000000000000}");
    ASSERT_CONTAINS(saved(load_with_warning(file, "id")).data, "\"id\": 1e+20");
}

TEST(a_name_that_is_not_utf_8_fails_the_save)
{
    static const char *const names[] = {"\xE9t\xE9", "\x80", "\xC0\xAF", "\xED\xA0\x80"};
    reel_document *document = load(canonical());
    const char *path = write_scratch("a.json", canonical());
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        reel_error error;
        ASSERT_OK(reel_document_set_extra(document, names[i]));
        ASSERT_STATUS(reel_document_save(document, path, &error), REEL_ERROR_ARGUMENT);
        ASSERT_CONTAINS(error.message, "is not UTF-8");
    }
    assert_equal_text(read_file(path), canonical());
}

static void assert_no_temporary_file(void)
{
    glob_t found;
    ck_assert_int_eq(glob(scratch_path(".reel*"), 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

TEST(saving_replaces_a_file_through_its_link_and_keeps_its_permissions)
{
    const char *real = write_scratch("real.json", json("old"));
    const char *link = scratch_path("link.json");
    ck_assert_int_eq(chmod(real, 0660), 0);
    ck_assert_int_eq(symlink("real.json", link), 0);
    ASSERT_OK(reel_document_save(load(canonical()), link, NULL));
    assert_equal_text(read_file(real), canonical());
    struct stat status;
    ck_assert(stat(real, &status) == 0 && (status.st_mode & 0777) == 0660);
    ck_assert(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
    assert_no_temporary_file();
}

TEST(a_full_disk_is_an_error_and_leaves_the_earlier_file_whole)
{
    const reel_document *document = load_path(EVERY_FIELD_PATH);
    const char *path = write_scratch("a.json", canonical());
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    ck_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    /* Check reports through a file too, so nothing is asserted while the limit holds. */
    reel_error error;
    const int limited = setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    const reel_status status = reel_document_save(document, path, &error);
    const int restored = setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert(limited == 0 && restored == 0);
    ASSERT_STATUS(status, REEL_ERROR_IO);
    ASSERT_CONTAINS(error.message, "a.json: cannot be written: File too large");
    assert_equal_text(read_file(path), canonical());
    assert_no_temporary_file();
}

static reel_status close_and_write(void *descriptor, reel_writer writer, reel_error *error)
{
    (void)error;
    ck_assert_int_eq(close(*(int *)descriptor), 0);
    return writer.write(writer.context, "text", 4) ? REEL_OK : REEL_ERROR_IO;
}

TEST(a_closed_pipe_is_an_error_and_not_a_signal)
{
    const char *path = scratch_path("pipe");
    ck_assert_int_eq(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    ck_assert(signal(SIGPIPE, SIG_DFL) != SIG_ERR);
    reel_error error;
    ASSERT_STATUS(reel_file_write(path, close_and_write, &reader, &error), REEL_ERROR_IO);
    ASSERT_CONTAINS(error.message, "Broken pipe");
}

TEST(a_path_that_cannot_be_written_is_named)
{
    const reel_document *document = load(canonical());
    reel_error error;
    ASSERT_STATUS(reel_document_save(document, scratch_path("no/a.json"), &error), REEL_ERROR_IO);
    ASSERT_CONTAINS(error.message, "no/a.json: cannot be written: No such file");
    ASSERT_STATUS(reel_document_save(document, scratch_path(""), &error), REEL_ERROR_IO);
    ASSERT_CONTAINS(error.message, "Is a directory");
    ck_assert_int_eq(symlink("loop", scratch_path("loop")), 0);
    ASSERT_STATUS(reel_document_save(document, scratch_path("loop"), &error), REEL_ERROR_IO);
    ASSERT_CONTAINS(error.message, "symbolic links");
}

static bool refuse_to_write(void *calls, const char *bytes, size_t size)
{
    (void)bytes, (void)size;
    ++*(int *)calls;
    return false;
}

TEST(a_writer_that_fails_is_not_called_again)
{
    int calls = 0;
    ASSERT_STATUS(reel_document_write(load_path(EVERY_FIELD_PATH),
                                      (reel_writer){refuse_to_write, &calls}, NULL),
                  REEL_ERROR_IO);
    ck_assert_int_eq(calls, 1);
}
