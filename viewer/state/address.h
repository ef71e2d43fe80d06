// The question as the end of a page's address, such as "map=rooms:256&from=3,4&to=90,70&field".
// Its names and values are those of the command line.
#ifndef VIEWER_ADDRESS_H
#define VIEWER_ADDRESS_H

#include "viewer.h"

enum { ADDRESS_SIZE = 8192 };

// Creates a viewer that asks what the address says. It cuts the address up, and `chosen` then
// points into it. Returns an exit code.
int viewer_open_address(settings *chosen, char *address, viewer **made);

// It is empty for a map from a file, which no address can hold.
void viewer_write_address(const viewer *app, char address[ADDRESS_SIZE]);

#endif
