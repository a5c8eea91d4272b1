/* A glTF file as a whole: its version, its extensions, and the order in which it is read. */
#include "formats/gltf/gltf.h"
#include "formats/io/uri.h"

/* The required extensions are searched for each object that has any. */
enum {
    MAX_REQUIRED = 64,
    MAX_EXTENSION_NAME = 100
};

static reel_words root_fields = {"asset",
                                 "accessors",
                                 "animations",
                                 "buffers",
                                 "bufferViews",
                                 "cameras",
                                 "images",
                                 "materials",
                                 "meshes",
                                 "nodes",
                                 "samplers",
                                 "scene",
                                 "scenes",
                                 "skins",
                                 "textures",
                                 "extensionsUsed",
                                 "extensionsRequired",
                                 REEL_GLTF_COMMON_FIELDS};

/* The starts of the names of extensions that are read here, or that leave animation alone. */
static reel_words understood = {"KHR_animation_pointer",
                                "EXT_meshopt_compression",
                                "KHR_meshopt_compression",
                                "KHR_mesh_quantization",
                                "KHR_draco_mesh_compression",
                                "KHR_node_",
                                "KHR_materials_",
                                "KHR_texture_",
                                "KHR_lights_",
                                "KHR_xmp",
                                "EXT_texture_",
                                "EXT_lights_",
                                "EXT_mesh_",
                                NULL};

static bool is_understood(const char *extension)
{
    for (size_t i = 0; understood[i]; i++)
        if (strncmp(extension, understood[i], strlen(understood[i])) == 0)
            return true;
    return false;
}

reel_place reel_gltf_follow(const reel_place *index, const reel_place *list)
{
    reel_place item =
        reel_json_item(list, reel_json_index(index, reel_json_count(list), list->key));
    if (!reel_ok(list) || !reel_json_is_object(&item))
        item.value = NULL;
    return item;
}

bool reel_gltf_check_object(const reel_gltf *gltf, const reel_place *object, reel_words fields)
{
    /* An object is checked at each use, and each warning takes its time. */
    reel_claim_decoded(object, reel_json_warn_of_unknown(object, fields), REEL_MESSAGE_SIZE);
    const reel_place extensions = reel_json_member(object, "extensions");
    if (!extensions.value)
        return reel_ok(object);
    const reel_place required = reel_json_member(gltf->file, "extensionsRequired");
    REEL_EACH_ITEM (item, &required) {
        const char *name = reel_json_string(&item);
        if (reel_json_has(&extensions, name) && !is_understood(name))
            reel_refuse(object, REEL_ERROR_UNSUPPORTED,
                        "needs the extension %.100s, which libreel cannot read", name);
    }
    return reel_ok(object);
}

static void check_version(const reel_place *file)
{
    const reel_place asset = reel_json_member(file, "asset");
    if (!reel_json_is_object(&asset))
        return;
    const reel_place version = reel_json_member(&asset, "version");
    const char *text = reel_json_string(&version);
    if (text[0] != '2' || (text[1] != '.' && text[1] != '\0'))
        reel_refuse(&version, REEL_ERROR_UNSUPPORTED, "this is glTF %.20s, and only 2 can be read",
                    text);
    const reel_place lowest = reel_json_member(&asset, "minVersion");
    if (strcmp(reel_json_string_or(&lowest, "2.0"), "2.0") != 0)
        reel_refuse(&lowest, REEL_ERROR_UNSUPPORTED, "needs a newer glTF than 2.0");
}

static void check_required_extensions(const reel_place *file)
{
    const reel_place required = reel_json_member(file, "extensionsRequired");
    if (reel_json_count(&required) > MAX_REQUIRED)
        reel_refuse(&required, REEL_ERROR_LIMIT, "has more than %d extensions", MAX_REQUIRED);
    REEL_EACH_ITEM (item, &required) {
        const char *name = reel_json_string(&item);
        if (strlen(name) > MAX_EXTENSION_NAME)
            reel_refuse(&item, REEL_ERROR_LIMIT, "is longer than %d bytes", MAX_EXTENSION_NAME);
        if (!is_understood(name))
            reel_warn(&item, "the required extension %.100s is unknown, and is ignored", name);
    }
}

static void *for_each_of(const reel_place *list, size_t item_size)
{
    return reel_scratch(list, reel_json_count(list), item_size);
}

reel_gltf reel_gltf_open(const reel_place *file, reel_bytes binary,
                         const reel_import_options *options)
{
    reel_gltf gltf = {.file = file,
                      .document = file->loader->document,
                      .options = options,
                      .binary = binary,
                      .buffers = reel_json_member(file, "buffers"),
                      .views = reel_json_member(file, "bufferViews"),
                      .accessors = reel_json_member(file, "accessors"),
                      .meshes = reel_json_member(file, "meshes"),
                      .nodes = reel_json_member(file, "nodes")};
    gltf.buffer_bytes = for_each_of(&gltf.buffers, sizeof *gltf.buffer_bytes);
    gltf.view_bytes = for_each_of(&gltf.views, sizeof *gltf.view_bytes);
    gltf.accessor_times = for_each_of(&gltf.accessors, sizeof *gltf.accessor_times);
    gltf.first_mesh_users = for_each_of(&gltf.meshes, sizeof *gltf.first_mesh_users);
    gltf.node_states = for_each_of(&gltf.nodes, sizeof *gltf.node_states);
    return gltf;
}

void reel_gltf_close(reel_gltf *gltf)
{
    REEL_ARRAY_RELEASE(&gltf->file->loader->allocator, &gltf->floats);
    REEL_ARRAY_RELEASE(&gltf->file->loader->allocator, &gltf->rearranged);
}

/* Buffers and images belong to the model even if nothing reads them now. */
static void note_files_named_in(const reel_place *list)
{
    for (size_t i = 0; i < json_array_size(list->value); i++) {
        const char *uri = json_string_value(json_object_get(json_array_get(list->value, i), "uri"));
        if (uri)
            reel_uri_note_source(list, uri);
    }
}

void reel_gltf_import(const reel_place *file, reel_bytes binary, const reel_import_options *options)
{
    check_version(file);
    reel_json_warn_of_unknown(file, root_fields);
    check_required_extensions(file);
    note_files_named_in(REEL_AT(file, "buffers"));
    note_files_named_in(REEL_AT(file, "images"));
    reel_gltf gltf = reel_gltf_open(file, binary, options);
    reel_gltf_import_nodes(&gltf);
    reel_gltf_import_skins(&gltf);
    reel_gltf_import_animations(&gltf);
    reel_gltf_close(&gltf);
}
