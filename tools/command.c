/* Parsing a subcommand's arguments, and printing its help. */
#include "tools/command.h"

#include "tools/support/parse.h"

#include <getopt.h>

/* getopt_long returns this plus the option's index. */
enum {
    FIRST_OPTION = 256
};

/* What every command takes, after its own options. */
static const command_option common_options[] = {
    {"allow", "FOLDER", "let the file name others in this folder too"},
    {"limit", "NAME=N", "set a limit on loading, as max_file_bytes=8G"},
};

enum {
    COMMON_OPTIONS = sizeof common_options / sizeof *common_options
};

static size_t count_options(const command *command)
{
    size_t count = 0;
    while (count < MAX_OPTIONS && command->options[count].name)
        count++;
    return count + COMMON_OPTIONS;
}

static const command_option *option_at(const command *command, size_t index)
{
    const size_t own = count_options(command) - COMMON_OPTIONS;
    return index < own ? &command->options[index] : &common_options[index - own];
}

static bool is_output(const command_option *option)
{
    return strcmp(option->name, "output") == 0;
}

static outcome refuse_option(const command *command, int code, const char *word)
{
    const char letter[] = {'-', (char)optopt, '\0'};
    if (code == ':')
        return FAIL(BAD_CALL, "%s needs a value", word);
    if (optopt >= FIRST_OPTION)
        return FAIL(BAD_CALL, "--%s takes no value",
                    option_at(command, (size_t)(optopt - FIRST_OPTION))->name);
    return FAIL(BAD_CALL, "%s has no option %s", command->name, optopt ? letter : word);
}

outcome command_parse(const command *command, int count, char **words, arguments *given)
{
    struct option table[MAX_OPTIONS + COMMON_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    const char *letters = ":h";
    for (size_t i = 0; i < count_options(command); i++) {
        const command_option *option = option_at(command, i);
        table[i + 1] =
            (struct option){option->name, option->value != NULL, NULL, FIRST_OPTION + (int)i};
        if (is_output(option))
            letters = ":ho:";
    }

    *given = (arguments){.options = allocate((size_t)count, sizeof(given_option))};
    for (int code; (code = getopt_long(count, words, letters, table, NULL)) != -1;) {
        if (code == '?' || code == ':')
            return refuse_option(command, code, words[optind - 1]);
        if (code == 'h') {
            given->wants_help = true;
            return SUCCESS;
        }
        const char *name =
            code == 'o' ? "output" : option_at(command, (size_t)(code - FIRST_OPTION))->name;
        given->options[given->option_count++] = (given_option){name, optarg ? optarg : ""};
    }
    given->operands = words + optind;
    if (count - optind != command->operand_count)
        return FAIL(BAD_CALL, "usage: reel %s %s", command->name, command->usage);
    return SUCCESS;
}

void command_print_help(const command *command, text *out)
{
    text_format(out, "Usage: reel %s %s\n\n%s\n\nOptions:\n", command->name, command->usage,
                command->summary);
    for (size_t i = 0; i < count_options(command); i++) {
        const command_option *option = option_at(command, i);
        char form[64];
        snprintf(form, sizeof form, "%s--%s %s", is_output(option) ? "-o, " : "", option->name,
                 option->value ? option->value : "");
        text_format(out, "  %-31s %s\n", form, option->meaning);
    }
    text_format(out, "\nExamples:\n%s", command->examples);
}

const char *option_value(const arguments *given, const char *name, const char *fallback)
{
    for (size_t i = given->option_count; i-- > 0;) {
        if (strcmp(given->options[i].name, name) == 0)
            return given->options[i].value;
    }
    return fallback;
}

bool has_option(const arguments *given, const char *name)
{
    return option_value(given, name, NULL) != NULL;
}

outcome parse_range(const arguments *given, const scene_animation *animation, reel_ticks *from,
                    reel_ticks *to)
{
    double first, last;
    TRY(parse_time("--from", option_value(given, "from", "0"), animation->rate, &first));
    TRY(parse_time("--to", option_value(given, "to", "1e9"), animation->rate, &last));
    *from = clamped_ticks(first, animation->duration);
    *to = clamped_ticks(last, animation->duration);
    if (*from >= *to && animation->duration > 0)
        return FAIL(BAD_CALL, "--from and --to leave nothing of the animation's %.7g s",
                    reel_ticks_to_seconds(animation->duration));
    return SUCCESS;
}
