/* The compiler, which turns a document into revisions. */
#ifndef REEL_AUTHORING_COMPILER_COMPILE_H
#define REEL_AUTHORING_COMPILER_COMPILE_H

#include "systems/authoring/model/document.h"

void reel_compiler_init(reel_document *document);
void reel_compiler_release(reel_document *document);

/* Checks the document as a whole, and publishes it as the next revision. */
reel_status reel_compile(reel_document *document);

/* After a revision is published: empties the list of dirty sections, and compacts their keys. */
void reel_compiler_finish(reel_document *document);

/* The steps of reel_compile follow, in the order that it runs them. */

/* Lays the targets out, and leaves each target's and property's placement on its object. */
reel_status reel_layout_compile(reel_document *document, const reel_layout **out);

/* Finds what each stale sequence plays, and checks the targets that it names. */
reel_status reel_sequences_scan(reel_document *document);

/* Refuses cycles, and nesting past the limits. It finds which sequences have events, and
 * which are played as additive_from_base. */
reel_status reel_graph_check(reel_document *document);

/* Each brings a cached timeline up to date, and fails or is false if memory ran out. */
reel_status reel_timeline_rebuild(reel_document *document, reel_object *sequence);
bool reel_timeline_refresh_events(reel_document *document, reel_object *sequence);
bool reel_timeline_patch(reel_document *document, reel_object *section);

reel_marker reel_marker_of(const reel_object *sequence, uint32_t index);

/* Adds a warning, once for each channel, of an ease that has no effect. */
reel_status reel_warn_of_unused_eases(reel_document *document);

/* Keeps those channels from being warned of again. Call it once the commit cannot fail. */
void reel_mark_warned_channels(reel_document *document);

/* Hands the cached parts to other threads. */
reel_status reel_revision_publish(reel_document *document);

/* A step of that, on the revision that it has gathered. */
reel_status reel_strides_measure(reel_document *document, reel_revision *revision);

static inline const reel_allocator *reel_scratch_of(const reel_document *document)
{
    return &document->compiler.scratch.allocator;
}

static inline const reel_object_list *reel_top_list(const reel_document *document,
                                                    reel_object_kind kind)
{
    return &document->top_lists[kind].children;
}

/* The index in the layout of the target, property or mask with this id; REEL_NO_INDEX for zero. */
static inline uint32_t reel_placed_index(const reel_document *document, uint32_t id)
{
    return id != 0 ? reel_object_of(document, id)->compiled.placement.index : REEL_NO_INDEX;
}

static inline bool reel_is_offline(const reel_document *document, uint32_t id)
{
    return reel_link_of(reel_object_of(document, id)).offline;
}

/* The index of a section's root motion. An offline node has none. */
static inline uint32_t reel_placed_root(const reel_document *document, reel_target root)
{
    return root.id != 0 && !reel_is_offline(document, root.id)
               ? reel_placed_index(document, root.id)
               : REEL_NO_INDEX;
}

/* Its sequence must have been scanned. */
static inline bool reel_track_is_muted(const reel_object *track)
{
    const reel_track_desc *desc = REEL_DESC(track, track);
    return desc->muted || (track->owner->compiled.sequence->has_solo && !desc->solo);
}

#endif
