// The suite for how the corner indexes are built.
#ifndef GRIDWAVE_CORNERS_TEST_BUILDS_H
#define GRIDWAVE_CORNERS_TEST_BUILDS_H

#include "harness.h"

Suite *builds_suite(void);

#endif
