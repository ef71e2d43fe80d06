// The gridwave command: picks the subcommand and runs it.
#include "commands.h"

#include <stdio.h>

static const command *const commands[] = {
    &path_command, &batch_command,   &field_command,      &walls_command,
    &info_command, &convert_command, &strategies_command, NULL};

static void print_overview(void) {
    puts("Usage: gridwave COMMAND [ARGUMENT]...\n"
         "Finds optimal paths on grids, on the GPU or the CPU.\n\nCommands:");
    for (const command *const *each = commands; *each; each++)
        printf("  %-12s%s\n", (*each)->name, (*each)->summary);
    puts("\n" MAP_NOTES "\n\nExamples:\n"
         "  gridwave path level.png --from 3,4 --to 900,700 -o path.png\n"
         "  gridwave batch arena.map arena.map.scen\n"
         "  gridwave field terrain:512 --to 256,256 -o field.png\n\n"
         "Exit status: 0 answered; 1 no path, a blocked end or a mismatch; 2 bad usage,\n"
         "bad input or a failed write; 3 no device or no memory.\n\n"
         "'gridwave COMMAND --help' lists its options. --version shows the version.");
}

static const command *find_command(const char *name) {
    const command *const *each = commands;
    while (*each && strcmp(name, (*each)->name) != 0)
        each++;
    return *each;
}

static int dispatch(int argc, char **argv) {
    if (argc < 2)
        return fail(EXIT_BAD_INPUT, "give a command, such as path (see 'gridwave --help')");
    const char *word = argv[1];
    if (find_command(word))
        return run_command(find_command(word), argc - 1, argv + 1);

    const bool help =
        strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
    if (help && argc > 2 && find_command(argv[2]))
        return run_command(find_command(argv[2]), 2, (char *[]){argv[2], (char[]){"-h"}, NULL});
    if (help)
        print_overview();
    else if (strcmp(word, "--version") == 0)
        printf("gridwave %s\n", gw_version());
    else if (word[0] == '-')
        return fail(EXIT_BAD_INPUT,
                    "unknown option '%s': the command comes first (see 'gridwave --help')", word);
    else
        return fail(EXIT_BAD_INPUT, "unknown command '%s' (see 'gridwave --help')", word);
    return EXIT_OK;
}

int main(int argc, char **argv) {
    begin_program("gridwave");
    return end_program(dispatch(argc, argv));
}
