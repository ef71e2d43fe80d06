// libtcod's A*, as a peer.
#ifndef BENCH_PEERS_LIBTCOD_H
#define BENCH_PEERS_LIBTCOD_H

#include "bench/peers/peer.h"

#define LIBTCOD "libtcod"

// It is defined only in a build with BENCH_LIBTCOD.
extern const peer libtcod_peer;

#endif
