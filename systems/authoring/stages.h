/* The stages of a commit, in the order that reel_compile runs them. */
#ifndef REEL_AUTHORING_STAGES_H
#define REEL_AUTHORING_STAGES_H

#include "systems/authoring/document.h"

/* Lays the targets out, and leaves each target's and property's placement on its object. */
reel_status reel_layout_compile(reel_document *document, const reel_layout **out);

/* Finds what each stale sequence plays, and checks its binds. */
reel_status reel_graph_survey(reel_document *document);

/* Refuses cycles, and nesting past the limits. It finds which sequences have events. */
reel_status reel_graph_check(reel_document *document);

/* Each brings a cached timeline up to date, and is false if memory ran out. */
bool reel_timeline_rebuild(reel_document *document, reel_object *sequence);
bool reel_timeline_refresh_events(reel_document *document, reel_object *sequence);
bool reel_timeline_patch(reel_document *document, reel_object *section);

/* Hands the cached parts to other threads. False if memory ran out. */
bool reel_revision_publish(reel_document *document);

static inline const reel_object_list *reel_shelf(const reel_document *document,
                                                 reel_object_kind kind)
{
    return &document->shelves[kind].children;
}

/* The index in the layout of the target or property with this id; REEL_NO_INDEX for zero. */
static inline uint32_t reel_placed_index(const reel_document *document, uint32_t id)
{
    return id != 0 ? document->objects.items[id]->compiled.placement.index : REEL_NO_INDEX;
}

static inline bool reel_sequence_has_solo(const reel_object *sequence)
{
    for (size_t i = 0; i < sequence->children.count; i++)
        if (REEL_DESC(track, sequence->children.items[i])->solo)
            return true;
    return false;
}

static inline bool reel_track_is_muted(const reel_track_desc *track, bool sequence_has_solo)
{
    return track->muted || (sequence_has_solo && !track->solo);
}

#endif
