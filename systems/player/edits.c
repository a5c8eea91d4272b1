/* How players follow the edits of their documents. */
#include "systems/player/player.h"
#include "systems/rig/island.h"

typedef struct edit {
    reel_animator *animator;
    const reel_source *source;
    size_t players; /* of that source, so far */
    bool has_failed;
} edit;

static void catch_up_rows(void *context, const reel_view *view)
{
    edit *coming = context;
    reel_player_data *players = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++) {
        reel_player_data *player = &players[row];
        if (player->edition->source != coming->source)
            continue;
        coming->players += player->visibility == REEL_HIDDEN_RUNNING;
        coming->has_failed |=
            !reel_player_reserve_timer(coming->animator, player, coming->players) ||
            reel_player_catch_up(coming->animator, view->entities[row], player) != REEL_OK;
    }
}

bool reel_players_expect_edit(reel_animator *animator, const reel_source *source)
{
    edit coming = {animator, source, 0, false};
    reel_query_each(animator->players, catch_up_rows, &coming);
    return !coming.has_failed;
}

static void follow(reel_animator *animator, reel_entity entity, reel_player_data *player)
{
    const reel_revision *revision = reel_player_latest(player)->revision;
    player->timeline = reel_revision_find(revision, player->sequence);
    if (player->timeline != REEL_NO_INDEX)
        reel_playhead_set_duration(&player->playhead,
                                   revision->timelines[player->timeline]->duration);
    if (player->playback == REEL_FINISHED && !player->playhead.finished)
        player->playback = REEL_PAUSED;
    reel_player_forget_plan(player);
    reel_player_show(animator, entity, player);
    reel_player_review(animator, entity, player);
}

static void follow_rows(void *context, const reel_view *view)
{
    const edit *made = context;
    reel_player_data *players = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        if (players[row].edition->source == made->source)
            follow(made->animator, view->entities[row], &players[row]);
}

void reel_players_follow_edit(reel_animator *animator, const reel_source *source)
{
    reel_query_each(animator->players, follow_rows, &(edit){animator, source, 0, false});
}

static void replan_rows(void *context, const reel_view *view)
{
    reel_animator *animator = context;
    const reel_player_data *players = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_entity rig = reel_entity_parent(animator->manager, view->entities[row]);
        if (players[row].has_frame)
            reel_island_replan(animator, reel_rig_at(animator, rig));
    }
}

void reel_players_replan(reel_animator *animator)
{
    reel_query_each(animator->players, replan_rows, animator);
}
