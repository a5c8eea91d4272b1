/* The sequence file as a whole. Everything is declared before anything refers to it, so the order
 * of a file's fields never matters. */
#include "formats/sequence/read.h"

#include "formats/sequence/extra.h"
#include "formats/sequence/times.h"

const char *reel_reader_extra(reel_reader *reader, const reel_place *object, reel_words known)
{
    return reel_read_extra(object, reel_fields_in_version(known, reader->version), NULL,
                           &reader->extra);
}

reel_place reel_field_since(const reel_reader *reader, int version, const reel_place *object,
                            const char *key)
{
    reel_place place = reel_json_member(object, key);
    if (reader->version < version && place.value) {
        reel_warn(&place, "takes effect only in a file that has \"reel\": %d", version);
        place.value = NULL;
    }
    return place;
}

static void read_header(reel_reader *reader, const reel_place *file)
{
    const reel_place place = reel_json_member(file, "reel");
    const int version = reader->version = (int)reel_json_integer(&place, 1, INT32_MAX);
    if (version > REEL_FILE_VERSION)
        reel_refuse(&place, REEL_ERROR_UNSUPPORTED,
                    "version %d needs a newer libreel; this one reads up to version %d", version,
                    REEL_FILE_VERSION);
    const char *extra = reel_reader_extra(reader, file, reel_file_fields);
    if (extra && reel_ok(file))
        reel_edited(file, reel_document_set_extra(reader->document, extra));
}

uint32_t reel_read_point(const reel_place *place, float point[2])
{
    const size_t count =
        json_is_array(place->value) ? reel_json_count(place) : place->value != NULL;
    if (!json_is_array(place->value))
        point[0] = reel_json_float_or(place, 0);
    else if (count == 1 || count == 2)
        reel_json_floats(place, count, point);
    else
        REEL_MALFORMED(place, "must be one number or two");
    return count <= 2 ? (uint32_t)count : 0;
}

static void declare_sequence(reel_reader *reader, const reel_place *place)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    const reel_place rate = reel_json_member(place, "rate");
    const reel_place duration = reel_json_member(place, "duration");
    desc.extra = reel_reader_extra(reader, place, reel_sequence_fields);
    desc.name = reel_json_string(REEL_AT(place, "name"));
    desc.origin = reel_json_string_or(REEL_AT(place, "origin"), NULL);
    desc.rate = reel_read_ratio_or(&rate, desc.rate);
    if (desc.rate.numerator <= 0)
        REEL_MALFORMED(&rate, "must be above zero");
    else
        desc.duration = reel_read_time(&duration, desc.rate);
    if (desc.duration < 0)
        REEL_MALFORMED(&duration, "must not be negative");
    desc.dimensions = reel_read_point(REEL_SINCE(reader, 2, place, "parameters"), desc.parameters);
    desc.sync =
        (reel_sync)(REEL_SYNC_LENGTH +
                    reel_json_choice_or(REEL_SINCE(reader, 2, place, "sync"), reel_sync_words, 0));
    if (reel_ok(place))
        reel_edited(place, reel_sequence_add(reader->document, &desc, NULL));
}

static void fill_sequence(reel_reader *reader, const reel_place *place)
{
    const reel_sequence sequence = reel_sequence_at(reader->document, place->index);
    reel_sequence_desc desc = reel_sequence_defaults();
    reel_edited(place, reel_sequence_get(reader->document, sequence, &desc));
    reader->rate = desc.rate;
    reader->dimensions = desc.dimensions;
    const reel_place markers = reel_json_member(place, "markers");
    if (markers.value)
        reel_read_events(reader, &markers, reel_sequence_markers(reader->document, sequence));
    const reel_place tracks = reel_json_member(place, "tracks");
    REEL_EACH_ITEM (track, &tracks)
        reel_read_track(reader, &track, sequence);
}

static void read_each(reel_reader *reader, const reel_place *file, const char *key,
                      void (*read)(reel_reader *, const reel_place *))
{
    const reel_place list = reel_json_member(file, key);
    REEL_EACH_ITEM (item, &list)
        read(reader, &item);
}

void reel_read_sequence_file(const reel_place *file)
{
    const reel_allocator *allocator = &file->loader->allocator;
    reel_reader reader = {.document = file->loader->document, .extra = {.allocator = allocator}};
    read_header(&reader, file);
    read_each(&reader, file, "targets", reel_read_target);
    read_each(&reader, file, "sequences", declare_sequence);
    read_each(&reader, file, "imports", reel_read_import);
    read_each(&reader, file, "targets", reel_read_hierarchy);
    read_each(&reader, file, "imports", reel_read_retargeted);
    read_each(&reader, file, "skins", reel_read_skin);
    read_each(&reader, file, "masks", reel_read_mask);
    read_each(&reader, file, "sequences", fill_sequence);
    REEL_ARRAY_RELEASE(allocator, &reader.extra.bytes);
    REEL_ARRAY_RELEASE(allocator, &reader.value);
    REEL_ARRAY_RELEASE(allocator, &reader.in);
    REEL_ARRAY_RELEASE(allocator, &reader.out);
}
