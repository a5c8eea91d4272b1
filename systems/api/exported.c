/* The headers' inline functions as symbols, for languages that cannot compile a header. */
#define REEL_INLINE_API REEL_API

#include "lib/support/error.h"

#include <reel/ecs.h>
#include <reel/extend.h>
#include <reel/reactive.h>
#include <reel/reel.h>

REEL_DEFINE_INIT(reel_animator_desc, reel_animator_defaults)
REEL_DEFINE_INIT(reel_archetype_desc, reel_archetype_defaults)
REEL_DEFINE_INIT(reel_component_desc, reel_component_defaults)
REEL_DEFINE_INIT(reel_cross_fade_desc, reel_cross_fade_defaults)
REEL_DEFINE_INIT(reel_detail_desc, reel_detail_defaults)
REEL_DEFINE_INIT(reel_document_desc, reel_document_defaults)
REEL_DEFINE_INIT(reel_import_desc, reel_import_defaults)
REEL_DEFINE_INIT(reel_index_desc, reel_index_defaults)
REEL_DEFINE_INIT(reel_key_desc, reel_key_defaults)
REEL_DEFINE_INIT(reel_keys_desc, reel_keys_defaults)
REEL_DEFINE_INIT(reel_manager_desc, reel_manager_defaults)
REEL_DEFINE_INIT(reel_manager_stats, reel_manager_stats_defaults)
REEL_DEFINE_INIT(reel_mask_desc, reel_mask_defaults)
REEL_DEFINE_INIT(reel_observer_desc, reel_observer_defaults)
REEL_DEFINE_INIT(reel_player_desc, reel_player_defaults)
REEL_DEFINE_INIT(reel_player_state, reel_player_state_defaults)
REEL_DEFINE_INIT(reel_property_desc, reel_property_defaults)
REEL_DEFINE_INIT(reel_query_desc, reel_query_defaults)
REEL_DEFINE_INIT(reel_runner_desc, reel_runner_defaults)
REEL_DEFINE_INIT(reel_section_desc, reel_section_defaults)
REEL_DEFINE_INIT(reel_sequence_desc, reel_sequence_defaults)
REEL_DEFINE_INIT(reel_skin_desc, reel_skin_defaults)
REEL_DEFINE_INIT(reel_skin_output_desc, reel_skin_output_defaults)
REEL_DEFINE_INIT(reel_source_desc, reel_source_defaults)
REEL_DEFINE_INIT(reel_system_desc, reel_system_defaults)
REEL_DEFINE_INIT(reel_system_group_desc, reel_system_group_defaults)
REEL_DEFINE_INIT(reel_target_desc, reel_target_defaults)
REEL_DEFINE_INIT(reel_track_desc, reel_track_defaults)
REEL_DEFINE_INIT(reel_trait_desc, reel_trait_defaults)
REEL_DEFINE_INIT(reel_transaction_desc, reel_transaction_defaults)
REEL_DEFINE_INIT(reel_tween_desc, reel_tween_defaults)
REEL_DEFINE_INIT(reel_unit_kind_desc, reel_unit_kind_defaults)
REEL_DEFINE_INIT(reel_work_desc, reel_work_defaults)
