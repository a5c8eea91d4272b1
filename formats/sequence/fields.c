/* The sequence file's vocabulary. docs/reel.schema.json says the same, for text editors. In a list
 * of fields, those before the "" came with version 2. */
#include "formats/sequence/fields.h"

reel_words reel_file_fields = {"reel", "targets", "imports", "skins", "masks", "sequences", NULL};
reel_words reel_import_fields = {"linked", "scale",  "rename", "retarget", "onto", "",
                                 "file",   "prefix", "parent", "clips",    NULL};
reel_words reel_target_fields = {"name", "origin", "parent", "node", "matrix", "properties", NULL};
reel_words reel_property_fields = {"order", "", "type", "value", "origin", NULL};
reel_words reel_skin_fields = {"name", "joints", "inverse_binds", NULL};
reel_words reel_mask_fields = {"weights", "", "name", "targets", "descendants", "properties", NULL};
reel_words reel_sequence_fields = {"parameters", "sync", "",        "name",   "origin",
                                   "duration",   "rate", "markers", "tracks", NULL};
reel_words reel_key_fields = {"time", "value",     "interp",     "ease", "in",
                              "out",  "in_weight", "out_weight", "data", NULL};
reel_words reel_event_fields = {"time", "name", "data", NULL};
reel_words reel_cut_fields = {"time", "camera", "data", NULL};

const reel_kind_field reel_kind_fields[] = {
    {"constraint", REEL_TRACK_CONSTRAINT, 2}, {"cuts", REEL_TRACK_CUT, 2},
    {"property", REEL_TRACK_PROPERTY, 1},     {"events", REEL_TRACK_EVENT, 1},
    {"spawn", REEL_TRACK_SPAWN, 1},           {"type", REEL_TRACK_CUSTOM, 1},
    {"target", REEL_TRACK_PROPERTY, 1},       {NULL, REEL_TRACK_SEQUENCE, 1}};

#define ANY_TRACK "name", "muted", "solo", NULL

const char *const *reel_track_fields(reel_track_kind kind)
{
    static const char *const fields[][REEL_MOST_TRACK_FIELDS] = {
        [REEL_TRACK_PROPERTY] = {"component", "euler", "cross_fade", "", "target", "property",
                                 "sections", ANY_TRACK},
        [REEL_TRACK_SEQUENCE] = {"cross_fade", "", "sections", ANY_TRACK},
        [REEL_TRACK_EVENT] = {"events", ANY_TRACK},
        [REEL_TRACK_SPAWN] = {"spawn", "sections", ANY_TRACK},
        [REEL_TRACK_CUSTOM] = {"cross_fade", "value_count", "", "type", "target", "sections",
                               ANY_TRACK},
        [REEL_TRACK_CONSTRAINT] = {"constraint", "target", "cross_fade", "sections", ANY_TRACK},
        [REEL_TRACK_CUT] = {"cuts", ANY_TRACK}};
    return fields[kind];
}

#define ANY_SECTION                                                                              \
    "start", "end", "weight", "unkeyed_weight", "blend", "ease_in", "ease_in_curve", "ease_out", \
        "ease_out_curve", "before", "after", "pre_roll", "post_roll", "when_finished", "data",   \
        NULL

#define ANY_SECTION_SINCE_2 "announce", "layer", "head", "tail", ""

const char *const *reel_section_fields(const reel_track_desc *track)
{
    static reel_words of_property = {ANY_SECTION_SINCE_2, "keys", ANY_SECTION};
    static reel_words of_sequence = {"mask",
                                     "position",
                                     "root_motion",
                                     "root_motion_axes",
                                     ANY_SECTION_SINCE_2,
                                     "sequence",
                                     "offset",
                                     "speed",
                                     "loop",
                                     "bias",
                                     "bind",
                                     "time_warp",
                                     ANY_SECTION};
    static reel_words of_custom = {"keys", ANY_SECTION_SINCE_2, ANY_SECTION};
    static reel_words of_spawn = {ANY_SECTION_SINCE_2, ANY_SECTION};
    static reel_words of_attach = {"to", "keep_world", "inherit", ANY_SECTION_SINCE_2, ANY_SECTION};
    static reel_words of_aim = {"to", "axis", "up", ANY_SECTION_SINCE_2, ANY_SECTION};
    static reel_words of_reach = {"to", "pole", ANY_SECTION_SINCE_2, ANY_SECTION};
    static reel_words of_path = {
        "to", "points", "closed", "face", "axis", "up", "keys", ANY_SECTION_SINCE_2, ANY_SECTION};
    static const char *const *const by_kind[] = {[REEL_TRACK_PROPERTY] = of_property,
                                                 [REEL_TRACK_SEQUENCE] = of_sequence,
                                                 [REEL_TRACK_SPAWN] = of_spawn,
                                                 [REEL_TRACK_CUSTOM] = of_custom};
    static const char *const *const by_constraint[] = {NULL, of_attach, of_aim, of_reach, of_path};
    return track->constraint ? by_constraint[track->constraint] : by_kind[track->kind];
}

const char *const *reel_fields_in_version(reel_words fields, int version)
{
    return version == 1 ? &fields[reel_words_find(fields, "") + 1] : fields;
}

reel_words reel_type_words = {"float", "quat", "int", "bool", "string", "euler", NULL};
reel_words reel_euler_words = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx", NULL};
reel_words reel_interp_words = {"step", "linear", "cubic", NULL};
reel_words reel_extrapolation_words = {"hold",         "linear",    "cycle",
                                       "cycle_offset", "oscillate", NULL};
reel_words reel_blend_words = {"absolute",           "relative", "additive",
                               "additive_from_base", "override", NULL};
reel_words reel_loop_words = {"none", "loop", "ping_pong", NULL};
reel_words reel_sync_words = {"length", "markers", NULL};
reel_words reel_ending_words = {"restore", "keep", NULL};

reel_words reel_constraint_words = {"attach", "aim", "reach", "path", NULL};
reel_words reel_inherit_words = {"translation", "rotation", "scale", NULL};
reel_words reel_motion_axis_words = {"x", "y", "z", "turn_x", "turn_y", "turn_z", NULL};
