// What the operators on images share in fuzzing: sliding windows, and regions.
#pragma once

#include "reference/fuzz/fuzz.h"
#include "reference/kernels/convolution.h"

extern const gg_fills gg_interpolated_values;

// [N, C, spatial...], with one of `axes` spatial axes, as in "1|2|3". Only the batch may be empty.
gg_shape gg_pick_image(gg_fuzz *f, const char *axes);

gg_shape gg_channels_last(gg_shape image);

typedef enum gg_window_use {
    GG_WINDOW_SUMS,   // it may lie wholly in the padding
    GG_WINDOW_POOLS,  // it covers a cell at every place
    GG_WINDOW_SPREADS // transposed: x holds its places
} gg_window_use;

// Sets the attributes of a window on x, but for kernel_shape where weights can give that. Where the
// window does not fit, x grows; or in a graph, the window shrinks.
gg_window gg_pick_window(gg_fuzz *f, gg_window_use use, gg_shape *x);

typedef struct gg_fuzz_convolution {
    gg_shape x, weights, y;
    int64_t depth; // the terms of one sum
} gg_fuzz_convolution;

// A window and `group`.
gg_fuzz_convolution gg_pick_convolution(gg_fuzz *f, gg_window_use use, const char *axes);

// The same with the floating inputs X, W and B.
gg_fuzz_convolution gg_fuzz_convolve(gg_fuzz *f, gg_window_use use, const char *axes);

// The shape of a pool's input, and its window unless the pool is global.
gg_shape gg_pick_pool(gg_fuzz *f);

// The input "rois" for an image x, in the units of spatial_scale: x1, y1, x2 and y2, after a batch
// index if `is_indexed`. Returns how many regions there are.
int64_t gg_fuzz_regions(gg_fuzz *f, const gg_shape *x, bool is_indexed);
