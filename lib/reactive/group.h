/* Groups, and what a change means to one. */
#ifndef REEL_LIB_GROUP_H
#define REEL_LIB_GROUP_H

#include "lib/reactive/changes.h"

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

#endif
