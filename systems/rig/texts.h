/* Keeps the strings that a rig has shown alive for as long as the rig, whoever made them. */
#ifndef REEL_RIG_TEXTS_H
#define REEL_RIG_TEXTS_H

#include "systems/rig/rig.h"

/* The rig's copy of a host's string; equal strings share one. NULL if memory ran out. */
const char *reel_texts_copy(reel_animator *animator, reel_rig_data *rig, const char *text);

/* Keeps all the strings of another document. False if memory ran out. */
bool reel_texts_keep(reel_animator *animator, reel_rig_data *rig, reel_source *source);

/* Ignores NULL. */
void reel_texts_release(reel_animator *animator, struct reel_texts *texts);

#endif
