/* What a timeline says applies at a time, against the rules applied to the authored sections. */
#include "systems/authoring/publish.h"
#include "tests/document/author.h"
#include "tests/document/random_edits.h"

#include <stdlib.h>

enum {
    MOST_SECTIONS = 256
};

typedef struct authored {
    reel_section section;
    reel_section_desc desc; /* with its end resolved */
    reel_track_desc track;
    reel_property_desc property;
    size_t track_index, section_index;
    float last_weight; /* before its ramps */
    bool plays;
} authored;

/* A sequence's sections on tracks that are not muted, in order. */
typedef struct score {
    const reel_layout *layout;
    const reel_timeline *timeline;
    authored sections[MOST_SECTIONS];
    size_t count;
    uint32_t spawned_targets; /* a bit for each that has a spawn track */
} score;

static const reel_allocator heap;

static int by_order(const void *left, const void *right)
{
    const authored *a = left;
    const authored *b = right;
    if (a->track_index != b->track_index)
        return a->track_index < b->track_index ? -1 : 1;
    if (a->desc.start - a->desc.head != b->desc.start - b->desc.head)
        return a->desc.start - a->desc.head < b->desc.start - b->desc.head ? -1 : 1;
    return a->section_index < b->section_index ? -1 : 1;
}

static void read_section(reel_document *document, score *score, authored item)
{
    item.desc = reel_section_defaults();
    item.property = reel_property_defaults();
    (void)reel_section_get(document, item.section, &item.desc);
    (void)reel_property_get(document, item.track.property, &item.property);
    if (item.desc.end == REEL_SEQUENCE_END)
        item.desc.end = score->timeline->duration;
    reel_value weight = reel_value_float(item.desc.weight);
    (void)reel_channel_sample(document, reel_section_weights(document, item.section),
                              item.desc.end - item.desc.start + item.desc.head, &weight);
    item.last_weight = weight.as.floats[0];
    item.plays = item.track.kind == REEL_TRACK_SEQUENCE || item.track.kind == REEL_TRACK_CUSTOM ||
                 reel_key_count(document, reel_section_values(document, item.section)) > 0;
    if (item.desc.start <= item.desc.end)
        score->sections[score->count++] = item;
}

static void read_score(reel_document *document, score *score)
{
    const reel_sequence sequence = score->timeline->id;
    reel_track_desc desc = reel_track_defaults();
    bool any_solo = false;
    for (size_t t = 0;
         reel_track_get(document, reel_track_at(document, sequence, t), &desc) == REEL_OK; t++)
        any_solo |= desc.solo;
    for (size_t t = 0; t < reel_track_count(document, sequence); t++) {
        const reel_track track = reel_track_at(document, sequence, t);
        (void)reel_track_get(document, track, &desc);
        if (desc.muted || (any_solo && !desc.solo))
            continue;
        if (desc.kind == REEL_TRACK_SPAWN)
            score->spawned_targets |= 1U << reel_layout_target_index(score->layout, desc.target);
        for (size_t s = 0; s < reel_section_count(document, track); s++)
            read_section(document, score,
                         (authored){.section = reel_section_at(document, track, s),
                                    .track = desc,
                                    .track_index = t,
                                    .section_index = s});
    }
    qsort(score->sections, score->count, sizeof *score->sections, by_order);
}

static bool is_active(const score *score, const authored *item, reel_ticks time)
{
    return item->desc.start <= time &&
           (time < item->desc.end || (time == item->desc.end && time == score->timeline->duration));
}

static bool is_kept(const score *score, const authored *item, reel_ticks time)
{
    return item->plays && item->desc.keep && item->track.kind != REEL_TRACK_CUSTOM &&
           (item->desc.ease_out.duration == 0 || item->desc.tail > 0) && time >= item->desc.end &&
           !is_active(score, item, time);
}

static bool applies_before(const score *score, const authored *a, const authored *b,
                           reel_ticks time)
{
    const bool a_kept = is_kept(score, a, time);
    if (a_kept != is_kept(score, b, time))
        return a_kept;
    return a_kept && a->desc.end != b->desc.end ? a->desc.end < b->desc.end : a < b;
}

