// Sliding windows, for convolutions and pools: which element of an image each tap reads.
#pragma once

#include "cpu/kernel.h"

// In place of an index: a tap in the padding, and one beyond it (with ceil_mode).
enum { GG_CPU_PADDING = -1, GG_CPU_OVERHANG = -2 };

// The shapes are spatial: they leave out batch and channel.
typedef struct gg_cpu_window {
    gg_cpu_shape image, grid;
    int64_t pixels, taps, positions; // the sizes of image, kernel and grid
    const int64_t *sources;          // [taps, positions], each an index into the image
} gg_cpu_window;

bool gg_cpu_knows_auto_pad(const gg_backend_node *node);

// By the node's attributes, over its input 0. The kernel is input 1 if there is one.
gg_cpu_window gg_cpu_slide(gg_cpu_call *call);

// For ConvTranspose, whose input 0 is the grid.
gg_cpu_window gg_cpu_slide_transposed(gg_cpu_call *call);

gg_cpu_shape gg_cpu_with_channels(gg_cpu_call *call, int64_t batch, int64_t channels,
                                  const gg_cpu_shape *spatial);
