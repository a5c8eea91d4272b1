/* reel sample. In lamp.json the intensity is 2t, and 2 more from 1 s until 3 s. */
#include "tests/tools/shell.h"

#include <stdlib.h>

TEST(prints_what_is_animated_through_binds_and_nothing_else)
{
    ASSERT_PRINTS("reel sample lamp.json --at 2.25,0.5", "animation,time,property,index,value\n"
                                                         "0,2.25,lamp/intensity,0,6.5\n"
                                                         "0,2.25,lamp/on,0,1\n"
                                                         "0,2.25,lamp/mode,0,\"warm, dim\"\n"
                                                         "0,2.25,spare/intensity,0,30\n"
                                                         "0,0.5,lamp/intensity,0,1\n"
                                                         "0,0.5,lamp/on,0,0\n"
                                                         "0,0.5,lamp/mode,0,idle\n"
                                                         "0,0.5,spare/intensity,0,10\n");
}

TEST(times_are_clamped_but_printed_as_asked)
{
    ASSERT_PRINTS("reel sample lamp.json --animation flicker --at -3,1e300 | tail -n +2",
                  "1,-3,lamp/intensity,0,20\n1,1e+300,lamp/intensity,0,40\n");
}

TEST(times_may_be_frames_or_timecode)
{
    ASSERT_PRINTS("reel sample lamp.json --animation 1 --at 6f,00:00:00:12 | cut -d, -f2,5",
                  "time,value\n0.25,25\n0.5,30\n");
}

TEST(frames_default_to_the_whole_animation_with_its_end)
{
    ASSERT_PRINTS("reel sample lamp.json --animation 1 --fps 2 | cut -d, -f2,5",
                  "time,value\n0,20\n0.5,30\n1,40\n");
}

TEST(a_range_leaves_out_its_end)
{
    ASSERT_PRINTS("reel sample lamp.json --animation 1 --fps 8/2 --frames -1:2 | cut -d, -f2,5",
                  "time,value\n-0.25,20\n0,20\n0.25,25\n");
}

TEST(ranges_from_separate_processes_join_into_one)
{
    ASSERT_PRINTS(
        "part() { reel sample arm.json --animation wave --world --fps 30000/1001"
        " --frames $1 | tail -n +2; };"
        "part 0:50 >whole; (part 0:17; part 17:18; part 18:50) | cmp - whole; wc -l <whole",
        "150\n");
}

TEST(floats_read_back_exactly_in_any_locale)
{
    const char *out =
        output_of("LC_ALL=de_DE.UTF-8 reel sample lamp.json --animation take:2 --at 0 |"
                  "tail -n +2 | cut -d, -f5-");
    char *rest;
    ck_assert(strtof(out, &rest) == 0.1F);
    ck_assert(strtof(rest, &rest) == 16777215.0F);
    ck_assert(strtof(rest, &rest) == 1.00000012F);
}

TEST(gltf_properties_are_pointers)
{
    ASSERT_PRINTS("reel sample slide.gltf --at 0.5 | tail -n +2",
                  "0,0.5,/nodes/1/translation,0,1\n"
                  "0,0.5,/nodes/1/translation,1,2\n"
                  "0,0.5,/nodes/1/translation,2,3\n");
}

TEST(world_matrices_are_in_the_files_order_and_column_major)
{
    ASSERT_PRINTS("reel sample slide.gltf --at 0.5 --world",
                  "animation,time,node,m0,m1,m2,m3,m4,m5,m6,m7,m8,m9,m10,m11,m12,m13,m14,m15\n"
                  "0,0.5,0,1,0,0,0,0,1,0,0,0,0,1,0,1,2,4,1\n"
                  "0,0.5,1,1,0,0,0,0,1,0,0,0,0,1,0,1,2,3,1\n");
}

TEST(nodes_can_go_by_name)
{
    ASSERT_PRINTS("reel sample slide.gltf --at 0 --world | cut -d, -f3", "node\n0\n1\n");
    ASSERT_PRINTS("reel sample slide.gltf --at 0 --world --names | cut -d, -f3",
                  "node\ntip\nbase\n");
    ASSERT_FAILS("reel sample slide.gltf --at 0 --names", 2, "--world");
}
