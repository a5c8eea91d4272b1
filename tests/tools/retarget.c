/* Retargeting from the command line. */
#include "tests/tools/shell.h"

/* A stick whose root goes two units up in a second, and a model of one that is three times as long.
 */
#define MAKE_STICKS                                                                              \
    "echo 'HIERARCHY ROOT base { OFFSET 0 0 0 CHANNELS 1 Yposition JOINT tip { OFFSET 1 0 0 "    \
    "CHANNELS 0 End Site { OFFSET 0 0 0 } } } MOTION Frames: 2 Frame Time: 1\n0\n2' >jump.bvh; " \
    "printf '%s' '{\"reel\": 1, \"targets\": [{\"name\": \"rig:base\"}, {\"name\": \"a\\\"b\", " \
    "\"parent\": \"rig:base\", \"properties\": {\"translation\": [3, 0, 0]}}]}' >model.json; "

TEST(bones_prints_the_map_as_it_is_amended)
{
    ASSERT_PRINTS(MAKE_STICKS "reel bones model.json jump.bvh", "{\n  \"base\": \"rig:base\"\n}\n");
    ASSERT_PRINTS("reel bones model.json jump.bvh --bone base= --bone 'tip=a\"b'",
                  "{\n  \"tip\": \"a\\\"b\"\n}\n");
    ASSERT_FAILS("reel bones model.json jump.bvh --bone base=", 1, "pair some with --bone");
    ASSERT_FAILS("reel bones model.json jump.bvh --bone base=x", 2, "model.json has no node \"x\"");
    ASSERT_FAILS("reel bones model.json jump.bvh --bone base", 2, "FROM=TO");
}

TEST(convert_adds_the_clips_of_another_file)
{
    ASSERT_PRINTS(MAKE_STICKS
                  "reel convert model.json --retarget jump.bvh --bone 'tip=a\"b' -o out.json;"
                  "reel sample out.json --animation jump --at 0.5 | cut -d, -f3-",
                  "property,index,value\nrig:base/translation,0,0\nrig:base/translation,1,3\n"
                  "rig:base/translation,2,0\n");
    ASSERT_CONTAINS(shell("reel convert out.json --retarget jump.bvh -o out.glb").err, "jump#2");
    ASSERT_FAILS("reel convert model.json --retarget jump.bvh -o jump.bvh", 2, "is also the input");
    ASSERT_FAILS("reel convert model.json --onto x -o out.json", 2, "are for --retarget");
}
