// Moving AI scenarios and query lists.
#define _GNU_SOURCE
#include "harness.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CAPACITY = 3 };

static void read_to_end(gw_scenario *scenario) {
    gw_pair pairs[CAPACITY];
    double costs[CAPACITY];
    uint64_t lines[CAPACITY];
    uint64_t last_line = 0;
    for (size_t count = 1; count;) {
        const gw_status status = gw_scenario_read(scenario, pairs, costs, lines, CAPACITY, &count);
        if (status != GW_OK)
            check_failure(status);
        require(count <= (status == GW_OK ? CAPACITY : 0));
        require(gw_scenario_progress(scenario) <= 1);
        for (size_t i = 0; i < count; i++) {
            require(lines[i] > last_line && !(costs[i] < 0));
            last_line = lines[i];
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const int file = memfd_create("scenario", 0);
    require(file >= 0 && write(file, data, size) == (ssize_t)size);
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", file);
    gw_scenario *scenario = NULL;
    const gw_status status = gw_scenario_open(NULL, name, 21, 13, &scenario);
    if (status == GW_OK)
        read_to_end(scenario);
    else
        check_failure(status);
    gw_scenario_free(scenario);
    close(file);
    return 0;
}
