/* Mutations that keep a file's JSON and its container well formed. Changing bytes alone would
 * seldom get past the parser, let alone as far as playing. */
#include "tests/fuzz/harness.h"
#include "tests/support/random.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    GLB_LENGTH_AT = 8,
    JSON_LENGTH_AT = 12,
    JSON_AT = 20,
    MAX_SLOTS = 4096
};

/* Where a value is: under `key` in an object, or at `index` in an array. */
typedef struct slot {
    json_t *container;
    const char *key;
    size_t index;
    json_t *value;
} slot;

typedef struct tree {
    test_random *random;
    slot slots[MAX_SLOTS];
    uint32_t count;
} tree;

static void list_slots(tree *all, json_t *container)
{
    for (size_t i = 0; i < json_array_size(container) && all->count < MAX_SLOTS; i++)
        all->slots[all->count++] = (slot){container, NULL, i, json_array_get(container, i)};
    for (void *at = json_object_iter(container); at && all->count < MAX_SLOTS;
         at = json_object_iter_next(container, at))
        all->slots[all->count++] =
            (slot){container, json_object_iter_key(at), 0, json_object_iter_value(at)};
}

static slot any_slot(tree *all)
{
    return all->slots[test_random_below(all->random, all->count)];
}

/* Another value under the same key, or failing that any. */
static slot similar_slot(tree *all, slot like)
{
    slot other = any_slot(all);
    for (int tries = 0; tries < 200 && like.key; tries++, other = any_slot(all))
        if (other.key && other.value != like.value && strcmp(other.key, like.key) == 0)
            break;
    return other;
}

static json_t *awkward_number(test_random *random, double old)
{
    static const double numbers[] = {0,          -1,   1,        2,         3,          4,
                                     0.5,        1e-9, -1e-9,    1e-40,     1e-6,       255,
                                     65536,      1e6,  12765305, -12765305, 2147483647, -2147483647,
                                     4294967295, 3e38, -3e38};
    const double nearby[] = {old + 1, old - 1, old / 2, -old};
    if (test_random_chance(random, 40))
        return json_real(nearby[test_random_below(random, sizeof nearby / sizeof *nearby)]);
    return json_real(numbers[test_random_below(random, sizeof numbers / sizeof *numbers)]);
}

static void put(slot at, json_t *value)
{
    if (at.key)
        json_object_set_new(at.container, at.key, value);
    else
        json_array_set_new(at.container, at.index, value);
}

static void change_one(tree *all)
{
    const slot at = any_slot(all);
    const uint32_t choice = test_random_below(all->random, 10);
    if (choice < 6 && json_is_number(at.value)) {
        put(at, awkward_number(all->random, json_number_value(at.value)));
    } else if (choice < 2 && at.key) {
        json_object_del(at.container, at.key);
    } else if (choice < 2) {
        json_array_remove(at.container, at.index);
    } else if (choice < 5 && !at.key) {
        json_array_insert_new(at.container, at.index, json_deep_copy(at.value));
    } else if (choice < 8 && at.key) {
        /* Gives the field to an object that has some field in common with its own. */
        const slot sibling = {.key = json_object_iter_key(json_object_iter(at.container))};
        json_object_set_new(similar_slot(all, sibling).container, at.key, json_deep_copy(at.value));
    } else {
        put(at, json_deep_copy(similar_slot(all, at).value));
    }
}

/* The changed text, for free(); NULL if this was not JSON. */
static char *change_json(const uint8_t *text, size_t size, test_random *random)
{
    json_t *root = json_loadb((const char *)text, size, 0, NULL);
    static tree all;
    all.random = random;
    all.count = 0;
    list_slots(&all, root);
    for (uint32_t i = 0; i < all.count; i++)
        list_slots(&all, all.slots[i].value);
    if (all.count > 0)
        change_one(&all);
    char *changed = json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(10));
    json_decref(root);
    return changed;
}

static void put_length(uint8_t *at, size_t length)
{
    memcpy(at, &(uint32_t){(uint32_t)length}, sizeof(uint32_t));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    test_random random = {seed};
    const bool is_glb = size >= JSON_AT && memcmp(data, "glTF", 4) == 0;
    const size_t start = is_glb ? JSON_AT : 0;
    uint32_t length = (uint32_t)size;
    if (is_glb)
        memcpy(&length, data + JSON_LENGTH_AT, sizeof length);
    if (length > size - start || test_random_chance(&random, 15))
        return LLVMFuzzerMutate(data, size, max_size);
    const size_t rest = size - start - length;
    if (rest > 8 && test_random_chance(&random, 25)) {
        LLVMFuzzerMutate(data + size - rest + 8, rest - 8, rest - 8);
        return size;
    }

    char *text = change_json(data + start, length, &random);
    const size_t new_length = text ? strlen(text) : 0;
    const bool fits = text && start + new_length + rest <= max_size;
    if (fits) {
        memmove(data + start + new_length, data + start + length, rest);
        memcpy(data + start, text, new_length); /* NOLINT(bugprone-not-null-terminated-result) */
    }
    free(text);
    if (fits && is_glb) {
        put_length(data + GLB_LENGTH_AT, start + new_length + rest);
        put_length(data + JSON_LENGTH_AT, new_length);
    }
    return fits ? start + new_length + rest : LLVMFuzzerMutate(data, size, max_size);
}
