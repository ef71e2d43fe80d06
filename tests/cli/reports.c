// Files on which earlier releases gave a user the wrong thing, and robot maps.
#include "shell.h"

#define REPORTS "cd '" SOURCE_DIR "/tests/cli/reports'; gridwave "

static const example reports[] = {
    {REPORTS "path robot.pgm --from 4,4 --to 35,4", 0, "cost 58.355339"},
    {REPORTS "path robot.pgm --from 4,4 --to 35,4 --threshold 128", 0, "cost 31.000000"},
    {REPORTS "info robot.pgm 2>&1", 0, "was read as wall: --threshold 128 opens it"},
    {REPORTS "path robot.yaml --from 4,4 --to 35,4", 0, "cost 58.355339"},
    {REPORTS "path pocket.map --from 2,2 --to 7,2 --walk-out", 0,
     "cost 4.000000, 4 steps from 3,2"},
    {REPORTS "path through.map --from 7,4 --to 0,0 --agent-size 3 --walk-out", 1, "no-path"},
    {REPORTS "path blue.png --from 11,11 --to 92,76 2>&1", 1,
     "the blue mark (#0000ff) of 6x6 at 89,73"},
    {REPORTS "path blue.png --from 11,11 --to 92,76 --legend 000=wall,fff=1,00f=1,f00=1", 0,
     "cost 184.710678"},
    {REPORTS "info bar.png 2>&1", 0, "the red bar (#ff0000) of 2x14 at 183,145 was read as wall"},
    {REPORTS "info screenshot.png --crop 2>&1", 0, "dark background (#585858)"},
    {REPORTS "path screenshot.png --crop --threshold 44", 0, "cost 105.355339"},
    {REPORTS "path warehouse.map --from 1,0 --to 7,3 --moves four", 0, "cost 9.000000"},
    {REPORTS "path warehouse.map --from 1,0 --to 7,3 --moves four --legend E=3", 0,
     "cost 13.000000"},
    {REPORTS "batch mapf.map zero.scen 2>&1", 1, "placeholders, give --no-check"},
    {REPORTS "batch mapf.map zero.scen --no-check", 0, "0,0,3,2,found,5.000000"},
    // The straight line would stay in the heavy first cell for 0.625, and the grid path does for
    // 0.5.
    {REPORTS "path smooth.png --weights 255 --from 0,0 --to 4,3 --smooth --json", 0,
     "\"path\": [[0,0],[1,0],[4,3]]"},
    {REPORTS "info damaged.png", 2, "a checksum fails"},
    {REPORTS "info unused-byte.bmp --json", 0, "\"open\": 244,"},
    {REPORTS "info unused-byte.bmp 2>&1", 0, "leaves unused, and it was ignored"},
    {"echo 100,-1,7 >t.csv; gridwave info t.csv --legend '100=2,-1=wall,7=1.5' --json", 0,
     "\"max_weight\": 2.0,"},
    {"echo 100,101 >t.csv; gridwave info t.csv --legend '100=2,101=wall' 2>&1 | head -1", 0,
     "size"},
    {"echo '# ,=' >t.txt; gridwave convert t.txt --legend ' =2,,=3,==4,#=5' -o t.csv; cat t.csv", 0,
     "5,2,3,4\n"},
    {"gridwave info room.ppm --legend x=3", 2, "must list only colours"},

    {REPORTS "info zero-floor.csv 2>&1", 0, "inside out, with a floor of 0"},
    {REPORTS "path zero-floor.csv --from 1,1 --to 6,3 --invert", 0, "cost 10.414214"},
    {REPORTS "info white-walls.png 2>&1", 0, "dark is read as wall, and --invert swaps them"},
    {REPORTS "path white-walls.png --from 6,6 --to 42,42 --invert", 0, "cost 107.597980"},
    {"printf '0,1,0\\n0,1,0' >t.csv; gridwave path t.csv --from 0,0 --to 2,0 2>&1", 1,
     "give --invert"},
    {REPORTS "path gdal.asc --from 0,0 --to 4,0", 0, "cost 9.828427"},
    {REPORTS "path gdal.asc --metres --from 402001,5120074 --to 402124,5120074", 0,
     "(245.710678 in metres)"},
    {REPORTS "path nodata.asc --from 0,0 --to 3,0", 1, "no-path"},
    {REPORTS "path flip.csv --from 0,1 --to 4,1 --legend 0=1,7=wall", 0, "cost 6.828427"},
    {REPORTS "path objects.csv --from 0,0 --to 4,0 --legend '-1=1,*=wall'", 0, "cost 10.828427"},
    {REPORTS "path objects.csv --from 0,0 --to 4,0 --legend '-1=1,1-99=wall'", 0, "cost 10.828427"},
    {REPORTS "path unknown.pgm --from 0,0 --to 14,0", 0, "cost 24.970563"},
    {REPORTS "path unknown.yaml --from 0,0 --to 14,0", 0, "cost 14.000000"},
    {REPORTS "info unknown.yaml 2>&1", 0, "free_thresh opens the grey of unknown space"},
    {REPORTS "path nan-yaw.yaml --from 0,0 --to 14,0", 0, "cost 24.970563"},
    {REPORTS "path blank.csv --from 0,0 --to 4,0 --legend 'x=wall,=1'", 0, "cost 6.828427"},
    {REPORTS "info blank-row.csv", 2, "line 2: the row is empty"},
    {REPORTS "path rownames.csv --from 0,0 --to 2,0", 0, "cost 6.000000"},
    {REPORTS "info index-column.csv", 2, "the first column counts 0, 1, 2"},
    {REPORTS "info index-column.csv", 2, "open it with --no-labels"},
    {REPORTS "path index-column.csv --from 1,0 --to 2,0 --no-labels", 0, "cost 1.000000"},
    {REPORTS "path sized.txt --from 1,1 --to 4,1", 0, "cost 4.414214"},
    {REPORTS "path letter-o.txt --from 1,1 --to 1,3 --legend X=wall,A=1,B=1 2>&1", 1,
     "O was read as wall"},
    {REPORTS "path letter-o.txt --from 1,1 --to 1,3 --legend 'X=wall,*=1'", 0, "cost 8.000000"},
    {REPORTS "info deep.png --weights 255 --json", 0, "\"open\": 35,"},
    {REPORTS "batch open:8 goal-first.csv", 2,
     "line 1: the header does not say which column is which: name the columns from_x"},
    {REPORTS "batch four.map four.scen --moves four 2>&1 >/dev/null", 1,
     "assume eight moves with no corners cut and no other rule, and --no-check"},
    {REPORTS "batch four.map four.scen --moves four 2>&1 | grep -c gridwave:", 0, "1\n"},
};

