/** @file
 * The entity component system, whole. reel/reactive.h adds the ways to follow its changes.
 *
 * An entity is a handle to one row of an allocation. An allocation is a block of entities of one
 * archetype, with one cache-aligned column for each component. A query visits the allocations
 * that match it, as views.
 */
#ifndef REEL_ECS_H
#define REEL_ECS_H

#include <reel/commands.h>
#include <reel/entity.h>
#include <reel/manager.h>
#include <reel/query.h>
#include <reel/template.h>
#include <reel/typed.h>

#endif
