/* The rules for constraints, written a second time: in doubles, on local transforms, by recursion.
 * It shares no code with the library. */
#ifndef TESTS_ANIMATOR_REFERENCE_CONSTRAINTS_H
#define TESTS_ANIMATOR_REFERENCE_CONSTRAINTS_H

#include <reel/sequence.h>

enum {
    PUPPET_NODES = 10,
    PUPPET_CONSTRAINTS = 5,
    PUPPET_SECONDS = 4
};

typedef struct triple {
    double x, y, z;
} triple;

/* It goes in a straight line from its first position and xyz angles to its second. */
typedef struct puppet_node {
    int parent; /* an earlier node, or -1 */
    triple positions[2], angles[2];
    double scale;
} puppet_node;

typedef struct puppet_constraint {
    reel_constraint_kind kind;
    int node, to, pole; /* -1 for none */
    double start, end, weight;
    bool keeps, keeps_world, has_up;
    triple axis, points[2];
} puppet_constraint;

typedef struct puppet {
    puppet_node nodes[PUPPET_NODES];
    puppet_constraint constraints[PUPPET_CONSTRAINTS];
} puppet;

/* Where a point of a node's own space is. False if the rules leave that in doubt, in a circle or
 * where a small change would make a large one. */
bool puppet_locate(const puppet *model, double time, int node, triple point, triple *located);

#endif
