/* glTF's names may repeat or be missing. A document's may not. */
#include "formats/gltf/gltf.h"

#include <stdio.h>

bool reel_gltf_names_find(const reel_gltf_names *names, const char *name, uint32_t *index)
{
    const uint64_t hash = reel_hash_string(0, name);
    for (size_t cursor = 0; reel_table_next(&names->by_hash, hash, &cursor, index);)
        if (strcmp(names->items[*index], name) == 0)
            return true;
    return false;
}

static void take_if_free(reel_gltf_names *names, const reel_place *item, const char *name)
{
    uint32_t holder;
    if (!name[0] || reel_gltf_names_find(names, name, &holder))
        return;
    names->items[item->index] = name;
    reel_allocated(item, reel_table_insert(&item->loader->allocator, &names->by_hash,
                                           reel_hash_string(0, name), (uint32_t)item->index));
}

static const char *given_name(const reel_place *item)
{
    return reel_json_string_or(REEL_AT(item, "name"), "");
}

reel_gltf_names reel_gltf_names_make(const reel_place *list, const char *noun)
{
    reel_gltf_names names = {.items = reel_scratch(list, reel_json_count(list), sizeof(char *))};
    /* Names from the file go first, so that a made-up one never takes the place of one. */
    REEL_EACH_ITEM (item, list)
        take_if_free(&names, &item, given_name(&item));
    REEL_EACH_ITEM (item, list) {
        const char *name = given_name(&item)[0] ? given_name(&item) : noun;
        while (!names.items[item.index] && reel_ok(list)) {
            char suffix[REEL_GLTF_POINTER_ROOM];
            (void)snprintf(suffix, sizeof suffix, "#%zu", item.index);
            name = reel_scratch_join(&item, name, suffix);
            take_if_free(&names, &item, name);
        }
    }
    return names;
}

void reel_gltf_names_release(const reel_place *list, reel_gltf_names *names)
{
    reel_table_release(&list->loader->allocator, &names->by_hash);
}

const char *reel_gltf_prefixed(const reel_gltf *gltf, const reel_place *place, const char *name)
{
    const char *prefix = gltf->choices->prefix;
    return prefix[0] ? reel_scratch_join(place, prefix, name) : name;
}
