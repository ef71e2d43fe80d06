#ifndef GUEST_SUITES_H
#define GUEST_SUITES_H

#include "harness.h"

Suite *captures_suite(void);
Suite *endings_suite(void);
Suite *engines_suite(void);
Suite *exits_suite(void);
Suite *launches_suite(void);
Suite *rivals_suite(void);

// Some tests start this program again, as `test-guest child PART`. This is its main() then.
int play_child(const char *part);

// A GPU engine with eight threads, whose launches are as short as a game's.
gw_engine_options game_options(void);
gw_engine *make_engine(gw_engine_options options);
gw_map *load_map(gw_engine *engine, const char *source);

// From corner to corner.
gw_query long_query(gw_map *map, const char *strategy);
double long_path_cost(gw_map *map, const char *strategy);

#endif
