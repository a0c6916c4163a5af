// The geometry of a sliding window, for convolutions and pools. A window stands at a `place`, and
// each of its `taps` covers a `cell` of the image; all three are row-major over the spatial axes.
#pragma once

#include "call.h"

namespace gg_cuda {

struct Window {
    enum { MAX_AXES = 3, PADDING = -1, OVERHANG = -2, NOWHERE = -1 };

    struct Axis {
        int64_t image, places, kernel, stride, dilation, before, after;
    } axes[MAX_AXES];
    int rank;
    int64_t cells, places, taps;

    // From the node's attributes, for an input of [batch, channels, image...].
    Window(const Call &call, const Shape &input, const Shape &kernel);

    Shape output_shape(int64_t batch, int64_t channels) const;

    // PADDING outside the image, and OVERHANG beyond the pads too.
    __device__ int64_t cell(int64_t place, int64_t tap) const {
        int64_t found = 0, span = 1;
        bool padding = false;
        for (int a = rank - 1; a >= 0; a--) {
            const Axis &axis = axes[a];
            int64_t at =
                place % axis.places * axis.stride + tap % axis.kernel * axis.dilation - axis.before;
            if (at >= axis.image + axis.after)
                return OVERHANG;
            padding |= at < 0 || at >= axis.image;
            found += at * span;
            span *= axis.image;
            place /= axis.places;
            tap /= axis.kernel;
        }
        return padding ? int64_t{PADDING} : found;
    }

    // The place whose `tap` covers a cell, or NOWHERE. Gradients gather by it, and need no atomics.
    __device__ int64_t place(int64_t cell, int64_t tap) const {
        int64_t found = 0, span = 1;
        for (int a = rank - 1; a >= 0; a--) {
            const Axis &axis = axes[a];
            int64_t origin = cell % axis.image + axis.before - tap % axis.kernel * axis.dilation;
            if (origin < 0 || origin % axis.stride || origin / axis.stride >= axis.places)
                return NOWHERE;
            found += origin / axis.stride * span;
            span *= axis.places;
            cell /= axis.image;
            tap /= axis.kernel;
        }
        return found;
    }
};

// Whether a Window has room for the axes of input 0.
bool has_image(const Node &node);

} // namespace gg_cuda
