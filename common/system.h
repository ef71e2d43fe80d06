// What the programs need of the operating system, where POSIX and Windows differ. On Windows their
// manifest makes arguments and the C library's names of files UTF-8.
#ifndef COMMON_SYSTEM_H
#define COMMON_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// Makes the standard streams carry bytes as they are, and a write that fails return an error.
void set_up_process(void);

// The width of the terminal that standard error goes to: 0 if that is unknown, -1 if there is none.
int terminal_columns(void);

// Leaves `name` alone if the system does not say.
void find_processor_name(char *name, size_t size);

// Null if there is none.
const char *home_folder(void);

// What follows the folders in a path.
const char *base_name(const char *path);

typedef struct file_identity {
    uint64_t volume, number;
} file_identity;

// False if there is no such file.
bool identify_file(const char *path, file_identity *identity);

// These set errno if they fail. A folder that exists is no failure, and nor is a file in the way
// of a move.
bool make_folder(const char *path);
bool move_file(const char *from, const char *to);

// Finds a function in a shared library that is named by its path, and never unloaded. If it returns
// null, *cause says why.
typedef void (*any_function)(void);
any_function load_function(const char *path, const char *name, const char **cause);

// Starts a program that is on the PATH, drops its errors, and gives its standard input: one at a
// time. A missing program shows either here, as null with ENOENT, or as its exit code.
enum { PROGRAM_NOT_FOUND = 127 };
FILE *start_program(const char *name);
int finish_program(FILE *input); // Its exit code, or -1.

#ifdef _WIN32
double erand48(unsigned short state[3]); // POSIX's, with the same numbers.
#endif

#endif
