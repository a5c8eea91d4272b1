/* What the change log feeds: groups, collectors, indexes and observers. */
#ifndef REEL_LIB_FOLLOWERS_H
#define REEL_LIB_FOLLOWERS_H

#include "lib/query/query.h"

enum {
    REEL_MEMBERSHIP_KINDS = REEL_GROUP_ADDED | REEL_GROUP_REMOVED | REEL_GROUP_UPDATED
};

struct reel_entity_group {
    reel_query *query;
    size_t observers;
};

/* What a record of a move, a replacement or a write means to a group: one kind, or zero. */
uint32_t reel_group_read(const reel_entity_group *group, const reel_change_record *record);

/* Whether a move replaces a member's shared value, and the group's `all` or `any` names it. */
bool reel_group_follows_reshare(const reel_entity_group *group, const reel_change_record *record,
                                const reel_member *member);
reel_status reel_check_group(reel_manager *manager, const reel_entity_group *group);
void reel_groups_release(reel_manager *manager);

/* Each makes room for `count` more entities, with indexes below `slot_count`. */
bool reel_collectors_reserve(reel_manager *manager, size_t count, size_t slot_count);
bool reel_indexes_reserve(reel_manager *manager, size_t count, size_t slot_count);

/* Each takes note of live entities that the record is about. */
void reel_collectors_feed(reel_manager *manager, const reel_change_record *record,
                          const reel_entity *entities, size_t count);
void reel_indexes_feed(reel_manager *manager, const reel_change_record *record,
                       const reel_entity *entities, size_t count);

bool reel_collectors_are_active(const reel_manager *manager);
void reel_collectors_clear(reel_manager *manager);
void reel_collectors_release(reel_manager *manager);
void reel_indexes_release(reel_manager *manager);

/* Calls the observers that want a change and subscribed up to `last_order`; true if there was one.
 * A column write goes to the observers of `change.entity`, or else to those of all entities. */
bool reel_observers_notify(reel_manager *manager, reel_change change, uint64_t last_order);
void reel_observers_forget_entity(reel_manager *manager, reel_entity entity);

#endif
