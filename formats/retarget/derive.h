/* Writing the sequences that a bone map makes of a source's clips. */
#ifndef REEL_FORMATS_RETARGET_DERIVE_H
#define REEL_FORMATS_RETARGET_DERIVE_H

#include "formats/retarget/fit.h"

/* Refuses a map that is empty. A bone of `model`, the map's target, that has a fixed matrix gets
 * the properties of a transform in its place; if it is linked it is left out, with a warning. */
reel_fit reel_retarget_prepare(const reel_place *place, reel_bone_map *map, reel_document *model);

/* Adds a sequence to the loader's document. If that is not the model, it also gets the targets and
 * properties that the sequence needs, by the model's names. */
reel_sequence reel_retarget_derive(const reel_place *place, const reel_fit *fit, reel_sequence clip,
                                   const char *name);

#endif