// The way from 0,0 to 3,0 crosses two free cells, and the wall under them leaves no other.
#define FREE_GRID "printf '5,0,0,7\\n9,inf,nan,9\\n' >t.csv; "
#define CROSS " --from 0,0 --to 3,0 --moves four"
#define REOPEN(name, flags)                                                                        \
    FREE_GRID "gridwave convert t.csv --zero free -o " name " && gridwave path " name flags        \
              " --from 0,1 --to 3,1 --moves four"

static const example wide_ranges[] = {
    {REPORTS "path free-channel.csv --from 0,0 --to 8,8 --moves all --mean-step --zero free", 0,
     "cost 700.000000"},
    {REPORTS "path barrier.csv --from 0,0 --to 0,6 --moves all --mean-step", 0, "cost 14.485281"},
    {FREE_GRID "gridwave path t.csv --zero free" CROSS, 0, "cost 7.000000"},
    {FREE_GRID "gridwave path t.csv --zero wall" CROSS, 1, "no-path"},
    {REOPEN("s.png", ""), 0, "cost 21.000000"},
    {REOPEN("s.csv", ""), 0, "cost 21.000000"},
    {REOPEN("s.csv", " --zero free"), 0, "cost 21.000000"},
    {FREE_GRID "gridwave convert t.csv --zero free -o s.map", 2, "cannot hold real weights"},
    {"echo .0=7# >t.txt; gridwave convert t.txt --legend ==0,7=wall --zero free -o s.csv; cat "
     "s.csv",
     0, "1,1e-36,1e-36,inf,inf\n"},
    {"echo 5,2,2,7 >t.csv; gridwave path t.csv --costs 2=0 --zero free" CROSS, 0, "cost 7.000000"},
    {"echo 5,2,2,7 >t.csv; gridwave path t.csv --zero free --costs 2=wall" CROSS, 1, "no-path"},
    {"echo P2 3 1 255 255 128 0 >t.pgm; gridwave convert t.pgm --zero free --legend "
     "'#fff=2,#888=0,#000=wall' -o s.csv; cat s.csv",
     0, "2,1e-36,inf\n"},
    {"gridwave info room.ppm --zero free 2>&1", 0, "black stays a wall under --zero free"},
    {"echo 0.5,1e9 >t.csv; gridwave convert t.csv -o s.png; gridwave convert s.png -o s.csv; cat "
     "s.csv",
     0, "0.5,1e+09\n"},
    {"gridwave info open:4 --zero nothing", 2, "--zero takes either wall or free"},
};

