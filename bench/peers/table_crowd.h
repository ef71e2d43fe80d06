// The usual way to move a crowd, as a yardstick: priority inheritance with backtracking (K. Okumura
// and others, 2022), guided by a whole table of distances for each unit. It takes four moves, and
// every open cell as weighing 1.
#ifndef BENCH_PEERS_TABLE_CROWD_H
#define BENCH_PEERS_TABLE_CROWD_H

#include <reference.h>

#define TABLE_CROWD "tables"

typedef struct table_crowd table_crowd;

// Each unit starts at one pair's start, and is bound for its goal. The map must outlast the crowd.
table_crowd *table_crowd_create(const reference_map *map, const gw_pair *ends, size_t count);
void table_crowd_destroy(table_crowd *crowd);

double table_crowd_bytes(const reference_map *map, size_t count);

void table_crowd_send(table_crowd *crowd, size_t unit, gw_point goal);

// Returns where each unit now is.
const gw_point *table_crowd_step(table_crowd *crowd);

#endif
