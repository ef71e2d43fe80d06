// The one engine that all grids share, and the project settings that shape it.
#ifndef GD_SHARED_ENGINE_H
#define GD_SHARED_ENGINE_H

#include "godot.h"

void gd_declare_settings(void);

// It is made when first asked for. Null after an error.
gw_engine *gd_shared_engine(void);

// Stops the engine's threads, which must happen before Godot unloads their code.
void gd_destroy_engine(void);

#endif
