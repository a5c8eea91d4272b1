/* Compiling one sequence: its sections are gathered in order, planned into entries, and indexed.
 * Every step returns false if memory ran out. */
#ifndef REEL_AUTHORING_COMPILER_BUILDER_H
#define REEL_AUTHORING_COMPILER_BUILDER_H

#include "systems/authoring/compiler/compile.h"
#include "systems/authoring/compiler/pages.h"
#include "systems/compiled/keyed.h"

/* A section of a track that is not muted, with its times resolved. */
typedef struct reel_placed_section {
    reel_object *object;
    const reel_section_desc *desc;
    reel_ticks start, end; /* without its head and tail */
    reel_entry_kind kind;  /* what it compiles to */
    uint32_t track;        /* its index */
    uint32_t property;     /* its index in the layout, or REEL_NO_INDEX */
    uint32_t next;         /* the next section of its entry, or REEL_NO_INDEX */
    uint32_t fade_count;
    reel_cross_fade *fades;
} reel_placed_section;

/* An entry to be made. Unless it is about a spawn track, it is made from its sections. */
typedef struct reel_entry_plan {
    reel_entry_kind kind;
    int8_t direction;
    bool kept;
    bool has_curves; /* and its section's weight; otherwise it only marks a span */
    uint32_t chunk;  /* numbers the entries of one kind that come from one section */
    uint32_t section;
    uint32_t source_id, target; /* for spawn tracks: the id of a section or a track, and an index */
    reel_span span;             /* when it applies; it may be empty, or pass the sequence's ends */
} reel_entry_plan;

typedef struct reel_builder {
    reel_document *document;
    const reel_allocator *heap;    /* for the timeline */
    const reel_allocator *scratch; /* for all else */
    const reel_layout *layout;
    reel_object *sequence;
    reel_ticks duration;
    REEL_ARRAY(reel_placed_section) sections; /* in order */
    REEL_ARRAY(reel_entry_plan) plans;        /* by the numbers that their entries will have */
    reel_keyed_list spawn_tracks;             /* from a target's index to a track's id */
    reel_blend_space *space;                  /* NULL unless the sequence is one */
    reel_status refusal; /* why a step was false, if not for memory; the document has the message */
} reel_builder;

static inline const reel_track_desc *reel_placed_track(const reel_placed_section *placed)
{
    return REEL_DESC(track, placed->object->owner);
}

/* Where in the pose a property section's value, or its one component, begins. */
static inline uint32_t reel_placed_offset(const reel_builder *builder,
                                          const reel_placed_section *placed)
{
    const reel_layout_property *property = &builder->layout->properties[placed->property];
    return property->offset + reel_placed_track(placed)->component * property->stride;
}

/* When a section is active. At the sequence's very end, it still is. */
static inline reel_span reel_placed_span(const reel_builder *builder,
                                         const reel_placed_section *placed)
{
    return (reel_span){placed->start, placed->end - (placed->end != builder->duration)};
}

static inline bool reel_plan_add(reel_builder *builder, reel_entry_plan plan)
{
    return REEL_ARRAY_PUSH(builder->scratch, &builder->plans, plan);
}

/* A stepped value is never mixed, so its section's blend means nothing. */
static inline reel_blend reel_placed_blend(const reel_builder *builder,
                                           const reel_placed_section *placed)
{
    const bool stepped = placed->property != REEL_NO_INDEX &&
                         builder->layout->properties[placed->property].kind == REEL_BLOCK_STEPPED;
    return stepped ? REEL_BLEND_ABSOLUTE : placed->desc->blend;
}

/* Finds the fades among the sections from `first` on, which are one track's. */
bool reel_plan_cross_fades(reel_builder *builder, uint32_t first);
bool reel_make_cross_fades(const reel_builder *builder, const reel_placed_section *placed,
                           reel_entry *entry);

/* Refuses constraints that are active together and depend on one another. */
bool reel_check_constraint_circles(reel_builder *builder);
bool reel_make_constraint(const reel_builder *builder, const reel_placed_section *placed,
                          reel_entry *entry);

/* Makes the builder's `space`, and later turns a sub-sequence entry into one of its clips. */
bool reel_make_blend_space(reel_builder *builder);
void reel_make_blend_clip(const reel_builder *builder, reel_entry *entry, reel_nesting *nesting);

/* Joins a blend space's clips into fewer than twice as many cells, and says how many: Delaunay
 * triangles, counter-clockwise, or if the clips lie on a line the edges between neighbours. No two
 * clips have one position. */
uint32_t reel_triangulate(const reel_blend_clip *clips, uint8_t count, reel_blend_cell *cells);

bool reel_plan_lifetimes(reel_builder *builder);
bool reel_plan_sections(reel_builder *builder);

/* Fills the timeline's entries from the plans. It takes groups from `previous`, which may be NULL,
 * where they have not changed. */
bool reel_make_entries(const reel_builder *builder, reel_timeline *timeline,
                       const reel_timeline *previous);

bool reel_make_entry_index(const reel_builder *builder, reel_timeline *timeline);

#endif
