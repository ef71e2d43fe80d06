// The strategy table.
#ifndef GWI_STRATEGIES_H
#define GWI_STRATEGIES_H

#include "engine/search/strategy.h"

const gwi_strategy *gwi_built_in_strategies(size_t *count);

// What every plugin's entry starts as: all but the name and the summary.
extern const gwi_strategy gwi_plugin_template;

#endif
