/* An animator with a document and one rig, for tests that go through the public interface. */
#ifndef TESTS_ANIMATOR_FIXTURE_H
#define TESTS_ANIMATOR_FIXTURE_H

#include "tests/animator/clocked.h"
#include "tests/support/allocator.h"
#include "tests/support/test.h"

#include <reel/extend.h>
#include <reel/reel.h>

#define SECONDS(seconds) reel_ticks_from_seconds(seconds)
#define ASSERT_NEAR(value, expected) ck_assert_float_eq_tol(value, expected, 1e-4F)

/* In documents here, ' stands for ". */
#define KEYS(from, to, seconds) \
    "'keys': [{'time': 0, 'value': " #from "}, {'time': " #seconds ", 'value': " #to "}]"
#define TRACK(target, property, sections) \
    "{'target': '" target "', 'property': '" property "', 'sections': [" sections "]}"
#define SEQUENCE(name, seconds, tracks) \
    "{'name': '" name "', 'duration': " #seconds ", 'tracks': [" tracks "]}"

typedef struct fixture {
    test_heap heap;
    clocked clock;
    reel_document *document;
    reel_animator *animator;
    reel_rig rig;
    char heard[1024]; /* the notices, as words */
    void (*on_notice)(struct fixture *fixture, const reel_notice *notice);
    void (*on_write)(struct fixture *fixture, const reel_write *writes, size_t count);
    void *user;
} fixture;

/* A lamp whose x is 10 and y is 1. "rise" takes x from 0 to 100 in four seconds, with the events
 * "a" at 1 s and "b" at 3 s; "twenty" and "forty" hold x; "slide" takes y from 0 to 8 in one. */
extern const char lamp[];

reel_document *load_document(const char *text, test_heap *heap);

/* From every sequence, so that the property can be removed. */
void remove_tracks_of(reel_document *document, reel_property property);

/* `desc` may be NULL. The fixture supplies the allocator, the handlers, and unless there is one a
 * runner that never reads the real time. */
void fixture_open(fixture *s, const char *text, const reel_animator_desc *desc);

/* Fails if anything leaked. */
void fixture_close(fixture *s);

/* Adds so many nodes to the document that its rigs are staged. */
void fixture_make_huge(fixture *s);

/* Whether a flush has ended in the middle of a rig's update. */
bool fixture_is_under_way(fixture *s, reel_rig rig);

reel_rig fixture_add_rig(fixture *s);
reel_player fixture_play_on(fixture *s, reel_rig rig, const char *sequence,
                            const reel_player_desc *desc);
reel_player fixture_play(fixture *s, const char *sequence);
reel_player fixture_loop(fixture *s, const char *sequence, reel_loop loop, uint32_t passes);

/* A system named "ours" that writes one component. Its user is the fixture. */
void fixture_add_system(fixture *s, reel_component component, const char *after, const char *before,
                        void (*run)(reel_context *, const reel_view *));

void fixture_flush(fixture *s);

/* Advances, then flushes. */
void fixture_step(fixture *s, double seconds);

float fixture_value(fixture *s, reel_rig rig, const char *target, const char *property);

/* The lamp's x on the fixture's own rig. */
float fixture_x(fixture *s);

size_t fixture_changed(const fixture *s);

/* Adds a host's observer that, at each structural change, adds or removes a tag on the entity and
 * on all above it. Their rows then move, as do those that fill the gaps. `tag` must outlive it. */
void move_rows_at_each_change(reel_animator *animator, reel_component *tag);

/* Compares the notices since the last call. */
#define ASSERT_HEARD(s, words)               \
    do {                                     \
        ck_assert_str_eq((s)->heard, words); \
        (s)->heard[0] = '\0';                \
    } while (0)

#endif
