#include "formats/retarget/joint_names.h"

#include <string.h>

/* Not those of <ctype.h>, which follow the locale. */
static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* "LHipJoint2" has the words L, Hip, Joint and 2. Zero at a separator. */
static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_digit(text[length]))
        length++;
    if (length > 0)
        return length;
    while (is_upper(text[length]) && (length == 0 || !is_lower(text[length + 1])))
        length++;
    for (const bool has_tail = length <= 1; has_tail && is_lower(text[length]);)
        length++;
    return length;
}

const char *reel_joint_name_local(const char *name)
{
    for (const char *mark = strpbrk(name, ":|"); mark; mark = strpbrk(name, ":|"))
        name = mark + 1;
    return name;
}

/* Takes a side off the word that the text ends with: the whole word, or the start of "lefthand". */
static void take_side(reel_joint_name *name, char *word)
{
    static const char *const sides[] = {[REEL_LEFT] = "left", [REEL_RIGHT] = "right"};
    for (reel_side side = REEL_LEFT; side <= REEL_RIGHT; side++) {
        const size_t length = word[1] ? strlen(sides[side]) : 1;
        if (strncmp(word, sides[side], length) == 0) {
            memmove(word, word + length, strlen(word + length) + 1);
            name->side = side;
            return;
        }
    }
}

reel_joint_name reel_joint_name_parse(const char *name)
{
    reel_joint_name parsed = {.side = REEL_MIDDLE};
    size_t used = 0;
    /* An importer puts "#" and a number after a name that repeats. */
    for (const char *at = reel_joint_name_local(name); *at && *at != '#';) {
        const size_t length = word_length(at);
        if (used + length >= sizeof parsed.text)
            return (reel_joint_name){.side = REEL_MIDDLE};
        char *word = parsed.text + used;
        for (size_t i = 0; i < length; i++)
            word[i] = (char)(is_upper(at[i]) ? at[i] - 'A' + 'a' : at[i]);
        word[length] = '\0';
        if (length > 0)
            take_side(&parsed, word);
        parsed.starts |= (uint64_t)(*word != '\0') << used;
        used += strlen(word);
        at += length > 0 ? length : 1;
    }
    return parsed;
}

/* The same for the text up to `end`. */
static unsigned match_up_to(const reel_joint_name *name, size_t end, const char *terms)
{
    /* Rigify has several bones for each part, and those that begin with DEF move the mesh. */
    const unsigned is_plain = strncmp(name->text, "def", 3) != 0;
    for (unsigned rank = 0; *terms; rank++, terms += strcspn(terms, " ") + 1) {
        const size_t length = strcspn(terms, " ");
        const size_t start = end - length;
        if (length > end || !(name->starts >> start & 1) ||
            memcmp(name->text + start, terms, length) != 0)
            continue;
        const unsigned words_before =
            (unsigned)__builtin_popcountll(name->starts & ((UINT64_C(1) << start) - 1));
        return 1024 * rank + 512 * is_plain + 2 * words_before;
    }
    return REEL_NO_MATCH;
}

unsigned reel_joint_name_match(const reel_joint_name *name, const char *terms)
{
    const unsigned whole = match_up_to(name, strlen(name->text), terms);
    const size_t last_word = name->starts ? 63 - (size_t)__builtin_clzll(name->starts) : 0;
    if (whole != REEL_NO_MATCH || !is_digit(name->text[last_word]))
        return whole;
    const unsigned numbered = match_up_to(name, last_word, terms);
    return numbered + (numbered != REEL_NO_MATCH);
}
