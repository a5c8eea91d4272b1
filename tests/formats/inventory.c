/* Lists a document field by field, to compare two of them. */
#include "tests/formats/support.h"

#include <inttypes.h>

static void list_text(blob *out, const char *label, const char *text)
{
    if (text)
        blob_print(out, " %s=<%s>", label, text);
}

static void list_floats(blob *out, const char *label, const float *floats, size_t count)
{
    for (size_t i = 0; floats && i < count; i++)
        blob_print(out, " %s%s%a", i ? "" : label, i ? "" : "=", floats[i]);
}

static void list_value(blob *out, const char *label, reel_value value)
{
    if (value.type == REEL_TYPE_FLOAT || value.type == REEL_TYPE_QUAT)
        list_floats(out, label, reel_value_components(&value), value.count);
    else if (value.type == REEL_TYPE_STRING)
        list_text(out, label, value.as.string);
    else if (value.type != REEL_TYPE_NONE)
        blob_print(out, " %s=%d", label,
                   value.type == REEL_TYPE_INT ? value.as.integer : value.as.boolean);
}

static void list_ease(blob *out, const char *label, reel_ease ease)
{
    list_floats(out, label, (const float[]){ease.x1, ease.y1, ease.x2, ease.y2}, 4);
}

static void list_target_name(blob *out, const reel_document *document, const char *label,
                             reel_target target)
{
    reel_target_desc desc = reel_target_defaults();
    if (reel_target_get(document, target, &desc) == REEL_OK)
        list_text(out, label, desc.name);
}

static void list_property_name(blob *out, const reel_document *document, reel_property property)
{
    reel_property_desc desc = reel_property_defaults();
    list_target_name(out, document, "of", reel_property_target(document, property));
    if (reel_property_get(document, property, &desc) == REEL_OK)
        list_text(out, "property", desc.name);
}

static void list_keys(blob *out, const reel_document *document, const char *label,
                      reel_channel channel)
{
    for (size_t i = 0; i < reel_key_count(document, channel); i++) {
        reel_key_desc key = reel_key_defaults();
        ASSERT_OK(reel_key_get(document, reel_key_at(document, channel, i), &key));
        blob_print(out, "\n%s %" PRId64 " interp=%d weights=%a %a", label, key.time, key.interp,
                   key.in_weight, key.out_weight);
        list_value(out, "value", key.value);
        list_ease(out, "ease", key.ease);
        list_value(out, "in", key.in);
        list_value(out, "out", key.out);
        list_text(out, "data", key.data);
        list_text(out, "extra", key.extra);
    }
}

static void list_section(blob *out, const reel_document *document, reel_section section)
{
    reel_section_desc desc = reel_section_defaults();
    ASSERT_OK(reel_section_get(document, section, &desc));
    blob_print(out,
               "\nsection %" PRId64 " %" PRId64 " weight=%a blend=%d ramps=%" PRId64 " %" PRId64
               " beyond=%d %d rolls=%" PRId64 " %" PRId64 " keep=%d offset=%" PRId64
               " speed=%d/%d loop=%d bias=%d",
               desc.start, desc.end, desc.weight, desc.blend, desc.ease_in.duration,
               desc.ease_out.duration, desc.before, desc.after, desc.pre_roll, desc.post_roll,
               desc.keep, desc.offset, desc.speed.numerator, desc.speed.denominator, desc.loop,
               desc.bias);
    list_ease(out, "ease_in", desc.ease_in.ease);
    list_ease(out, "ease_out", desc.ease_out.ease);
    reel_sequence_desc inner = reel_sequence_defaults();
    if (reel_sequence_get(document, desc.sequence, &inner) == REEL_OK)
        list_text(out, "plays", inner.name);
    for (size_t i = 0; i < desc.bind_count; i++) {
        list_target_name(out, document, "inner", desc.binds[i].inner);
        list_target_name(out, document, "outer", desc.binds[i].outer);
    }
    list_text(out, "data", desc.data);
    list_text(out, "extra", desc.extra);
    list_keys(out, document, "key", reel_section_values(document, section));
    list_keys(out, document, "weight", reel_section_weights(document, section));
    list_keys(out, document, "warp", reel_section_time_warp(document, section));
}

