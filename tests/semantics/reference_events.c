/* The library maps a step down the tree. This goes the other way: it lists every occurrence of
 * every key, maps each up, and sorts once at the top. */
#include "tests/semantics/reference.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

/* In ticks. Times of a model that differ at all differ by far more. */
static const double slack = 1e-3;

/* A sub-sequence section, or the player. */
typedef struct window {
    int sequence;
    double start, end, offset, speed;
    reel_loop loop;
    bool closes;
} window;

static void list_sequence(const model *m, int index, int direction, reference_events *list);

/* Adds the part of an occurrence that lies in [low, high], if any does. */
static void add_within(reference_events *list, reference_event event, double low, double high)
{
    if (fmax(event.enter, event.leave) < low - slack ||
        fmin(event.enter, event.leave) > high + slack)
        return;
    if (event.enter < low - slack || event.enter > high + slack)
        event.carried_over = false;
    event.enter = fmin(fmax(event.enter, low), high);
    event.leave = fmin(fmax(event.leave, low), high);
    if ((list->count & (list->count + 1)) == 0) {
        reference_event *grown = realloc(list->items, 2 * (list->count + 1) * sizeof event);
        if (!grown)
            abort();
        list->items = grown;
    }
    list->items[list->count++] = event;
}

static void list_standstill(const model *m, const window *w, int direction, double low, double high,
                            reference_events *list)
{
    const double duration = (double)ticks(m->sequences[w->sequence].duration);
    double time = fmin(fmax(w->offset, 0), duration);
    if (w->loop == REEL_LOOP_REPEAT)
        time = w->offset - duration * floor(w->offset / duration);
    if (w->loop == REEL_LOOP_PING_PONG)
        time = fabs(remainder(w->offset, 2 * duration));
    reference_events inner = {0};
    list_sequence(m, w->sequence, direction, &inner);
    for (size_t i = 0; i < inner.count; i++) {
        const reference_event *e = &inner.items[i];
        const reference_event whole = {e->name, direction > 0 ? w->start : w->end,
                                       direction > 0 ? w->end : w->start, false};
        if (e->carried_over && fabs(e->enter - time) < slack)
            continue;
        if (fmin(e->enter, e->leave) < time + slack && fmax(e->enter, e->leave) > time - slack)
            add_within(list, whole, low, high);
    }
    free(inner.items);
}

static void list_window(const model *m, const window *w, int direction, double low, double high,
                        reference_events *list)
{
    if (w->start > high || w->end < low)
        return;
    low = fmax(low, w->start);
    high = fmin(high, w->end);
    if (w->speed == 0) {
        list_standstill(m, w, direction, low, high, list);
        return;
    }
    const double duration = (double)ticks(m->sequences[w->sequence].duration);
    const double reach = w->offset + (w->end - w->start) * w->speed;
    const double beyond = w->closes ? reach : reach + w->speed * slack;
    const int sense = w->speed > 0 ? direction : -direction;
    const bool loops = w->loop != REEL_LOOP_NONE;
    const int lowest = loops ? (int)floor(fmin(w->offset, beyond) / duration) : 0;
    const int highest = loops ? (int)ceil(fmax(w->offset, beyond) / duration) - 1 : 0;
    for (int n = 0; n <= highest - lowest; n++) {
        const int pass = sense > 0 ? lowest + n : highest - n;
        const int turn = w->loop == REEL_LOOP_PING_PONG && pass % 2 != 0 ? -1 : 1;
        const double zero = (turn > 0 ? pass : pass + 1) * duration;
        reference_events inner = {0};
        list_sequence(m, w->sequence, sense * turn, &inner);
        for (size_t i = 0; i < inner.count; i++) {
            reference_event e = inner.items[i];
            const bool on_turn = fabs(e.enter - (sense * turn > 0 ? 0 : duration)) < slack;
            e.enter = w->start + (zero + turn * e.enter - w->offset) / w->speed;
            e.leave = w->start + (zero + turn * e.leave - w->offset) / w->speed;
            e.carried_over |= w->loop == REEL_LOOP_PING_PONG && n > 0 && on_turn;
            add_within(list, e, low, high);
        }
        free(inner.items);
    }
}

static void list_sequence(const model *m, int index, int direction, reference_events *list)
{
    const model_sequence *sequence = &m->sequences[index];
    const double duration = (double)ticks(sequence->duration);
    for (const model_track *t = sequence->tracks; t < sequence->tracks + sequence->count; t++) {
        for (const model_key *key = t->events.keys; key < t->events.keys + t->events.count; key++) {
            const double time = (double)ticks(key->time);
            add_within(list, (reference_event){key->name, time, time, false}, 0, duration);
        }
        bool listed[MODEL_SECTIONS] = {false};
        for (int n = 0; n < t->count && t->kind == REEL_TRACK_SEQUENCE; n++) {
            const model_section *next = NULL;
            for (int i = 0; i < t->count; i++)
                if (!listed[i] && (!next || t->sections[i].start < next->start))
                    next = &t->sections[i];
            listed[next - t->sections] = true;
            const window w = {next->sequence,
                              (double)ticks(next->start),
                              (double)ticks(next->end),
                              (double)ticks(next->offset),
                              (double)next->desc.speed.numerator / next->desc.speed.denominator,
                              next->desc.loop,
                              true};
            list_window(m, &w, direction, 0, duration, list);
        }
    }
}

reference_events reference_play(const model *m, reel_ticks start, reel_ratio rate, reel_loop loop,
                                reel_ticks length)
{
    const window player = {
        0,    0,    (double)length, (double)start, (double)rate.numerator / rate.denominator,
        loop, false};
    reference_events list = {0};
    list_window(m, &player, 1, 0, (double)length, &list);
    const size_t listed = list.count;
    list.count = 0;
    for (size_t i = 0; i < listed; i++) {
        const reference_event moved = list.items[i];
        if (moved.carried_over)
            continue;
        size_t place = list.count++;
        for (; place > 0 && list.items[place - 1].enter > moved.enter + slack; place--)
            list.items[place] = list.items[place - 1];
        list.items[place] = moved;
    }
    return list;
}
