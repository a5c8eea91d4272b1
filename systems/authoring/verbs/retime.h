/* Moving keys and sections in time, which most verbs come down to. The caller has a transaction
 * open. */
#ifndef REEL_AUTHORING_VERBS_RETIME_H
#define REEL_AUTHORING_VERBS_RETIME_H

#include "systems/authoring/edits/history.h"

#include <reel/edit.h>

/* Takes `pivot` to `pivot + shift`, and multiplies distances from it by a positive fraction. With a
 * `grid`, it then goes to the nearest frame, where frame zero is at `-grid_origin`. */
typedef struct reel_time_map {
    reel_ticks pivot, shift;
    int64_t numerator, denominator;
    reel_ratio grid;
    reel_ticks grid_origin;
} reel_time_map;

static inline reel_time_map reel_shift_by(reel_ticks shift)
{
    return (reel_time_map){.shift = shift, .numerator = 1, .denominator = 1};
}

/* Out of range gives REEL_TICKS_INVALID, which every edit refuses. */
reel_ticks reel_map_time(const reel_time_map *map, reel_ticks time);

/* The indexes of the keys in a range: from `*first` to just before the result. */
uint32_t reel_keys_in_range(const reel_keys *keys, reel_key_range range, uint32_t *first);

/* Each does nothing for a channel that the owner does not have. */
reel_status reel_retime_keys(reel_document *document, reel_object *owner, reel_channel_role role,
                             reel_key_range range, const reel_time_map *map);
reel_status reel_retime_channels(reel_document *document, reel_object *owner,
                                 const reel_time_map *map);

/* The map takes the section's edges, and its factor all that lies within. */
reel_status reel_scale_section(reel_document *document, reel_object *section,
                               const reel_time_map *map);

/* Makes the section's keys and inner time count from `shift` later, and changes `desc` to match. */
reel_status reel_move_section_origin(reel_document *document, reel_object *section,
                                     reel_section_desc *desc, reel_ticks shift);

static inline reel_ticks reel_section_end(const reel_object *section)
{
    const reel_ticks end = REEL_DESC(section, section)->end;
    return end != REEL_SEQUENCE_END ? end : REEL_DESC(sequence, section->owner->owner)->duration;
}

/* Each leaves a message that begins with the place. */
reel_status reel_require_time(reel_document *document, const reel_object *place, reel_ticks time,
                              const char *what);
reel_status reel_require_ratio(reel_document *document, const reel_object *place, reel_ratio ratio,
                               const char *what);

#endif
