/* Finds the timelines in a file, and imports or conforms them. */
#include "formats/otio/import.h"
#include "formats/otio/otio.h"

/* The rate of the first duration in the file, depth first; zero if it has none. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static double first_rate(const json_t *item)
{
    const json_t *duration = json_object_get(json_object_get(item, "source_range"), "duration");
    const json_t *children = json_object_get(item, "children");
    double rate = json_number_value(json_object_get(duration, "rate"));
    for (size_t i = 0; rate <= 0 && i < json_array_size(children); i++)
        rate = first_rate(json_array_get(children, i));
    return rate;
}

static reel_ratio rate_of(const json_t *timeline)
{
    const json_t *start = json_object_get(timeline, "global_start_time");
    const double stated = json_number_value(json_object_get(start, "rate"));
    const reel_ratio rate = reel_ratio_from_double(
        stated > 1 ? stated : first_rate(json_object_get(timeline, "tracks")));
    return rate.numerator > 0 && rate.denominator > 0 ? rate : reel_sequence_defaults().rate;
}

static void read_timeline(reel_otio_reader *reader, const reel_place *timeline, const char *name,
                          reel_sequence sequence)
{
    const reel_place tracks = reel_json_member(timeline, "tracks");
    if (!reel_otio_is(timeline->value, "Timeline"))
        REEL_MALFORMED(timeline, "is OpenTimelineIO, but not a Timeline");
    else if (!reel_otio_is(tracks.value, "Stack"))
        REEL_MALFORMED(&tracks, "must be a Stack");
    reader->rate = rate_of(timeline->value);
    if (sequence.id)
        reel_otio_note_use(reader, timeline, sequence, REEL_OTIO_COMPOSITION);
    else
        sequence = reel_otio_add_sequence(reader, timeline, name,
                                          reel_otio_name(timeline->value)[0] ? name : "",
                                          REEL_OTIO_COMPOSITION);
    reel_otio_set_cut(reader, &tracks, timeline->value, sequence);
}

/* A file holds one timeline, or a collection of them. */
typedef struct timelines {
    reel_otio_reader reader;
    const reel_place *file;
    reel_place collected;
    const char **names;
    size_t *indexes, count;
} timelines;

static reel_place timeline_at(const timelines *all, size_t index)
{
    return all->collected.value ? reel_json_item(&all->collected, all->indexes[index]) : *all->file;
}

static void find_timelines(timelines *all, const reel_place *file,
                           const reel_import_options *options)
{
    *all = (timelines){.reader = {.document = file->loader->document,
                                  .options = options,
                                  .extra = {.allocator = &file->loader->allocator}},
                       .file = file};
    if (reel_otio_is(file->value, "SerializableCollection"))
        all->collected = reel_json_member(file, "children");
    const size_t most = all->collected.value ? reel_json_count(&all->collected) : 1;
    all->names = reel_scratch(file, most, sizeof *all->names);
    all->indexes = reel_scratch(file, most, sizeof *all->indexes);
    for (size_t i = 0; i < most && reel_ok(file); i++) {
        all->indexes[all->count] = i;
        const reel_place each = timeline_at(all, all->count);
        if (all->collected.value && !reel_otio_is(each.value, "Timeline"))
            reel_warn(&each, "is not a Timeline, and is left out");
        else
            all->names[all->count++] = reel_otio_name(each.value);
    }
    reel_names_make_unique(file, all->names, all->count, "timeline");
}

static void release_timelines(timelines *all)
{
    reel_table_release(all->reader.extra.allocator, &all->reader.uses);
    REEL_ARRAY_RELEASE(all->reader.extra.allocator, &all->reader.extra.bytes);
}

static void import_timeline(void *context, size_t index, const char *name)
{
    timelines *all = context;
    const reel_place timeline = timeline_at(all, index);
    read_timeline(&all->reader, &timeline, name, (reel_sequence){0});
}

void reel_otio_import(const reel_place *file, const reel_import_options *options)
{
    timelines all;
    find_timelines(&all, file, options);
    reel_import_clips(file, options, all.names, all.count, import_timeline, &all);
    release_timelines(&all);
}

void reel_otio_conform(const reel_place *file, reel_sequence film)
{
    const reel_import_options options = {.role = REEL_SOURCE_DATA, .prefix = ""};
    timelines all;
    find_timelines(&all, file, &options);
    all.reader.conforms = true;
    if (all.count != 1)
        REEL_MALFORMED(file, "has %zu timelines, and conforming needs one", all.count);
    if (reel_ok(file) && !film.id)
        film = reel_sequence_find(all.reader.document, all.names[0]);
    if (reel_ok(file) && !film.id)
        reel_warn(file, "no sequence has the timeline's name, so \"%.100s\" is added",
                  all.names[0]);
    if (reel_ok(file)) {
        const reel_place timeline = timeline_at(&all, 0);
        read_timeline(&all.reader, &timeline, all.names[0], film);
    }
    release_timelines(&all);
}
