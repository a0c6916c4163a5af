// The innermost kernels of the GEMM, one for each instruction set.
#pragma once

#include "core/base/machine.h"

enum { GG_MOST_TILE_ELEMENTS = 8 * 24 };

// `multiply` adds the product of two packed panels to a whole tile of C. The panel of B starts on a
// cache line.
typedef struct gg_tile {
    int rows, columns;
    int block_rows, block_depth, block_columns; // of the packed parts of A and B
    void (*multiply)(int64_t depth, const double *a, const double *b, double *c, int64_t c_step);
} gg_tile;

const gg_tile *gg_tile_for(gg_isa isa);
