// Work that branches out over several streams and joins again, either now or in a graph.
#include "gpu/device.h"

void gwi_stream_fork(gwi_stream *home, gwi_stream *const *sides, size_t count) {
    if (home->status == GW_OK && !home->draft)
        gwi_stream_note(home, gwi_driver_mark(&home->queue));
    for (size_t i = 0; i < count; i++) {
        gwi_stream *side = sides[i];
        side->draft = home->draft;
        side->drafted = home->drafted;
        if (home->status == GW_OK && !home->draft)
            gwi_stream_note(home, gwi_driver_follow(&side->queue, &home->queue));
        side->status = home->status;
    }
}

void gwi_stream_join(gwi_stream *home, gwi_stream *const *sides, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gwi_stream *side = sides[i];
        home->launches += side->launches;
        side->launches = 0;
        side->draft = NULL;
        if (home->status == GW_OK && side->status != GW_OK)
            gwi_stream_note(home, gwi_fail(side->status, "%s", side->message));
        if (home->status != GW_OK)
            continue;
        if (home->draft) {
            home->drafted.items[home->drafted.count++] = side->drafted.items[0];
            continue;
        }
        gwi_stream_note(home, gwi_driver_mark(&side->queue));
        gwi_stream_note(home, gwi_driver_follow(&home->queue, &side->queue));
    }
}

void gwi_stream_begin_graph(gwi_stream *stream) {
    stream->drafted.count = 0;
    if (stream->status == GW_OK)
        gwi_stream_note(stream, gwi_driver_begin_draft(stream->queue.gpu, &stream->draft));
}

void gwi_stream_end_graph(gwi_stream *stream, void **graph) {
    *graph = NULL;
    if (stream->draft)
        gwi_stream_note(stream, gwi_driver_finish_draft(stream->queue.gpu, stream->draft, graph));
    stream->draft = NULL;
}
