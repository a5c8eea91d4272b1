/* Making a file's names unique. */
#include "formats/model/model.h"

#include <stdio.h>

/* Says whether item `index` got the name. `taken` maps hashes to the items that have theirs. */
static bool take_if_free(const reel_place *place, reel_table *taken, const char **names,
                         size_t index, const char *name)
{
    const uint64_t hash = reel_hash_string(0, name);
    uint32_t holder;
    for (size_t cursor = 0; reel_table_next(taken, hash, &cursor, &holder);)
        if (strcmp(names[holder], name) == 0)
            return false;
    names[index] = name;
    return reel_allocated(
        place, reel_table_insert(&place->loader->allocator, taken, hash, (uint32_t)index));
}

void reel_names_make_unique(const reel_place *place, const char **names, size_t count,
                            const char *noun)
{
    reel_table taken = {0};
    bool *is_settled = reel_scratch(place, count, sizeof *is_settled);
    /* Names from the file go first, so that a made-up one never takes the place of one. */
    for (size_t i = 0; i < count && reel_ok(place); i++)
        is_settled[i] = names[i][0] && take_if_free(place, &taken, names, i, names[i]);
    for (size_t i = 0; i < count && reel_ok(place); i++) {
        const char *name = names[i][0] ? names[i] : noun;
        while (!is_settled[i] && reel_ok(place)) {
            char suffix[32];
            (void)snprintf(suffix, sizeof suffix, "#%zu", i);
            name = reel_scratch_join(place, name, suffix);
            is_settled[i] = take_if_free(place, &taken, names, i, name);
        }
    }
    reel_table_release(&place->loader->allocator, &taken);
}

const char **reel_names_of_items(const reel_place *list, const char *noun)
{
    const size_t count = reel_json_count(list);
    const char **names = reel_scratch(list, count, sizeof *names);
    REEL_EACH_ITEM (item, list)
        names[item.index] = reel_json_string_or(REEL_AT(&item, "name"), "");
    reel_names_make_unique(list, names, count, noun);
    return reel_ok(list) ? names : NULL;
}

const char *reel_import_name(const reel_place *place, const reel_import_options *options,
                             const char *name)
{
    return options->prefix[0] ? reel_scratch_join(place, options->prefix, name) : name;
}
