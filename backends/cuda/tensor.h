// The host's description of a strided array in device memory. Broadcasting, transposing and slicing
// change the description alone, so one kernel serves every layout.
#pragma once

#include "failure.h"

#include <vector>

namespace gg_cuda {

using Shape = std::vector<int64_t>;
using Axes = uint32_t; // a bit for each axis

constexpr int max_rank = 8;

int64_t product(const Shape &shape);
Shape part(const Shape &shape, int first, int end);
Shape operator+(Shape left, const Shape &right);
Shape broadcast_shape(const Shape &a, const Shape &b);

// An axis that may count from the back, as one that counts from the front.
int resolve_axis(int64_t axis, int rank);

constexpr Axes axes_between(int first, int end) {
    return (1U << end) - (1U << first);
}

// The shape with 1 along `axes`, or without them.
Shape reduced_shape(const Shape &shape, Axes axes, bool keep = true);

constexpr bool is_floating(int32_t type) {
    return type == GG_TYPE_FLOAT32 || type == GG_TYPE_FLOAT16 || type == GG_TYPE_BFLOAT16;
}

// A default Tensor stands for an operand that is left out. It is false, and `broadcast` keeps it
// so.
struct Tensor {
    void *data = nullptr;
    int32_t type = 0;
    Shape shape, strides;

    static Tensor contiguous(void *data, int32_t type, const Shape &shape);

    explicit operator bool() const {
        return type != 0;
    }
    int rank() const {
        return static_cast<int>(shape.size());
    }
    int64_t count() const {
        return product(shape);
    }
    size_t bytes() const {
        return static_cast<size_t>(count()) * gg_backend_element_size(type);
    }

    Tensor reshaped(const Shape &to) const; // of a contiguous tensor
    Tensor broadcast(const Shape &to) const;
    Tensor permuted(const Shape &order) const;
    Tensor transposed() const;          // its last two axes
    Tensor moved_last(Axes axes) const; // so that a reduction over them runs along rows
    Tensor sliced(int axis, int64_t start, int64_t length, int64_t step = 1) const;
};

// Where a tensor's elements lie, in a form that a kernel can take. Axes that follow each other in
// memory are merged, so a contiguous tensor costs no division.
struct Layout {
    int rank = 1;
    int64_t count = 1, size[max_rank] = {1}, stride[max_rank] = {};

    Layout(const Shape &shape, const Shape &strides);
};

} // namespace gg_cuda
