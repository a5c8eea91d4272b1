/* Tells the host what a baked file will lack: once for each kind, with a count and an example. */
#include "formats/bake/bake.h"
#include "formats/io/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void reel_bake_warn(const reel_baker *baker, const char *format, ...)
{
    const reel_log *log = &baker->desc.warnings;
    if (!log->write || !reel_ok(baker->place))
        return;
    char message[REEL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    reel_text_make_printable(message);
    log->write(log->context, message);
}

void reel_loss_note(reel_loss *loss, size_t count, const char *example)
{
    if (loss->count == 0)
        loss->example = example;
    loss->count += count;
}

void reel_loss_report(const reel_baker *baker, reel_loss loss, const char *what, const char *where)
{
    if (loss.count > 0 && loss.example)
        reel_bake_warn(baker, "not carried over: %s (%zu, the first %s \"%.100s\")", what,
                       loss.count, where, loss.example);
    else if (loss.count > 0)
        reel_bake_warn(baker, "not carried over: %s (%zu)", what, loss.count);
}

static void warn_of_targets(const reel_baker *baker, reel_property_filter *is_carried,
                            const void *context)
{
    const reel_document *document = baker->document;
    reel_loss others = {0}, properties = {0}, shears = {0};
    for (size_t i = 0; i < reel_target_count(document); i++) {
        const reel_target target = reel_target_at(document, i);
        reel_target_desc desc = reel_target_defaults();
        (void)reel_target_get(document, target, &desc);
        const size_t count = reel_property_count(document, target);
        size_t lost = 0;
        for (size_t p = 0; p < count; p++)
            lost += !is_carried(context, reel_property_at(document, target, p));
        const size_t node = reel_node_index(document, target);
        if (node == SIZE_MAX && lost == count)
            reel_loss_note(&others, 1, desc.name);
        else
            reel_loss_note(&properties, lost, desc.name);
        if (node != SIZE_MAX && desc.matrix)
            reel_loss_note(&shears, !reel_trs_matches(&baker->nodes[node].rest, desc.matrix),
                           desc.name);
    }
    reel_loss_report(baker, others, "targets that are not nodes, and their animation", "is");
    reel_loss_report(baker, properties, "properties that the file has no place for", "on");
    reel_loss_report(baker, shears, "shear or perspective in a fixed matrix", "on");
}

static void warn_of_sequences(const reel_baker *baker)
{
    const reel_document *document = baker->document;
    reel_loss markers = {0}, events = {0}, spawns = {0}, customs = {0}, cuts = {0};
    for (size_t i = 0; i < reel_sequence_count(document); i++) {
        const reel_sequence sequence = reel_sequence_at(document, i);
        reel_sequence_desc desc = reel_sequence_defaults();
        (void)reel_sequence_get(document, sequence, &desc);
        reel_loss_note(&markers,
                       reel_key_count(document, reel_sequence_markers(document, sequence)),
                       desc.name);
        for (size_t t = 0; t < reel_track_count(document, sequence); t++) {
            reel_track_desc track = reel_track_defaults();
            (void)reel_track_get(document, reel_track_at(document, sequence, t), &track);
            reel_loss_note(&events, track.kind == REEL_TRACK_EVENT, desc.name);
            reel_loss_note(&spawns, track.kind == REEL_TRACK_SPAWN, desc.name);
            reel_loss_note(&customs, track.kind == REEL_TRACK_CUSTOM, desc.name);
            reel_loss_note(&cuts, track.kind == REEL_TRACK_CUT, desc.name);
        }
    }
    reel_loss_report(baker, markers, "markers", "in");
    reel_loss_report(baker, events, "event tracks", "in");
    reel_loss_report(baker, spawns, "the lifetimes of spawn tracks", "in");
    reel_loss_report(baker, customs, "custom tracks", "in");
    reel_loss_report(baker, cuts, "camera cuts", "in");
}

void reel_bake_warn_of_losses(const reel_baker *baker, reel_property_filter *is_carried,
                              const void *context)
{
    warn_of_targets(baker, is_carried, context);
    warn_of_sequences(baker);
    reel_loss_report(baker, (reel_loss){reel_mask_count(baker->document), NULL}, "masks", NULL);
}

/* To within what a file's float times can tell apart. */
static size_t count_missed(const reel_time_set *keys, reel_ticks from, reel_ticks to,
                           reel_ratio rate)
{
    size_t missed = 0;
    for (size_t i = 0; i < keys->count; i++) {
        const double seconds = reel_ticks_to_seconds(keys->items[i] - from);
        const double frame =
            (double)reel_nearest_frame(seconds, rate) * rate.denominator / rate.numerator;
        missed += keys->items[i] > from && keys->items[i] < to &&
                  fabs(seconds - frame) > 1e-6 * fmax(seconds, 10);
    }
    return missed;
}

void reel_bake_warn_of_missed_keys(const reel_baker *baker, const reel_baked_clip *clip,
                                   const reel_time_set *keys)
{
    const reel_ticks from = clip->from, to = clip->to;
    const size_t missed = count_missed(keys, from, to, baker->desc.rate);
    if (missed == 0)
        return;
    const reel_ratio *rate = reel_common_rates;
    while (rate->numerator && count_missed(keys, from, to, *rate) > 0)
        rate++;
    char advice[64] = "";
    if (rate->numerator)
        (void)snprintf(advice, sizeof advice,
                       rate->denominator > 1 ? "; %d/%d fps meets them all"
                                             : "; %d fps meets them all",
                       (int)rate->numerator, (int)rate->denominator);
    reel_bake_warn(baker,
                   "sequence \"%.100s\" has keys at %zu times between the frames, which are cut "
                   "across%s",
                   clip->name, missed, advice);
}
