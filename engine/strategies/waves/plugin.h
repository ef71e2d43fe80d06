// A registered plugin, as the engine lists it.
#ifndef GWI_WAVES_PLUGIN_H
#define GWI_WAVES_PLUGIN_H

#include "engine/search/strategy.h"
#include "gridwave/plugin.h"

typedef struct gwi_plugin_strategy {
    gwi_strategy strategy;
    gw_plugin plugin;
    char strings[]; // The name, then the summary.
} gwi_plugin_strategy;

extern const gwi_methods gwi_plugin_methods;

#endif