static bool is_hidden(const score *score, const authored *item, reel_ticks time)
{
    for (const authored *other = score->sections; other < score->sections + score->count; other++) {
        if (item->track.kind != REEL_TRACK_PROPERTY ||
            other->track.property.id != item->track.property.id || !is_kept(score, other, time) ||
            !applies_before(score, item, other, time) ||
            other->track.component != item->track.component ||
            (other->track.has_component != item->track.has_component &&
             item->property.value.count > 1) ||
            other->desc.ease_in.duration > other->desc.end - other->desc.start + other->desc.head ||
            other->desc.ease_out.duration > other->desc.tail)
            continue;
        const bool adds = other->desc.blend == REEL_BLEND_ADDITIVE ||
                          other->desc.blend == REEL_BLEND_ADDITIVE_FROM_BASE;
        if (item->property.value.type >= REEL_TYPE_INT ? other->last_weight > 0
                                                       : other->last_weight >= 1 && !adds)
            return true;
    }
    return false;
}

/* What a fade leaves of a kept section is checked by its values, in tests/semantics. */
static bool has_cross_fades(const score *score, const authored *item)
{
    for (size_t i = 0; i < score->count; i++)
        if (score->sections[i].track.cross_fade &&
            score->sections[i].track.property.id == item->track.property.id)
            return true;
    return false;
}

static bool conflict(const authored *a, const authored *b)
{
    if (a->track.kind == REEL_TRACK_CUSTOM || b->track.kind == REEL_TRACK_CUSTOM)
        return false;
    return a->track.kind == REEL_TRACK_SEQUENCE || b->track.kind == REEL_TRACK_SEQUENCE ||
           strcmp(a->property.name, b->property.name) == 0;
}

/* Aborts without the cost of a passing assertion. */
#define REQUIRE(condition) \
    ((condition) ? (void)0 : ck_abort_msg("at tick %lld: %s", (long long)time, #condition))

static const authored *find(const score *score, reel_section section, reel_ticks time)
{
    const authored *item = score->sections;
    while (item < score->sections + score->count && item->section.id != section.id)
        item++;
    REQUIRE(item < score->sections + score->count);
    return item;
}

static void check_sections(const score *score, const reel_entry_list *list, reel_ticks time,
                           bool with_hidden)
{
    const authored *answer[MOST_SECTIONS];
    bool answered[MOST_SECTIONS] = {false};
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const reel_entry *entry = list->items[i];
        if (entry->kind > REEL_ENTRY_CUSTOM ||
            (entry->group && entry->group->channels[0].first_component > 0))
            continue;
        bool any_shown = with_hidden || !entry->kept;
        for (uint32_t c = 0; c < (entry->group ? entry->group->channel_count : 1); c++) {
            const authored *item = find(
                score, entry->group ? entry->group->channels[c].section : entry->section, time);
            REQUIRE(entry->kept ? is_kept(score, item, time) : is_active(score, item, time));
            REQUIRE(entry->active_start == item->desc.start && entry->active_end == item->desc.end);
            REQUIRE(entry->weight == (item->desc.weight > 0 ? item->desc.weight : 0));
            REQUIRE(entry->blend == item->desc.blend || item->property.value.type >= REEL_TYPE_INT);
            REQUIRE(entry->ease_in == item->desc.ease_in.duration &&
                    entry->ease_out == item->desc.ease_out.duration);
            REQUIRE(!answered[item - score->sections]);
            any_shown |= !is_hidden(score, item, time) || has_cross_fades(score, item);
            answered[item - score->sections] = true;
            answer[count++] = item;
        }
        REQUIRE(any_shown);
    }
    for (size_t i = 0; i < score->count; i++) {
        const authored *item = &score->sections[i];
        if (item->plays && is_active(score, item, time))
            REQUIRE(answered[i]);
        if (is_kept(score, item, time) && !item->track.cross_fade)
            REQUIRE(answered[i] || (!with_hidden && is_hidden(score, item, time)));
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++)
            REQUIRE(!conflict(answer[i], answer[j]) ||
                    applies_before(score, answer[i], answer[j], time));
}

static void check_lifetimes(const score *score, const reel_entry_list *list, reel_ticks time)
{
    uint32_t living = 0;
    for (const authored *item = score->sections; item < score->sections + score->count; item++)
        if (item->track.kind == REEL_TRACK_SPAWN && is_active(score, item, time))
            living |= 1U << reel_layout_target_index(score->layout, item->track.target);
    uint32_t spawned = 0;
    uint32_t absent = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->kind == REEL_ENTRY_SPAWNED)
            spawned += 1U << list->items[i]->target;
        if (list->items[i]->kind == REEL_ENTRY_ABSENT)
            absent += 1U << list->items[i]->target;
    }
    REQUIRE(spawned == living && absent == (score->spawned_targets & ~living));
}

