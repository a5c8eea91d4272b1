/* Skins: joints and their inverse bind matrices. */
#include "formats/gltf/gltf.h"

static reel_words skin_fields = {"name", "joints", "inverseBindMatrices", "skeleton",
                                 REEL_GLTF_COMMON_FIELDS};

static const float *read_inverse_binds(reel_gltf *gltf, const reel_place *index, size_t joint_count)
{
    const reel_gltf_accessor accessor = reel_gltf_accessor_at(gltf, index);
    if (accessor.columns != 4 || accessor.count < joint_count)
        REEL_MALFORMED(index, "accessor %zu must hold a MAT4 for each of the %zu joints",
                       accessor.place.index, joint_count);
    return reel_gltf_accessor_floats(gltf, &accessor);
}

static void import_skin(reel_gltf *gltf, const reel_place *skin, const char *name)
{
    const reel_place joints = reel_json_member(skin, "joints");
    const reel_place binds = reel_json_member(skin, "inverseBindMatrices");
    reel_skin_desc desc = reel_skin_defaults();
    desc.name = name;
    reel_gltf_check_object(gltf, skin, skin_fields);
    desc.joint_count = reel_json_count(&joints);
    if (desc.joint_count == 0)
        REEL_MALFORMED(skin, "has no joints");
    reel_target *targets = reel_scratch(skin, desc.joint_count, sizeof *targets);
    REEL_EACH_ITEM (joint, &joints) {
        const size_t node = reel_json_index(&joint, reel_json_count(&gltf->nodes), "nodes");
        if (reel_ok(skin))
            targets[joint.index] = gltf->node_states[node].imported.target;
    }
    desc.joints = targets;
    if (binds.value)
        desc.inverse_binds = read_inverse_binds(gltf, &binds, desc.joint_count);
    /* Files of clips for one character each bring its skin along. */
    if (reel_ok(skin) && !reel_skin_find(gltf->document, name).id)
        reel_edited(skin, reel_skin_add(gltf->document, &desc, NULL));
}

void reel_gltf_import_skins(reel_gltf *gltf)
{
    const reel_place skins = reel_json_member(gltf->file, "skins");
    const char **names = reel_names_of_items(&skins, "skin");
    REEL_EACH_ITEM (skin, &skins)
        import_skin(gltf, &skin, reel_import_name(&skin, gltf->options, names[skin.index]));
}
