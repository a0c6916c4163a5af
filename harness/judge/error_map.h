// Where in a tensor its error lies, small enough to keep in a result.
#pragma once

#include "harness/judge/compare.h"

// The level of an element is 0 if it is exact, and 9 if its error over its allowance is infinite.
// Between them, 1 reaches up to 0.01, each next one ten times as far, and 8 has no end.
enum { GG_ERROR_LEVELS = 10, GG_MAP_ROWS = 32, GG_MAP_COLUMNS = 64, GG_MAP_WORST = 8 };

// The last axis runs across, and the others down. A cell has the highest level of its elements.
typedef struct gg_error_map {
    const char *name;
    gg_shape shape;
    int rows, columns;
    char cells[GG_MAP_ROWS][GG_MAP_COLUMNS + 1]; // digits
    int64_t histogram[GG_ERROR_LEVELS];
    gg_worst worst[GG_MAP_WORST]; // of those over their allowance, from the worst down
    int worst_count;
} gg_error_map;

// For tensors of one shape that is not empty.
const gg_error_map *gg_map_error(gg_arena *arena, const char *name, const gg_tensor *expected,
                                 const gg_tensor *actual, const gg_allowance *allowance);
