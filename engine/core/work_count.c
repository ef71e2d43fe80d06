#include "work_count.h"

#ifdef GWI_ASSERTIONS
GWI_THREAD_LOCAL uint64_t gwi_cells_passed;
#endif
