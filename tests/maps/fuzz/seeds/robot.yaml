image: "a\x20\u00e9.pgm" # x
resolution: 0.5
origin: [-1, 2, nan]
mode: 'scale'
negate: no
free_thresh: 0.2
occupied_thresh: 0.6