static void list_track(blob *out, const reel_document *document, reel_track track)
{
    reel_track_desc desc = reel_track_defaults();
    ASSERT_OK(reel_track_get(document, track, &desc));
    blob_print(out, "\ntrack kind=%d muted=%d solo=%d", desc.kind, desc.muted, desc.solo);
    list_text(out, "name", desc.name);
    list_property_name(out, document, desc.property);
    list_target_name(out, document, "target", desc.target);
    list_text(out, "type", desc.type);
    list_text(out, "extra", desc.extra);
    list_keys(out, document, "event", reel_track_events(document, track));
    for (size_t i = 0; i < reel_section_count(document, track); i++)
        list_section(out, document, reel_section_at(document, track, i));
}

static void list_sequence(blob *out, const reel_document *document, reel_sequence sequence)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    ASSERT_OK(reel_sequence_get(document, sequence, &desc));
    blob_print(out, "\nsequence <%s> %" PRId64 " rate=%d/%d", desc.name, desc.duration,
               desc.rate.numerator, desc.rate.denominator);
    list_text(out, "origin", desc.origin);
    list_text(out, "extra", desc.extra);
    list_keys(out, document, "marker", reel_sequence_markers(document, sequence));
    for (size_t i = 0; i < reel_track_count(document, sequence); i++)
        list_track(out, document, reel_track_at(document, sequence, i));
}

static void list_target(blob *out, const reel_document *document, reel_target target)
{
    reel_target_desc desc = reel_target_defaults();
    ASSERT_OK(reel_target_get(document, target, &desc));
    blob_print(out, "\ntarget <%s> node=%d", desc.name, desc.node);
    list_text(out, "origin", desc.origin);
    list_target_name(out, document, "parent", desc.parent);
    list_floats(out, "matrix", desc.matrix, 16);
    list_text(out, "extra", desc.extra);
    for (size_t i = 0; i < reel_property_count(document, target); i++) {
        reel_property_desc property = reel_property_defaults();
        ASSERT_OK(reel_property_get(document, reel_property_at(document, target, i), &property));
        blob_print(out, "\nproperty <%s> type=%d", property.name, property.value.type);
        list_value(out, "value", property.value);
        list_text(out, "origin", property.origin);
        list_text(out, "extra", property.extra);
    }
}

static void list_skin(blob *out, const reel_document *document, reel_skin skin)
{
    reel_skin_desc desc = reel_skin_defaults();
    ASSERT_OK(reel_skin_get(document, skin, &desc));
    blob_print(out, "\nskin");
    list_text(out, "name", desc.name);
    for (size_t i = 0; i < desc.joint_count; i++)
        list_target_name(out, document, "joint", desc.joints[i]);
    list_floats(out, "binds", desc.inverse_binds, 16 * desc.joint_count);
    list_text(out, "extra", desc.extra);
}

static void list_mask(blob *out, const reel_document *document, reel_mask mask)
{
    reel_mask_desc desc = reel_mask_defaults();
    ASSERT_OK(reel_mask_get(document, mask, &desc));
    blob_print(out, "\nmask <%s> descendants=%d", desc.name, desc.descendants);
    for (size_t i = 0; i < desc.target_count; i++)
        list_target_name(out, document, "target", desc.targets[i]);
    for (size_t i = 0; i < desc.property_count; i++)
        list_property_name(out, document, desc.properties[i]);
    list_text(out, "extra", desc.extra);
}

blob inventory(const reel_document *document)
{
    blob out = json("document");
    list_text(&out, "extra", reel_document_extra(document));
    for (size_t i = 0; i < reel_target_count(document); i++)
        list_target(&out, document, reel_target_at(document, i));
    for (size_t i = 0; i < reel_skin_count(document); i++)
        list_skin(&out, document, reel_skin_at(document, i));
    for (size_t i = 0; i < reel_mask_count(document); i++)
        list_mask(&out, document, reel_mask_at(document, i));
    for (size_t i = 0; i < reel_sequence_count(document); i++)
        list_sequence(&out, document, reel_sequence_at(document, i));
    blob_print(&out, "\n");
    return out;
}

void assert_equal_text(blob a, blob b)
{
    size_t line = 0;
    size_t at = 0;
    for (; at < a.size && a.data[at] == b.data[at]; at++)
        if (a.data[at] == '\n')
            line = at + 1;
    ck_assert_msg(at == a.size && at == b.size, "these differ at byte %zu:\n%.400s\nand\n%.400s",
                  at - line, a.data + line, b.data + line);
}

void assert_equal_documents(const reel_document *a, const reel_document *b)
{
    assert_equal_text(inventory(a), inventory(b));
}
