// A registered plugin, as the engine lists it.
#ifndef GWI_PLUGIN_STRATEGY_H
#define GWI_PLUGIN_STRATEGY_H

#include "gridwave/plugin.h"
#include "strategy.h"

GWI_BEGIN_C

typedef struct gwi_plugin_strategy {
    gwi_strategy strategy;
    gw_plugin plugin;
    char strings[]; // The name, then the summary.
} gwi_plugin_strategy;

// What every plugin's strategy starts as: all but the name and the summary.
extern const gwi_strategy gwi_plugin_template;

GWI_END_C

#endif
