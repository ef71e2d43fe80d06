// The suites of test-stalls.
#ifndef STALLS_SUITES_H
#define STALLS_SUITES_H

#include "meter.h"

Suite *background_suite(void);
Suite *budgets_suite(void);
Suite *calls_suite(void);
Suite *jobs_suite(void);
Suite *refusals_suite(void);
Suite *small_stack_suite(void);

#endif
