// One run of a command: what was asked, and the grid, engine and map that were opened for it.
#ifndef CLI_INVOCATION_H
#define CLI_INVOCATION_H

#include "common/coordinates.h"
#include "common/messages.h"
#include "common/settings.h"

// The keys of the options that apply_command_option() knows, besides 'o'.
enum {
    OPTION_JSON = LONG_ONLY,
    OPTION_PATHS,
    OPTION_OUTWARD,
    OPTION_DIRECTIONS,
    OPTION_HEADINGS,
    OPTION_NEAREST,
    OPTION_LIST,
    OPTION_NO_CHECK,
    OPTION_PREPARE
};

// For the options of each command that searches.
#define PREPARE_OPTION                                                                             \
    {"prepare", OPTION_PREPARE, NULL, "build the indexes first, and leave that out of the time"}

typedef struct invocation {
    settings chosen;
    operands words; // The first is the map.
    const char *output;
    bool json, directions, headings, prepare, no_check;

    // Both describe the chosen strategy.
    bool needs_gpu, may_use_gpu;
    bool device_sought; // A GPU was looked for.
    gw_grid *grid;
    coordinates frame;
    gw_engine *engine;
    gw_map *map;
} invocation;

typedef option_group (*group_maker)(settings *chosen);

typedef struct command {
    const char *name;
    const char *summary; // For the list of commands.
    const char *usage, *about, *notes;
    // A description of each operand that it needs, for the message when one is missing.
    const char *operands[2];
    const option_spec *options; // Its own. Null if it has none.
    group_maker shared[5];      // Listed after them; a null ends the list.
    int (*run)(invocation *asked);
} command;

// Parses argv[1] onwards, runs the command, and frees what it opened.
int run_command(const command *chosen, int argc, char **argv);

// Refuses an output file that has none of the extensions, of which a null ends the list.
int check_output(const invocation *asked, const char *const *extensions);

// Also reads the cells and edges that options name, and refuses an output that is one of the
// inputs.
int load_grid(invocation *asked);

// How many searches the command will run, which decides whether a GPU is worth its start-up time.
typedef enum search_count { NO_SEARCH, ONE_SEARCH, MANY_SEARCHES } search_count;

// Makes the map from the grid, on the engine that suits the work, and prepares it if asked.
int open_map(invocation *asked, search_count searches);

// Replaces the CPU engine that every invocation starts with by the one that --device names.
int open_device(invocation *asked);

size_t count_cells(const gw_grid *grid);
double heaviest_weight(const gw_grid *grid);

// The map's links, blocked steps and thin walls, in a block for free(), even after a failure.
int read_edges(const invocation *asked, gw_edge **edges, size_t *count);

bool uses_step_costs(const invocation *asked);

// Whether a way may take a link or wrap.
bool may_jump(const invocation *asked);

#endif
