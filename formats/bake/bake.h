/* What the parts of baking share. The whole .glb is made in memory before any of it is written. */
#ifndef REEL_FORMATS_BAKE_BAKE_H
#define REEL_FORMATS_BAKE_BAKE_H

#include "formats/json/emit.h"
#include "formats/model/transform.h"

typedef struct reel_baked_node {
    reel_target_desc desc;
    size_t shared_name; /* If not zero, the link to the node whose name it is written with. */
    reel_trs rest;
    bool has[REEL_TRS_PARTS];   /* A property for that part. */
    bool moves[REEL_TRS_PARTS]; /* In the sequence that is being baked. */
    /* Links are a node's index plus one. */
    size_t first_child, next_sibling;
} reel_baked_node;

/* A run of floats in the binary chunk, which becomes an accessor of the same index. */
typedef struct reel_baked_run {
    size_t offset; /* In bytes. */
    size_t frame_count;
    uint32_t components; /* One for times. */
    size_t node;
    reel_trs_part part;
} reel_baked_run;

/* Its first run holds its times, and each of the others a channel. */
typedef struct reel_baked_clip {
    const char *name;
    float last_time;
    size_t first_run, run_count;
} reel_baked_clip;

typedef struct reel_baker {
    reel_document *document;
    reel_bake_desc desc;
    reel_allocator allocator;
    reel_error *error;
    REEL_ARRAY(reel_baked_node) nodes;
    REEL_ARRAY(reel_baked_run) runs;
    REEL_ARRAY(reel_baked_clip) clips;
    reel_byte_array binary;
} reel_baker;

/* nodes.c */

reel_status reel_bake_find_nodes(reel_baker *baker);

/* frames.c */

reel_status reel_bake_frames(reel_baker *baker);

/* losses.c */

__attribute__((format(printf, 2, 3))) void reel_bake_warn(const reel_baker *baker,
                                                          const char *format, ...);
void reel_bake_warn_of_losses(const reel_baker *baker);

/* describe.c */

void reel_bake_describe(const reel_baker *baker, reel_emitter *out);

#endif
