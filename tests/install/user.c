/* A user's program, valid as C and as C++: it plays an empty frame and, if it can, reads a file. */
#include <reel/base.h>

int main(void)
{
    return 0;
}
