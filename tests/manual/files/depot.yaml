image: depot.pgm
resolution: 5.0
origin: [0.0, -5.0, 0.0]
free_thresh: 0.196
occupied_thresh: 0.65
