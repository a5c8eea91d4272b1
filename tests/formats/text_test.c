/* Files as people save them give what a clean file gives, or a message that names the cause. */
#include "tests/formats/support.h"

#include <ck_pr.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

#define NAME_IN_UTF8 "\xC3\xA9\xE2\x82\xAC\xF0\x9F\x8E\xAC"

static blob clean(void)
{
    return json("{'reel': 1,\n'targets': [{'name': '" NAME_IN_UTF8 "',"
                "'properties': {'a': 0.1, 'n': {'type': 'int', 'value': 12}}}],\n"
                "'sequences': [{'name': 's', 'duration': '1.5f', 'rate': 12.5}]}");
}

static void add_unit(blob *to, uint32_t unit, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++)
        blob_add(to, &(unsigned char){(unsigned char)(unit >> 8 * (big_endian ? size - 1 - i : i))},
                 1);
}

static blob widened(size_t size, bool big_endian, bool has_mark)
{
    static const uint32_t name[2][5] = {{0xE9, 0x20AC, 0xD83C, 0xDFAC}, {0xE9, 0x20AC, 0x1F3AC}};
    blob wide = {0};
    if (has_mark)
        add_unit(&wide, 0xFEFF, size, big_endian);
    for (const char *at = replaced(clean(), NAME_IN_UTF8, "@").data; *at; at++) {
        for (const uint32_t *unit = name[size / 4]; *at == '@' && *unit; unit++)
            add_unit(&wide, *unit, size, big_endian);
        if (*at != '@')
            add_unit(&wide, (uint32_t)*at, size, big_endian);
    }
    return wide;
}

TEST_LOOP(utf_16_and_32_in_either_order_with_or_without_a_mark, 8)
{
    assert_equal_documents(load(clean()),
                           load(widened(iteration & 1 ? 4 : 2, iteration & 2, iteration & 4)));
}

TEST(broken_utf_16_is_refused)
{
    blob wide = widened(2, false, true);
    wide.size--;
    assert_refused(try_load(wide, NULL), REEL_ERROR_FORMAT, "line 3: the UTF-16 text is broken");
    assert_refused(try_load(replaced(widened(2, false, true), "\xAC\xDF", "ab"), NULL),
                   REEL_ERROR_FORMAT, "line 2: the UTF-16 text is broken");
}

static const char *const harmless[][2] = {
    {"{", "\xEF\xBB\xBF{"},
    {"{", "\r\n\t {"},
    {",\n", ",\r\n"},
    {"12.5}]}", "12.5}]}\r\n\x1A"},
    {"'reel': 1", "'reel': 1.0"},
    {"'reel': 1", "'reel': 1e0"},
    {"12}", "1.2E+1}"},
    {"'type': 'int', 'value': 12", "'value': 12, 'type': 'int'"},
    {NAME_IN_UTF8, "\\u00e9\\u20ac\\ud83c\\udfac"},
};

TEST_LOOP(another_spelling_gives_the_same_document, COUNT_OF(harmless))
{
    const char *const *change = harmless[iteration];
    assert_equal_documents(load(clean()), load(replaced(clean(), change[0], change[1])));
}

TEST(fields_may_come_in_any_order)
{
    reel_document *document = load(
        json("{'sequences': [{'tracks': [{'sections': [{'keys': [{'value': 3, 'time': '5f'}]}],"
             "'property': 'p', 'target': 'child'}], 'duration': '10f', 'rate': 10, 'name': 's'}],"
             "'targets': [{'properties': {'p': 0}, 'parent': 'root', 'name': 'child'}, {'name': "
             "'root'}],"
             "'reel': 1}"));
    ASSERT_CONTAINS(inventory(document).data, "key 352800000 ");
    assert_plays(document, 0, 1, "child", "p", FLOATS(3));
}

