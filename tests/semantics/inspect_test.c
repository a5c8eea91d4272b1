#include "tests/semantics/fixture.h"
#include "tests/support/allocator.h"
#include "tests/support/test.h"

#include <reel/inspect.h>

#include <math.h>

/* The root plays a scene from 2 s to 8 s at half speed, and keeps it. From its own 1 s on, the
 * scene loops a shot of half a second. */
static model *make_film(reel_section path[3], const reel_allocator *allocator)
{
    model *m = model_create(10);
    const int scene = model_add_sequence(m, 4);
    const int shot = model_add_sequence(m, 0.5);
    model_section *outer = model_nest(m, 0, scene, 2, 8);
    model_section *inner = model_nest(m, scene, shot, 1, 4);
    outer->desc.speed.denominator = 2;
    outer->desc.weight = 0.5F;
    outer->desc.keep = true;
    inner->desc.loop = REEL_LOOP_REPEAT;
    inner->desc.bias = 5;
    model_section *keyed = model_hold(m, shot, 40, 1, REEL_BLEND_ABSOLUTE);
    model_add_key(&keyed->values, 0.5, 80);
    model_hold(m, 0, 20, 1, REEL_BLEND_ABSOLUTE)->end = 7;
    model_hold(m, 0, 4, 0.5F, REEL_BLEND_ADDITIVE);
    model_build(m, allocator);
    path[0] = outer->handle;
    path[1] = inner->handle;
    path[2] = keyed->handle;
    return m;
}

static reel_explanation *explain(const model *m, reel_property property, double time,
                                 const reel_value *base)
{
    reel_explanation *why = NULL;
    ASSERT_OK(
        reel_explain(m->document, m->sequences[0].handle, property, ticks(time), base, &why, NULL));
    return why;
}

TEST(time_maps_inwards)
{
    reel_section path[3];
    model *m = make_film(path, NULL);
    reel_ticks inner = -1;
    reel_error error;
    ASSERT_OK(reel_time_to_inner(m->document, path, 1, ticks(5.5), &inner, NULL));
    ck_assert_int_eq(inner, ticks(1.75));
    ASSERT_OK(reel_time_to_inner(m->document, path, 2, ticks(5.5), &inner, NULL));
    ck_assert_int_eq(inner, ticks(0.25));
    ASSERT_OK(reel_time_to_inner(m->document, path, 1, ticks(99), &inner, NULL));
    ck_assert_int_eq(inner, ticks(3));
    ASSERT_STATUS(reel_time_to_inner(m->document, path, 2, ticks(3), &inner, &error),
                  REEL_ERROR_NOT_FOUND);
    ASSERT_CONTAINS(error.message, "0.5 s of sequence \"scene\"");
    ck_assert_int_eq(inner, ticks(3));
    model_destroy(m);
}

TEST(time_maps_outwards_to_every_pass)
{
    reel_section path[3];
    model *m = make_film(path, NULL);
    reel_ticks outer[3] = {0};
    size_t count = 0;
    ASSERT_OK(reel_time_to_outer(m->document, path, 2, ticks(0.25), outer, 3, &count, NULL));
    ck_assert_uint_eq(count, 4);
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(outer[i], ticks(4.5 + i));
    ASSERT_OK(reel_time_to_outer(m->document, path + 1, 1, ticks(0.25), NULL, 0, &count, NULL));
    ck_assert_uint_eq(count, 6);
    ASSERT_OK(reel_time_to_outer(m->document, path, 1, ticks(3.5), outer, 3, &count, NULL));
    ck_assert_uint_eq(count, 0);
    model_destroy(m);
}

/* Whatever inner time is shown, mapping it back finds the moment that showed it. */
TEST_LOOP(a_curved_warp_maps_there_and_back, 10)
{
    test_random random = {(uint64_t)iteration};
    model *m = model_create(6);
    model_section *section = model_nest(m, 0, model_add_sequence(m, 100), 0, 6);
    section->desc.before = section->desc.after = (reel_extrapolation)(2 + iteration % 3);
    for (int i = 0; i < 3; i++) {
        model_key *key = model_add_key(&section->warp, 1.5 + i, test_random_float(&random, 48, 52));
        key->interp = REEL_INTERP_CUBIC;
        key->has_in = key->has_out = true;
        key->in[0] = test_random_float(&random, -9, 9);
        key->out[0] = test_random_float(&random, -9, 9);
        key->out_weight = test_random_float(&random, 0.05F, 0.95F);
    }
    model_build(m, NULL);
    for (int i = 0; i < 20; i++) {
        const reel_ticks time = test_random_below(&random, (uint32_t)ticks(6));
        reel_ticks inner = 0;
        reel_ticks outer[32];
        size_t count = 0;
        ASSERT_OK(reel_time_to_inner(m->document, &section->handle, 1, time, &inner, NULL));
        ASSERT_OK(
            reel_time_to_outer(m->document, &section->handle, 1, inner, outer, 32, &count, NULL));
        double nearest = INFINITY;
        for (size_t n = 0; n < count; n++)
            nearest = fmin(nearest, fabs(reel_ticks_to_seconds(outer[n] - time)));
        ck_assert_double_lt(nearest, 1e-6);
    }
    model_destroy(m);
}

