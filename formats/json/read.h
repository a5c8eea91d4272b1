/* Parsing JSON, and reading typed values from it with messages that name their place. */
#ifndef REEL_FORMATS_JSON_READ_H
#define REEL_FORMATS_JSON_READ_H

#include "formats/io/loader.h"

/* Parses UTF-8 text into `file->value`, for the caller to json_decref(). */
void reel_json_parse(reel_place *file, reel_bytes text);

/* These have no value where the file has none, or where the parent is of another type. */
static inline reel_place reel_json_member(const reel_place *object, const char *key)
{
    return (reel_place){
        object->loader, object->file, object, key, 0, json_object_get(object->value, key)};
}

static inline reel_place reel_json_item(const reel_place *array, size_t index)
{
    return (reel_place){array->loader, array->file, array,
                        NULL,          index,       json_array_get(array->value, index)};
}

static inline bool reel_json_has(const reel_place *object, const char *key)
{
    return json_object_get(object->value, key) != NULL;
}

/* A member's place, as an argument. It lasts to the end of the enclosing block. */
#define REEL_AT(object, key) ((const reel_place[]){reel_json_member(object, key)})

/* Visits an array's items, or an object's members in file order, until the load fails.
 * An array or an object that is absent has none. */
#define REEL_EACH_ITEM(item, array)                                                       \
    for (reel_place item = reel_json_first_item(array); reel_ok(&(item)) && (item).value; \
         (item) = reel_json_item((item).parent, (item).index + 1))

#define REEL_EACH_MEMBER(member, object)                                                           \
    for (reel_place member = reel_json_first_member(object); reel_ok(&(member)) && (member).value; \
         (member) = reel_json_next_member(&(member)))

reel_place reel_json_first_item(const reel_place *array);
reel_place reel_json_first_member(const reel_place *object);
reel_place reel_json_next_member(const reel_place *member);

/* Refuses the value as missing, or as not being `wanted`, such as "a number". */
void reel_json_refuse_type(const reel_place *place, const char *wanted);

/* Each refuses a value that is missing, of another type or out of range. */
bool reel_json_is_object(const reel_place *place);
bool reel_json_bool(const reel_place *place);
const char *reel_json_string(const reel_place *place);
double reel_json_double(const reel_place *place);
float reel_json_float(const reel_place *place);
int64_t reel_json_integer(const reel_place *place, int64_t lowest, int64_t highest);
void reel_json_floats(const reel_place *place, size_t count, float *values);

/* A number of bytes. */
size_t reel_json_size(const reel_place *place);
size_t reel_json_size_or_zero(const reel_place *place);

/* An index into `list`, which has `count` items. Check reel_ok() before using it. */
size_t reel_json_index(const reel_place *place, size_t count, const char *list);

/* Each yields `fallback` for a value that is absent. */
bool reel_json_bool_or(const reel_place *place, bool fallback);
const char *reel_json_string_or(const reel_place *place, const char *fallback);
float reel_json_float_or(const reel_place *place, float fallback);
int64_t reel_json_integer_or(const reel_place *place, int64_t lowest, int64_t highest,
                             int64_t fallback);

/* An array's length; zero if it is absent. */
size_t reel_json_count(const reel_place *place);

/* A list of words ends with NULL. */
typedef const char *const reel_words[];

/* A word's index, or -1. */
int reel_words_find(reel_words words, const char *word);

/* The index of a string among `words`. */
int reel_json_choice_or(const reel_place *place, reel_words words, int fallback);

/* Warns of each member that is not among `known`, and counts them. "$schema", which is for text
 * editors, "otio", which keeps an OpenTimelineIO file's fields, and a string "extra", which is for
 * hosts, are counted without a warning. */
size_t reel_json_warn_of_unknown(const reel_place *object, reel_words known);

#endif
