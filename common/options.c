#include "common/options.h"

#include "common/messages.h"

#include <assert.h>
#include <getopt.h>
#include <stdio.h>

enum { MAX_OPTIONS = 96, HELP_INDENT = 26, HELP_WIDTH = 80 };
// What getopt_long returns for an operand, and for the long option at index 0.
enum { OPERAND = 1, FIRST_LONG = 256 };

static const option_spec own_specs[] = {
    {"help", 'h', NULL, "show this help"}, {"version", LONG_ONLY, NULL, "show the version"}, {0}};

// Every group's options in one list, in the forms that getopt_long wants.
typedef struct option_table {
    const option_spec *specs[MAX_OPTIONS];
    const option_group *groups[MAX_OPTIONS]; // Null for own_specs.
    struct option longs[MAX_OPTIONS + 1];
    char shorts[2 * MAX_OPTIONS + 3];
    int count;
} option_table;

static void add_specs(option_table *table, const option_spec *specs, const option_group *group) {
    for (const option_spec *spec = specs; spec->name; spec++) {
        const int index = table->count++;
        assert(index < MAX_OPTIONS);
        table->specs[index] = spec;
        table->groups[index] = group;
        table->longs[index] = (struct option){
            spec->name, spec->value ? required_argument : no_argument, NULL, FIRST_LONG + index};
        if (spec->key < LONG_ONLY) {
            char *end = table->shorts + strlen(table->shorts);
            end[0] = (char)spec->key;
            end[1] = spec->value ? ':' : '\0';
        }
    }
}

// The index of the option that getopt_long means by `code`, or -1.
static int find_option(const option_table *table, int code) {
    if (code >= FIRST_LONG)
        return code - FIRST_LONG;
    for (int i = 0; i < table->count; i++)
        if (table->specs[i]->key == code)
            return i;
    return -1;
}

static void print_spec(const option_spec *spec) {
    int column = spec->key < LONG_ONLY ? printf("  -%c, ", spec->key) : printf("      ");
    column += printf("--%s %s", spec->name, spec->value ? spec->value : "");
    bool line_is_full = column >= HELP_INDENT - 1;
    for (const char *word = spec->help; *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        if (line_is_full || column + 1 + length > HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_INDENT ? HELP_INDENT - column : 1, "", length, word);
        line_is_full = false;
        word += length;
    }
    putchar('\n');
}

static void print_specs(const char *title, const option_spec *specs) {
    if (title)
        printf("\n%s:\n", title);
    for (const option_spec *spec = specs; spec->name; spec++)
        print_spec(spec);
}

static void print_help(const command_line *line) {
    printf("Usage: %s %s\n%s\n", line->name, line->usage, line->about);
    for (size_t i = 0; i < line->group_count; i++)
        print_specs(line->groups[i].title, line->groups[i].specs);
    print_specs("Help", own_specs);
    if (line->notes)
        printf("\n%s\n", line->notes);
}

static int refuse_option(const command_line *line, const option_table *table, const char *word) {
    const int index = optopt ? find_option(table, optopt) : -1;
    if (index >= 0 && table->specs[index]->value)
        return fail(EXIT_BAD_INPUT, "--%s needs a value: %s", table->specs[index]->name,
                    table->specs[index]->value);
    if (index >= 0)
        return fail(EXIT_BAD_INPUT, "--%s takes no value", table->specs[index]->name);
    const char *meant = NULL; // getopt_long takes a name that is cut short, if only one fits.
    const int length = (int)strcspn(word, "=");
    for (int i = 0; !optopt && length > 2 && i < table->count; i++) {
        const char *name = table->specs[i]->name;
        if (strncmp(name, word + 2, (size_t)length - 2) != 0)
            continue;
        if (meant)
            return fail(EXIT_BAD_INPUT, "'%.*s' could mean --%s or --%s", length, word, meant,
                        name);
        meant = name;
    }
    return fail(EXIT_BAD_INPUT, "unknown option '%s' (see '%s --help')", word, line->name);
}

static int add_operand(const command_line *line, const char *word, operands *found) {
    if (found->count == line->max_operands)
        return fail(EXIT_BAD_INPUT, "unexpected argument '%s' (see '%s --help')", word, line->name);
    found->items[found->count++] = word;
    return EXIT_OK;
}

static int apply_option(const command_line *line, const option_table *table, int index,
                        operands *found) {
    const option_group *group = table->groups[index];
    const option_spec *spec = table->specs[index];
    if (group)
        return group->apply(group->target, spec, optarg);
    if (spec->key == 'h')
        print_help(line);
    else
        printf("%.*s %s\n", (int)strcspn(line->name, " "), line->name, gw_version());
    found->finished = true;
    return EXIT_OK;
}

int parse_command_line(const command_line *line, int argc, char **argv, operands *found) {
    assert(line->max_operands <= MAX_OPERANDS);
    // The dash has operands returned in place, and the colon leaves the messages to us.
    option_table table = {.shorts = "-:"};
    for (size_t i = 0; i < line->group_count; i++)
        add_specs(&table, line->groups[i].specs, &line->groups[i]);
    add_specs(&table, own_specs, NULL);

    *found = (operands){0};
    optind = 0; // Starts getopt afresh.
    while (!found->finished) {
        const char *word = argv[optind ? optind : 1];
        const int code = getopt_long(argc, argv, table.shorts, table.longs, NULL);
        if (code == -1)
            break;
        const int index = find_option(&table, code);
        if (code == OPERAND)
            TRY(add_operand(line, optarg, found));
        else if (index >= 0)
            TRY(apply_option(line, &table, index, found));
        else
            return refuse_option(line, &table, word);
    }
    for (int i = optind; i < argc && !found->finished; i++) // What follows "--".
        TRY(add_operand(line, argv[i], found));
    return EXIT_OK;
}
