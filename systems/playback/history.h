/* A rig's history: all that its players do besides moving. It is worked out when a flush or a call
 * comes to the rig, advance by advance, so that it is the same however late that is. */
#ifndef REEL_PLAYBACK_HISTORY_H
#define REEL_PLAYBACK_HISTORY_H

#include "systems/playback/animator.h"

/* The functions that return a bool may change the structure, and are false if memory ran out. */

/* Works out a rig's history up to the host's time. */
bool reel_history_catch_up(reel_animator *animator, reel_entity rig);

/* The same, and for the other rigs whose players may write to it. */
bool reel_history_catch_up_writers(reel_animator *animator, reel_entity rig);

/* Has the spans of a rig's players looked at again, once the calls of this epoch have been made. */
void reel_history_mark_spans_stale(reel_animator *animator, reel_entity rig);

/* The same, but also for players that no call changed. The history must have caught up. */
void reel_history_outdate_spans(reel_animator *animator, reel_entity rig);

/* Updates the spans of a rig's players at once. A rig that is to be destroyed cannot wait. */
bool reel_history_update_spans(reel_animator *animator, reel_entity rig);

/* The host's time of a player's next history. `steady` is for how long its spans stay the same. */
reel_ticks reel_player_next_due(reel_animator *animator, const reel_player_ref *player,
                                reel_span steady);

#endif
