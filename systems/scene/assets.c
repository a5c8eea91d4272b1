#include "systems/scene/assets.h"

#include "systems/authoring/publish.h"
#include "systems/scene/reduction.h"

static uint64_t key_of(const reel_document *document)
{
    return (uintptr_t)document;
}

/* An asset counts as one user of its latest version and of its latest layout. */
static void drop_version(reel_assets *assets, reel_asset_version *version)
{
    if (!version || --version->users > 0)
        return;
    reel_reduced_entries_release(&assets->slabs->allocator, version);
    reel_revision_release(version->revision);
    reel_slabs_give(assets->slabs, version, sizeof *version);
}

static void drop_layout(reel_assets *assets, reel_layout_version *version)
{
    while (version && --version->users == 0) {
        reel_layout_version *next = version->next;
        reel_reductions_release(&assets->slabs->allocator, version->reductions);
        reel_refcounted_release(version->layout);
        reel_slabs_give(assets->slabs, version, sizeof *version);
        version = next;
    }
}

bool reel_asset_was_edited(const reel_asset *asset)
{
    return reel_document_revision_number(asset->document) != asset->latest->revision->number;
}

bool reel_asset_update(reel_assets *assets, reel_asset *asset)
{
    reel_asset_version *version = reel_slabs_take(assets->slabs, sizeof *version);
    reel_layout_version *layout = version ? reel_slabs_take(assets->slabs, sizeof *layout) : NULL;
    if (!layout) {
        reel_slabs_give(assets->slabs, version, sizeof *version);
        return false;
    }
    const reel_revision *revision = reel_document_acquire_revision(asset->document);
    *version = (reel_asset_version){
        .revision = revision, .asset = asset, .users = 1, .serial = ++assets->last_serial};
    drop_version(assets, asset->latest);
    asset->latest = version;

    reel_layout_version *old = asset->latest_layout;
    if (old && old->layout == revision->layout) {
        reel_slabs_give(assets->slabs, layout, sizeof *layout);
        return true;
    }
    reel_refcounted_retain(revision->layout);
    *layout =
        (reel_layout_version){revision->layout, asset, NULL, old ? 2 : 1, version->serial, NULL};
    if (old)
        old->next = layout;
    drop_layout(assets, old);
    asset->latest_layout = layout;
    return true;
}

reel_asset *reel_asset_open(reel_assets *assets, reel_document *document)
{
    const reel_allocator *allocator = &assets->slabs->allocator;
    uint32_t index = 0;
    if (reel_table_find(&assets->by_document, key_of(document), &index))
        return reel_asset_retain(assets->all.items[index]);

    index = (uint32_t)assets->all.count;
    if (!REEL_ARRAY_RESERVE(allocator, &assets->all, index + 1) ||
        !reel_table_reserve(allocator, &assets->by_document, index + 1))
        return NULL;
    reel_asset *asset = reel_slabs_take(assets->slabs, sizeof *asset);
    if (!asset)
        return NULL;
    *asset = (reel_asset){.document = document, .users = 1, .index = index};
    if (!reel_asset_update(assets, asset)) {
        reel_slabs_give(assets->slabs, asset, sizeof *asset);
        return NULL;
    }
    reel_document_retain(document);
    assets->all.items[assets->all.count++] = asset;
    reel_table_insert(allocator, &assets->by_document, key_of(document), index);
    return asset;
}

void reel_asset_release(reel_assets *assets, reel_asset *asset)
{
    if (--asset->users > 0)
        return;
    reel_table_remove(&assets->by_document, key_of(asset->document), asset->index);
    reel_asset *last = assets->all.items[--assets->all.count];
    if (last != asset) {
        reel_table_remove(&assets->by_document, key_of(last->document), last->index);
        last->index = asset->index;
        assets->all.items[last->index] = last;
        reel_table_insert(&assets->slabs->allocator, &assets->by_document, key_of(last->document),
                          last->index);
    }
    drop_version(assets, asset->latest);
    drop_layout(assets, asset->latest_layout);
    reel_string_set_release(&assets->slabs->allocator, &asset->strings);
    reel_document_destroy(asset->document);
    reel_slabs_give(assets->slabs, asset, sizeof *asset);
}

void reel_asset_version_release(reel_assets *assets, reel_asset_version *version)
{
    reel_asset *asset = version->asset;
    drop_version(assets, version);
    reel_asset_release(assets, asset);
}

void reel_layout_version_release(reel_assets *assets, reel_layout_version *version)
{
    reel_asset *asset = version->asset;
    drop_layout(assets, version);
    reel_asset_release(assets, asset);
}

void reel_assets_release(reel_assets *assets)
{
    REEL_ARRAY_RELEASE(&assets->slabs->allocator, &assets->all);
    reel_table_release(&assets->slabs->allocator, &assets->by_document);
}
