/* Which properties a sequence animates, through its sub-sequences and their binds. Each sequence is
 * worked out once, however many paths lead to it. */
#include "tools/scene/scene.h"

#include <stdlib.h>

/* Property ids. Once settled they are sorted, and each is there once. */
typedef struct id_set {
    uint32_t *ids;
    size_t count, capacity;
} id_set;

typedef struct summary {
    uint32_t id; /* The sequence's. It comes first, for compare_ids. */
    bool is_known;
    const struct summary *merged_into; /* The last sequence to take it without binds. */
    id_set properties;
} summary;

typedef struct search {
    const scene *scene;
    summary *summaries; /* Sorted by id. */
    size_t count;
} search;

static int compare_ids(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void settle(id_set *set)
{
    if (set->count == 0)
        return;
    qsort(set->ids, set->count, sizeof *set->ids, compare_ids);
    size_t kept = 1;
    for (size_t i = 1; i < set->count; i++) {
        if (set->ids[i] != set->ids[kept - 1])
            set->ids[kept++] = set->ids[i];
    }
    set->count = kept;
}

static void add(id_set *set, reel_property property)
{
    if (set->count == set->capacity) {
        settle(set);
        set->capacity = 2 * set->count + 16;
        set->ids = reallocate(set->ids, set->capacity, sizeof *set->ids);
    }
    set->ids[set->count++] = property.id;
}

static bool contains(const id_set *set, reel_property property)
{
    return set->count > 0 &&
           bsearch(&property.id, set->ids, set->count, sizeof *set->ids, compare_ids);
}

/* Zero if the outer target has no property of that name. */
static reel_property through_binds(const scene *scene, const reel_section_desc *section,
                                   reel_property inner)
{
    const reel_target target = reel_property_target(scene->document, inner);
    for (size_t i = 0; i < section->bind_count; i++) {
        if (section->binds[i].inner.id == target.id)
            return reel_property_find(scene->document, section->binds[i].outer,
                                      property_of(scene, inner).name);
    }
    return inner;
}

static void add_constrained(const scene *scene, const reel_track_desc *track, id_set *set)
{
    const reel_document *document = scene->document;
    reel_target node = track->target;
    if (track->constraint == REEL_CONSTRAINT_REACH) {
        node = target_of(scene, node).parent;
        add(set, reel_property_find(document, target_of(scene, node).parent, "rotation"));
    } else if (track->constraint != REEL_CONSTRAINT_AIM) {
        add(set, reel_property_find(document, node, "translation"));
        add(set, reel_property_find(document, node, "scale"));
    }
    add(set, reel_property_find(document, node, "rotation"));
}

static summary *summarize(const search *search, reel_sequence sequence);

static void add_sub_sequences(const search *search, reel_track track, summary *outer)
{
    const reel_document *document = search->scene->document;
    for (size_t s = 0; s < reel_section_count(document, track); s++) {
        const reel_section_desc section =
            section_of(search->scene, reel_section_at(document, track, s));
        summary *inner = summarize(search, section.sequence);
        if (section.bind_count == 0) {
            if (inner->merged_into == outer)
                continue;
            inner->merged_into = outer;
        }
        for (size_t i = 0; i < inner->properties.count; i++) {
            const reel_property property = {inner->properties.ids[i]};
            add(&outer->properties, through_binds(search->scene, &section, property));
        }
    }
}

static summary *summarize(const search *search, reel_sequence sequence)
{
    summary *found =
        bsearch(&sequence.id, search->summaries, search->count, sizeof *found, compare_ids);
    if (found->is_known)
        return found;
    const reel_document *document = search->scene->document;
    for (size_t t = 0; t < reel_track_count(document, sequence); t++) {
        const reel_track track = reel_track_at(document, sequence, t);
        const reel_track_desc desc = track_of(search->scene, track);
        if (desc.kind == REEL_TRACK_PROPERTY)
            add(&found->properties, desc.property);
        else if (desc.kind == REEL_TRACK_CONSTRAINT)
            add_constrained(search->scene, &desc, &found->properties);
        else if (desc.kind == REEL_TRACK_SEQUENCE)
            add_sub_sequences(search, track, found);
    }
    settle(&found->properties);
    found->is_known = true;
    return found;
}

const scene_property **scene_animated(const scene *scene, reel_sequence sequence)
{
    const size_t count = reel_sequence_count(scene->document);
    const search search = {scene, allocate(count, sizeof(summary)), count};
    for (size_t i = 0; i < count; i++)
        search.summaries[i].id = reel_sequence_at(scene->document, i).id;
    qsort(search.summaries, count, sizeof(summary), compare_ids);

    const id_set *animated = &summarize(&search, sequence)->properties;
    const scene_property **list = allocate(animated->count + 1, sizeof *list);
    for (size_t i = 0, used = 0; i < scene->property_count; i++) {
        if (contains(animated, scene->properties[i].handle))
            list[used++] = &scene->properties[i];
    }
    for (size_t i = 0; i < count; i++)
        free(search.summaries[i].properties.ids);
    free(search.summaries);
    return list;
}
