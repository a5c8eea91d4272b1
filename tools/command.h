/* A subcommand is one table: its help and the parsing of its arguments both come from it. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include "tools/scene/scene.h"

#define MAX_OPTIONS 16

typedef struct command_option {
    const char *name;
    const char *value; /* What the help calls its value; NULL if it takes none. */
    const char *meaning;
} command_option;

typedef struct given_option {
    const char *name;
    const char *value; /* "" if it takes none. */
} given_option;

/* What one call asked for. */
typedef struct arguments {
    char **operands; /* The first is the file. */
    given_option *options;
    size_t option_count;
    bool wants_help;
} arguments;

typedef struct command {
    const char *name;
    const char *usage;
    const char *summary;
    const char *examples;
    int operand_count;
    bool lists_warnings; /* Among its results, so they are not also sent to standard error. */
    command_option options[MAX_OPTIONS];
    outcome (*run)(const arguments *given, scene *scene);
} command;

extern const command info_command, sample_command, play_command, explain_command, plot_command,
    shots_command, convert_command, bones_command;

/* `words` starts with the command's name. The caller frees `given->options`, whatever the result.
 */
outcome command_parse(const command *command, int count, char **words, arguments *given);

void command_print_help(const command *command, text *out);

/* The value that the option was last given, or `fallback`. */
const char *option_value(const arguments *given, const char *name, const char *fallback);

bool has_option(const arguments *given, const char *name);

/* The part of an animation that --from and --to leave; by default, all of it. */
outcome parse_range(const arguments *given, const scene_animation *animation, reel_ticks *from,
                    reel_ticks *to);

#endif
