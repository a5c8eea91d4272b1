/* Refusals, and naming the place that one is about. */
#include "systems/authoring/model/document.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(REEL_PRINTF, 2, 0))) static void
add_list(reel_message *message, const char *format, va_list arguments)
{
    const size_t room = sizeof message->text - message->length;
    const int wanted = vsnprintf(message->text + message->length, room, format, arguments);
    if (wanted > 0)
        message->length += (size_t)wanted < room ? (size_t)wanted : room - 1;
}

void reel_message_add(reel_message *message, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_list(message, format, arguments);
    va_end(arguments);
}

/* Names are cut short here, so that the cause always fits in the message. */
static void add_track_subject(reel_message *message, const reel_document *document,
                              const reel_track_desc *track)
{
    if (track->name) {
        reel_message_add(message, " (\"%.60s\")", track->name);
    } else if (track->property.id != 0) {
        const reel_object *property = reel_object_of(document, track->property.id);
        reel_message_add(message, " (%.60s.%.60s)", REEL_DESC(target, property->owner)->name,
                         REEL_DESC(property, property)->name);
    }
}

void reel_message_add_place(reel_message *message, const reel_document *document,
                            const reel_object *object)
{
    if (object->owner->kind != REEL_OBJECT_TOP_LIST) {
        reel_message_add_place(message, document, object->owner);
        reel_message_add(message, ", ");
    }
    const char *name = reel_unique_name(object->kind, object->record->desc);
    if (name)
        reel_message_add(message, "%s \"%.60s\"", reel_object_kinds[object->kind].name, name);
    else
        reel_message_add(message, "%s %zu", reel_object_kinds[object->kind].name,
                         reel_object_index(object));
    if (object->kind == REEL_OBJECT_TRACK)
        add_track_subject(message, document, REEL_DESC(track, object));
}

void reel_explain_refusal(reel_document *document, const reel_object *place, reel_status status,
                          const char *format, ...)
{
    reel_message message = {0};
    if (place && place->alive && place->kind != REEL_OBJECT_TOP_LIST) {
        reel_message_add_place(&message, document, place);
        reel_message_add(&message, ": ");
    }
    va_list arguments;
    va_start(arguments, format);
    add_list(&message, format, arguments);
    va_end(arguments);
    reel_error_set(&document->error, status, "%s", message.text);
}

void reel_explain_stale(reel_document *document, const reel_object *place, const char *noun,
                        uint32_t id)
{
    if (id == 0)
        reel_explain_refusal(document, place, REEL_ERROR_STALE,
                             "no %s was given: its handle is zero", noun);
    else
        reel_explain_refusal(document, place, REEL_ERROR_STALE,
                             "the %s was removed, or is not in this document", noun);
}

const char *reel_document_message(const reel_document *document)
{
    return document ? document->error.message : "the document is null";
}
