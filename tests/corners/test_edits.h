// The suite for the corner indexes of maps that change.
#ifndef GRIDWAVE_CORNERS_TEST_EDITS_H
#define GRIDWAVE_CORNERS_TEST_EDITS_H

#include "harness.h"

Suite *edits_suite(void);

#endif
