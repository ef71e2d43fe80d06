#ifndef BENCH_TESTS_H
#define BENCH_TESTS_H

#include "bench/memory.h"

#include <check.h>
#undef fail // Check's old name for ck_abort_msg. The programs have one of their own.

// A case whose tests each start in an empty folder.
TCase *add_case(Suite *suite, const char *name);

void write_file(const char *name, const char *text);

// Empty if there is no such file. The text lasts until the next call.
const char *read_file(const char *name);

// Runs a shell command in which `bench` is the program, on the CPU. What it prints goes to the
// files "out" and "err".
int run_shell(const char *command);

void expect_in(const char *file, const char *words);

void add_verifier_tests(Suite *suite);
void add_report_tests(Suite *suite);
void add_program_tests(Suite *suite);

#endif
