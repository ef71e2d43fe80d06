#ifndef PLUGIN_SUITES_H
#define PLUGIN_SUITES_H

#include <gridwave/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

// A correct plugin for the engine's device.
gw_plugin sound_plugin(gw_engine *engine);

struct Suite *registering_suite(void);
struct Suite *evaluating_suite(void);
struct Suite *waves_suite(void);

#ifdef __cplusplus
}
#endif

#endif