#define TOLLS                                                                                      \
    "echo 1,2,3 >t.csv; printf 'from_x,from_y,to_x,to_y,cost\\n0,0,1,0,0.5\\n2,0,1,0,inf\\n' "     \
    ">s.csv; "
#define SAVED TOLLS "gridwave convert t.csv --step-costs s.csv -o t.png; "
#define HILL(size)                                                                                 \
    "printf 'ncols 3\\nnrows 2\\nxllcorner 0\\nyllcorner 0\\ncellsize " size                       \
    "\\n-2 0 1\\n-9999 -9999 -9999' >h.asc; "
#define EAST " --from 0,0 --to 2,0"
#define WEST " --from 2,0 --to 0,0"

// On foot, a step of 10 m with slope s takes 6 exp(3.5 |s + 0.05|) seconds.
static const example step_costs[] = {
    {TOLLS "gridwave path t.csv --step-costs s.csv" EAST, 0, "cost 3.500000"},
    {TOLLS "gridwave path t.csv --step-costs s.csv" WEST, 1, "no-path"},
    {SAVED "gridwave path t.png" EAST, 0, "cost 3.500000"},
    {SAVED "gridwave path t.png" WEST, 1, "no-path"},
    {SAVED "gridwave path t.png --ignore-step-costs" WEST, 0, "cost 3.000000"},
    {SAVED "echo 1,0,2,0,0 | gridwave path t.png --step-costs - --zero free" EAST, 0,
     "cost 0.500000"},
    {SAVED "gridwave info t.png --json", 0, "\"step_costs\": true"},
    {SAVED "gridwave convert t.png -o u.csv", 2, "cannot hold step costs"},
    {SAVED "gridwave convert t.png -o u.map", 2, "cannot hold step costs"},
    {TOLLS "gridwave convert t.csv --step-costs s.csv -o s.csv", 2, "would be lost"},
    {"echo 2,0,0,0,0.25 | gridwave path open:3 --wrap x --step-costs -" WEST, 0, "cost 0.250000"},
    {"echo 2,0,0,0,1 | gridwave info open:3 --step-costs -", 2, "do not touch without --wrap x"},
    {"echo 0,0,1,0,0 | gridwave info open:3 --step-costs -", 2, "or 0 with --zero free"},
    {"printf '1,1,1,1\\n1,0,1,1\\n1,1,1,0' >t.csv; echo 2,1,3,1,7 | gridwave convert t.csv "
     "--step-costs - -o t.png; gridwave path t.png --crop --from 1,0 --to 2,0",
     0, "cost 7.000000"},
    {"gridwave path open:3 --cell-size 3,4 --from 0,0 --to 2,1", 0, "cost 8.000000"},
    {HILL("10") "gridwave path h.asc --heights" EAST, 0, "cost 24.536"},
    {HILL("10") "gridwave path h.asc --heights" WEST, 0, "cost 17.290"},
    {HILL("10") "gridwave path h.asc --heights --max-slope 0.15" EAST, 1, "no-path"},
    {HILL("0.001") "gridwave path h.asc --heights" EAST, 2, "or --degrees"},
    {HILL("0.001") "gridwave path h.asc --degrees --legend '*=1'" EAST, 0, "cost 222.6"},
    {"echo 5,7 >h.csv; gridwave info h.csv --heights", 2, "give --cell-size"},
    {"gridwave info room.ppm --heights", 2, "--heights needs a CSV or ESRI grid"},
};

// Four cells by two, half a metre across, with greys from free to occupied in the top row.
#define ROBOT(lines)                                                                               \
    "mkdir m; echo P2 4 2 255 254 205 128 0 254 254 254 254 >'m/a b.pgm'; printf '" lines          \
    "image: \"a b.pgm\"\\nresolution: 0.5\\norigin: [-1, 2, 0]\\noccupied_thresh: 0.65\\n"         \
    "free_thresh: 0.196 # usual\\n' >m/r.yaml; "
