// Shares a tile search among threads, with no queue or lock that they all need.
//
// The blocks are dealt out to shards in a scattered pattern, so that any frontier lies across most
// of them. Each shard has its own queue, and a thread that holds the shard alone touches its
// blocks. Offers to other blocks go to their shards by post. There is a shard for each thread,
// which it keeps, so its blocks stay in one cache. But helpers may come late or never, so until all
// have come, those that are there move among the shards.
#ifndef GWI_TILES_TILE_SHARDS_H
#define GWI_TILES_TILE_SHARDS_H

#include "tile_frontier.h"

typedef struct gwi_tile_shards gwi_tile_shards;

// Runs the search on up to that many threads, until it seems done, gwi_now_ms() passes the
// deadline, a job needs a helper, or the threads are `starved` of work. Whatever is left is then
// back in the search's own frontier.
gw_status gwi_share_tile_search(gwi_tile_search *search, size_t threads, double deadline,
                                bool *starved);

// Both take null. The first must follow a reset of the search's store.
void gwi_reset_tile_shards(gwi_tile_shards *shards);
void gwi_free_tile_shards(gwi_tile_shards *shards);

#endif
