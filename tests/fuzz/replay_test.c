/* Runs the harness on its seeds, among which is every input that once broke it. */
#include "tests/fuzz/harness.h"
#include "tests/support/test.h"

#include <glob.h>
#include <stdio.h>

TEST(every_seed_keeps_the_promises)
{
    glob_t found;
    ck_assert_int_eq(glob(test_source_path("tests/fuzz/seeds/*/*"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        static uint8_t bytes[1 << 16];
        FILE *file = fopen(found.gl_pathv[i], "rb");
        ck_assert_ptr_nonnull(file);
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        ck_assert(feof(file) && fclose(file) == 0);
        ck_assert_int_eq(LLVMFuzzerTestOneInput(bytes, size), 0);
    }
    globfree(&found);
}
