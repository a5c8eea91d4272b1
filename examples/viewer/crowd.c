/* Everything that the viewer asks of libreel, apart from reading what it draws. */
#include "crowd.h"

#include <reel/formats.h>

#include <stdio.h>

static bool succeeded(const crowd *crowd, reel_status status)
{
    if (status != REEL_OK)
        fprintf(stderr, "viewer: %s\n", reel_animator_message(crowd->animator));
    return status == REEL_OK;
}

/* A member's time, when the first one is at `time`. */
static reel_ticks time_of(const crowd *crowd, size_t index, reel_ticks time)
{
    if (index == 0 || crowd->about.duration == 0)
        return time;
    return (time + (reel_ticks)index * (REEL_TICKS_PER_SECOND / 9)) % crowd->about.duration;
}

reel_ticks crowd_time(const crowd *crowd)
{
    reel_player_state state = reel_player_state_defaults();
    if (crowd->count > 0)
        reel_player_get(crowd->animator, crowd->members[0].player, &state);
    return state.time;
}

bool crowd_open(crowd *crowd, const char *path)
{
    reel_error error;
    const reel_animator_desc desc = reel_animator_defaults();
    if (reel_document_load(path, NULL, &crowd->document, &error) != REEL_OK ||
        reel_animator_create(&desc, &crowd->animator, &error) != REEL_OK) {
        fprintf(stderr, "viewer: %s\n", error.message);
        return false;
    }
    if (reel_sequence_count(crowd->document) == 0) {
        fprintf(stderr, "viewer: %s has no animation\n", path);
        return false;
    }
    return true;
}

bool crowd_choose(crowd *crowd, size_t animation)
{
    const size_t count = crowd->count ? crowd->count : 1;
    crowd->sequence =
        reel_sequence_at(crowd->document, animation % reel_sequence_count(crowd->document));
    crowd->about = reel_sequence_defaults();
    reel_sequence_get(crowd->document, crowd->sequence, &crowd->about);
    return crowd_resize(crowd, 0) && crowd_resize(crowd, count);
}

static bool add_member(crowd *crowd)
{
    reel_animator *animator = crowd->animator;
    member *member = &crowd->members[crowd->count];
    reel_player_desc desc = reel_player_defaults();
    desc.loop = REEL_LOOP_REPEAT;
    desc.time = time_of(crowd, crowd->count, crowd_time(crowd));
    /* The first one follows the playhead on every frame, whatever the budget. */
    return succeeded(crowd, reel_rig_create(animator, crowd->document, &member->rig)) &&
           succeeded(crowd, reel_rig_set_critical(animator, member->rig, crowd->count == 0)) &&
           succeeded(crowd, reel_player_create(animator, member->rig, crowd->sequence, &desc,
                                               &member->player));
}

bool crowd_resize(crowd *crowd, size_t count)
{
    for (; crowd->count > count; crowd->count--)
        reel_rig_destroy(crowd->animator, crowd->members[crowd->count - 1].rig);
    for (; crowd->count < count && crowd->count < MOST_MEMBERS; crowd->count++) {
        if (!add_member(crowd))
            return false;
    }
    return true;
}

bool crowd_seek(crowd *crowd, reel_ticks time)
{
    for (size_t i = 0; i < crowd->count; i++) {
        if (!succeeded(crowd, reel_player_seek(crowd->animator, crowd->members[i].player,
                                               time_of(crowd, i, time))))
            return false;
    }
    return true;
}

/* With no step it only flushes, so a paused crowd catches up and then costs nothing. */
bool crowd_frame(crowd *crowd, reel_ticks step, reel_nanoseconds budget)
{
    return (step == 0 || succeeded(crowd, reel_animator_advance(crowd->animator, step))) &&
           succeeded(crowd, reel_animator_flush(crowd->animator, budget));
}

void crowd_close(crowd *crowd)
{
    reel_animator_destroy(crowd->animator);
    reel_document_destroy(crowd->document);
}
