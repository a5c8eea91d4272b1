/* Choosing among a file's clips, and adding their tracks. */
#include "formats/model/model.h"

/* `choice` is a clip's name or its index. With `may_lack`, one that is not there gives `count`. */
static size_t find_chosen(const reel_place *choice, const char *const *names, size_t count,
                          const reel_table *by_hash, bool may_lack)
{
    const char *name = json_string_value(choice->value);
    if (!name && !may_lack)
        return reel_json_index(choice, count, "animations");
    if (!name)
        return (size_t)json_integer_value(choice->value);
    uint32_t index;
    for (size_t cursor = 0; reel_table_next(by_hash, reel_hash_string(0, name), &cursor, &index);)
        if (strcmp(names[index], name) == 0)
            return index;
    if (!may_lack)
        reel_refuse(choice, REEL_ERROR_NOT_FOUND, "the file has no animation \"%.100s\"", name);
    return count;
}

void reel_import_clips(const reel_place *place, const reel_import_options *options,
                       const char *const *names, size_t count, reel_clip_importer *import,
                       void *context)
{
    if (!options->clips) {
        for (size_t i = 0; i < count && reel_ok(place); i++)
            import(context, i, reel_import_name(place, options, names[i]));
        return;
    }
    const reel_allocator *allocator = &place->loader->allocator;
    reel_table by_hash = {0};
    for (size_t i = 0; i < count && reel_ok(place); i++)
        reel_allocated(place, reel_table_insert(allocator, &by_hash, reel_hash_string(0, names[i]),
                                                (uint32_t)i));
    REEL_EACH_MEMBER (choice, options->clips) {
        const size_t index =
            find_chosen(&choice, names, count, &by_hash, options->role == REEL_SOURCE_LINK);
        if (index >= count)
            reel_warn(&choice, "the file has no such animation");
        else if (reel_ok(place))
            import(context, index, choice.key);
    }
    reel_table_release(allocator, &by_hash);
}

reel_channel reel_import_track(const reel_place *place, reel_sequence sequence,
                               const reel_track_desc *desc)
{
    reel_document *document = place->loader->document;
    const reel_section_desc whole = reel_section_defaults();
    reel_track track;
    reel_section section;
    if (!REEL_EDIT(place, reel_track_add(document, sequence, desc, &track)) ||
        !REEL_EDIT(place, reel_section_add(document, track, &whole, &section)))
        return (reel_channel){0};
    return reel_section_values(document, section);
}
