/* A user's program, valid as C and as C++. It plays half of a fade from 0 to 8, which it reads from
 * a file's text where the formats are installed, and otherwise builds itself. */
#include <reel/reel.h>

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                 \
    do {                                            \
        if ((call) != REEL_OK) {                    \
            fprintf(stderr, "failed: %s\n", #call); \
            exit(EXIT_FAILURE);                     \
        }                                           \
    } while (0)

#ifdef WITH_FORMATS
#include <reel/formats.h>

static reel_document *make_document(void)
{
    static const char text[] =
        "{\"reel\": 1, \"targets\": [{\"name\": \"lamp\", \"properties\": {\"level\": 1}}],"
        " \"sequences\": [{\"name\": \"fade\", \"duration\": 1, \"tracks\": ["
        "  {\"target\": \"lamp\", \"property\": \"level\", \"sections\": ["
        "   {\"keys\": [{\"time\": 0, \"value\": 0}, {\"time\": 1, \"value\": 8}]}]}]}]}";
    reel_document *document;
    CHECK(reel_document_load_memory(text, sizeof text - 1, NULL, NULL, &document, NULL));
    return document;
}
#else
static reel_document *make_document(void)
{
    reel_document *document;
    CHECK(reel_document_create(NULL, &document, NULL));

    reel_target lamp;
    reel_target_desc target = reel_target_defaults();
    target.name = "lamp";
    CHECK(reel_target_add(document, &target, &lamp));

    reel_track_desc track = reel_track_defaults();
    reel_property_desc property = reel_property_defaults();
    property.name = "level";
    property.value = reel_value_float(1);
    CHECK(reel_property_add(document, lamp, &property, &track.property));

    reel_sequence fade;
    reel_sequence_desc sequence = reel_sequence_defaults();
    sequence.name = "fade";
    sequence.duration = REEL_TICKS_PER_SECOND;
    CHECK(reel_sequence_add(document, &sequence, &fade));

    reel_track level;
    reel_section whole;
    const reel_section_desc section = reel_section_defaults();
    CHECK(reel_track_add(document, fade, &track, &level));
    CHECK(reel_section_add(document, level, &section, &whole));
    for (int second = 0; second <= 1; second++) {
        reel_key_desc key = reel_key_defaults();
        key.time = second * REEL_TICKS_PER_SECOND;
        key.value = reel_value_float(8 * (float)second);
        CHECK(reel_key_add(document, reel_section_values(document, whole), &key, NULL));
    }
    return document;
}
#endif

int main(void)
{
    reel_document *document = make_document();
    const reel_animator_desc desc = reel_animator_defaults();
    reel_animator *animator;
    reel_rig rig;
    float level = 0;
    CHECK(reel_animator_create(&desc, &animator, NULL));
    CHECK(reel_rig_create(animator, document, &rig));
    CHECK(reel_player_create(animator, rig, reel_sequence_at(document, 0), NULL, NULL));
    CHECK(reel_animator_advance(animator, REEL_TICKS_PER_SECOND / 2));
    CHECK(reel_animator_flush(animator, REEL_NO_BUDGET));
    CHECK(reel_rig_get(animator, rig, "lamp", "level", &level, sizeof level));
    reel_animator_destroy(animator);
    reel_document_destroy(document);
    return level == 4 ? EXIT_SUCCESS : EXIT_FAILURE;
}
