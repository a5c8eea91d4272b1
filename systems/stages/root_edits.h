/* The system that carries or holds a root node in the samples, and its share of a plan. */
#ifndef REEL_STAGES_ROOT_EDITS_H
#define REEL_STAGES_ROOT_EDITS_H

#include "systems/stages/plan.h"

/* Empties a player's edits, before its visits are routed. */
void reel_root_edits_clear(const reel_scene *scene, reel_entity player);

/* Adds those of a VALUES visit of the plan's present player. Structural. False if memory ran out.
 */
bool reel_root_edits_plan(reel_scene *scene, reel_plan *plan, uint32_t visit);

#endif
