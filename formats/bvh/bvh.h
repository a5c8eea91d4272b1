/* Reads BVH motion capture. Writing it is a bake. */
#ifndef REEL_FORMATS_BVH_BVH_H
#define REEL_FORMATS_BVH_BVH_H

#include "formats/model/model.h"

/* Brings in the joints as nodes, and the motion as one sequence. `text` is UTF-8. */
void reel_bvh_import(const reel_place *file, reel_bytes text, const reel_import_options *options);

#endif
