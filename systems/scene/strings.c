#include "systems/scene/strings.h"

const char *reel_strings_copy(reel_scene *scene, reel_entity rig, const char *text)
{
    reel_strings *strings = REEL_NEED(scene, strings, rig);
    if (!strings)
        return NULL;
    const uint64_t hash = reel_hash_string(0, text);
    uint32_t index = 0;
    for (size_t cursor = 0; reel_table_next(&strings->by_hash, hash, &cursor, &index);)
        if (strcmp(strings->copies.items[index], text) == 0)
            return strings->copies.items[index];

    const reel_allocator *allocator = &scene->allocator;
    const size_t count = strings->copies.count;
    if (!REEL_ARRAY_RESERVE(allocator, &strings->copies, count + 1) ||
        !reel_table_reserve(allocator, &strings->by_hash, count + 1))
        return NULL;
    char *copy = reel_string_copy(allocator, text);
    if (copy) {
        strings->copies.items[strings->copies.count++] = copy;
        reel_table_insert(allocator, &strings->by_hash, hash, (uint32_t)count);
    }
    return copy;
}

bool reel_strings_keep(reel_scene *scene, reel_entity rig, const reel_asset_version *version)
{
    if (!version->revision->layout->has_strings || !reel_rig_peek(scene, rig) ||
        version->asset == reel_rig_peek(scene, rig)->version->asset)
        return true;
    reel_strings *strings = REEL_NEED(scene, strings, rig);
    if (!strings)
        return false;
    for (size_t at = 0; at < strings->assets.count; at++)
        if (strings->assets.items[at] == version->asset)
            return true;
    return REEL_ARRAY_PUSH(&scene->allocator, &strings->assets, reel_asset_retain(version->asset));
}

void reel_strings_release(reel_scene *scene, reel_entity rig)
{
    reel_strings *strings = REEL_GET(scene, strings, rig);
    if (!strings)
        return;
    for (size_t at = 0; at < strings->copies.count; at++)
        reel_string_release(&scene->allocator, strings->copies.items[at]);
    for (size_t at = 0; at < strings->assets.count; at++)
        reel_asset_release(&scene->assets, strings->assets.items[at]);
    REEL_ARRAY_RELEASE(&scene->allocator, &strings->copies);
    REEL_ARRAY_RELEASE(&scene->allocator, &strings->assets);
    reel_table_release(&scene->allocator, &strings->by_hash);
}
