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

static reel_status warn_of_ease(reel_document *document, const reel_object *section,
                                reel_channel_role role)
{
    reel_keys *keys = section->channels[role];
    for (uint32_t i = 0; keys && keys->columns.shaped && !keys->warned_of_ease && i < keys->count;
         i++) {
        const char *cause = why_ease_is_unused(keys, i);
        if (!cause)
            continue;
        reel_message message = {0};
        reel_message_add_place(&message, document, section);
        reel_message_add(&message, ": %s %u: its ease has no effect: %s",
                         reel_key_noun(section, role), i, cause);
        REEL_TRY(reel_warning_add(document, message.text));
        keys->warned_of_ease = true;
    }
    return REEL_OK;
}

reel_status reel_warn_of_unused_eases(reel_document *document)
{
    for (const reel_object *section = document->compiler.dirty_sections; section;
         section = section->next_dirty)
        for (int role = 0; section->alive && role < REEL_CHANNEL_ROLES; role++)
            REEL_TRY(warn_of_ease(document, section, (reel_channel_role)role));
    return REEL_OK;
}
