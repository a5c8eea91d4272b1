#include "systems/authoring/model/document.h"

void reel_change_apply(reel_document *document, reel_journal_change *change)
{
    switch (change->kind) {
    case REEL_CHANGE_RECORD:
        reel_object_swap_record(document, change->object, &change->as.record);
        break;
    case REEL_CHANGE_PLACE: {
        const reel_object_place from = change->as.move.from;
        reel_object_relocate(document, change->object, from, change->as.move.to);
        change->as.move.from = change->as.move.to;
        change->as.move.to = from;
        break;
    }
    case REEL_CHANGE_KEY: {
        reel_keys *keys = change->object->channels[change->as.key.role];
        const uint32_t before = keys->count;
        reel_keys_exchange(keys, change->as.key.serial, &change->as.key.slot);
        reel_dirty_keys(document, change->object, change->as.key.role, before);
        break;
    }
    case REEL_CHANGE_EXTRA: {
        const char *old = document->extra;
        document->extra = change->as.extra;
        change->as.extra = old;
        break;
    }
    }
}

void reel_change_retain(const reel_journal_change *change)
{
    reel_object_retain(change->object);
    if (change->kind == REEL_CHANGE_KEY) {
        change->object->channels[change->as.key.role]->changes++;
    } else if (change->kind == REEL_CHANGE_PLACE) {
        reel_object_retain(change->as.move.from.owner);
        reel_object_retain(change->as.move.to.owner);
    }
}

void reel_change_release(reel_document *document, const reel_journal_change *change)
{
    if (change->kind == REEL_CHANGE_RECORD) {
        reel_record_release(document, change->as.record);
    } else if (change->kind == REEL_CHANGE_KEY) {
        reel_keys *keys = change->object->channels[change->as.key.role];
        reel_keys_free_slot(keys, change->as.key.slot);
        keys->changes--;
    } else if (change->kind == REEL_CHANGE_PLACE) {
        reel_object_release(document, change->as.move.from.owner);
        reel_object_release(document, change->as.move.to.owner);
    }
    reel_object_release(document, change->object);
}
