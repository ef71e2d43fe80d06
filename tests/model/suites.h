// The suites of test-model.
#ifndef GRIDWAVE_MODEL_SUITES_H
#define GRIDWAVE_MODEL_SUITES_H

#include "harness.h"

Suite *model_paths_suite(void);
Suite *model_fields_suite(void);
Suite *model_updates_suite(void);
Suite *model_headings_suite(void);
Suite *model_questions_suite(void);
Suite *model_cases_suite(void);
Suite *model_step_costs_suite(void);
Suite *model_stacks_suite(void);
Suite *model_stack_limits_suite(void);
Suite *model_radius_suite(void);
Suite *model_any_angle_suite(void);
Suite *model_ties_suite(void);
Suite *model_batches_suite(void);
Suite *model_large_suite(void);

// The corners and the waves serve only parts of it.
static inline bool serves_the_model(int strategy) {
    return strategy_at(strategy)->builds_fields && !strategy_at(strategy)->uses_waves;
}

#endif
