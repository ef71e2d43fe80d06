#include "shared_engine.h"

#include "engine/platform/threads.h"

static const char USE_GPU[] = "gridwave/engine/use_gpu", THREADS[] = "gridwave/engine/threads";

// The library's messages call options by the names that scripts use.
static const char *const WORDS[] = {"GW_ANY_ANGLE", "any_angle", "GW_SMOOTH", "smooth", NULL};

static gwi_mutex lock = GWI_MUTEX_INITIALISER;
static gw_engine *engine;

static void declare(const char *name, gd_variant initial) {
    const gd_variant settings = gd_singleton("ProjectSettings");
    gd_variant arguments[] = {gd_wrap_text(name), initial};
    if (!gd_holds(&settings, "has_setting", name))
        gd_call(&settings, "set_setting", arguments, 2);
    gd_call(&settings, "set_initial_value", arguments, 2);
    arguments[1] = gd_wrap(GD_TYPE(BOOL), &(bool){true});
    gd_call(&settings, "set_as_basic", arguments, 2);
    gd_free(&arguments[0]);
}

void gd_declare_settings(void) {
    declare(USE_GPU, gd_wrap(GD_TYPE(BOOL), &(bool){false}));
    declare(THREADS, gd_wrap(GD_TYPE(INT), &(int64_t){0}));
}

static int64_t setting(const char *name) {
    const gd_variant settings = gd_singleton("ProjectSettings");
    gd_variant key = gd_wrap_text(name);
    gd_variant value = gd_call(&settings, "get_setting_with_override", &key, 1);
    int64_t number = 0;
    if (!gd_unwrap(&value, GD_TYPE(INT), &number) || number < 0) {
        GD_ERROR("The project setting %s must be a number from 0 up.", name);
        number = 0;
    }
    gd_free(&key);
    gd_free(&value);
    return number;
}

gw_engine *gd_shared_engine(void) {
    gwi_lock(&lock);
    if (!engine) {
        gw_engine_options options = gw_default_engine_options();
        options.device = setting(USE_GPU) ? GW_DEVICE_AUTO : GW_DEVICE_CPU;
        options.threads = (size_t)setting(THREADS);
        options.max_launch_ms = 1; // The same GPU is drawing the game.
        gw_set_wording(false, WORDS);
        gd_worked(gw_engine_create(&options, &engine));
    }
    gw_engine *shared = engine;
    gwi_unlock(&lock);
    return shared;
}

void gd_destroy_engine(void) {
    gw_engine_destroy(engine);
    engine = NULL;
}
