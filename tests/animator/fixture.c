#include "tests/animator/fixture.h"

#include <reel/formats.h>
#include <reel/reactive.h>
#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
const char lamp[] =
    "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 10, 'y': 1}}],"
    " 'masks': [{'name': 'only_y', 'properties': [['lamp', 'y']]}],"
    " 'sequences': ["
    SEQUENCE("rise", 4, TRACK("lamp", "x", "{" KEYS(0, 100, 4) "}")
             ", {'events': [{'time': 1, 'name': 'a'}, {'time': 3, 'name': 'b'}]}") ","
    SEQUENCE("twenty", 1, TRACK("lamp", "x", "{" KEYS(20, 20, 1) "}")) ","
    SEQUENCE("forty", 1, TRACK("lamp", "x", "{" KEYS(40, 40, 1) "}")) ","
    SEQUENCE("both", 1, TRACK("lamp", "x", "{" KEYS(5, 5, 1) "}") ","
                        TRACK("lamp", "y", "{" KEYS(6, 6, 1) "}")) ","
    SEQUENCE("slide", 1, TRACK("lamp", "y", "{" KEYS(0, 8, 1) "}")) "]}";
/* clang-format on */

reel_document *load_document(const char *text, test_heap *heap)
{
    char *json = strdup(text);
    for (char *at = strchr(json, '\''); at; at = strchr(at, '\''))
        *at = '"';
    reel_document_desc document_desc = reel_document_defaults();
    if (heap)
        document_desc.allocator = test_heap_allocator(heap);
    reel_load_desc desc = reel_load_defaults();
    desc.document = &document_desc;
    reel_document *document = NULL;
    reel_error error;
    const reel_status status =
        reel_document_load_memory(json, strlen(json), NULL, &desc, &document, &error);
    free(json);
    ck_assert_msg(status == REEL_OK, "%s", error.message);
    ck_assert_msg(reel_warning_count(document) == 0, "%s", reel_warning_at(document, 0));
    return document;
}

void remove_tracks_of(reel_document *document, reel_property property)
{
    for (size_t index = 0; index < reel_sequence_count(document); index++) {
        const reel_sequence sequence = reel_sequence_at(document, index);
        for (size_t at = reel_track_count(document, sequence); at-- > 0;) {
            const reel_track track = reel_track_at(document, sequence, at);
            reel_track_desc desc = reel_track_defaults();
            ASSERT_OK(reel_track_get(document, track, &desc));
            if (desc.property.id == property.id)
                ASSERT_OK(reel_track_remove(document, track));
        }
    }
}

static void hear(void *context, const reel_notice *notice)
{
    static const char *const prefixes[] = {[REEL_NOTICE_EVENT] = "",
                                           [REEL_NOTICE_OVERFLOW] = "overflow",
                                           [REEL_NOTICE_LOOPED] = "looped",
                                           [REEL_NOTICE_FINISHED] = "finished",
                                           [REEL_NOTICE_SPAWN] = "+",
                                           [REEL_NOTICE_DESPAWN] = "-",
                                           [REEL_NOTICE_PRE_ROLL] = "pre:",
                                           [REEL_NOTICE_POST_ROLL] = "post:",
                                           [REEL_NOTICE_SECTION_BEGIN] = "begin:",
                                           [REEL_NOTICE_SECTION_END] = "end:",
                                           [REEL_NOTICE_CUT] = "cut:"};
    fixture *s = context;
    char count[24] = "";
    if (notice->count > 0)
        snprintf(count, sizeof count, "%llu", (unsigned long long)notice->count);
    const size_t length = strlen(s->heard);
    snprintf(s->heard + length, sizeof s->heard - length, "%s%s%s%s", length > 0 ? " " : "",
             prefixes[notice->kind], notice->name, count);
    if (s->on_notice)
        s->on_notice(s, notice);
}

static void pass_writes(void *context, const reel_write *writes, size_t count)
{
    fixture *s = context;
    s->on_write(s, writes, count);
}

void fixture_open(fixture *s, const char *text, const reel_animator_desc *desc)
{
    memset(s, 0, sizeof *s);
    s->document = load_document(text, &s->heap);
    reel_animator_desc wanted = desc ? *desc : reel_animator_defaults();
    wanted.allocator = test_heap_allocator(&s->heap);
    wanted.on_notice = hear;
    wanted.on_write = pass_writes;
    wanted.context = s;
    if (!wanted.runner)
        clocked_open_for(&s->clock, &wanted);
    ASSERT_OK(reel_animator_create(&wanted, &s->animator, NULL));
    s->rig = fixture_add_rig(s);
}

void fixture_close(fixture *s)
{
    reel_animator_destroy(s->animator);
    clocked_close(&s->clock);
    reel_document_destroy(s->document);
    ASSERT_NO_LEAKS(&s->heap);
}