static const char *const harmful[][3] = {
    {NAME_IN_UTF8, "caf\xE9", "line 2, column 25: unable to decode byte 0xe9"},
    {NAME_IN_UTF8, "caf\xE9", "save the file as UTF-8"},
    {NAME_IN_UTF8, "a\\u0000", "cannot hold a null character"},
    {"0.1", "NaN", "numbers must be finite"},
    {"{", "// lights\n{", "no comments"},
    {"12.5}]}", "12.5", "the file is cut short"},
    {"12.5}", "12.5,}", "no trailing commas"},
    {"12.5}]", "12.5},]", "no trailing commas"},
    {"\n'targets'", " // lights\n'targets'", "no comments"},
    {"'a': 0.1", "'a': 0.1, 'a': 0.2", "duplicate object key"},
    {"'reel'", "'rell'", "not a sequence file, glTF"},
    {"{", "<html>", "not a sequence file, glTF"},
    {"{", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
};

TEST_LOOP(text_that_is_not_json_is_refused_with_the_cause, COUNT_OF(harmful))
{
    const char *const *change = harmful[iteration];
    assert_refused(try_load(replaced(clean(), change[0], change[1]), NULL), REEL_ERROR_FORMAT,
                   change[2]);
}

static const char *const legal_json[][2] = {
    {"'name': 'draft', 'name': 'n'", "n"},
    {"'name': 'n', 'extras': {'\\u0000': '\\\\u0000', 'big': [1e999, -1E+400]}", "n"},
    {"'name': 'a\\u0000b'", "a\xEF\xBF\xBD"
                            "b"},
    {"'name': '\\ud83c\\ud83c\\udfac\\udfac'", "\xEF\xBF\xBD\xF0\x9F\x8E\xAC\xEF\xBF\xBD"},
    {"'name': '\\\\u0000 1e999', 'extras': '\\u0000'", "\\u0000 1e999"},
};

TEST_LOOP(gltf_may_hold_any_legal_json, COUNT_OF(legal_json))
{
    const blob file = glb(json("'nodes': [{%s}]", legal_json[iteration][0]).data, "", 1);
    ck_assert(reel_target_find(load_with_warning(file, "line 1"), legal_json[iteration][1]).id);
}

TEST(a_number_beyond_a_double_is_still_refused_where_it_is_read)
{
    assert_refused(try_load(glb("'nodes': [{'scale': [1e999, 1, 1]}]", "", 1), NULL),
                   REEL_ERROR_FORMAT, "/nodes/0/scale/0");
}

TEST(a_files_name_does_not_matter)
{
    assert_equal_documents(load(clean()), load_path(write_scratch("SCENE.GLB", clean())));
    ck_assert_uint_eq(
        reel_target_count(load_path(write_scratch("a.JSON", glb("'nodes': [{}]", "", 1)))), 1);
}

TEST(names_in_messages_cannot_drive_a_terminal)
{
    const loaded result = try_load(with_tracks("{'spawn': 'a\\u001b[2J\\n\\u009bb'}"), NULL);
    assert_refused(result, REEL_ERROR_NOT_FOUND, "\"a?[2J???b\"");
}

#ifdef __GLIBC__

/* Few machines have a locale with a decimal comma installed, so the test compiles one. */
static void use_decimal_comma(void)
{
    const char *source = write_scratch(
        "comma.def",
        json("LC_NUMERIC\ndecimal_point ','\nthousands_sep '.'\ngrouping 3\nEND LC_NUMERIC\n"));
    const char *characters =
        write_scratch("ascii.map", json("<code_set_name> ANSI_X3.4-1968\n<escape_char> /\n"
                                        "CHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n"));
    blob command = {0};
    blob_print(&command, "localedef -c -f '%s' -i '%s' '%s' 2>/dev/null", characters, source,
               scratch_path("comma"));
    ck_assert_int_ne(system(command.data), -1); /* It reports the categories that are left out. */
    ck_assert_int_eq(setenv("LOCPATH", scratch_path(""), 1), 0);
    ck_assert_msg(setlocale(LC_NUMERIC, "comma"), "this test needs localedef");
    ck_assert_str_eq(json("%.1f", 0.5).data, "0,5");
}

TEST(the_hosts_locale_changes_nothing)
{
    const blob expected = saved(load(clean()));
    use_decimal_comma();
    assert_equal_text(saved(load(clean())), expected);
    ck_assert_str_eq(json("%.1f", 0.5).data, "0,5");
    ck_assert_str_eq(reel_number_text(0.1F, true).digits, "0.1");
}

static int is_done;

/* Yields non-NULL if it ever saw another decimal point. */
static void *watch_the_decimal_point(void *flag)
{
    while (!ck_pr_load_int(&is_done))
        if (*localeconv()->decimal_point != ',')
            return flag;
    return NULL;
}

TEST(loading_leaves_another_threads_locale_alone)
{
    blob file = json("{'reel': 1, 'extra': [");
    for (int i = 0; i < 50000; i++)
        blob_print(&file, "0.5, ");
    blob_print(&file, "0]}");
    use_decimal_comma();
    pthread_t watcher;
    void *was_disturbed;
    ck_assert_int_eq(pthread_create(&watcher, NULL, watch_the_decimal_point, &is_done), 0);
    ASSERT_OK(try_load(file, NULL).status);
    ck_pr_store_int(&is_done, true);
    ck_assert_int_eq(pthread_join(watcher, &was_disturbed), 0);
    ck_assert_ptr_null(was_disturbed);
}

#endif

TEST(the_hosts_rounding_mode_changes_nothing)
{
    const reel_document *expected = load(clean());
    ck_assert_int_eq(fesetround(FE_DOWNWARD), 0);
    const reel_document *document = load(clean());
    const blob text = saved(document);
    ck_assert_int_eq(fegetround(), FE_DOWNWARD);
    ck_assert_int_eq(fesetround(FE_TONEAREST), 0);
    assert_equal_documents(document, expected);
    assert_equal_text(text, saved(expected));
}
