/* An import's change of units. */
#ifndef REEL_FORMATS_IMPORT_SCALE_H
#define REEL_FORMATS_IMPORT_SCALE_H

#include "formats/io/loader.h"

/* Multiplies every translation in the loader's document: bases, keys, fixed matrices and inverse
 * binds. */
void reel_scale_lengths(const reel_place *place, float scale);

#endif