static void check_rolls(const score *score, const reel_entry_list *list, reel_ticks time)
{
    for (const authored *item = score->sections; item < score->sections + score->count; item++) {
        const bool past = time >= item->desc.end && !is_active(score, item, time);
        const bool is_cut = (past ? item->desc.tail : item->desc.head) > 0;
        const reel_ticks distance = is_cut ? 0
                                    : past ? time - item->desc.end + 1
                                           : item->desc.start - time;
        const int toward = past ? -1 : 1;
        int pre = 0;
        int post = 0;
        for (size_t i = 0; i < list->count; i++) {
            const reel_entry *entry = list->items[i];
            pre += entry->section.id == item->section.id && entry->kind == REEL_ENTRY_PRE_ROLL
                       ? entry->direction
                       : 0;
            post += entry->section.id == item->section.id && entry->kind == REEL_ENTRY_POST_ROLL
                        ? entry->direction
                        : 0;
        }
        REQUIRE(pre == (distance > 0 && distance <= item->desc.pre_roll ? toward : 0));
        REQUIRE(post == (distance > 0 && distance <= item->desc.post_roll ? -toward : 0));
    }
}

static void check_same_answer(const score *score, const reel_entry_list *list, reel_ticks time,
                              bool with_hidden, size_t page)
{
    reel_entry_list pages = {0};
    reel_span steady;
    for (uint32_t cursor = 0; cursor != REEL_NO_INDEX;) {
        const size_t before = pages.count;
        REQUIRE(reel_timeline_page(score->timeline, time, with_hidden, &cursor, page, &heap, &pages,
                                   &steady));
        REQUIRE(pages.count - before <= page);
    }
    REQUIRE(pages.count == list->count);
    for (size_t i = 0; i < list->count; i++)
        REQUIRE(pages.items[i] == list->items[i]);
    REEL_ARRAY_RELEASE(&heap, &pages);
}

static void check_time(const score *score, reel_ticks time, bool with_hidden)
{
    reel_entry_list list = {0};
    reel_span steady;
    REQUIRE(reel_timeline_at(score->timeline, time, with_hidden, &heap, &list, &steady));
    check_sections(score, &list, time, with_hidden);
    check_lifetimes(score, &list, time);
    check_rolls(score, &list, time);
    for (size_t i = 0; i < list.count; i++)
        for (size_t j = 0; j < i; j++)
            REQUIRE(list.items[i]->id != list.items[j]->id && list.items[i]->id >> 48 == 0);
    REQUIRE(0 <= steady.from && steady.from <= time && time <= steady.to &&
            steady.to <= score->timeline->duration);
    check_same_answer(score, &list, steady.from, with_hidden, 1);
    check_same_answer(score, &list, steady.to, with_hidden, 3);
    REEL_ARRAY_RELEASE(&heap, &list);
}

