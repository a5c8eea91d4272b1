/* Tells the host what a baked file will lack: once for each kind, with a count and an example. */
#include "formats/bake/bake.h"
#include "formats/io/text.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct loss {
    size_t count;
    const char *example;
} loss;

void reel_bake_warn(const reel_baker *baker, const char *format, ...)
{
    const reel_log *log = &baker->desc.warnings;
    if (!log->write)
        return;
    char message[REEL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    reel_text_make_printable(message);
    log->write(log->context, message);
}

static void note(loss *lost, size_t count, const char *example)
{
    if (lost->count == 0)
        lost->example = example;
    lost->count += count;
}

static void tell(const reel_baker *baker, loss lost, const char *what, const char *where)
{
    if (lost.count > 0 && lost.example)
        reel_bake_warn(baker, "not carried over: %s (%zu, the first %s \"%.100s\")", what,
                       lost.count, where, lost.example);
    else if (lost.count > 0)
        reel_bake_warn(baker, "not carried over: %s (%zu)", what, lost.count);
}

static void tell_of_targets(const reel_baker *baker)
{
    const reel_document *document = baker->document;
    loss others = {0};
    loss properties = {0};
    loss shears = {0};
    for (size_t i = 0; i < reel_target_count(document); i++) {
        const reel_target target = reel_target_at(document, i);
        reel_target_desc desc = reel_target_defaults();
        (void)reel_target_get(document, target, &desc);
        const size_t index = reel_node_index(document, target);
        if (index == SIZE_MAX) {
            note(&others, 1, desc.name);
            continue;
        }
        const reel_baked_node *node = &baker->nodes.items[index];
        size_t count = reel_property_count(document, target);
        for (size_t part = 0; part < REEL_TRS_PARTS; part++)
            count -= node->has[part];
        note(&properties, count, desc.name);
        note(&shears, desc.matrix && !reel_trs_matches(&node->rest, desc.matrix), desc.name);
    }
    tell(baker, others, "targets that are not nodes, and their animation", "is");
    tell(baker, properties, "morph weights and other properties beside a node's transform", "on");
    tell(baker, shears, "shear or perspective in a fixed matrix", "on");
}

static void tell_of_sequences(const reel_baker *baker)
{
    const reel_document *document = baker->document;
    loss markers = {0};
    loss tracks[REEL_TRACK_CUSTOM + 1] = {0};
    for (size_t i = 0; i < reel_sequence_count(document); i++) {
        const reel_sequence sequence = reel_sequence_at(document, i);
        reel_sequence_desc desc = reel_sequence_defaults();
        (void)reel_sequence_get(document, sequence, &desc);
        note(&markers, reel_key_count(document, reel_sequence_markers(document, sequence)),
             desc.name);
        for (size_t t = 0; t < reel_track_count(document, sequence); t++) {
            reel_track_desc track = reel_track_defaults();
            (void)reel_track_get(document, reel_track_at(document, sequence, t), &track);
            note(&tracks[track.kind], 1, desc.name);
        }
    }
    tell(baker, markers, "markers", "in");
    tell(baker, tracks[REEL_TRACK_EVENT], "event tracks", "in");
    tell(baker, tracks[REEL_TRACK_SPAWN], "the lifetimes of spawn tracks", "in");
    tell(baker, tracks[REEL_TRACK_CUSTOM], "custom tracks", "in");
}

void reel_bake_warn_of_losses(const reel_baker *baker)
{
    tell_of_targets(baker);
    tell_of_sequences(baker);
    tell(baker, (loss){reel_skin_count(baker->document), NULL}, "skins", NULL);
    tell(baker, (loss){reel_mask_count(baker->document), NULL}, "masks", NULL);
}
