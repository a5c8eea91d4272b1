#include "tests/semantics/fixture.h"

#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

/* Check pays for each assertion that passes, and these are made by the thousand. */
static void must(const fixture *s, reel_status status)
{
    if (status != REEL_OK)
        ck_abort_msg("%s: %s", reel_status_name(status), reel_animator_message(s->animator));
}

static void tell(fixture *s, const char *sign, const char *name)
{
    const size_t length = strlen(s->story);
    snprintf(s->story + length, sizeof s->story - length, "%s%s%s", length > 0 ? " " : "", sign,
             name);
}

static void record_event(fixture *s, const reel_notice *notice)
{
    if (s->event_count == s->event_capacity) {
        s->event_capacity = 2 * s->event_capacity + 64;
        fixture_event *grown = realloc(s->events, s->event_capacity * sizeof *grown);
        if (!grown)
            abort();
        s->events = grown;
    }
    fixture_event *event = &s->events[s->event_count++];
    *event = (fixture_event){.time = notice->time, .host_time = s->host_time};
    snprintf(event->name, sizeof event->name, "%s", notice->name);
    tell(s, "", notice->name);
}

static void on_notice(void *context, const reel_notice *notice)
{
    fixture *s = context;
    switch (notice->kind) {
    case REEL_NOTICE_EVENT:
        record_event(s, notice);
        break;
    case REEL_NOTICE_OVERFLOW:
        s->dropped += notice->count;
        break;
    case REEL_NOTICE_LOOPED:
        s->seams += notice->count;
        break;
    case REEL_NOTICE_FINISHED:
        s->finishes++;
        break;
    case REEL_NOTICE_SPAWN:
    case REEL_NOTICE_DESPAWN:
        tell(s, notice->kind == REEL_NOTICE_SPAWN ? "+" : "-", notice->name);
        break;
    case REEL_NOTICE_PRE_ROLL:
    case REEL_NOTICE_POST_ROLL:
        tell(s, notice->kind == REEL_NOTICE_PRE_ROLL ? "<" : ">", "");
        break;
    default:
        ck_abort_msg("notice kind %d was not asked for", (int)notice->kind);
    }
}

void fixture_open(fixture *s, model *m, size_t event_limit)
{
    if (!m->document)
        model_build(m, NULL);
    *s = (fixture){.m = m};
    reel_animator_desc desc = reel_animator_defaults();
    desc.on_notice = on_notice;
    desc.context = s;
    if (event_limit > 0)
        desc.event_limit = event_limit;
    ASSERT_OK(reel_animator_create(&desc, &s->animator, NULL));
    must(s, reel_rig_create(s->animator, m->document, &s->rig));
}

void fixture_close(fixture *s)
{
    reel_animator_destroy(s->animator);
    free(s->events);
}

void fixture_close_with_model(fixture *s)
{
    fixture_close(s);
    model_destroy(s->m);
}

reel_player fixture_start(fixture *s, int sequence, const reel_player_desc *desc)
{
    reel_player player;
    must(s,
         reel_player_create(s->animator, s->rig, s->m->sequences[sequence].handle, desc, &player));
    return player;
}

reel_player fixture_play(fixture *s, double time, reel_ratio rate, reel_loop loop)
{
    reel_player_desc desc = reel_player_defaults();
    desc.time = ticks(time);
    desc.rate = rate;
    desc.loop = loop;
    return fixture_start(s, 0, &desc);
}

void fixture_flush(fixture *s)
{
    must(s, reel_animator_flush(s->animator, REEL_NO_BUDGET));
}

void fixture_step(fixture *s, reel_ticks step)
{
    s->host_time += step;
    must(s, reel_animator_advance(s->animator, step));
    fixture_flush(s);
}

void fixture_seek(fixture *s, reel_player player, double time)
{
    must(s, reel_player_seek(s->animator, player, ticks(time)));
    fixture_flush(s);
}

void fixture_read(const fixture *s, model_target target, model_property property, float value[4])
{
    int32_t integer = 0;
    memset(value, 0, 4 * sizeof *value);
    must(s, reel_rig_get(s->animator, s->rig, model_target_names[target],
                         model_property_names[property],
                         property == MODE ? (void *)&integer : (void *)value,
                         model_widths[property] * sizeof *value));
    if (property == MODE)
        value[0] = (float)integer;
}

float fixture_level(const fixture *s)
{
    float value[4];
    fixture_read(s, HERO, LEVEL, value);
    return value[0];
}
