// Lists a user's plugin as a strategy. strategies/waves/plugin.c runs it.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/strategies/waves/plugin.h"
#include "strategies.h"

#include <assert.h>

static_assert(GW_STRAIGHT_LENGTH == GWI_STRAIGHT && GW_DIAGONAL_LENGTH == GWI_DIAGONAL,
              "plugins must add the integers that the engine does");

enum { LONGEST_NAME = 63 };

// Names go into command lines, lists joined by commas, and file names.
static gw_status check_name(const char *name) {
    const size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    if (length == 0 || length > LONGEST_NAME || name[length] != '\0')
        return gwi_fail(GW_BAD_ARGUMENT, "a plugin's name must be 1 to %d letters, digits, - and _",
                        LONGEST_NAME);
    return GW_OK;
}

static gwi_plugin_strategy *make_strategy(gwi_allocator *allocator, const gw_plugin *plugin) {
    const char *summary = plugin->summary ? plugin->summary : "a plugin";
    const size_t name_bytes = strlen(plugin->name) + 1;
    const size_t summary_length = strcspn(summary, "\r\n");
    gwi_plugin_strategy *made =
        gwi_alloc_zeroed(allocator, 1, sizeof *made + name_bytes + summary_length + 1);
    if (!made)
        return NULL;
    made->plugin = (gw_plugin){.evaluate = plugin->evaluate, .context = plugin->context};
    made->strategy = gwi_plugin_template;
    made->strategy.info.name = memcpy(made->strings, plugin->name, name_bytes);
    made->strategy.info.summary = memcpy(made->strings + name_bytes, summary, summary_length);
    return made;
}

gw_status gw_engine_add_plugin(gw_engine *engine, const gw_plugin *plugin) {
    GWI_REQUIRE(engine);
    GWI_REQUIRE(plugin);
    gw_plugin ours;
    GWI_TRY(gwi_read_options(&ours, sizeof ours, plugin, "gw_plugin"));
    if (!ours.name || !ours.evaluate)
        return gwi_fail(GW_BAD_ARGUMENT, "this plugin has no %s",
                        ours.name ? "evaluate function" : "name");
    GWI_TRY(check_name(ours.name));
    gwi_plugin_strategy *made = make_strategy(engine->allocator, &ours);
    if (!made)
        return GW_OUT_OF_MEMORY;
    const gw_status status = gwi_add_strategy(engine, &made->strategy);
    if (status != GW_OK)
        gwi_free(made);
    return status;
}
