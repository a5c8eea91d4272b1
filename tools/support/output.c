/* Output files: their names, and writing them whole or not at all. */
#include "tools/support/output.h"

#include "platform/files.h"
#include "platform/terminal.h"

#include <ck_pr.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static bool is_same_regular_file(const reel_file_status *a, const reel_file_status *b)
{
    return a->is_regular && a->device == b->device && a->number == b->number;
}

bool is_open_as(const char *path, int descriptor)
{
    reel_file_status named, open;
    return reel_os_path_status(path, &named) && reel_os_file_status(descriptor, &open) &&
           is_same_regular_file(&named, &open);
}

bool is_standard_output(const char *path)
{
    /* By any other name, a file that the shell redirects to would be replaced. */
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
                    strcmp(path, "/dev/fd/1") == 0 || strcmp(path, "/proc/self/fd/1") == 0 ||
                    is_open_as(path, STDOUT_FILENO));
}

/* Where a file that does not exist yet would be made, through any links. The caller frees it. */
static char *future_path(const char *given)
{
    char path[REEL_PATH_SIZE];
    char folder[REEL_PATH_SIZE];
    if (reel_os_follow_links(given, path) && reel_path_real_folder(path, folder))
        return allocate_string("%s%s", folder, path + reel_path_folder_length(path));
    return allocate_string("%s", given);
}

bool is_same_file(const char *first, const char *second)
{
    reel_file_status a, b;
    if (reel_os_path_status(first, &a))
        return reel_os_path_status(second, &b) && is_same_regular_file(&a, &b);
    char *one = future_path(first);
    char *other = future_path(second);
    const bool is_same = REEL_COMPARE_PATHS(one, other) == 0;
    free(one);
    free(other);
    return is_same;
}

outcome require_apart(const char *output, const char *other, const char *role)
{
    if (output && other && !is_standard_output(output) && is_same_file(output, other))
        return FAIL(BAD_CALL, "%s is also %s, which would be lost: name another file", output,
                    role);
    return SUCCESS;
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* Of scenes, motion, edits, pictures, films, data and archives. */
static const char *const known_extensions[] = {
    ".3dm",    ".3ds",     ".3mf",   ".aaf",  ".abc",    ".ale",  ".amc",      ".anim", ".asf",
    ".atom",   ".avi",     ".bin",   ".bip",  ".blend",  ".bmp",  ".bvh",      ".c3d",  ".c4d",
    ".chan",   ".csv",     ".dae",   ".drp",  ".dxf",    ".edl",  ".eps",      ".exr",  ".fbx",
    ".fcpxml", ".gif",     ".glb",   ".gltf", ".gz",     ".hip",  ".htm",      ".html", ".htr",
    ".iqm",    ".jpeg",    ".jpg",   ".json", ".lottie", ".lwo",  ".lws",      ".ma",   ".max",
    ".mb",     ".md5anim", ".mdd",   ".mkv",  ".mov",    ".mp4",  ".npy",      ".npz",  ".obj",
    ".otio",   ".otiod",   ".otioz", ".ozz",  ".pc2",    ".pdf",  ".playable", ".ply",  ".pmx",
    ".png",    ".prproj",  ".psa",   ".riv",  ".smd",    ".stl",  ".svg",      ".svgz", ".tif",
    ".tiff",   ".toml",    ".trc",   ".tres", ".tscn",   ".tsv",  ".uasset",   ".usd",  ".usda",
    ".usdc",   ".usdz",    ".vmd",   ".vrm",  ".vrma",   ".webm", ".webp",     ".wrl",  ".x",
    ".x3d",    ".xls",     ".xlsx",  ".xml",  ".yaml",   ".yml",  ".zip"};

outcome require_fitting_name(const char *path, const char *extension, const char *content)
{
    for (size_t i = 0; path && i < sizeof known_extensions / sizeof *known_extensions; i++)
        if (has_extension(path, known_extensions[i]) && !has_extension(path, extension))
            return FAIL(BAD_CALL, "%s names a format that is not written here; %s", path, content);
    return SUCCESS;
}

static int ending_signal; /* any thread may take the signal */

static void note_signal(int number)
{
    ck_pr_store_int(&ending_signal, number);
}

bool is_interrupted(void)
{
    return ck_pr_load_int(&ending_signal) != 0;
}

static bool write_until_interrupted(void *context, const char *bytes, size_t size)
{
    const reel_writer *file = context;
    return !is_interrupted() && file->write(file->context, bytes, size);
}

typedef struct file_job {
    outcome (*write)(void *context, text *out);
    void *context;
    outcome result;
} file_job;

static reel_status produce(void *context, reel_writer writer, reel_error *error)
{
    (void)error;
    file_job *job = context;
    text out = {.writer = {write_until_interrupted, &writer}};
    job->result = job->write(job->context, &out);
    return job->result != SUCCESS || out.error || is_interrupted() ? REEL_ERROR_IO : REEL_OK;
}

outcome write_file(const char *path, outcome (*write)(void *context, text *out), void *context)
{
    if (is_standard_output(path))
        return write(context, standard_output());
    file_job job = {write, context, SUCCESS};
    reel_error error;
    reel_os_handle_ending_signals(note_signal);
    const reel_status status = reel_file_write(path, produce, &job, &error);
    reel_os_handle_ending_signals(SIG_DFL);
    if (is_interrupted())
        raise(ck_pr_load_int(&ending_signal));
    if (status != REEL_OK && job.result == SUCCESS)
        return FAIL(BAD_FILE, "%s", error.message);
    return job.result;
}