void fixture_make_huge(fixture *s)
{
    reel_target_desc target = reel_target_defaults();
    target.node = true;
    ASSERT_OK(reel_document_begin(s->document, REEL_HISTORY_CLEAR));
    for (int at = 0; at < 15000; at++) {
        char name[16];
        snprintf(name, sizeof name, "n%d", at);
        target.name = name;
        ASSERT_OK(reel_target_add(s->document, &target, NULL));
    }
    ASSERT_OK(reel_document_commit(s->document));
}

bool fixture_is_under_way(fixture *s, reel_rig rig)
{
    reel_unit unit;
    reel_unit_state state;
    ASSERT_OK(reel_rig_unit(s->animator, rig, &unit));
    ASSERT_OK(reel_unit_get_state(reel_animator_runner(s->animator), unit, &state, NULL));
    return state == REEL_UNIT_UNDER_WAY;
}

reel_rig fixture_add_rig(fixture *s)
{
    reel_rig rig;
    ASSERT_OK(reel_rig_create(s->animator, s->document, &rig));
    return rig;
}

reel_player fixture_play_on(fixture *s, reel_rig rig, const char *sequence,
                            const reel_player_desc *desc)
{
    const reel_document *document = desc && desc->document ? desc->document : s->document;
    reel_player player;
    ASSERT_OK(reel_player_create(s->animator, rig, reel_sequence_find(document, sequence), desc,
                                 &player));
    return player;
}

reel_player fixture_play(fixture *s, const char *sequence)
{
    return fixture_play_on(s, s->rig, sequence, NULL);
}

reel_player fixture_loop(fixture *s, const char *sequence, reel_loop loop, uint32_t passes)
{
    reel_player_desc desc = reel_player_defaults();
    desc.loop = loop;
    desc.passes = passes;
    return fixture_play_on(s, s->rig, sequence, &desc);
}

void fixture_flush(fixture *s)
{
    ASSERT_OK(reel_animator_flush(s->animator, REEL_NO_BUDGET));
}

void fixture_step(fixture *s, double seconds)
{
    ASSERT_OK(reel_animator_advance(s->animator, SECONDS(seconds)));
    fixture_flush(s);
}

float fixture_value(fixture *s, reel_rig rig, const char *target, const char *property)
{
    float value = 0;
    ASSERT_OK(reel_rig_get(s->animator, rig, target, property, &value, sizeof value));
    return value;
}

float fixture_x(fixture *s)
{
    return fixture_value(s, s->rig, "lamp", "x");
}

size_t fixture_changed(const fixture *s)
{
    size_t count = 0;
    reel_animator_changed(s->animator, &count);
    return count;
}

void fixture_add_system(fixture *s, reel_component component, const char *after, const char *before,
                        void (*run)(reel_context *, const reel_view *))
{
    const reel_query_term term = {component, REEL_WRITE, REEL_ALL};
    reel_query_desc query = reel_query_defaults();
    query.terms = &term;
    query.term_count = 1;
    reel_system_desc desc = reel_system_defaults();
    desc.name = "ours";
    desc.scope = REEL_SCOPE_UNIT;
    desc.after = (const char *const[]){after, NULL};
    desc.before = (const char *const[]){before, NULL};
    desc.queries = &query;
    desc.query_count = 1;
    desc.run = run;
    desc.user = s;
    ASSERT_OK(reel_linker_add_system(reel_runner_linker(reel_animator_runner(s->animator)), &desc));
}

static void toggle_tags(void *context, reel_manager *manager, const reel_change *change)
{
    const reel_component *tag = context;
    if (change->component.id == tag->id)
        return;
    for (reel_entity entity = change->entity; reel_entity_is_alive(manager, entity);
         entity = reel_entity_parent(manager, entity))
        (void)(reel_entity_has(manager, entity, *tag)
                   ? reel_entity_remove(manager, entity, *tag, REEL_THIS)
                   : reel_entity_add(manager, entity, *tag, REEL_THIS));
}

void move_rows_at_each_change(reel_animator *animator, reel_component *tag)
{
    reel_manager *manager = reel_linker_manager(reel_runner_linker(reel_animator_runner(animator)));
    reel_component_desc desc = reel_component_defaults();
    desc.name = "host.tag";
    ASSERT_OK(reel_component_register(manager, &desc, tag));
    reel_observer_desc observer = reel_observer_defaults();
    observer.kinds = REEL_ENTITY_CREATED | REEL_ENTITY_DESTROYING | REEL_COMPONENT_ADDED |
                     REEL_COMPONENT_REMOVED;
    observer.notify = toggle_tags;
    observer.context = tag;
    ASSERT_OK(reel_observer_add(manager, &observer, NULL));
}
