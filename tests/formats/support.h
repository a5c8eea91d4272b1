/* What the tests of files share. In their JSON, an apostrophe stands for a quotation mark. */
#ifndef TESTS_FORMATS_SUPPORT_H
#define TESTS_FORMATS_SUPPORT_H

#include "tests/support/test.h"

#include <reel/animator.h>
#include <reel/formats.h>

#define SECONDS(count) ((reel_ticks)((count) * (double)REEL_TICKS_PER_SECOND))

#define EVERY_FIELD_PATH test_source_path("tests/formats/data/version-1.json")

/* Terminated. It lasts until the test ends, as does everything that these functions hand out. */
typedef struct blob {
    char *data;
    size_t size;
} blob;

void blob_add(blob *to, const void *bytes, size_t size);
__attribute__((format(printf, 2, 3))) void blob_print(blob *to, const char *format, ...);
reel_writer blob_writer(blob *to);
reel_log blob_log(blob *to);

/* Formats, and turns apostrophes into quotation marks. */
__attribute__((format(printf, 1, 2))) blob json(const char *format, ...);

/* A copy in which the first `from` has become `to`. */
blob replaced(blob text, const char *from, const char *to);

/* A .glb with `members` beside its asset and its buffer, which is `binary`. Unless they include
 * bufferViews, view 0 is the whole of it. */
blob glb(const char *members, const void *binary, size_t size);

/* A sequence file with the targets "lamp" and "box" and the sequences "main" and "inner". */
blob with_tracks(const char *tracks);

typedef struct loaded {
    reel_status status;
    reel_document *document;
    reel_error error;
    blob warnings; /* A line each. */
} loaded;

/* `desc` may be NULL. */
loaded try_load(blob file, const reel_load_desc *desc);
loaded try_load_path(const char *path, const reel_load_desc *desc);

/* These fail the test on a refusal or a warning. */
reel_document *load(blob file);
reel_document *load_path(const char *path);

/* Fails the test unless the file loads with a warning that contains `part`. */
reel_document *load_with_warning(blob file, const char *part);

void assert_refused(loaded result, reel_status status, const char *part);

/* Baked with `given`, which may be NULL. Fails the test on a refusal. `warnings` may be NULL. */
blob baked_with(reel_document *document, const reel_bake_desc *given, blob *warnings);

reel_sequence_desc sequence_desc(const reel_document *document, size_t index);

/* Where a node is, `seconds` into a sequence. */
void assert_position(reel_document *document, size_t sequence, double seconds, const char *node,
                     const float *expected, size_t count);

blob saved(const reel_document *document);

/* All that the authoring interface can tell of a document, as text that owes nothing to the
 * sequence file's writer. Floats are in hexadecimal and times in ticks. */
blob inventory(const reel_document *document);

void assert_equal_text(blob a, blob b);
void assert_equal_documents(const reel_document *a, const reel_document *b);

/* Plays a sequence to a time, and compares a float or rotation property with `expected`. */
void assert_plays(reel_document *document, size_t sequence, double seconds, const char *target,
                  const char *property, const float *expected, size_t count);

/* The same for a node's world matrix, in the first sequence. */
void assert_world(reel_document *document, double seconds, size_t node, const float expected[16]);

/* The caller destroys the animator. */
reel_animator *play_to(reel_document *document, size_t sequence, double seconds, reel_rig *rig);
void assert_near(const float *got, const float *expected, size_t count);

#define FLOATS(...) \
    (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float)

/* A path in a folder of the test's own, which is removed when the test ends. */
const char *scratch_path(const char *name);
const char *write_scratch(const char *name, blob content);
blob read_file(const char *path);

void destroy_at_exit(reel_document *document);

#endif
