/* A naive entity manager: an array of structs, searched from end to end for every question. */
#ifndef TESTS_LIB_MODEL_H
#define TESTS_LIB_MODEL_H

#include "tests/lib/world.h"

enum {
    MODEL_SIZE = 120,
    MODEL_KINDS = MUTABLE, /* A write to that one changes other entities; it has its own tests. */
    NOBODY = -1,
    GROUP_COUNT = 4,
    MOST_GATHERED = 4096,
    KEY_RANGE = 40,
    SMALL_RANGE = 6,
    DEFAULT_VALUE = -1
};

#define HAS_NUMBER(kind) ((kind) != RED && (kind) != BLUE && (kind) != CHUNK)

typedef struct model_entity {
    reel_entity handle; /* It stays after death, to be tried as a stale handle. */
    bool is_alive;
    uint32_t bits;
    int32_t numbers[MODEL_KINDS];
    int parent;
    uint64_t adopted; /* Orders siblings. */
} model_entity;

typedef struct model_matcher {
    uint32_t all, any, none;
} model_matcher;

extern const model_matcher model_matchers[GROUP_COUNT];

/* What each group's collector asks for. */
extern const uint32_t model_triggers[GROUP_COUNT];

typedef struct model {
    model_entity entities[MODEL_SIZE];
    uint64_t adoptions;
    bool has_primary_index;
    reel_entity gathered[GROUP_COUNT][MOST_GATHERED];
    size_t gathered_count[GROUP_COUNT];
} model;

typedef struct model_edit {
    uint32_t add, remove, set;
    int32_t numbers[MODEL_KINDS]; /* For `set`; DEFAULT_VALUE stands for NULL. */
} model_edit;

/* Some of the model's entities. */
typedef struct model_set {
    bool has[MODEL_SIZE];
} model_set;

bool model_matches(size_t group, uint32_t bits);
bool model_is_under(const model *model, int entity, int root);
size_t model_count(const model *model, uint32_t bits);

/* The child of `parent` that comes after `previous`, or the first for NOBODY. */
int model_next_child(const model *model, int parent, int previous);
void model_select(const model *model, int root, reel_recursion recursion, model_set *set);

int model_create(model *model, reel_entity handle, uint32_t bits, const int32_t *numbers,
                 int parent);
void model_set_parent(model *model, int entity, int parent);
void model_destroy(model *model, const model_set *set);
reel_status model_check_edit(const model *model, const model_set *set, const model_edit *edit);
void model_apply_edit(model *model, const model_set *set, const model_edit *edit);

/* A copy of a world that is built from nothing but what its observers hear. */
typedef struct mirror {
    world *world;
    reel_entity_group *const *groups;
    struct mirror_entity {
        reel_entity handle;
        bool is_alive;
        uint32_t bits, groups;
        int32_t numbers[MODEL_KINDS];
        reel_entity announced;
    } entities[4 * MODEL_SIZE];
    bool checks_values; /* Off if others may change a value before the mirror hears of it. */
    size_t created, released;
} mirror;

void mirror_start(mirror *mirror, world *world, reel_entity_group *const *groups);
void assert_mirrored(const mirror *mirror);

void assert_entities_modelled(const model *model, world *world);
void assert_group_modelled(const model *model, size_t number, reel_entity_group *group);
void assert_collector_modelled(const model *model, size_t number, reel_collector *collector);

void assert_index_modelled(const model *model, reel_index *index, kind kind, int32_t key);

/* TRIPLE is indexed under each of its three numbers, and the others under their one. */
bool model_triple_key(void *context, const void *value, size_t number, reel_index_key *key);

#endif
