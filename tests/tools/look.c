/* reel explain, plot and convert. */
#include "tests/tools/shell.h"

TEST(explain_lists_a_layers_contributors)
{
    ASSERT_PRINTS("reel explain lamp.json --at 1.5 lamp/intensity",
                  "lamp/intensity at 1.5 s of main\n\n"
                  "base 10\n"
                  "layer 0, bias 0\n"
                  "  main/tracks[0]/sections[0]\n"
                  "    local time  1.5 s into the section, 1.5 s into its sequence\n"
                  "    value       3\n"
                  "    weight      1, absolute\n"
                  "  main/tracks[0]/sections[1]\n"
                  "    local time  0.5 s into the section, 1.5 s into its sequence\n"
                  "    value       4\n"
                  "    weight      0.5, additive\n"
                  "  gives 5\n"
                  "result 5\n");
}

TEST(explain_follows_nesting_and_binds)
{
    const char *out = output_of("reel explain lamp.json --at 2.75 spare/intensity");
    ASSERT_CONTAINS(out, "layer 0, bias 100\n"
                         "  main/tracks[3]/sections[0] > flicker/tracks[0]/sections[0]\n"
                         "    local time  0.5 s");
    ASSERT_CONTAINS(out, "result 30\n");
    ASSERT_CONTAINS(output_of("reel explain lamp.json --at 1 spare/intensity"),
                    "no section is active or kept\nresult 10\n");
}

TEST(explain_takes_a_pointer_or_a_name)
{
    ASSERT_CONTAINS(output_of("reel explain slide.gltf --at 9 /nodes/1/translation"),
                    "result (2, 4, 6)");
    ASSERT_CONTAINS(output_of("reel explain slide.gltf --at 9 base/translation"),
                    "result (2, 4, 6)");
}

/* The axis runs from x = 280 to 1080, so a second of "main" is 200 wide. */
TEST(plot_puts_things_at_their_times)
{
    const char *svg = output_of("reel plot lamp.json -o -");
    ASSERT_CONTAINS(svg, "class=\"event\" d=\"M380 ");
    ASSERT_CONTAINS(svg, ">click<");
    ASSERT_CONTAINS(svg, ">additive<");
    ASSERT_CONTAINS(svg, ">flicker, \u00d72, loop<");
    ASSERT_CONTAINS(svg, ">flicker (lamp is spare)<");
    ASSERT_CONTAINS(svg, ">warm, dim<");
    ASSERT_PRINTS("reel plot lamp.json -o - | grep -A1 '\"layered\"' |"
                  "sed -n 's/.*span\" d=\"M\\([0-9]*\\) [0-9]*H\\([0-9]*\\).*/\\1 \\2/p'",
                  "480 880\n");
}

TEST(plot_zooms_in)
{
    const char *svg = output_of("reel plot lamp.json --from 1.5 --to 3.5 -o -");
    ASSERT_CONTAINS(svg, "class=\"event\" d=\"M480 ");
    ASSERT_LACKS(svg, ">click<");
    ASSERT_CONTAINS(svg, "class=\"ruler\" x=\"320.0\" y=\"76\">1.6 s<");
}

TEST(plot_draws_a_ramp_as_one_line_between_its_extremes)
{
    ASSERT_PRINTS("reel plot lamp.json --animation flicker -o - | grep -o 'scale[^<]*<' |"
                  "grep -o '>.*'",
                  ">40<\n>20<\n");
    ASSERT_PRINTS(
        "reel plot lamp.json --animation flicker -o - |"
        "sed -n 's/.*\"line c2\" d=\"M\\([0-9.]*\\) [0-9.]*L\\([0-9.]*\\) [0-9.]*\".*/\\1 \\2/p'",
        "280.0 1080.0\n");
}

TEST(plot_draws_a_rotation_in_degrees_from_its_base)
{
    /* The base and the first key are a quarter turn about x. The second adds a quarter turn about
     * y. */
    ASSERT_PRINTS("reel plot turn.json -o - | grep -oE '(scale|legend)[^<]*<' | grep -o '>.*'",
                  ">90\u00b0<\n>0\u00b0<\n>y<\n");
}

/* The margin holds 260 / 7 = 37 columns: 12, an ellipsis, and the last 24. */
TEST(plot_cuts_a_long_name_in_the_middle)
{
    ASSERT_CONTAINS(
        output_of("sed 's/\"base\"/\"Armature|mixamorig:LeftHandMiddle1\"/' slide.gltf |"
                  "reel plot /dev/stdin -o -"),
        ">Armature|mix\u2026tHandMiddle1/translation<");
}

TEST(plot_gives_a_wide_character_two_columns)
{
#define SIX_CATS "\u732b\u732b\u732b\u732b\u732b\u732b"
    ASSERT_CONTAINS(output_of("sed 's/\"base\"/\"" SIX_CATS SIX_CATS SIX_CATS "\"/' slide.gltf |"
                              "reel plot /dev/stdin -o -"),
                    ">" SIX_CATS "\u2026" SIX_CATS "/translation<");
}

