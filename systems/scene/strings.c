#include "systems/scene/strings.h"

const char *reel_strings_copy(reel_scene *scene, reel_entity rig, const char *text)
{
    reel_strings *strings = REEL_NEED(scene, strings, rig);
    return strings ? reel_string_set_add(&scene->allocator, &strings->copies, text) : NULL;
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
    reel_string_set_release(&scene->allocator, &strings->copies);
    for (size_t at = 0; at < strings->assets.count; at++)
        reel_asset_release(&scene->assets, strings->assets.items[at]);
    REEL_ARRAY_RELEASE(&scene->allocator, &strings->assets);
}
