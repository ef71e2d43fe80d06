// The add-on's entry point, which gridwave.gdextension names.
#include "batch.h"
#include "crowd.h"
#include "edges.h"
#include "field.h"
#include "grid.h"
#include "ground.h"
#include "help.h"
#include "job.h"
#include "options.h"
#include "path.h"
#include "queries.h"
#include "shared_engine.h"
#include "step_costs.h"
#include "tile_layers.h"

#ifdef _WIN32
#define GD_EXPORT __declspec(dllexport)
#else
#define GD_EXPORT __attribute__((visibility("default")))
#endif

static const gd_class GRID = {"GridwaveGrid2D",
                              "RefCounted",
                              sizeof(gd_grid),
                              .begin = gd_begin_grid,
                              .end = gd_end_grid,
                              .methods = {gd_point_methods, gd_query_methods, gd_step_methods,
                                          gd_ground_methods, gd_edge_methods, gd_tile_methods},
                              .properties = gd_grid_properties,
                              .constants = gd_grid_constants};

static const gd_class *const CLASSES[] = {&gd_options_class,
                                          &gd_ground_class,
                                          &gd_path_class,
                                          &gd_batch_class,
                                          &gd_field_class,
                                          &gd_crowd_class,
                                          &gd_job_class,
                                          &GRID,
                                          NULL};

_Static_assert(sizeof CLASSES <= (GD_MOST_CLASSES + 1) * sizeof(void *), "too many classes");

static void initialise(void *userdata, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_EDITOR && godot.load_help)
        for (const gd_class *const *class = CLASSES; *class; class++)
            gd_load_help(*class);
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    gd_make_names();
    gd_declare_settings();
    for (const gd_class *const *class = CLASSES; *class; class++)
        gd_register_class(*class);
    const GDExtensionMainLoopCallbacks callbacks = {.shutdown_func = gd_abandon_jobs,
                                                    .frame_func = gd_announce_jobs};
    godot.register_main_loop_callbacks(godot.library, &callbacks);
}

static void deinitialise(void *userdata, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    gd_abandon_jobs(); // Nodes may have submitted more as they left the tree.
    gd_destroy_engine();
    gd_unregister_classes();
    gd_free_names();
}

GD_EXPORT GDExtensionBool gridwave_godot_init(GDExtensionInterfaceGetProcAddress find,
                                              GDExtensionClassLibraryPtr library,
                                              GDExtensionInitialization *initialisation);

GDExtensionBool gridwave_godot_init(GDExtensionInterfaceGetProcAddress find,
                                    GDExtensionClassLibraryPtr library,
                                    GDExtensionInitialization *initialisation) {
    *initialisation = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL,
                                                  initialise, deinitialise};
    return gd_connect(find, library);
}
