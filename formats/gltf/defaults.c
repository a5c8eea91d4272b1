/* The defaults of the properties that glTF's Asset Object Model lets a pointer animate. */
#include "formats/gltf/gltf.h"

typedef struct known_default {
    const char *ending; /* Of the pointer. */
    uint32_t count;
    float value; /* Of every component. */
} known_default;

/* The first whose ending matches counts. */
static const known_default defaults[] = {
    {"/KHR_materials_pbrSpecularGlossiness/diffuseFactor", 4, 1},
    {"/KHR_materials_pbrSpecularGlossiness/specularFactor", 3, 1},
    {"/KHR_materials_pbrSpecularGlossiness/glossinessFactor", 1, 1},
    {"/ADOBE_materials_thin_transparency/transmissionFactor", 1, 1},
    {"/ADOBE_materials_thin_transparency/ior", 1, 1.33F},
    {"/baseColorFactor", 4, 1},
    {"/metallicFactor", 1, 1},
    {"/roughnessFactor", 1, 1},
    {"/emissiveFactor", 3, 0},
    {"/alphaCutoff", 1, 0.5F},
    {"Texture/scale", 1, 1},
    {"/occlusionTexture/strength", 1, 1},
    {"/KHR_texture_transform/offset", 2, 0},
    {"/KHR_texture_transform/rotation", 1, 0},
    {"/KHR_texture_transform/scale", 2, 1},
    {"/color", 3, 1},
    {"/intensity", 1, 1},
    {"/innerConeAngle", 1, 0},
    {"/outerConeAngle", 1, 0.785398163F},
    {"/anisotropyStrength", 1, 0},
    {"/anisotropyRotation", 1, 0},
    {"/clearcoatFactor", 1, 0},
    {"/clearcoatRoughnessFactor", 1, 0},
    {"/clearcoatIor", 1, 1.5F},
    {"/clearcoatSpecularFactor", 1, 1},
    {"/clearcoatTintFactor", 3, 1},
    {"/diffuseTransmissionFactor", 1, 0},
    {"/diffuseTransmissionColorFactor", 3, 1},
    {"/EXT_lights_ies/multiplier", 1, 1},
    {"/dispersion", 1, 0},
    {"/emissiveStrength", 1, 1},
    {"/ior", 1, 1.5F},
    {"/iridescenceFactor", 1, 0},
    {"/iridescenceIor", 1, 1.3F},
    {"/iridescenceThicknessMinimum", 1, 100},
    {"/iridescenceThicknessMaximum", 1, 400},
    {"/sheenColorFactor", 3, 0},
    {"/sheenRoughnessFactor", 1, 0},
    {"/specularFactor", 1, 1},
    {"/specularColorFactor", 3, 1},
    {"/transmissionFactor", 1, 0},
    {"/thicknessFactor", 1, 0},
    {"/attenuationColor", 3, 1},
};

/* These are true unless a file says otherwise. */
static reel_words flags = {"/KHR_node_visibility/visible", "/KHR_node_selectability/selectable",
                           "/KHR_node_hoverability/hoverable", NULL};

static bool ends_with(const char *text, const char *ending)
{
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

reel_value reel_gltf_default(const char *pointer)
{
    static const char light[] = "/extensions/EXT_lights_image_based/lights/";
    if (strstr(pointer, "/extras/"))
        return reel_value_none();
    if (strncmp(pointer, light, strlen(light)) == 0 && ends_with(pointer, "/rotation"))
        return reel_value_quat((const float[]){0, 0, 0, 1});
    if (ends_with(pointer, "/doubleSided"))
        return reel_value_bool(false);
    for (size_t i = 0; flags[i]; i++)
        if (ends_with(pointer, flags[i]))
            return reel_value_bool(true);
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++) {
        const float value = defaults[i].value;
        if (ends_with(pointer, defaults[i].ending))
            return reel_value_floats((const float[]){value, value, value, value},
                                     defaults[i].count);
    }
    return reel_value_none();
}
