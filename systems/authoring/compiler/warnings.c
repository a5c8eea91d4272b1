/* Warns of eases that shape nothing. They cannot be refused when a key is edited: the key that
 * follows may come later, and a key keeps its ease while it is cubic. */
#include "systems/authoring/compiler/compile.h"

/* NULL if the key has no ease, or one that works. */
static const char *why_ease_is_unused(const reel_keys *keys, uint32_t index)
{
    const uint32_t slot = reel_keys_slot(keys, index);
    if (reel_ease_is_linear(keys->columns.shapes[slot].ease))
        return NULL;
    if (keys->columns.width == 0)
        return "an int, a bool or a string always steps";
    if (index + 1 == keys->count)
        return "an ease shapes the segment that leaves its key, and this key is the last";
    if (keys->columns.interps[slot] != REEL_INTERP_LINEAR)
        return "only a linear key is eased";
    return NULL;
}

/* Going by slot is far quicker than going in order. A slot of the history may give a false yes. */
static bool may_have_unused_ease(const reel_keys *keys)
{
    if (reel_keys_count(keys) == 0 || !keys->columns.shaped || keys->warned_of_ease)
        return false;
    const reel_columns *columns = &keys->columns;
    for (uint32_t slot = 0; slot < columns->count; slot++)
        if (!columns->shapes[slot].eased && !reel_ease_is_linear(columns->shapes[slot].ease))
            return true;
    return why_ease_is_unused(keys, keys->count - 1) || columns->width == 0;
}

/* Finds the first such key of a channel that has not been warned of. NULL if there is none. */
static const char *find_unused_ease(const reel_keys *keys, uint32_t *index)
{
    const char *cause = NULL;
    if (may_have_unused_ease(keys))
        for (uint32_t i = 0; !cause && i < keys->count; i++)
            cause = why_ease_is_unused(keys, *index = i);
    return cause;
}

static reel_status warn_of_ease(reel_document *document, const reel_object *section,
                                reel_channel_role role)
{
    uint32_t index;
    const char *cause = find_unused_ease(section->channels[role], &index);
    if (!cause)
        return REEL_OK;
    reel_message message = {0};
    reel_message_add_place(&message, document, section);
    reel_message_add(&message, ": %s %u: its ease has no effect: %s", reel_key_noun(section, role),
                     index, cause);
    return reel_warning_add(document, message.text);
}

reel_status reel_warn_of_unused_eases(reel_document *document)
{
    for (const reel_object *section = document->compiler.dirty_sections; section;
         section = section->next_dirty)
        for (int role = 0; section->alive && role < REEL_CHANNEL_ROLES; role++)
            REEL_TRY(warn_of_ease(document, section, (reel_channel_role)role));
    return REEL_OK;
}

void reel_mark_warned_channels(reel_document *document)
{
    for (const reel_object *section = document->compiler.dirty_sections; section;
         section = section->next_dirty)
        for (int role = 0; section->alive && role < REEL_CHANNEL_ROLES; role++)
            if (find_unused_ease(section->channels[role], &(uint32_t){0}))
                section->channels[role]->warned_of_ease = true;
}
