// The suites of test-emulated.
#ifndef EMULATED_SUITES_H
#define EMULATED_SUITES_H

#include "emulator.h"
#include "harness.h"

Suite *strategies_suite(void);
Suite *limits_suite(void);

#endif
