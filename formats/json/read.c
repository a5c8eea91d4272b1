/* Typed values from a JSON tree. */
#include "formats/json/read.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    LONGEST_WORD = 32
};

/* The first double that would round to an infinite float. */
#define FLOAT_OVERFLOW 0x1.ffffffp127

void reel_json_refuse_type(const reel_place *place, const char *wanted)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number",  [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    if (!place->value)
        REEL_MALFORMED(place, "is missing; it must be %s", wanted);
    else if (json_is_string(place->value))
        REEL_MALFORMED(place, "must be %s, not the string \"%.60s\"", wanted,
                       json_string_value(place->value));
    else
        REEL_MALFORMED(place, "must be %s, not %s", wanted, names[json_typeof(place->value)]);
}

static bool expect(const reel_place *place, bool is_right, const char *wanted)
{
    if (!is_right)
        reel_json_refuse_type(place, wanted);
    return is_right;
}

bool reel_json_is_object(const reel_place *place)
{
    return expect(place, json_is_object(place->value), "an object") && reel_ok(place);
}

size_t reel_json_count(const reel_place *place)
{
    expect(place, !place->value || json_is_array(place->value), "an array");
    return json_array_size(place->value);
}

reel_place reel_json_first_item(const reel_place *array)
{
    reel_json_count(array);
    return reel_json_item(array, 0);
}

static reel_place member_at(const reel_place *object, void *iterator)
{
    return (reel_place){.loader = object->loader,
                        .file = object->file,
                        .parent = object,
                        .key = json_object_iter_key(iterator),
                        .value = json_object_iter_value(iterator)};
}

reel_place reel_json_first_member(const reel_place *object)
{
    if (object->value)
        reel_json_is_object(object);
    return member_at(object, json_object_iter(object->value));
}

reel_place reel_json_next_member(const reel_place *member)
{
    void *iterator = json_object_key_to_iter(member->key);
    return member_at(member->parent, json_object_iter_next(member->parent->value, iterator));
}

bool reel_json_bool(const reel_place *place)
{
    return expect(place, json_is_boolean(place->value), "true or false") &&
           json_is_true(place->value);
}

const char *reel_json_string(const reel_place *place)
{
    return expect(place, json_is_string(place->value), "a string") ? json_string_value(place->value)
                                                                   : "";
}

double reel_json_double(const reel_place *place)
{
    expect(place, json_is_number(place->value), "a number");
    return json_number_value(place->value);
}

float reel_json_float(const reel_place *place)
{
    const double value = reel_json_double(place);
    if (fabs(value) < FLOAT_OVERFLOW)
        return (float)value;
    REEL_MALFORMED(place, "%g is too large for a 32-bit float", value);
    return 0;
}

/* The range must be exact in a double. */
int64_t reel_json_integer(const reel_place *place, int64_t lowest, int64_t highest)
{
    const double value = reel_json_double(place);
    if (value >= (double)lowest && value <= (double)highest && value == floor(value))
        return (int64_t)value;
    REEL_MALFORMED(place, "must be a whole number from %" PRId64 " to %" PRId64 ", not %.15g",
                   lowest, highest, value);
    return lowest;
}

size_t reel_json_size(const reel_place *place)
{
    return (size_t)reel_json_integer(place, 0,
                                     SIZE_MAX > UINT32_MAX ? INT64_C(1) << 53 : UINT32_MAX);
}

size_t reel_json_size_or_zero(const reel_place *place)
{
    return place->value ? reel_json_size(place) : 0;
}

void reel_json_floats(const reel_place *place, size_t count, float *values)
{
    if (!expect(place, json_is_array(place->value), "an array of numbers"))
        return;
    if (json_array_size(place->value) != count)
        REEL_MALFORMED(place, "must have %zu numbers, not %zu", count,
                       json_array_size(place->value));
    REEL_EACH_ITEM (item, place)
        values[item.index] = reel_json_float(&item);
}

size_t reel_json_index(const reel_place *place, size_t count, const char *list)
{
    const size_t index = (size_t)reel_json_integer(place, 0, UINT32_MAX);
    if (index < count)
        return index;
    REEL_MALFORMED(place, "there is no item %zu in %s, which has %zu", index, list, count);
    return 0;
}

bool reel_json_bool_or(const reel_place *place, bool fallback)
{
    return place->value ? reel_json_bool(place) : fallback;
}

const char *reel_json_string_or(const reel_place *place, const char *fallback)
{
    return place->value ? reel_json_string(place) : fallback;
}

float reel_json_float_or(const reel_place *place, float fallback)
{
    return place->value ? reel_json_float(place) : fallback;
}

int64_t reel_json_integer_or(const reel_place *place, int64_t lowest, int64_t highest,
                             int64_t fallback)
{
    return place->value ? reel_json_integer(place, lowest, highest) : fallback;
}

int reel_words_find(reel_words words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (words[i][0] == word[0] && strcmp(words[i], word) == 0)
            return i;
    return -1;
}

int reel_json_choice_or(const reel_place *place, reel_words words, int fallback)
{
    if (!place->value)
        return fallback;
    const char *word = reel_json_string(place);
    const int found = reel_words_find(words, word);
    if (found >= 0)
        return found;
    char list[REEL_MESSAGE_SIZE] = "";
    for (size_t i = 0, used = 0; words[i] && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", words[i]);
    REEL_MALFORMED(place, "\"%.60s\" is not one of: %s", word, list);
    return fallback;
}

/* Whether, case aside, the words differ in one stretch of at most two characters. */
static bool is_near(const char *a, const char *b)
{
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); b++)
        a++;
    size_t a_left = strlen(a);
    size_t b_left = strlen(b);
    for (; a_left > 0 && b_left > 0; a_left--, b_left--)
        if (tolower((unsigned char)a[a_left - 1]) != tolower((unsigned char)b[b_left - 1]))
            break;
    return a_left <= 2 && b_left <= 2;
}

static const char *likely_meant(const char *key, reel_words known)
{
    for (size_t i = 0; known[i]; i++)
        if (strlen(known[i]) > 3 && strnlen(key, LONGEST_WORD) < LONGEST_WORD &&
            is_near(key, known[i]))
            return known[i];
    return NULL;
}

size_t reel_json_warn_of_unknown(const reel_place *object, reel_words known)
{
    size_t count = 0;
    if (!reel_json_is_object(object))
        return count;
    REEL_EACH_MEMBER (member, object) {
        if (reel_words_find(known, member.key) >= 0)
            continue;
        count++;
        if (strcmp(member.key, "$schema") == 0 || strcmp(member.key, "otio") == 0 ||
            (strcmp(member.key, "extra") == 0 && json_is_string(member.value)))
            continue;
        const char *meant = likely_meant(member.key, known);
        if (meant)
            reel_warn(object, "unknown field \"%.60s\"; did you mean \"%s\"?", member.key, meant);
        else
            reel_warn(object, "unknown field \"%.60s\"", member.key);
    }
    return count;
}
