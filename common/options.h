// Command lines, through getopt_long. A program lists groups of options; the same list is parsed
// and printed as help, so the two cannot drift apart.
#ifndef COMMON_OPTIONS_H
#define COMMON_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

enum { LONG_ONLY = 256, MAX_OPERANDS = 256 };

typedef struct option_spec {
    const char *name;  // Without the dashes. Null ends a list.
    int key;           // The short option's letter, or LONG_ONLY and up. Unique within its list.
    const char *value; // What its value is called in the help; null if it takes none.
    const char *help;  // Wrapped when printed.
} option_spec;

typedef struct option_group {
    const char *title; // Null: it goes on under the title of the group before.
    const option_spec *specs;
    // Returns an exit code. `value` is null if the option takes none; it lasts as long as argv.
    int (*apply)(void *target, const option_spec *spec, const char *value);
    void *target;
} option_group;

typedef struct command_line {
    const char *name;  // "gridwave path".
    const char *usage; // "MAP [OPTION]...".
    const char *about; // Printed as it is, above the options.
    const char *notes; // Null, or printed as it is, below them.
    const option_group *groups;
    size_t group_count;
    size_t max_operands; // At most MAX_OPERANDS.
} command_line;

typedef struct operands {
    const char *items[MAX_OPERANDS];
    size_t count;
    bool finished; // --help or --version has been answered: there is nothing more to do.
} operands;

// Applies the options of argv[1] onwards in order, and collects the rest. It answers -h, --help
// and --version itself. Returns an exit code.
int parse_command_line(const command_line *line, int argc, char **argv, operands *found);

#endif
