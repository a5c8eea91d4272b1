/* Saves a document as a sequence file. */
#include "formats/sequence/write.h"

#include "formats/io/text.h"
#include "formats/sequence/times.h"
#include "lib/support/error.h"

bool reel_saver_got(const reel_saver *saver, reel_status status)
{
    if (status != REEL_OK)
        reel_emit_fail(saver->out, status, "the document cannot be read: %s",
                       reel_status_name(status));
    return saver->out->error.status == REEL_OK;
}

void reel_write_extra(const reel_saver *saver, const char *extra, reel_words known)
{
    if (extra)
        reel_emit_extra(saver->out, extra, reel_fields_in_version(known, saver->version));
}

void reel_write_point(const reel_saver *saver, const char *key, const float point[2])
{
    if (saver->dimensions == 1)
        reel_emit_float(saver->out, key, point[0]);
    else if (saver->dimensions > 1)
        reel_emit_floats(saver->out, key, point, 2);
}

static void write_sequence(reel_saver *saver, size_t index)
{
    const reel_document *document = saver->document;
    reel_emitter *out = saver->out;
    const reel_sequence sequence = reel_sequence_at(document, index);
    reel_sequence_desc desc = reel_sequence_defaults();
    if (!reel_saver_got(saver, reel_sequence_get(document, sequence, &desc)) || desc.link.import.id)
        return;
    saver->rate = desc.rate;
    reel_emit_object(out, NULL, REEL_LINES);
    reel_emit_string(out, "name", desc.name);
    reel_emit_string_if_set(out, "origin", desc.origin);
    reel_emit_time(out, "duration", desc.duration, desc.rate);
    reel_emit_ratio(out, "rate", desc.rate);
    saver->dimensions = desc.dimensions;
    reel_write_point(saver, "parameters", desc.parameters);
    if (desc.sync == REEL_SYNC_MARKERS)
        reel_emit_string(out, "sync", reel_sync_words[desc.sync - REEL_SYNC_LENGTH]);
    reel_write_extra(saver, desc.extra, reel_sequence_fields);
    const reel_channel markers = reel_sequence_markers(document, sequence);
    if (reel_key_count(document, markers) > 0)
        reel_write_events(saver, "markers", markers);
    reel_emit_array(out, "tracks", REEL_LINES);
    for (size_t i = 0; i < reel_track_count(document, sequence); i++)
        reel_write_track(saver, reel_track_at(document, sequence, i));
    reel_emit_array_end(out);
    reel_emit_object_end(out);
}

static void write_each(reel_saver *saver, const char *key, size_t count,
                       void (*write)(reel_saver *, size_t))
{
    if (count == 0)
        return;
    reel_emit_array(saver->out, key, REEL_LINES);
    for (size_t i = 0; i < count; i++)
        write(saver, i);
    reel_emit_array_end(saver->out);
}

reel_status reel_document_write(const reel_document *document, reel_writer writer,
                                reel_error *error)
{
    if (!document || !writer.write)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "writing needs a document and a writer");
    reel_plain_numbers plain;
    REEL_TRY(reel_plain_numbers_enter(&plain, error));
    reel_emitter out = {.writer = writer};
    reel_saver saver = {
        .document = document, .out = &out, .version = reel_version_needed(document)};
    reel_emit_object(&out, NULL, REEL_LINES);
    reel_emit_integer(&out, "reel", saver.version);
    reel_write_extra(&saver, reel_document_extra(document), reel_file_fields);
    write_each(&saver, "targets", reel_target_count(document), reel_write_target);
    write_each(&saver, "imports", reel_import_count(document), reel_write_import);
    write_each(&saver, "skins", reel_skin_count(document), reel_write_skin);
    write_each(&saver, "masks", reel_mask_count(document), reel_write_mask);
    write_each(&saver, "sequences", reel_sequence_count(document), write_sequence);
    reel_emit_object_end(&out);
    const reel_status status = reel_emit_finish(&out, error);
    reel_plain_numbers_leave(&plain);
    return status;
}

static reel_status produce(void *context, reel_writer writer, reel_error *error)
{
    const reel_document *const *document = context;
    return reel_document_write(*document, writer, error);
}

reel_status reel_document_save(const reel_document *document, const char *path, reel_error *error)
{
    if (!document)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "saving needs a document");
    return reel_file_write(path, produce, &document, error);
}
