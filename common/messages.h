// How the programs speak on standard error, and how they end.
#ifndef COMMON_MESSAGES_H
#define COMMON_MESSAGES_H

#include <gridwave/gridwave.h>

// Exit codes. Functions of the programs that return one have already said why it is not EXIT_OK.
enum {
    EXIT_OK = 0,
    EXIT_NEGATIVE = 1,    // No path, a blocked end, or a wrong answer.
    EXIT_BAD_INPUT = 2,   // Bad usage or input, an unsupported combination, a failed write.
    EXIT_NO_RESOURCES = 3 // The device or memory.
};

// Passes a failure's exit code up to the caller.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const int tried = (call);                                                                  \
        if (tried != EXIT_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

// Why something failed, in one line, for callers that choose where to show it.
typedef struct problem {
    char text[1024];
} problem;

// Fills in `why`, and returns false.
bool set_problem(problem *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Names the program in messages, and has the library call its options by the programs' flags. From
// here on, a file size limit is an error and not a signal.
void begin_program(const char *name);

// Fails if any write to standard output has failed since the last call.
int flush_output(void);

// Returns `code`, unless flush_output() fails.
int end_program(int code);

// Prints "PROGRAM: ..." as one line, whatever control characters the arguments hold.
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Says it and yields the code: `return fail(EXIT_BAD_INPUT, "%s is empty", name)`.
#define fail(code, ...) (say(__VA_ARGS__), (code))

// For a status other than GW_OK.
static inline int exit_code_of(gw_status status) {
    const bool resources = status == GW_OUT_OF_MEMORY || status == GW_NO_DEVICE ||
                           status == GW_DEVICE_LOST || status == GW_DEVICE_FAILED;
    return resources ? EXIT_NO_RESOURCES : EXIT_BAD_INPUT;
}

// EXIT_OK for GW_OK. Otherwise says the library's message, and returns the status's exit code.
static inline int check_status(gw_status status) {
    return status == GW_OK ? EXIT_OK : fail(exit_code_of(status), "%s", gw_error_message());
}

// Says each of the grid's warnings.
void say_warnings(const gw_grid *grid);

#endif