#define WEIGHTS "gridwave convert m/r.yaml -o w.csv && cat w.csv"
#define EDIT(script) "sed -i '" script "' m/r.yaml; "

static const example robots[] = {
    {ROBOT("") WEIGHTS, 0, "1,0,0,0\n1,1,1,1\n"},
    {ROBOT("negate: true\\n") WEIGHTS, 0, "0,0,0,1\n0,0,0,0\n"},
    {ROBOT("") EDIT("s/0.196/0.25/") WEIGHTS, 0, "1,1,0,0\n"},
    {ROBOT("mode: scale\\n") WEIGHTS, 0, "1,1,68,0\n"},
    {ROBOT("mode: raw\\n") WEIGHTS, 0, "0,0,0,1\n"},
    {ROBOT("") "gridwave path m/r.yaml --metres --from -0.9,2.9 --to 0.5,2 --json", 0,
     "\"path\": [[-0.75,2.75],[-0.75,2.25],[-0.25,2.25],[0.25,2.25],[0.75,2.25]]"},
    {ROBOT("") "gridwave path m/r.yaml --from -0.9,2.9 --to 0.5,2 --within 0.5 --metres", 0,
     "cost 3.000000 (1.500000 in metres)"},
    {ROBOT("") "gridwave path m/r.yaml --metres --from -1,2 --to 0,2,1,0.5", 0, "to 0.25,2.25"},
    {ROBOT("") EDIT("s/2, 0]/2, 1.5707963268]/") "gridwave path m/r.yaml --metres --from -1.1,2.1 "
                                                 "--to -1.1,3.9",
     0, "3 steps from -1.25,2.25 to -1.25,3.75"},
    {ROBOT("") "echo -0.9,2.1,0.9,2.1,1 >l.csv; echo -1 2 0.6 2.1 | gridwave batch m/r.yaml - "
               "--metres --links l.csv --paths",
     0, "-0.75,2.25,0.75,2.25,found,1.000000,-0.75 2.25;0.75 2.25,1\n"},
    {ROBOT("") "gridwave path m/r.yaml --metres --from 0,0 --to 0,2", 2,
     "the start 0,0 is outside the map, which runs from -0.75,2.25 to 0.75,2.75"},
    {ROBOT("mode: fuzzy\\n") WEIGHTS, 2, "m/r.yaml: line 1: mode must be"},
    {ROBOT("") EDIT("/resolution/d") WEIGHTS, 2, "needs \"resolution\""},
    {ROBOT("") EDIT("s/, 0]/]/") WEIGHTS, 2, "line 3: origin must be"},
    {ROBOT("a: [\\n") WEIGHTS, 2, "this is not YAML"},
    {ROBOT("") "rm m/*.pgm; " WEIGHTS, 2, "m/r.yaml: its image: m/a b.pgm"},
    {ROBOT("") "gridwave info m/r.yaml --threshold 9", 2, "takes no --threshold"},
    {"gridwave path open:4 --metres", 2, "--metres needs a robot map"},
};

START_TEST(reported_files_are_mended) {
    check_example(&reports[_i]);
}
END_TEST

START_TEST(free_cells_and_wide_ranges_load_and_save) {
    check_example(&wide_ranges[_i]);
}
END_TEST

START_TEST(step_costs_are_given_saved_and_reopened) {
    check_example(&step_costs[_i]);
}
END_TEST

START_TEST(robot_maps_are_read_as_their_yaml_says) {
    check_example(&robots[_i]);
}
END_TEST

void add_report_tests(Suite *suite) {
    TCase *tests = add_case(suite, "reports");
    tcase_add_loop_test(tests, reported_files_are_mended, 0, COUNT_OF(reports));
    tcase_add_loop_test(tests, free_cells_and_wide_ranges_load_and_save, 0, COUNT_OF(wide_ranges));
    tcase_add_loop_test(tests, step_costs_are_given_saved_and_reopened, 0, COUNT_OF(step_costs));
    tcase_add_loop_test(tests, robot_maps_are_read_as_their_yaml_says, 0, COUNT_OF(robots));
}
