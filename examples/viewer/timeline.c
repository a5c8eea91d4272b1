/* The sequence's tracks, with their sections and keys, and the playhead. */
#include "viewer.h"

#define ROW_HEIGHT 15
#define FIRST_ROW (VIEWPORT_HEIGHT + 32)
#define ROWS ((HEIGHT - FIRST_ROW - 4) / ROW_HEIGHT)

int x_of(const viewer *viewer, reel_ticks time)
{
    const double share = (double)time / (double)SDL_max(viewer->crowd.about.duration, 1);
    return AXIS_LEFT + (int)(SDL_clamp(share, 0, 1) * AXIS_WIDTH);
}

reel_ticks time_at(const viewer *viewer, int x)
{
    const double share = SDL_clamp((double)(x - AXIS_LEFT) / AXIS_WIDTH, 0, 1);
    return (reel_ticks)(share * (double)viewer->crowd.about.duration);
}

reel_track track_at(const viewer *viewer, int y)
{
    const int row = viewer->first_track + (y - FIRST_ROW) / ROW_HEIGHT;
    return reel_track_at(viewer->crowd.document, viewer->crowd.sequence,
                         y < FIRST_ROW ? SIZE_MAX : (size_t)row);
}

static void draw_keys(const viewer *viewer, reel_channel channel, reel_ticks origin,
                      reel_key_range shown, int y, int colour)
{
    const reel_document *document = viewer->crowd.document;
    const size_t count = reel_key_count(document, channel);
    for (size_t i = 0; i < count; i += 1 + count / AXIS_WIDTH) {
        reel_key_desc key = reel_key_defaults();
        reel_key_get(document, reel_key_at(document, channel, i), &key);
        if (origin + key.time >= shown.from && origin + key.time <= shown.to)
            fill(viewer, colour, x_of(viewer, origin + key.time) - 1, y + 3, 3, ROW_HEIGHT - 8);
    }
}

static void draw_section(const viewer *viewer, reel_section handle, int y)
{
    const reel_document *document = viewer->crowd.document;
    reel_section_desc section = reel_section_defaults();
    reel_section_get(document, handle, &section);
    const int left = x_of(viewer, section.start), width = x_of(viewer, section.end) - left;
    fill(viewer, handle.id == viewer->editor.selected.id ? SELECTED : RULE, left, y,
         SDL_max(width - 1, 1), ROW_HEIGHT - 2);
    draw_keys(viewer, reel_section_values(document, handle), section.start - section.head,
              (reel_key_range){section.start, section.end}, y, BLUE);

    reel_sequence_desc inner = reel_sequence_defaults();
    if (reel_sequence_get(document, section.sequence, &inner) == REEL_OK)
        print(viewer, BRIGHT, left + 4, y + 3, "%.*s", SDL_max(width / 8 - 1, 0), inner.name);
}

/* A newer library may have kinds that this program does not know. */
static const char *kind_name(reel_track_kind kind)
{
    static const char *const names[] = {"",       "sequences",  "events", "spawn",
                                        "custom", "constraint", "cuts"};
    return (size_t)kind < SDL_arraysize(names) ? names[kind] : "track";
}

static void draw_track(const viewer *viewer, reel_track handle, int y)
{
    const reel_document *document = viewer->crowd.document;
    reel_track_desc track = reel_track_defaults();
    reel_target_desc target = reel_target_defaults();
    reel_property_desc property = reel_property_defaults();
    reel_track_get(document, handle, &track);
    if (reel_property_get(document, track.property, &property) == REEL_OK &&
        reel_target_get(document, reel_property_target(document, track.property), &target) ==
            REEL_OK)
        print(viewer, DIM, 14, y + 3, "%.15s/%.*s", target.name,
              24 - (int)SDL_min(strlen(target.name), 15), property.name);
    else
        print(viewer, DIM, 14, y + 3, "%.24s", track.name ? track.name : kind_name(track.kind));

    const size_t count = reel_section_count(document, handle);
    for (size_t i = 0; i < count; i += 1 + count / AXIS_WIDTH)
        draw_section(viewer, reel_section_at(document, handle, i), y);
    draw_keys(viewer, reel_track_events(document, handle), 0, reel_all_keys(), y, RED);
    draw_keys(viewer, reel_track_cuts(document, handle), 0, reel_all_keys(), y, AMBER);
}

void draw_timeline(const viewer *viewer)
{
    const crowd *crowd = &viewer->crowd;
    fill(viewer, PANEL, 0, VIEWPORT_HEIGHT, WIDTH, HEIGHT - VIEWPORT_HEIGHT);
    fill(viewer, RULE, 0, VIEWPORT_HEIGHT, WIDTH, 1);
    print(viewer, BRIGHT, 14, VIEWPORT_HEIGHT + 12, "%.14s %.2f s", crowd->about.name,
          reel_ticks_to_seconds(crowd_time(crowd)));
    for (int eighth = 0; eighth < 8; eighth++) {
        const reel_ticks time = crowd->about.duration * eighth / 8;
        fill(viewer, RULE, x_of(viewer, time), VIEWPORT_HEIGHT + 10, 1, 18);
        print(viewer, DIM, x_of(viewer, time) + 5, VIEWPORT_HEIGHT + 12, "%.3g",
              reel_ticks_to_seconds(time));
    }

    for (int row = 0; row < ROWS; row++) {
        const reel_track track = track_at(viewer, FIRST_ROW + row * ROW_HEIGHT);
        if (track.id)
            draw_track(viewer, track, FIRST_ROW + row * ROW_HEIGHT);
    }
    reel_transaction_desc step = reel_transaction_defaults();
    if (reel_document_undo_step(crowd->document, -1, &step) == REEL_OK)
        print(viewer, DIM, 14, VIEWPORT_HEIGHT - 16, "z: undo %s%s", step.label,
              reel_document_state(crowd->document) == viewer->editor.saved_state
                  ? ""
                  : "   (not saved)");
    print(viewer, RED, 14, VIEWPORT_HEIGHT - 30, "%.96s", viewer->editor.message);
    const int playhead = x_of(viewer, crowd_time(crowd));
    fill(viewer, RED, playhead - 1, VIEWPORT_HEIGHT + 4, 2, HEIGHT);
    fill(viewer, RED, playhead - 5, VIEWPORT_HEIGHT + 2, 10, 7);
}
