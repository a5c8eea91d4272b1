/* Times and ratios in the sequence file, both ways. What is written reads back exactly. */
#ifndef REEL_FORMATS_SEQUENCE_TIMES_H
#define REEL_FORMATS_SEQUENCE_TIMES_H

#include "formats/json/emit.h"
#include "formats/json/read.h"

/* Seconds as a number, frames at `rate` as "48f", or ticks as "1000t". */
reel_ticks reel_read_time(const reel_place *place, reel_ratio rate);
reel_ticks reel_read_time_or(const reel_place *place, reel_ratio rate, reel_ticks fallback);
void reel_emit_time(reel_emitter *out, const char *key, reel_ticks time, reel_ratio rate);

/* A number, or a fraction as "30000/1001". */
reel_ratio reel_read_ratio_or(const reel_place *place, reel_ratio fallback);
void reel_emit_ratio(reel_emitter *out, const char *key, reel_ratio ratio);

#endif
