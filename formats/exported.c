/* The defaults of reel/formats.h as symbols, for languages that cannot compile a header. */
#include "lib/support/error.h"

#include <reel/formats.h>
#include <reel/retarget.h>

REEL_DEFINE_INIT(reel_bake_desc, reel_bake_defaults)
REEL_DEFINE_INIT(reel_load_desc, reel_load_defaults)
REEL_DEFINE_INIT(reel_retarget_desc, reel_retarget_defaults)