TEST(plot_says_what_it_leaves_out)
{
    const char *svg = output_of("reel plot lamp.json --rows 1 -o -");
    ASSERT_CONTAINS(svg, "More tracks follow");
    ASSERT_CONTAINS(svg, "More curves follow");
    ASSERT_CONTAINS(output_of("reel plot lamp.json --animation 2 -o -"), "stay still: 1 of 1");
    svg = output_of("reel plot arm.json --animation wave --only elbow -o -");
    ASSERT_CONTAINS(svg, "elbow/rotation");
    ASSERT_LACKS(svg, "hand/scale");
}

TEST(plot_takes_a_sequence_with_no_duration)
{
    const char *svg = output_of("sed 's/\"duration\": 1,/\"duration\": 0,/' lamp.json >zero.json;"
                                "reel plot zero.json --animation flicker -o -");
    ASSERT_CONTAINS(svg, "</svg>");
    ASSERT_LACKS(svg, "nan");
}

TEST_LOOP(converting_to_a_sequence_file_loses_nothing, 3)
{
    static const char *const inputs[] = {"lamp.json", "arm.json --animation wave", "slide.gltf"};
    const shell_result result =
        shell("set -- %s; file=$1; shift; reel convert $file -o once; reel convert once -o twice;"
              "cmp once twice; reel sample $file --fps 7 $* >before; reel sample once --fps 7 $* |"
              "cmp - before",
              inputs[iteration]);
    ck_assert_msg(result.status == 0, "%s%s", result.out, result.err);
}

TEST(baking_keeps_nodes_and_frames)
{
    ASSERT_PRINTS("reel convert arm.json -o arm.GLB --fps 4; head -c 4 arm.GLB", "glTF");
    ASSERT_PRINTS("reel sample arm.GLB --at 0.75 --world | cut -d, -f3,16,17",
                  "node,m12,m13\n0,3,0\n1,3,1\n2,3,2\n");
}

TEST(convert_says_what_is_not_carried_over)
{
    ASSERT_CONTAINS(shell("reel convert lamp.json -o lamp.glb").err, "not carried over");
    ASSERT_CONTAINS(shell("reel convert slide.gltf -o slide.json").err, "meshes");
    ck_assert_str_eq(shell("reel convert lamp.json -o copy.json").err, "");
}

#define FILM                                                                                       \
    "echo '{\"reel\": 1, \"sequences\": [{\"name\": \"a\", \"duration\": 4}, {\"name\": \"film\"," \
    "\"duration\": 3, \"tracks\": [{\"events\": []}, {\"sections\": [{\"sequence\": \"a\","        \
    "\"start\": 1, \"speed\": 0.5}, {\"sequence\": \"a\", \"end\": 1, \"offset\": 2}]}]},"         \
    "{\"name\": \"spare\", \"duration\": 1}]}' >film.json;"

TEST(shots_are_listed_by_start)
{
    ASSERT_PRINTS(FILM "reel shots film.json --animation film",
                  "track,name,start,end,offset,speed,ease_in,ease_out,weight,sequence\n"
                  "0,a,0,1,2,1,0,0,1,a\n0,a,1,3,0,0.5,0,0,1,a\n");
}

TEST(a_cut_goes_out_is_changed_and_is_conformed_in_place)
{
    ASSERT_PRINTS(FILM "reel convert film.json --animation film -o cut.otio;"
                       "sed 's/\"value\": 24}/\"value\": 12}/' cut.otio >new.otio;"
                       "reel convert film.json --conform new.otio -o film.json;"
                       "reel shots film.json --animation film | cut -d, -f2-4",
                  "name,start,end\na,0,0.5\na,0.5,2.5\n");
    ASSERT_FAILS("reel convert film.json --conform new.otio -o new.otio", 2,
                 "a file that the input needs");
    ASSERT_FAILS("reel convert film.json --conform lamp.json -o x.json", 1,
                 "only an OpenTimelineIO");
}

TEST(one_animation_can_be_saved_with_those_that_it_plays)
{
    ASSERT_PRINTS(FILM
                  "reel convert film.json --animation film -o - | grep '\"name\"' | tr -d ' \"'",
                  "name:film,\nname:a,\n");
    ASSERT_FAILS("reel convert film.json --animation film -o film.json", 2, "is also the input");
}

TEST_LOOP(a_range_is_baked_from_zero, 2)
{
    const shell_result result =
        shell("reel convert slide.gltf --from 0.5 --to 0.75 --fps 4 -o a.%s;"
              "reel sample a.* --fps 4 --world --names | grep base, | cut -d, -f2,16",
              iteration ? "bvh" : "glb");
    ck_assert_str_eq(result.out, "0,1\n0.25,1.5\n");
}
