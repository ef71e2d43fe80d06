#include "field_tables.h"

#include <inttypes.h>
#include <math.h>

static const char *direction_name(uint8_t direction) {
    static const char *const names[] = {
        "N", "NE", "E", "SE", "S", "SW", "W", "NW", [GW_LINK_DIRECTION] = "link"};
    return direction == GW_NO_DIRECTION ? "goal" : names[direction];
}

static void print_grid_cell(FILE *stream, const field_table *table, size_t cell) {
    const gw_field *field = table->field;
    if (table->asked->directions)
        fputs(direction_name(field->directions[cell]), stream);
    else if (field->nearest)
        fprintf(stream, "%" PRIu32, field->nearest[cell]);
    else
        fprintf(stream, "%.6f", field->costs[cell]);
}

static void print_grid(FILE *stream, const field_table *table) {
    const gw_field *field = table->field;
    size_t cell = 0;
    for (int32_t y = 0; y < field->height && !ferror(stream); y++) {
        for (int32_t x = 0; x < field->width; x++, cell++) {
            if (isfinite(field->costs[cell]))
                print_grid_cell(stream, table, cell);
            else if (field->width == 1)
                fputs("\"\"", stream); // Readers of CSV drop a line that has nothing on it.
            fputc(x + 1 < field->width ? ',' : '\n', stream);
        }
    }
}

typedef struct listed_cell {
    size_t index;
    point_text at, next;
    const char *direction;
} listed_cell;

static listed_cell list_cell(const field_table *table, size_t place) {
    const gw_field *field = table->field;
    const coordinates *frame = &table->asked->frame;
    const gw_point cell = field->cells[place];
    const size_t index = (size_t)cell.y * (size_t)field->width + (size_t)cell.x;
    return (listed_cell){index, write_point(frame, cell, ','),
                         write_point(frame, gw_field_next(field, cell), ','),
                         direction_name(field->directions[index])};
}

static void print_list(FILE *stream, const field_table *table) {
    const gw_field *field = table->field;
    fprintf(stream, "x,y,cost,direction,next_x,next_y%s\n", field->nearest ? ",nearest" : "");
    for (size_t i = 0; i < field->cell_count && !ferror(stream); i++) {
        const listed_cell cell = list_cell(table, i);
        fprintf(stream, "%s,%.6f,%s,%s", cell.at.text, field->costs[cell.index], cell.direction,
                cell.next.text);
        if (field->nearest)
            fprintf(stream, ",%" PRIu32, field->nearest[cell.index]);
        fputc('\n', stream);
    }
}

void print_field_csv(FILE *stream, const void *context) {
    const field_table *table = context;
    (table->asked->chosen.query.flags & GW_LIST_CELLS ? print_list : print_grid)(stream, table);
}

void print_cells_json(const field_table *table) {
    const gw_field *field = table->field;
    for (size_t i = 0; i < field->cell_count && !ferror(stdout); i++) {
        const listed_cell cell = list_cell(table, i);
        printf("%s{\"cell\": [%s], \"cost\": %.15g, \"direction\": \"%s\", \"next\": [%s]",
               i ? ", " : "", cell.at.text, field->costs[cell.index], cell.direction,
               cell.next.text);
        if (field->nearest)
            printf(", \"nearest\": %" PRIu32, field->nearest[cell.index]);
        putchar('}');
    }
}