static void check_nested(const score *score, reel_ticks time, reel_ticks until)
{
    reel_entry_list list = {0};
    REQUIRE(reel_timeline_nested(score->timeline, (reel_span){time, until}, &heap, &list));
    size_t count = 0;
    for (const authored *item = score->sections; item < score->sections + score->count; item++) {
        if (item->track.kind != REEL_TRACK_SEQUENCE || item->desc.start > until ||
            item->desc.end < time)
            continue;
        REQUIRE(count < list.count && list.items[count]->section.id == item->section.id);
        REQUIRE(list.items[count++]->track == item->track_index);
    }
    REQUIRE(count == list.count);
    REEL_ARRAY_RELEASE(&heap, &list);
}

/* Checks at each multiple of `beat`, and at the tick before it. Returns how many sections. */
static size_t check_document(reel_document *document, reel_ticks beat)
{
    size_t sections = 0;
    const reel_revision *revision = reel_document_acquire_revision(document);
    for (uint32_t i = 0; i < revision->timeline_count; i++) {
        score *score = calloc(1, sizeof *score);
        score->layout = revision->layout;
        score->timeline = revision->timelines[i];
        read_score(document, score);
        for (reel_ticks time = 0; time <= score->timeline->duration; time += beat) {
            for (int with_hidden = 0; with_hidden < 2; with_hidden++) {
                check_time(score, time, with_hidden);
                check_time(score, time > 0 ? time - 1 : 0, with_hidden);
            }
            for (reel_ticks until = time; until <= score->timeline->duration; until += 3 * beat)
                check_nested(score, time, until);
        }
        sections += score->count;
        free(score);
    }
    reel_revision_release(revision);
    return sections;
}

TEST_LOOP(edited_documents_agree_with_brute_force, 14)
{
    test_random random = {200 + (uint64_t)iteration};
    reel_document *document = new_document(NULL);
    author_at_random(document, &random);
    size_t sections = 0;
    for (int round = 0; round < 10; round++) {
        sections += check_document(document, RANDOM_BEAT);
        for (int i = 0; i < 15; i++)
            (void)act_at_random(document, &random);
    }
    ck_assert_uint_gt(sections, 50);
    reel_document_destroy(document);
}

/* Many tracks of few names and timings, so that much can share an entry and much may not. */
TEST_LOOP(crowded_sequences_agree_with_brute_force, 14)
{
    test_random random = {(uint64_t)iteration};
    reel_document *document = new_document(NULL);
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    const reel_sequence main = add_sequence(document, "main", 40);
    const reel_sequence shot = add_sequence(document, "shot", 0);
    reel_property properties[6];
    for (size_t i = 0; i < COUNT_OF(properties); i += 2) {
        const reel_target target = add_target(document, (const char[]){(char)('a' + i), 0});
        properties[i] = add_property(document, target, "x", reel_value_float(0));
        properties[i + 1] = add_property(document, target, "y", reel_value_float(0));
    }
    const uint32_t grid = iteration % 2 == 0 ? 10 : 2;
    for (int t = 0; t < 25; t++) {
        const bool nests = test_random_chance(&random, 15);
        const reel_track track =
            nests
                ? add_track(document, main, REEL_TRACK_SEQUENCE)
                : add_property_track(document, main,
                                     properties[test_random_below(&random, COUNT_OF(properties))]);
        for (int s = 0; s < 6; s++) {
            reel_section_desc desc = reel_section_defaults();
            desc.start = grid * test_random_below(&random, 40 / grid + 1);
            desc.end = desc.start + grid * test_random_below(&random, 3);
            desc.keep = test_random_chance(&random, 50);
            desc.weight = test_random_chance(&random, 80) ? 1 : 0.5F;
            desc.sequence.id = nests ? shot.id : 0;
            reel_section section;
            ASSERT_OK(reel_section_add(document, track, &desc, &section));
            if (!nests)
                add_key(document, reel_section_values(document, section), 0, reel_value_float(1));
        }
    }
    ASSERT_OK(reel_document_commit(document));
    ck_assert_uint_eq(check_document(document, 2), 150);
    reel_document_destroy(document);
}
