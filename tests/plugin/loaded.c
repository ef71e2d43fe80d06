// The example plugin, which is built beside this program.
#include "harness.h"
#include "suites.h"

#include <dlfcn.h>

gw_plugin sound_plugin(gw_engine *engine) {
    (void)engine;
    void *file = dlopen("thread-per-cell.so", RTLD_NOW);
    void *symbol = file ? dlsym(file, GW_PLUGIN_ENTRY) : NULL;
    ck_assert_msg(symbol, "%s", dlerror());
    gw_plugin_entry describe = NULL;
    memcpy((void *)&describe, (const void *)&symbol, sizeof describe);
    return *describe();
}
