/* Key reduction in world space, against the arithmetic of a flat chain of bones. */
#include "tests/formats/support.h"

#include <math.h>

enum {
    JOINTS = 4,
    FRAMES = 120
};

static double degrees_at(int joint, int frame)
{
    return 25 * sin(frame / 30.0 + joint);
}

TEST(the_tip_of_a_reduced_chain_stays_within_the_tolerance_on_every_frame)
{
    blob text = {0};
    blob_print(&text, "HIERARCHY\n");
    for (int joint = 0; joint < JOINTS; joint++)
        blob_print(&text, "%s j%d { OFFSET %d 0 0 CHANNELS 3 Zrotation Xrotation Yrotation\n",
                   joint ? "JOINT" : "ROOT", joint, joint > 0);
    blob_print(&text, "}}}}\nMOTION\nFrames: %d\nFrame Time: 0.04\n", FRAMES);
    for (int i = 0; i < FRAMES * JOINTS; i++)
        blob_print(&text, "%.6f 0 0%c", degrees_at(i % JOINTS, i / JOINTS),
                   (i + 1) % JOINTS ? ' ' : '\n');
    reel_document *document = load(replaced(text, "}}}}", "}\n}\n}\n}"));
    const reel_sequence clip = reel_sequence_at(document, 0);
    ASSERT_STATUS(reel_sequence_reduce(document, clip, 0, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_OK(reel_sequence_reduce(document, clip, 0.01, NULL));
    ck_assert_uint_eq(reel_document_undo_count(document), 1);

    size_t keys = 0;
    for (size_t i = 0; i < reel_track_count(document, clip); i++) {
        const reel_section section = reel_section_at(document, reel_track_at(document, clip, i), 0);
        keys += reel_key_count(document, reel_section_values(document, section));
    }
    ck_assert_uint_le(keys, FRAMES * JOINTS / 4);
    for (int frame = 0; frame < FRAMES; frame++) {
        double angle = 0, x = 0, y = 0;
        for (int joint = 0; joint + 1 < JOINTS; joint++) {
            angle += degrees_at(joint, frame) * M_PI / 180;
            x += cos(angle);
            y += sin(angle);
        }
        reel_rig rig;
        reel_animator *animator = play_to(document, 0, frame / 25.0, &rig);
        const float *tip = &reel_rig_matrices(animator, rig, NULL)[JOINTS - 1].m[12];
        ck_assert_double_le(hypot(tip[0] - x, tip[1] - y), 0.01 + 1e-5);
        reel_animator_destroy(animator);
    }
}
