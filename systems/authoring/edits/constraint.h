/* Parts of the check of a section. Each is for a section of any kind. */
#ifndef REEL_AUTHORING_EDITS_CONSTRAINT_H
#define REEL_AUTHORING_EDITS_CONSTRAINT_H

#include "systems/authoring/edits/edit.h"

reel_status reel_check_constraint(const reel_object_edit *edit);
reel_status reel_check_root_motion(const reel_object_edit *edit);

#endif
