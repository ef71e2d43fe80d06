#include "field_update.h"

#include "engine/core/status.h"
#include "field_build.h"

gw_status gwi_request_update(gwi_request *request, gw_map *map, const gw_field *field) {
    *request = (gwi_request){.kind = GWI_FOR_FIELD};
    GWI_REQUIRE(map);
    if (gw_map_width(map) != field->width || gw_map_height(map) != field->height)
        return gwi_fail(GW_BAD_ARGUMENT, "the %s field is not of this %s map",
                        gwi_size_text(field->width, field->height).text,
                        gwi_size_text(gw_map_width(map), gw_map_height(map)).text);
    return gwi_request_make_again(request, GWI_FOR_FIELD, map,
                                  &((const gwi_whole_field *)field)->asked);
}

gw_status gwi_answer_update(gwi_request *request, gw_field *field) {
    gwi_whole_field *whole = (gwi_whole_field *)field;
    if (!whole->spoilt && request->snapshot.weights == whole->asked.snapshot.weights)
        return GW_OK;
    if (!request->opened)
        GWI_TRY(gwi_request_open_near(request));
    const gw_status status = gwi_answer_field(request, &field);
    if (status != GW_OK)
        gwi_spoil_field(whole, request);
    return status;
}

gw_status gw_update_field(gw_map *map, gw_field **field) {
    GWI_REQUIRE(field);
    GWI_REQUIRE(*field);
    gwi_request request;
    gw_status status = gwi_request_update(&request, map, *field);
    if (status == GW_OK)
        status = gwi_answer_update(&request, *field);
    gwi_request_close(&request);
    return status;
}
