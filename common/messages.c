#include "common/messages.h"

#include "common/progress.h"
#include "common/system.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

static const char *program = "gridwave";

bool set_problem(problem *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    return false;
}

void begin_program(const char *name) {
    // clang-format off
    static const char *const flags[] = {
        "GW_IMAGE_THRESHOLD", "--threshold",
        "GW_IMAGE_WEIGHTS", "--weights",
        "GW_IMAGE_LEGEND", "--legend",
        "GW_LOAD_INVERT", "--invert",
        "GW_LOAD_CROP", "--crop",
        "GW_LOAD_NO_LABELS", "--no-labels",
        "GW_LOAD_FREE_ZERO", "--zero free",
        "GW_LOAD_HEIGHTS", "--heights",
        "GW_ANY_ANGLE", "--any-angle",
        "GW_IGNORE_STEP_COSTS", "--ignore-step-costs",
        "gw_load_options.symbols", "--legend",
        NULL};
    // clang-format on
    gw_set_wording(false, flags);
    program = name;
    set_up_process();
}

int flush_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_OK;
    say("cannot write to standard output: %s", strerror(errno));
    clearerr(stdout);
    return EXIT_BAD_INPUT;
}

int end_program(int code) {
    hide_progress();
    TRY(flush_output());
    return code;
}

void say(const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *letter = line; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    hide_progress();
    fprintf(stderr, "%s: %s\n", program, line);
}

void say_warnings(const gw_grid *grid) {
    for (size_t i = 0; i < grid->warning_count; i++)
        say("warning: %s", grid->warnings[i]);
}
