/* The tree of authored things. An object is a thing's identity and place; its record is what the
 * host said about it. An edit swaps one record for another, or moves an object, so that both can
 * be taken back without allocating. */
#ifndef REEL_AUTHORING_MODEL_OBJECT_H
#define REEL_AUTHORING_MODEL_OBJECT_H

#include "lib/support/error.h"
#include "lib/support/memory.h"

#include <reel/import.h>

typedef enum reel_object_kind {
    REEL_OBJECT_TARGET,
    REEL_OBJECT_SKIN,
    REEL_OBJECT_MASK,
    REEL_OBJECT_IMPORT,
    REEL_OBJECT_SEQUENCE,
    REEL_OBJECT_PROPERTY,
    REEL_OBJECT_TRACK,
    REEL_OBJECT_SECTION,
    REEL_OBJECT_TOP_LIST /* the document's list of one of the first five kinds */
} reel_object_kind;

enum {
    REEL_TOP_LISTS = REEL_OBJECT_SEQUENCE + 1,
    REEL_OBJECT_ID_BITS = 30 /* a channel's handle is its owner's id and two more bits */
};

/* What the calls that serve every kind need to know of one. */
typedef struct reel_object_rules {
    const char *name, *desc_name;
    reel_object_kind owner;
    size_t unique_name, link; /* their offsets in its desc; zero if it has none */
} reel_object_rules;

extern const reel_object_rules reel_object_kinds[REEL_OBJECT_TOP_LIST];

typedef enum reel_channel_role {
    REEL_CHANNEL_MAIN, /* a section's values, a track's events or a sequence's markers */
    REEL_CHANNEL_WEIGHTS,
    REEL_CHANNEL_TIME_WARP,
    REEL_CHANNEL_ROLES
} reel_channel_role;

typedef union reel_any_desc {
    size_t size;
    reel_target_desc target;
    reel_skin_desc skin;
    reel_mask_desc mask;
    reel_import_desc import;
    reel_sequence_desc sequence;
    reel_property_desc property;
    reel_track_desc track;
    reel_section_desc section;
} reel_any_desc;

/* An immutable copy of a desc, followed by the arrays that it points to. It ends with the offsets
 * in it of its references: the ids of other objects that are not zero. */
typedef struct reel_record {
    uint32_t bytes, reference_count;
    _Alignas(reel_any_desc) unsigned char desc[];
} reel_record;

typedef struct reel_object reel_object;
typedef REEL_ARRAY(reel_object *) reel_object_list;

struct reel_object {
    uint32_t id;
    uint32_t references; /* its owner, the history and the list of dirty sections */
    uint32_t uses;       /* references from the records of live objects */
    uint8_t kind;        /* a reel_object_kind */
    bool alive;          /* it is in a top list, directly or not */
    bool was_alive;      /* at the last commit */
    bool dirty;          /* it is in the list of dirty sections */
    reel_object *next_dirty;
    reel_object *owner;
    reel_record *record;
    reel_object_list children; /* never shrinks its storage, so a child can always come back */
    struct reel_keys *channels[REEL_CHANNEL_ROLES]; /* each made with its first key */

    /* What the compiler last made of it. */
    union {
        struct {
            uint32_t index, offset; /* in the layout and in the pose */
        } placement;                /* a target, a property or a mask */
        struct {
            uint32_t first, count;
        } entries; /* a section */
        struct reel_sequence_cache *sequence;
    } compiled;
};

/* An object's desc, as in REEL_DESC(track, object)->muted. */
#define REEL_DESC(kind, object) ((const reel_##kind##_desc *)(const void *)(object)->record->desc)

/* The live object with this id, or with this id and kind, or NULL. `document` may be NULL. */
reel_object *reel_object_alive(const reel_document *document, uint32_t id);
reel_object *reel_object_find(const reel_document *document, reel_object_kind kind, uint32_t id);

/* The same, with a refusal on behalf of `place`, which may be NULL. */
reel_status reel_object_require(reel_document *document, const reel_object *place,
                                reel_object_kind kind, uint32_t id, reel_object **out);

/* The live child of `owner` that has a name, for kinds whose names are unique. */
reel_object *reel_object_named(const reel_document *document, const reel_object *owner,
                               const char *name);

size_t reel_object_index(const reel_object *object);

/* The sequence that holds an object, or is it; otherwise NULL. */
reel_object *reel_object_sequence(reel_object *object);

/* An object with no owner and one reference, which takes over `record`. NULL if memory ran out. */
reel_object *reel_object_create(reel_document *document, reel_object_kind kind,
                                reel_record *record);

/* Both ignore NULL. */
void reel_object_retain(reel_object *object);
void reel_object_release(reel_document *document, reel_object *object);

/* A place among an owner's children. With no owner it is outside the document. */
typedef struct reel_object_place {
    reel_object *owner;
    size_t index;
} reel_object_place;

/* Neither can fail: the new owner's list and the table of names must have room. */
void reel_object_relocate(reel_document *document, reel_object *object, reel_object_place from,
                          reel_object_place to);
void reel_object_swap_record(reel_document *document, reel_object *object, reel_record **record);

#endif
