/* An animator with a document and one rig, for tests that go through the public interface. */
#ifndef TESTS_ANIMATOR_STAGE_H
#define TESTS_ANIMATOR_STAGE_H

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

typedef struct stage {
    test_heap heap;
    clocked clock;
    reel_document *document;
    reel_animator *animator;
    reel_rig rig;
    char heard[1024]; /* the notices, as words */
    void (*on_notice)(struct stage *stage, const reel_notice *notice);
    void (*on_write)(struct stage *stage, const reel_write *writes, size_t count);
    void *user;
} stage;

/* A lamp whose x is 10 and y is 1. "rise" takes x from 0 to 100 in four seconds, with the events
 * "a" at 1 s and "b" at 3 s; "twenty" and "forty" hold x; "slide" takes y from 0 to 8 in one. */
extern const char lamp[];

reel_document *load_document(const char *text, test_heap *heap);

/* From every sequence, so that the property can be removed. */
void remove_tracks_of(reel_document *document, reel_property property);

/* `desc` may be NULL. The stage supplies the allocator, the handlers, and unless there is one a
 * runner that never reads the real time. */
void stage_open(stage *s, const char *text, const reel_animator_desc *desc);

/* Fails if anything leaked. */
void stage_close(stage *s);

/* Adds so many nodes to the document that its rigs are staged. */
void stage_make_huge(stage *s);

/* Whether a flush has ended in the middle of a rig's update. */
bool stage_is_under_way(stage *s, reel_rig rig);

reel_rig stage_add_rig(stage *s);
reel_player stage_play_on(stage *s, reel_rig rig, const char *sequence,
                          const reel_player_desc *desc);
reel_player stage_play(stage *s, const char *sequence);
reel_player stage_loop(stage *s, const char *sequence, reel_loop loop, uint32_t passes);

/* A system named "ours" that writes one component. Its user is the stage. */
void stage_add_system(stage *s, reel_component component, const char *after, const char *before,
                      void (*run)(reel_context *, const reel_view *));

void stage_flush(stage *s);

/* Advances, then flushes. */
void stage_step(stage *s, double seconds);

float stage_value(stage *s, reel_rig rig, const char *target, const char *property);

/* The lamp's x on the stage's own rig. */
float stage_x(stage *s);

size_t stage_changed(const stage *s);

/* Compares the notices since the last call. */
#define ASSERT_HEARD(s, words)               \
    do {                                     \
        ck_assert_str_eq((s)->heard, words); \
        (s)->heard[0] = '\0';                \
    } while (0)

#endif
