/* Reads whole files into memory, within the load's limit on their size. */
#include "formats/io/input.h"

#include "formats/io/text.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

static bool is_named_by_a_file(const reel_place *place)
{
    return place->parent != NULL;
}

/* Only the host's own file may be a pipe, and only once: an export finds it empty or closed. */
static bool must_be_regular(const reel_place *place)
{
    return is_named_by_a_file(place) || place->loader->is_export;
}

static void refuse_reading(const reel_place *place, const char *path, const char *cause)
{
    if (is_named_by_a_file(place))
        reel_refuse(place, REEL_ERROR_IO, "cannot read \"%.200s\": %s", path, cause);
    else
        reel_refuse(place, REEL_ERROR_IO, "cannot be read: %s", cause);
}

static void refuse_for_errno(const reel_place *place, const char *path)
{
    char cause[REEL_CAUSE_SIZE];
    refuse_reading(place, path, reel_os_cause(errno, cause));
}

/* The stated size is only a first guess: a pipe has none, and a file may grow. */
static void read_to_end(const reel_place *place, const char *path, int descriptor,
                        size_t stated_size, reel_byte_array *content)
{
    size_t claimed = stated_size;
    if (!reel_claim_file_bytes(place, stated_size))
        return;
    while (REEL_RESERVE(place, content, claimed + 1)) {
        const size_t room = content->capacity - content->count;
        const ssize_t got = read(descriptor, content->items + content->count,
                                 room < INT_MAX ? (unsigned)room : INT_MAX);
        if (got == 0)
            return;
        if (got > 0)
            content->count += (size_t)got;
        else if (errno != EINTR)
            refuse_for_errno(place, path);
        if (content->count > claimed && reel_claim_file_bytes(place, content->count - claimed))
            claimed = content->count;
    }
}

static const reel_input *find_input(const reel_loader *loader, const reel_file_status *status)
{
    uint32_t index;
    for (size_t cursor = 0;
         reel_table_next(&loader->inputs_by_inode, status->number, &cursor, &index);)
        if (loader->inputs.items[index].device == status->device)
            return &loader->inputs.items[index];
    return NULL;
}

static const reel_input *add_input(const reel_place *place, const char *path, int descriptor,
                                   const reel_file_status *status)
{
    reel_loader *loader = place->loader;
    const size_t index = loader->inputs.count;
    if (!REEL_RESERVE(place, &loader->inputs, index + 1) ||
        !reel_allocated(place, reel_table_insert(&loader->allocator, &loader->inputs_by_inode,
                                                 status->number, (uint32_t)index)))
        return NULL;
    reel_input *input = &loader->inputs.items[loader->inputs.count++];
    *input = (reel_input){.device = status->device, .inode = status->number};
    const size_t stated_size = status->is_regular ? (size_t)status->size : 0;
    read_to_end(place, path, descriptor, stated_size, &input->content);
    return input;
}

static const reel_input *read_open_file(const reel_place *place, const char *path, int descriptor)
{
    reel_file_status status;
    if (!reel_os_file_status(descriptor, &status)) {
        refuse_for_errno(place, path);
        return NULL;
    }
    if (must_be_regular(place) && !status.is_regular) {
        refuse_reading(place, path, "it is not a regular file");
        return NULL;
    }
    const reel_input *known = find_input(place->loader, &status);
    return known ? known : add_input(place, path, descriptor, &status);
}

reel_bytes reel_input_read(const reel_place *place, const char *path)
{
    /* Opening a pipe waits for a writer, which a file must not be able to make the host do. */
    const int descriptor = reel_os_open_to_read(path, !must_be_regular(place));
    if (descriptor < 0) {
        refuse_for_errno(place, path);
        return (reel_bytes){0};
    }
    const reel_input *input = read_open_file(place, path, descriptor);
    (void)close(descriptor);
    if (!input || !reel_ok(place))
        return (reel_bytes){0};
    return (reel_bytes){input->content.items, input->content.count};
}

void reel_input_note_source(const reel_place *place, reel_source_desc source)
{
    char folder[REEL_PATH_SIZE];
    char path[2 * REEL_PATH_SIZE];
    /* Only the folder is resolved: what a linked file names is looked for beside the link. */
    if (source.path && reel_path_real_folder(source.path, folder)) {
        (void)snprintf(path, sizeof path, "%s%s", folder,
                       source.path + reel_path_folder_length(source.path));
        source.path = path;
    }
    if (reel_ok(place))
        reel_edited(place, reel_source_add(place->loader->document, &source));
}
