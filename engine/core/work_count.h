// The tests' builds count the cells that each thread passes over, so that a test can bound a call's
// work without timing it.
#ifndef GWI_CORE_WORK_COUNT_H
#define GWI_CORE_WORK_COUNT_H

#include "engine/platform/compiler.h"

#include <stdint.h>

#ifdef GWI_ASSERTIONS
extern GWI_THREAD_LOCAL uint64_t gwi_cells_passed;
#define GWI_COUNT_WORK(cells) (gwi_cells_passed += (uint64_t)(cells))
#else
#define GWI_COUNT_WORK(cells) ((void)0)
#endif

#endif
