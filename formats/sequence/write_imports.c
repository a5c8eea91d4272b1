/* Writes linked imports. What came from them is not written. */
#include "formats/sequence/write.h"

void reel_write_import(reel_saver *saver, size_t index)
{
    const reel_document *document = saver->document;
    reel_emitter *out = saver->out;
    reel_import_desc desc = reel_import_defaults();
    if (!reel_saver_got(saver, reel_import_get(document, reel_import_at(document, index), &desc)))
        return;
    reel_emit_object(out, NULL, REEL_LINES);
    reel_emit_string(out, "file", desc.file);
    reel_emit_bool(out, "linked", true);
    reel_emit_string_if_set(out, "prefix", desc.prefix);
    reel_write_target_name(saver, "parent", desc.parent);
    if (desc.scale != 1)
        reel_emit_float(out, "scale", desc.scale);
    reel_write_extra(saver, desc.extra, reel_import_fields);
    if (!desc.all_clips) {
        reel_emit_object(out, "clips", REEL_LINES);
        for (size_t i = 0; i < desc.clip_count; i++) {
            if (desc.clips[i].animation)
                reel_emit_string(out, desc.clips[i].name, desc.clips[i].animation);
            else
                reel_emit_integer(out, desc.clips[i].name, (int64_t)desc.clips[i].index);
        }
        reel_emit_object_end(out);
    }
    if (desc.rename_count > 0) {
        reel_emit_object(out, "rename", REEL_LINES);
        for (size_t i = 0; i < desc.rename_count; i++)
            reel_emit_string(out, desc.renames[i].in_file, desc.renames[i].in_document);
        reel_emit_object_end(out);
    }
    reel_emit_object_end(out);
}