TEST(a_bad_path_is_refused_with_its_place)
{
    reel_section path[3];
    model *m = make_film(path, NULL);
    reel_document *document = m->document;
    const reel_section backwards[] = {path[1], path[0]};
    const reel_section gone[] = {path[0], {0}};
    reel_ticks time = 0;
    reel_error error;
    ASSERT_STATUS(reel_time_to_inner(document, path, 3, 0, &time, &error), REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(error.message, "section 2 of the path plays no sequence");
    ASSERT_STATUS(reel_time_to_inner(document, backwards, 2, 0, &time, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_time_to_inner(document, gone, 2, 0, &time, NULL), REEL_ERROR_STALE);
    ASSERT_STATUS(reel_time_to_inner(NULL, path, 1, 0, &time, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_time_to_inner(document, path, 0, 0, &time, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_time_to_inner(document, path, 1, 0, NULL, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_time_to_inner(document, path, 1, ticks(NAN), &time, NULL),
                  REEL_ERROR_ARGUMENT);
    size_t count = 0;
    ASSERT_STATUS(reel_time_to_outer(document, path, 1, 0, NULL, 1, &count, NULL),
                  REEL_ERROR_ARGUMENT);

    reel_track_desc track = reel_track_defaults();
    ASSERT_OK(reel_track_get(document, reel_section_track(document, path[1]), &track));
    track.muted = true;
    ASSERT_OK(reel_track_set(document, reel_section_track(document, path[1]), &track));
    ASSERT_STATUS(reel_time_to_outer(document, path, 2, 0, NULL, 0, &count, &error),
                  REEL_ERROR_NOT_FOUND);
    ASSERT_CONTAINS(error.message, "muted");
    model_destroy(m);
}

TEST(an_explanation_lists_each_contributor_and_outlives_its_document)
{
    reel_section path[3];
    model *m = make_film(path, NULL);
    const reel_sequence shot = m->sequences[2].handle;
    reel_explanation *why = explain(m, m->properties[HERO][LEVEL], 5.5, NULL);
    model_destroy(m);

    ck_assert_uint_eq(why->contributor_count, 3);
    ck_assert_ptr_null(reel_explanation_at(why, 3));
    const reel_contributor *added = reel_explanation_at(why, 1);
    ck_assert(added->depth == 1 && added->layer == 0 && added->blend == REEL_BLEND_ADDITIVE);
    ck_assert(added->beneath.as.floats[0] == 10 && added->result.as.floats[0] == 22);
    const reel_contributor *nested = reel_explanation_at(why, 2);
    ck_assert_uint_eq(nested->depth, 3);
    ck_assert_mem_eq(nested->path, path, sizeof path);
    ck_assert_uint_eq(nested->sequence.id, shot.id);
    ck_assert(nested->sequence_time == ticks(0.25) && nested->local_time == ticks(0.25));
    ck_assert(nested->value.as.floats[0] == 60 && nested->weight == 0.5F);
    ck_assert(nested->layer == 1 && nested->bias == 105 && !nested->kept);
    ck_assert_float_eq(why->result.as.floats[0], 41);

    ck_assert_float_eq(reel_explanation_beneath(why, 0).as.floats[0], 10);
    ck_assert_float_eq(reel_explanation_beneath(why, 50).as.floats[0], 22);
    ck_assert_float_eq(reel_explanation_beneath(why, 105).as.floats[0], 22);
    ck_assert_float_eq(reel_explanation_beneath(why, 106).as.floats[0], 41);
    reel_explanation_destroy(why);
}

TEST(what_is_kept_lies_beneath_every_bias_and_above_the_given_base)
{
    reel_section path[3];
    model *m = make_film(path, NULL);
    const reel_value base = reel_value_float(100);
    reel_explanation *why = explain(m, m->properties[HERO][LEVEL], 9, &base);
    ck_assert(reel_explanation_at(why, 0)->kept && why->base.as.floats[0] == 100);
    ck_assert_float_eq(reel_explanation_beneath(why, -1000).as.floats[0], 70);
    ck_assert_float_eq(why->result.as.floats[0], 72);
    reel_explanation_destroy(why);
    model_destroy(m);
}

TEST(a_target_that_is_not_spawned_has_no_contributor)
{
    model *m = model_create(10);
    model_spawn(m, 0, 2, 4);
    model_hold(m, 0, 20, 1, REEL_BLEND_ABSOLUTE);
    model_build(m, NULL);
    reel_explanation *why = explain(m, m->properties[HERO][LEVEL], 1, NULL);
    ck_assert(why->absent && why->contributor_count == 0 && why->result.as.floats[0] == 10);
    reel_explanation_destroy(why);
    model_destroy(m);
}

/* Gives the hero a property, and a kept section at half weight that holds a value from 1 s to 2 s.
 */
static reel_property add_kept(const model *m, reel_value base, reel_value value)
{
    reel_property_desc property = reel_property_defaults();
    property.name = "other";
    property.value = base;
    reel_track_desc track = reel_track_defaults();
    ASSERT_OK(reel_property_add(m->document, reel_target_at(m->document, HERO), &property,
                                &track.property));
    reel_track track_handle;
    ASSERT_OK(reel_track_add(m->document, m->sequences[0].handle, &track, &track_handle));
    reel_section_desc section = reel_section_defaults();
    section.start = ticks(1);
    section.end = ticks(2);
    section.weight = 0.5F;
    section.keep = true;
    reel_section handle;
    ASSERT_OK(reel_section_add(m->document, track_handle, &section, &handle));
    reel_key_desc key = reel_key_defaults();
    key.value = value;
    ASSERT_OK(reel_key_add(m->document, reel_section_values(m->document, handle), &key, NULL));
    return track.property;
}

TEST_LOOP(a_long_array_is_one_contributor, 2)
{
    enum {
        LENGTH = 1203
    };
    static float base[LENGTH];
    static float keyed[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        base[i] = (float)i;
        keyed[i] = (float)(3 * i + 2);
    }
    model *m = model_create(10);
    model_build(m, NULL);
    const reel_property property =
        add_kept(m, reel_value_floats(base, LENGTH), reel_value_floats(keyed, LENGTH));
    reel_explanation *why = explain(m, property, iteration ? 5 : 1.5, NULL);
    ck_assert_uint_eq(why->contributor_count, 1);
    const reel_contributor *only = reel_explanation_at(why, 0);
    ck_assert_mem_eq(only->value.as.array, keyed, sizeof keyed);
    ck_assert_mem_eq(only->beneath.as.array, base, sizeof base);
    for (int i = 0; i < LENGTH; i++)
        if (why->result.as.array[i] != (float)(2 * i + 1) ||
            only->result.as.array[i] != (float)(2 * i + 1))
            ck_abort_msg("component %d is %g", i, (double)why->result.as.array[i]);
    reel_explanation_destroy(why);
    model_destroy(m);
}

TEST(strings_last_as_long_as_the_explanation)
{
    model *m = model_create(10);
    model_build(m, NULL);
    const reel_property property = add_kept(m, reel_value_string("idle"), reel_value_string("run"));
    char text[] = "sitting";
    const reel_value base = reel_value_string(text);
    reel_explanation *why = explain(m, property, 5, &base);
    text[0] = 'h';
    model_destroy(m);
    ck_assert_str_eq(why->base.as.string, "sitting");
    ck_assert_str_eq(why->result.as.string, "run");
    reel_explanation_destroy(why);
}

TEST(explaining_refuses_misuse)
{
    reel_section path[3];
    model *m = make_film(path, NULL);
    const reel_document *document = m->document;
    const reel_sequence root = m->sequences[0].handle;
    const reel_property level = m->properties[HERO][LEVEL];
    const reel_value integer = reel_value_int(1);
    const reel_value nan = reel_value_float(NAN);
    reel_explanation *why = NULL;
    reel_error error;
    ASSERT_STATUS(reel_explain(NULL, root, level, 0, NULL, &why, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_explain(document, root, level, 0, NULL, NULL, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_explain(document, root, level, ticks(NAN), NULL, &why, NULL),
                  REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_explain(document, (reel_sequence){0}, level, 0, NULL, &why, NULL),
                  REEL_ERROR_STALE);
    ASSERT_STATUS(reel_explain(document, root, (reel_property){0}, 0, NULL, &why, NULL),
                  REEL_ERROR_STALE);
    ASSERT_STATUS(reel_explain(document, root, level, 0, &nan, &why, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_explain(document, root, level, 0, &integer, &why, &error), REEL_ERROR_TYPE);
    ASSERT_CONTAINS(error.message, "\"level\"");
    ck_assert_ptr_null(why);
    ck_assert_ptr_null(reel_explanation_at(NULL, 0));
    ck_assert_int_eq(reel_explanation_beneath(NULL, 0).type, REEL_TYPE_NONE);
    reel_explanation_destroy(NULL);
    model_destroy(m);
}

TEST_LOOP(each_failed_allocation_is_reported_and_leaks_nothing, 2)
{
    test_heap heap = {0};
    const reel_allocator allocator = test_heap_allocator(&heap);
    reel_section path[3];
    model *m = make_film(path, &allocator);
    const size_t blocks = heap.live_blocks;
    reel_status status = REEL_ERROR_MEMORY;
    for (size_t n = 0; status != REEL_OK; n++) {
        reel_explanation *why = NULL;
        reel_ticks outer[2];
        size_t count = 0;
        test_heap_fail_at(&heap, n);
        status = iteration ? reel_time_to_outer(m->document, path, 2, 0, outer, 2, &count, NULL)
                           : reel_explain(m->document, m->sequences[0].handle,
                                          m->properties[HERO][LEVEL], ticks(5.5), NULL, &why, NULL);
        ASSERT_STATUS(status, heap.failures > n ? REEL_ERROR_MEMORY : REEL_OK);
        reel_explanation_destroy(why);
        ck_assert_uint_eq(heap.live_blocks, blocks);
    }
    ck_assert_uint_gt(heap.failures, 3);
    model_destroy(m);
    ASSERT_NO_LEAKS(&heap);
}
