/* The documents that an animator plays, and the revisions and layouts of them that it still uses.
 * These counts belong to one thread, so taking a reference costs no atomic operation. */
#ifndef REEL_SCENE_ASSETS_H
#define REEL_SCENE_ASSETS_H

#include "lib/support/string_set.h"
#include "lib/support/table.h"
#include "systems/compiled/revision.h"
#include "systems/scene/slabs.h"

/* A reference to it keeps its document alive, and with that every string in the document. */
typedef struct reel_asset {
    reel_document *document;
    struct reel_asset_version
        *latest; /* what clocks follow; an update may still use an older one */
    struct reel_layout_version *latest_layout;
    size_t users; /* those of its versions too */
    uint32_t index;
    reel_string_set strings; /* that snapshots have brought */
} reel_asset;

/* A revision, for players. */
typedef struct reel_asset_version {
    const reel_revision *revision;
    reel_asset *asset;
    size_t users;
    uint64_t serial; /* no other version of the animator has had it */
    REEL_ARRAY(struct reel_reduced_entry_data *) reduced; /* see reduction.h */
    reel_table reduced_by_entry;
    uint64_t fingerprint; /* for snapshots; zero until one needs it */
} reel_asset_version;

/* A layout, for rigs. A rig goes through each in turn, so that what it makes of a run of edits does
 * not depend on when it gets to them. */
typedef struct reel_layout_version {
    const reel_layout *layout;
    reel_asset *asset;
    struct reel_layout_version *next; /* which it holds a reference to */
    size_t users;
    uint64_t serial;
    struct reel_reduction *reductions;
} reel_layout_version;

typedef struct reel_assets {
    reel_slabs *slabs;
    REEL_ARRAY(reel_asset *) all;
    reel_table by_document;
    uint64_t last_serial;
} reel_assets;

/* A reference to a document's asset. NULL if memory ran out. */
reel_asset *reel_asset_open(reel_assets *assets, reel_document *document);

/* Whether the document has a later commit than `latest`. */
bool reel_asset_was_edited(const reel_asset *asset);

/* Moves `latest` and `latest_layout` on to that commit. False if memory ran out. */
bool reel_asset_update(reel_assets *assets, reel_asset *asset);

static inline reel_asset *reel_asset_retain(reel_asset *asset)
{
    asset->users++;
    return asset;
}

static inline reel_asset_version *reel_asset_version_retain(reel_asset_version *version)
{
    reel_asset_retain(version->asset);
    version->users++;
    return version;
}

static inline reel_layout_version *reel_layout_version_retain(reel_layout_version *version)
{
    reel_asset_retain(version->asset);
    version->users++;
    return version;
}

void reel_asset_release(reel_assets *assets, reel_asset *asset);
void reel_asset_version_release(reel_assets *assets, reel_asset_version *version);
void reel_layout_version_release(reel_assets *assets, reel_layout_version *version);

/* Frees the tables, once every reference is given back. */
void reel_assets_release(reel_assets *assets);

#endif
