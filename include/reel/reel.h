/** @file
 * All that it takes to author and play animation. Files are in reel/formats.h.
 */
#ifndef REEL_REEL_H
#define REEL_REEL_H

#include <reel/animator.h>
#include <reel/document.h>
#include <reel/edit.h>
#include <reel/history.h>
#include <reel/import.h>
#include <reel/inspect.h>
#include <reel/motion.h>
#include <reel/player.h>
#include <reel/rig.h>
#include <reel/skin.h>
#include <reel/snapshot.h>
#include <reel/tween.h>

#endif
