// Fails each allocation of a call in turn, until the call gets through without meeting the fault.
#ifndef FAULTS_SWEEP_H
#define FAULTS_SWEEP_H

#include "uses.h"

typedef struct allocation_fault {
    void (*arm)(uint64_t skipped);
    bool (*disarm)(void); // Whether it struck.
} allocation_fault;

// Options whose hooks count the host's blocks, and refuse one when `host_fault` is armed.
gw_engine_options counted_engine_options(void);
size_t counted_host_bytes(void);
extern const allocation_fault host_fault;

// Whether a use is worth trying with the strategy under test that has this index.
bool use_suits(const library_use *use, int strategy);

// Aborts the test on a fault, and says where the sweep had got to.
void expect_no_fault_at(const char *use, const char *strategy, uint64_t skipped, const char *fault);

// A call under a fault may do without, or must say that memory ran out.
const char *out_of_memory_fault(gw_status status, bool struck);

// Every use must give a status or a right answer, work when tried again, and leak nothing. Returns
// the number of faults that struck.
uint64_t sweep_uses(int strategy, const allocation_fault *fault);

// The same for making an engine.
uint64_t sweep_engine_creation(const allocation_fault *fault);

#endif
