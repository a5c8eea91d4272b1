/* Editing on the timeline: dragging, trimming and splitting sections, undo, saving, and reloading a
 * linked model when its file changes. */
#include "viewer.h"

#include <reel/formats.h>

#include <sys/stat.h>

#define EDGE_PIXELS 5

/* A refused edit is no reason to close the window. */
static bool report(viewer *viewer, reel_status status)
{
    SDL_strlcpy(viewer->editor.message,
                status == REEL_OK ? "" : reel_document_message(viewer->crowd.document),
                sizeof viewer->editor.message);
    return status == REEL_OK;
}

/* The selection goes with the step, so that an undo can bring it back. */
static reel_status begin(viewer *viewer, reel_history history, const char *label)
{
    reel_transaction_desc desc = reel_transaction_defaults();
    desc.history = history;
    desc.label = label;
    desc.data = &viewer->editor.selected;
    desc.data_size = sizeof viewer->editor.selected;
    return reel_transaction_begin(viewer->crowd.document, &desc);
}

static bool end(viewer *viewer, reel_status status)
{
    if (!report(viewer, status)) {
        reel_document_cancel(viewer->crowd.document);
        return false;
    }
    return report(viewer, reel_document_commit(viewer->crowd.document));
}

static reel_ticks nearest_frame(const viewer *viewer, reel_ticks time)
{
    const reel_ratio rate = viewer->crowd.about.rate;
    const double frames = reel_ticks_to_seconds(time) * rate.numerator / rate.denominator;
    return reel_ticks_from_frames(SDL_lround(frames), rate);
}

bool editor_press(viewer *viewer, int x, int y)
{
    editor *editor = &viewer->editor;
    const reel_document *document = viewer->crowd.document;
    const reel_track track = track_at(viewer, y);
    for (size_t i = reel_section_count(document, track); i-- > 0;) {
        reel_section_desc section = reel_section_defaults();
        reel_section_get(document, reel_section_at(document, track, i), &section);
        const int left = x_of(viewer, section.start), right = x_of(viewer, section.end);
        if (x < left || x > right)
            continue;
        editor->selected = reel_section_at(document, track, i);
        editor->drag = x < left + EDGE_PIXELS    ? DRAG_START
                       : x > right - EDGE_PIXELS ? DRAG_END
                                                 : DRAG_WHOLE;
        editor->grip = time_at(viewer, x) - section.start;
        editor->has_dragged = false;
        return true;
    }
    return false;
}

/* Each frame of a drag after the first joins the same undo step. */
void editor_drag(viewer *viewer, int x)
{
    editor *editor = &viewer->editor;
    reel_document *document = viewer->crowd.document;
    reel_section_desc section = reel_section_defaults();
    const bool moves = editor->drag == DRAG_WHOLE;
    const reel_ticks time = nearest_frame(viewer, time_at(viewer, x) - (moves ? editor->grip : 0));
    if (reel_section_get(document, editor->selected, &section) != REEL_OK ||
        !report(viewer, begin(viewer, editor->has_dragged ? REEL_HISTORY_MERGE : REEL_HISTORY_STEP,
                              moves ? "move" : "trim")))
        return;
    editor->has_dragged = true;
    if (!moves) {
        end(viewer, reel_section_trim(document, editor->selected,
                                      editor->drag == DRAG_START ? time : section.start,
                                      editor->drag == DRAG_END ? time : section.end));
        return;
    }
    if (section.end == REEL_SEQUENCE_END)
        section.end = viewer->crowd.about.duration;
    section.end += time - section.start;
    section.start = time;
    end(viewer, reel_section_set(document, editor->selected, &section));
}

static void undo(viewer *viewer)
{
    reel_transaction_desc step = reel_transaction_defaults();
    if (reel_document_undo_step(viewer->crowd.document, -1, &step) == REEL_OK && step.data)
        SDL_memcpy(&viewer->editor.selected, step.data, step.data_size);
    report(viewer, reel_document_undo(viewer->crowd.document));
}

/* Only a sequence file is written over, and only if it would keep its imports. */
static void save(viewer *viewer)
{
    editor *editor = &viewer->editor;
    const reel_document *document = viewer->crowd.document;
    reel_error error = {REEL_ERROR_ARGUMENT, "saving would replace a model, or copy its imports"};
    reel_source_desc source = reel_source_defaults();
    bool is_safe = true;
    for (size_t i = 0; reel_source_get(document, i, &source) == REEL_OK; i++)
        is_safe &= source.role != REEL_SOURCE_COPY &&
                   (source.role != REEL_SOURCE_DOCUMENT || SDL_strcmp(source.format, "reel") == 0);
    if (is_safe && reel_document_save(document, editor->path, &error) == REEL_OK)
        editor->saved_state = reel_document_state(document);
    else
        SDL_strlcpy(editor->message, error.message, sizeof editor->message);
}

void editor_key(viewer *viewer, SDL_Keycode key)
{
    reel_document *document = viewer->crowd.document;
    if (key == SDLK_x && report(viewer, begin(viewer, REEL_HISTORY_STEP, "split")))
        end(viewer, reel_section_split(document, viewer->editor.selected,
                                       nearest_frame(viewer, crowd_time(&viewer->crowd)),
                                       &viewer->editor.selected));
    else if (key == SDLK_z)
        undo(viewer);
    else if (key == SDLK_y)
        report(viewer, reel_document_redo(document));
    else if (key == SDLK_s)
        save(viewer);
}

/* Changes whenever one of the files that the imports need does. */
static uint64_t stamp_of_models(const reel_document *document)
{
    uint64_t stamp = 0;
    reel_source_desc source = reel_source_defaults();
    for (size_t i = 0; reel_source_get(document, i, &source) == REEL_OK; i++) {
        struct stat file;
        if (source.role != REEL_SOURCE_DOCUMENT && source.path && stat(source.path, &file) == 0)
            stamp += (uint64_t)file.st_mtime * 1000003 + (uint64_t)file.st_size + file.st_ino;
    }
    return stamp;
}

void editor_watch(viewer *viewer)
{
    editor *editor = &viewer->editor;
    reel_document *document = viewer->crowd.document;
    if (editor->drag != DRAG_NONE || stamp_of_models(document) == editor->stamp ||
        !report(viewer, begin(viewer, REEL_HISTORY_STEP, "reload")))
        return;
    reel_error error = {REEL_OK, ""};
    for (size_t i = 0; i < reel_import_count(document); i++) {
        reel_import import = reel_import_at(document, i);
        reel_document_link(document, &import, NULL, editor->path, NULL, &error);
    }
    if (end(viewer, REEL_OK))
        SDL_strlcpy(editor->message, error.message, sizeof editor->message);
    editor->stamp = stamp_of_models(document);
}

/* Only a reload, or undoing one, touches targets. */
static void follow_edits(void *user, const reel_document *document, const reel_edit_notice *notices,
                         size_t count)
{
    editor *editor = user;
    (void)document;
    for (size_t i = 0; i < count; i++)
        editor->has_new_model |= notices[i].kind == REEL_ITEM_TARGET;
}

void editor_open(viewer *viewer, const char *path)
{
    reel_document *document = viewer->crowd.document;
    viewer->editor = (editor){.path = path,
                              .saved_state = reel_document_state(document),
                              .stamp = stamp_of_models(document)};
    reel_document_listen(document, follow_edits, &viewer->editor);
}
