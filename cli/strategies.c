// gridwave strategies: the engine's table, and what can run here.
#include "commands.h"
#include "report.h"

// Null if the strategy can run on an open map with the chosen rules; else the reason.
static const char *find_obstacle(const invocation *asked, const gw_strategy_info *strategy) {
    gw_query query = asked->chosen.query;
    query.strategy = strategy->name;
    return gw_map_supports(asked->map, &query) == GW_OK ? NULL : gw_error_message();
}

static int print_strategies_json(const invocation *asked) {
    json_t *list = json_array();
    const gw_strategy_info *strategy = NULL;
    for (size_t i = 0; (strategy = gw_engine_strategy(asked->engine, i)); i++) {
        const char *reason = find_obstacle(asked, strategy);
        list = append_json(list, json_pack("{s:s, s:b, s:s, s:s?}", "name", strategy->name,
                                           "available", reason == NULL, "summary",
                                           strategy->summary, "reason", reason));
    }
    return print_json(json_pack("{s:o}", "strategies", list));
}

static int list_strategies(const invocation *asked) {
    gw_engine_info info = gw_default_engine_info();
    TRY(check_status(gw_engine_get_info(asked->engine, &info)));
    const gw_strategy_info *strategy = NULL;
    for (size_t i = 0; (strategy = gw_engine_strategy(asked->engine, i)); i++) {
        const char *state = "available";
        if (find_obstacle(asked, strategy))
            state = strategy->needs_gpu && info.no_gpu_reason ? "needs a GPU" : "unsupported";
        printf("%-21s %-12s %s\n", strategy->name, state, strategy->summary);
    }
    if (info.no_gpu_reason)
        printf("\nNo GPU: %s\n", info.no_gpu_reason);
    else
        printf("\nGPU %d: %s\n", info.gpu_index, info.device);
    return EXIT_OK;
}

static int run_strategies(invocation *asked) {
    TRY(open_device(asked));
    TRY(check_status(gw_map_create(asked->engine, 1, 1, NULL, &asked->map)));
    return asked->json ? print_strategies_json(asked) : list_strategies(asked);
}

const command strategies_command = {
    .name = "strategies",
    .summary = "list the strategies, and which can run here",
    .usage = "[OPTION]...",
    .about = "Lists the strategies, and which can run on this machine with these options.",
    .run = run_strategies};
