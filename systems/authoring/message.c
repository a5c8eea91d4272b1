/* Refusals, and naming the place that one is about. */
#include "systems/authoring/document.h"
#include "systems/authoring/record.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 0))) static void add_list(reel_phrase *phrase, const char *format,
                                                           va_list arguments)
{
    const size_t room = sizeof phrase->text - phrase->length;
    const int wanted = vsnprintf(phrase->text + phrase->length, room, format, arguments);
    if (wanted > 0)
        phrase->length += (size_t)wanted < room ? (size_t)wanted : room - 1;
}

void reel_phrase_add(reel_phrase *phrase, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_list(phrase, format, arguments);
    va_end(arguments);
}

/* Names are cut short here, so that the cause always fits in the message. */
static void add_track_subject(reel_phrase *phrase, const reel_document *document,
                              const reel_track_desc *track)
{
    if (track->name) {
        reel_phrase_add(phrase, " (\"%.60s\")", track->name);
    } else if (track->property.id != 0) {
        const reel_object *property = document->objects.items[track->property.id];
        reel_phrase_add(phrase, " (%.60s.%.60s)", REEL_DESC(target, property->owner)->name,
                        REEL_DESC(property, property)->name);
    }
}

void reel_phrase_add_place(reel_phrase *phrase, const reel_document *document,
                           const reel_object *object)
{
    if (object->owner->kind != REEL_OBJECT_SHELF) {
        reel_phrase_add_place(phrase, document, object->owner);
        reel_phrase_add(phrase, ", ");
    }
    const char *name = reel_unique_name(object->kind, object->record->desc);
    if (name)
        reel_phrase_add(phrase, "%s \"%.60s\"", reel_kind_name(object->kind), name);
    else
        reel_phrase_add(phrase, "%s %zu", reel_kind_name(object->kind), reel_object_index(object));
    if (object->kind == REEL_OBJECT_TRACK)
        add_track_subject(phrase, document, REEL_DESC(track, object));
}

void reel_explain_refusal(reel_document *document, const reel_object *place, reel_status status,
                          const char *format, ...)
{
    reel_phrase phrase = {0};
    if (place && place->alive && place->kind != REEL_OBJECT_SHELF) {
        reel_phrase_add_place(&phrase, document, place);
        reel_phrase_add(&phrase, ": ");
    }
    va_list arguments;
    va_start(arguments, format);
    add_list(&phrase, format, arguments);
    va_end(arguments);
    reel_error_set(&document->error, status, "%s", phrase.text);
}

const char *reel_document_message(const reel_document *document)
{
    return document ? document->error.message : "the document is null";
}
