/* The reel command: picks a subcommand, loads its file and runs it. */
#include "platform/terminal.h"
#include "tools/command.h"
#include "tools/scene/limits.h"

#include <errno.h>
#include <stdlib.h>

static const command *const commands[] = {&info_command,    &sample_command, &play_command,
                                          &explain_command, &plot_command,   &shots_command,
                                          &convert_command, &bones_command,  NULL};

static void print_help(text *out)
{
    text_put(out, "Usage: reel COMMAND FILE [OPTION...]\n\n"
                  "Inspects, evaluates and converts animation. FILE is a sequence file, glTF,\n"
                  "BVH, FBX or OpenTimelineIO.\n\nCommands:\n");
    for (const command *const *each = commands; *each; each++)
        text_format(out, "  %-8s %s\n", (*each)->name, (*each)->summary);
    text_put(out, "\nExamples:\n");
    for (const command *const *each = commands; *each; each++)
        text_format(out, "%.*s\n", (int)strcspn((*each)->examples, "\n"), (*each)->examples);
    text_put(out, "\n\"reel COMMAND --help\" lists a command's options, and \"reel --version\" "
                  "gives the version.\nThe exit status is 0, 1 for a bad file or a failed write, "
                  "or 2 for a bad call.\n");
}

static outcome parse_limits(const arguments *given, load_limits *limits)
{
    for (const given_option *each = given->options; each < given->options + given->option_count;
         each++) {
        if (strcmp(each->name, "limit") == 0)
            TRY(limits_set(limits, each->value));
        if (strcmp(each->name, "allow") == 0)
            TRY(limits_allow(limits, each->value));
    }
    return SUCCESS;
}

static outcome load_and_run(const command *command, const arguments *given, load_limits *limits)
{
    TRY(parse_limits(given, limits));
    if (!command->lists_warnings)
        limits->load.warnings = warning_log();
    scene scene;
    TRY(scene_load(given->operands[0], &limits->load, &scene));
    outcome result = require_no_source(&scene, "-");
    if (result == SUCCESS)
        result = command->run(given, &scene);
    scene_free(&scene);
    return result;
}

static outcome run_on_file(const command *command, const arguments *given)
{
    load_limits limits;
    limits_init(&limits);
    const outcome result = load_and_run(command, given, &limits);
    limits_free(&limits);
    return result;
}

static outcome run_command(const command *command, int count, char **words)
{
    arguments given;
    outcome result = command_parse(command, count, words, &given);
    if (result == SUCCESS && given.wants_help)
        command_print_help(command, standard_output());
    else if (result == SUCCESS)
        result = run_on_file(command, &given);
    if (result == BAD_CALL)
        complain("see \"reel %s --help\"", command->name);
    free(given.options);
    return result;
}

static outcome dispatch(int count, char **words)
{
    if (count < 1) {
        text messages = text_to_stream(stderr);
        print_help(&messages);
        return BAD_CALL;
    }
    for (const command *const *each = commands; *each; each++) {
        if (strcmp(words[0], (*each)->name) == 0)
            return run_command(*each, count, words);
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0)
        print_help(standard_output());
    else if (strcmp(words[0], "--version") == 0)
        text_format(standard_output(), "reel %s\n", reel_version());
    else
        return FAIL(BAD_CALL, "there is no command \"%s\"; see \"reel --help\"", words[0]);
    return SUCCESS;
}

int main(int argc, char **argv)
{
    argv = reel_os_command_begin(&argc, argv);
    if (!argv)
        return FAIL(BAD_FILE, "out of memory");
    outcome result = dispatch(argc - 1, argv + 1);
    int error = standard_output()->error;
    if (fflush(stdout) != 0 && !error)
        error = errno;
    if (error)
        result = FAIL(BAD_FILE, "cannot write to standard output: %s", strerror(error));
    return (int)result;
}
