/* Limits go by the names of the library's fields, which its messages use too. */
#include "tools/scene/limits.h"

#include "platform/files.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#define LOAD_LIMIT(field)                                   \
    {                                                       \
#field, offsetof(load_limits, load.field), SIZE_MAX \
    }
#define DOCUMENT_LIMIT(field, most)                         \
    {                                                       \
#field, offsetof(load_limits, document.field), most \
    }

static const struct limit {
    const char *name;
    size_t offset, most;
} known[] = {
    LOAD_LIMIT(max_file_bytes),
    LOAD_LIMIT(max_json_bytes),
    {"max_json_depth", offsetof(load_limits, max_json_depth), 2048},
    LOAD_LIMIT(decoded_allowance),
    LOAD_LIMIT(max_decoded_ratio),
    DOCUMENT_LIMIT(max_objects, SIZE_MAX),
    DOCUMENT_LIMIT(max_keys, SIZE_MAX),
    DOCUMENT_LIMIT(max_components, 1 << 22),
    DOCUMENT_LIMIT(max_depth, 256),
    DOCUMENT_LIMIT(max_expansion, SIZE_MAX),
    {NULL, 0, 0},
};

void limits_init(load_limits *limits)
{
    *limits = (load_limits){.load = reel_load_defaults(), .document = reel_document_defaults()};
    limits->load.document = &limits->document;
    limits->max_json_depth = limits->load.max_json_depth;
}

void limits_free(load_limits *limits)
{
    free(limits->folders);
}

static bool is_size(const char *string, size_t *size)
{
    static const char units[] = "KMG";
    char *end;
    errno = 0;
    const unsigned long long number = strtoull(string, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    const size_t factor = unit ? (size_t)1 << 10 * (unit - units + 1) : 1;
    return isdigit((unsigned char)*string) && errno == 0 && !end[unit != NULL] &&
           !__builtin_mul_overflow(number, factor, size);
}

outcome limits_set(load_limits *limits, const char *setting)
{
    const size_t length = strcspn(setting, "=");
    const struct limit *limit = known;
    while (limit->name && (strncmp(limit->name, setting, length) != 0 || limit->name[length]))
        limit++;
    if (!limit->name || !setting[length]) {
        char names[256] = "";
        for (limit = known; limit->name; limit++)
            snprintf(names + strlen(names), sizeof names - strlen(names), " %s", limit->name);
        return FAIL(BAD_CALL, "--limit needs NAME=N, not \"%s\"; the names are%s", setting, names);
    }
    size_t value;
    if (!is_size(setting + length + 1, &value) || value > limit->most)
        return FAIL(BAD_CALL, "%s needs a whole number up to %zu, such as 100 or 4G, not \"%s\"",
                    limit->name, limit->most, setting + length + 1);
    memcpy((char *)limits + limit->offset, &value, sizeof value);
    limits->load.max_json_depth = (uint32_t)limits->max_json_depth;
    return SUCCESS;
}

outcome limits_allow(load_limits *limits, const char *folder)
{
    reel_file_status status;
    if (!reel_os_path_status(folder, &status) || !status.is_folder)
        return FAIL(BAD_CALL, "--allow needs a folder, and \"%s\" is none", folder);
    limits->folders = reallocate(limits->folders, limits->load.folder_count + 1, sizeof(char *));
    limits->folders[limits->load.folder_count++] = folder;
    limits->load.folders = limits->folders;
    return SUCCESS;
}

outcome load_failure(const reel_error *error)
{
    complain("%s", error->message);
    if (error->status == REEL_ERROR_LIMIT && strstr(error->message, "(folders)"))
        complain("note: --allow FOLDER lets it read the files there");
    for (const struct limit *limit = known; limit->name; limit++)
        if (error->status == REEL_ERROR_LIMIT && strstr(error->message, limit->name))
            complain("note: --limit %s=N raises that", limit->name);
    return BAD_FILE;
}
