/* Reading the names that rigging tools give joints. */
#ifndef REEL_FORMATS_RETARGET_JOINT_NAMES_H
#define REEL_FORMATS_RETARGET_JOINT_NAMES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum reel_side {
    REEL_LEFT,
    REEL_RIGHT,
    REEL_MIDDLE
} reel_side;

/* A name in lower case, without its namespace, its separators and its side. So "DEF-upper_arm.L"
 * is "defupperarm", in three words. A number is a word. */
typedef struct reel_joint_name {
    char text[64];
    uint64_t starts; /* a bit for the first letter of each word */
    reel_side side;
} reel_joint_name;

reel_joint_name reel_joint_name_parse(const char *name);

enum {
    REEL_NO_MATCH = 1 << 20
};

/* How well a name ends in one of some terms; less is better. The terms are in order of preference,
 * with a space after each. Words before the term, and a number after it, only make it worse. */
unsigned reel_joint_name_match(const reel_joint_name *name, const char *terms);

/* What follows a name's namespace, as "Hips" does in "mixamorig:Hips". */
const char *reel_joint_name_local(const char *name);

#endif
