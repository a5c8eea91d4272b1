/* Writes linked imports. What came from them is not written. */
#include "formats/sequence/write.h"

static void write_pairs(reel_emitter *out, const char *key, const reel_name_pair *pairs,
                        size_t count)
{
    if (count == 0)
        return;
    reel_emit_object(out, key, REEL_LINES);
    for (size_t i = 0; i < count; i++)
        reel_emit_string(out, pairs[i].in_file, pairs[i].in_document);
    reel_emit_object_end(out);
}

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
    write_pairs(out, "rename", desc.renames, desc.rename_count);
    reel_write_target_name(saver, "onto", desc.onto);
    if (desc.retarget && desc.bone_count == 0)
        reel_emit_bool(out, "retarget", true);
    write_pairs(out, "retarget", desc.bones, desc.bone_count);
    reel_emit_object_end(out);
}
