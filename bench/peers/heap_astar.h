// A textbook A* with a binary heap, as a peer.
#ifndef BENCH_PEERS_HEAP_ASTAR_H
#define BENCH_PEERS_HEAP_ASTAR_H

#include "bench/peers/peer.h"

#define HEAP_ASTAR "heap-astar"

extern const peer heap_astar_peer;

#endif
