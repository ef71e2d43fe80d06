// A viewer with no window, in a scratch folder, and a user's hands for it.
#ifndef TESTS_VIEWER_FIXTURE_H
#define TESTS_VIEWER_FIXTURE_H

#include "reference.h"
#include "state/bindings.h"
#include "state/controls.h"
#include "state/input.h"
#include "state/layout.h"
#include "state/lifecycle.h"
#include "state/storage.h"

#include <check.h>

extern viewer *app;
extern settings chosen; // Change it before open_viewer(). The device is the CPU.

// A case whose tests each get a scratch folder, and have their viewer freed.
TCase *viewer_case(const char *name);

// Opens the map, paused at the search's beginning.
void open_viewer(const char *source);

// These act, and then wait for the work that they cause.
void press(const char *key);
void type(const char *keys); // One character at a time.
void click(command order);
void drag_between(gw_point from, gw_point to);
void play_for(double seconds);

spot spot_of(gw_point cell);
const pane *first_pane(void);
uint8_t weight_at(int32_t x, int32_t y);
bool is_strategy(size_t pane_index, const char *name);

// The map as drawn, under the rules that are chosen.
reference_map reference_of_map(void);

// Fails unless the pane shows an optimal, walkable path between the ends, on the map as drawn.
void assert_optimal(const pane *this_pane);

TCase *watching_case(void);
TCase *editing_case(void);
TCase *files_case(void);
TCase *drawing_case(void);
TCase *model_case(void);
TCase *units_case(void);
TCase *phone_case(void);

#endif
