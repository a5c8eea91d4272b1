/* Parses BVH. Keywords may be in any case, and lines may end in any way. */
#include "formats/bvh/parse.h"

#include "formats/io/text.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    LONGEST_NUMBER = 100,
    EXACT_DIGITS =
        15 /* So many make an integer that a double holds, as it does 10 to that power. */
};

typedef struct parser {
    const reel_place *file;
    const unsigned char *at, *end;
    size_t line;
    reel_bvh bvh;
} parser;

static bool is_line_end(unsigned char byte)
{
    return byte == '\n' || byte == '\r';
}

static bool is_blank(unsigned char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_digit(unsigned char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Says whether the line has more. */
static bool skip_blanks(parser *self)
{
    while (self->at < self->end && is_blank(*self->at))
        self->at++;
    return self->at < self->end && !is_line_end(*self->at);
}

/* Says whether the file has more. */
static bool skip_space(parser *self)
{
    while (!skip_blanks(self) && self->at < self->end) {
        const bool is_pair = *self->at == '\r' && self->at + 1 < self->end && self->at[1] == '\n';
        self->at += 1 + is_pair;
        self->line += self->at < self->end;
    }
    return self->at < self->end;
}

static size_t word_length(const parser *self)
{
    const unsigned char *end = self->at;
    while (end < self->end && !is_blank(*end) && !is_line_end(*end) &&
           (end == self->at || (*end != '{' && *end != '}')))
        end++;
    return (size_t)(end - self->at);
}

static void refuse_word(parser *self, const char *wanted)
{
    const size_t length = skip_space(self) ? word_length(self) : 0;
    if (self->at + length == self->end)
        REEL_MALFORMED(self->file, "line %zu: the file is cut short, where %s should be",
                       self->line, wanted);
    else
        REEL_MALFORMED(
            self->file, "line %zu: expected %s, not \"%.*s\"%s", self->line, wanted,
            length < 40 ? (int)length : 40, (const char *)self->at,
            memchr(self->at, ',', length) ? " (numbers have a decimal point, and no commas)" : "");
}

/* Moves past a keyword if it comes next, and past any colon after it. */
static bool accept(parser *self, const char *keyword)
{
    const size_t length = strlen(keyword);
    if (!skip_space(self) ||
        !reel_text_starts_with((reel_bytes){self->at, (size_t)(self->end - self->at)}, keyword) ||
        (length > 1 && self->at + length < self->end && isalnum(self->at[length])))
        return false;
    self->at += length;
    if (skip_blanks(self) && *self->at == ':' && length > 1)
        self->at++;
    return true;
}

static void expect(parser *self, const char *keyword)
{
    if (reel_ok(self->file) && !accept(self, keyword))
        refuse_word(self, keyword);
}

static double read_any_number(parser *self)
{
    char word[LONGEST_NUMBER + 1] = "";
    const size_t length = word_length(self);
    if (length <= LONGEST_NUMBER)
        memcpy(word, self->at, length);
    char *end;
    const double number = strtod(word, &end);
    if (length == 0 || (size_t)(end - word) != length || !(fabs(number) <= FLT_MAX)) {
        refuse_word(self, "a finite number");
        return 0;
    }
    self->at += length;
    return number;
}

/* Nearly all of a file is plain decimals. One exact division gives what strtod would, several times
 * as fast. */
static double read_number(parser *self)
{
    static const double tens[EXACT_DIGITS + 1] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const bool is_negative = self->at < self->end && *self->at == '-';
    const unsigned char *at = self->at + is_negative;
    uint64_t whole = 0;
    size_t digits = 0, decimals = 0;
    for (; at < self->end && is_digit(*at); at++, digits++)
        whole = whole * 10 + (*at & 0xFU);
    if (at < self->end && *at == '.')
        for (at++; at < self->end && is_digit(*at); at++, decimals++)
            whole = whole * 10 + (*at & 0xFU);
    digits += decimals;
    if (digits == 0 || digits > EXACT_DIGITS ||
        (at < self->end && !is_blank(*at) && !is_line_end(*at)))
        return read_any_number(self);
    self->at = at;
    const double size = (double)(int64_t)whole / tens[decimals];
    return is_negative ? -size : size;
}

static double next_number(parser *self)
{
    skip_space(self);
    return reel_ok(self->file) ? read_number(self) : 0;
}

static size_t next_count(parser *self, const char *what, double most)
{
    const double count = next_number(self);
    if (count >= 0 && count <= most && count == floor(count))
        return (size_t)count;
    REEL_MALFORMED(self->file, "line %zu: %g is not a possible number of %s", self->line, count,
                   what);
    return 0;
}

/* The rest of the line, up to any brace: a name may have spaces. */
static const char *read_name(parser *self)
{
    skip_blanks(self);
    const unsigned char *start = self->at;
    while (self->at < self->end && !is_line_end(*self->at) && *self->at != '{')
        self->at++;
    size_t length = (size_t)(self->at - start);
    while (length > 0 && is_blank(start[length - 1]))
        length--;
    return reel_text_name(self->file, (const char *)start, length);
}

static void read_channel(parser *self, reel_bvh_joint *joint)
{
    static const char *const names[REEL_TRS_PARTS][3] = {{"Xposition", "Yposition", "Zposition"},
                                                         {"Xrotation", "Yrotation", "Zrotation"},
                                                         {"Xscale", "Yscale", "Zscale"}};
    for (size_t i = 0; i < 3 * REEL_TRS_PARTS; i++) {
        if (!accept(self, names[i / 3][i % 3]))
            continue;
        if (joint->columns[i / 3][i % 3])
            REEL_MALFORMED(self->file, "line %zu: the joint has %s twice", self->line,
                           names[i / 3][i % 3]);
        joint->columns[i / 3][i % 3] = ++self->bvh.column_count;
        return;
    }
    refuse_word(self, "a channel such as Xposition or Zrotation");
}

/* Yields the new joint's index. */
static size_t open_joint(parser *self, size_t parent, bool is_end_site)
{
    const char *name = read_name(self);
    const reel_bvh_joint joint = {.name = is_end_site ? NULL : name, .parent = parent};
    expect(self, "{");
    if (reel_claim_decoded(self->file, 1, sizeof joint))
        reel_allocated(self->file,
                       REEL_ARRAY_PUSH(&self->file->loader->allocator, &self->bvh.joints, joint));
    return self->bvh.joints.count - 1;
}

/* Reads one thing inside a joint's braces, and yields the joint that is open after it. */
static size_t read_in_joint(parser *self, size_t index)
{
    reel_bvh_joint *joint = &self->bvh.joints.items[index];
    if (accept(self, "}"))
        return joint->parent;
    if (accept(self, "OFFSET")) {
        for (size_t axis = 0; axis < 3; axis++)
            joint->offset[axis] = (float)next_number(self);
    } else if (accept(self, "CHANNELS")) {
        for (size_t left = next_count(self, "channels", 9); left > 0 && reel_ok(self->file); left--)
            read_channel(self, joint);
    } else if (joint->name && accept(self, "JOINT")) {
        return open_joint(self, index, false);
    } else if (joint->name && (accept(self, "End") || accept(self, "EndSite"))) {
        return open_joint(self, index, true);
    } else {
        refuse_word(self, "OFFSET, CHANNELS, JOINT, End Site or }");
    }
    return index;
}

static void read_hierarchy(parser *self)
{
    accept(self, "HIERARCHY");
    expect(self, "ROOT");
    do {
        for (size_t open = open_joint(self, SIZE_MAX, false);
             open != SIZE_MAX && reel_ok(self->file);)
            open = read_in_joint(self, open);
        accept(self, "HIERARCHY"); /* Some files repeat it for each root. */
    } while (reel_ok(self->file) && accept(self, "ROOT"));
}

static void read_row(parser *self)
{
    reel_bvh *bvh = &self->bvh;
    const size_t line = self->line;
    size_t count = 0;
    for (; skip_blanks(self) && reel_ok(self->file); count++) {
        const float value = (float)read_number(self);
        if (count < bvh->column_count)
            bvh->values[count * bvh->column_room + bvh->frame_count] = value;
    }
    if (count < bvh->column_count && !skip_space(self))
        REEL_MALFORMED(self->file,
                       "line %zu: the file is cut short: its last frame has %zu of %zu values",
                       line, count, bvh->column_count);
    else if (count != bvh->column_count)
        REEL_MALFORMED(self->file,
                       "line %zu: the frame has %zu values, and the joints have %zu channels", line,
                       count, bvh->column_count);
    bvh->frame_count++;
}

static size_t count_bytes(const parser *self, char wanted)
{
    size_t count = 0;
    for (const unsigned char *at = self->at; (at = memchr(at, wanted, (size_t)(self->end - at)));
         at++)
        count += wanted == '\n' || at + 1 == self->end || at[1] != '\n';
    return count;
}

/* The stated count may be false. A row takes a line, and two bytes or more for each value. */
static size_t count_rows_at_most(const parser *self)
{
    const size_t lines = count_bytes(self, '\n') + count_bytes(self, '\r') + 1;
    const size_t fitting =
        (size_t)(self->end - self->at) / (2 * self->bvh.column_count + !self->bvh.column_count) + 2;
    return lines < fitting ? lines : fitting;
}

static void read_motion(parser *self)
{
    reel_bvh *bvh = &self->bvh;
    expect(self, "MOTION");
    expect(self, "Frames");
    const size_t stated = next_count(self, "frames", UINT32_MAX);
    expect(self, "Frame");
    expect(self, "Time");
    bvh->frame_time = next_number(self);
    const size_t time_line = self->line;

    bvh->column_room = count_rows_at_most(self);
    bvh->values = reel_scratch(self->file, bvh->column_room, bvh->column_count * sizeof(float));
    while (reel_ok(self->file) && skip_space(self))
        read_row(self);
    if (bvh->frame_time <= 0 && bvh->frame_count > 1)
        REEL_MALFORMED(self->file, "line %zu: the frame time must be above zero", time_line);
    if (bvh->column_count == 0 || bvh->frame_count == stated)
        return;
    if (bvh->frame_count < stated && (bvh->frame_count == 0 || !is_line_end(self->end[-1])) &&
        (bvh->frame_count + 1 < stated || bvh->frame_count == 0))
        REEL_MALFORMED(self->file, "line %zu: the file is cut short: it has %zu of %zu frames",
                       self->line, bvh->frame_count, stated);
    reel_warn(self->file, "it states %zu frames and has %zu, which are used", stated,
              bvh->frame_count);
}

reel_bvh reel_bvh_parse(const reel_place *file, reel_bytes text)
{
    parser self = {.file = file, .at = text.data, .end = text.data + text.size, .line = 1};
    read_hierarchy(&self);
    read_motion(&self);
    return self.bvh;
}
