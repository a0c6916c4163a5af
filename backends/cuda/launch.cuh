// The two shapes that every kernel has: a grid-stride loop over elements, and one over rows whose
// threads reduce together. Operators supply the bodies, as device lambdas.
#pragma once

#include "call.h"
#include "view.cuh"

#include <algorithm>

namespace gg_cuda {

constexpr int warp_threads = 32, block_threads = 256, blocks_per_multiprocessor = 4;

// Starts enough blocks for `items`, or for the whole device if that is fewer.
template <class... Parameters>
void launch(const Work &call, int64_t items, int64_t items_per_block, dim3 block,
            void (*kernel)(Parameters...), Parameters... arguments) {
    if (items == 0)
        return;
    int64_t filling = call.device.properties.multiProcessorCount * blocks_per_multiprocessor;
    dim3 grid(static_cast<unsigned>(std::min((items - 1) / items_per_block + 1, filling)));
#ifdef __CUDACC__
    kernel<<<grid, block>>>(arguments...);
#else
    gg_emulator::launch(grid, block, kernel, arguments...);
#endif
    check(cudaGetLastError(), "launching a kernel");
}

template <class Body>
__global__ void __launch_bounds__(block_threads) elements_kernel(int64_t count, Body body) {
    int64_t step = int64_t{gridDim.x} * blockDim.x;
    for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step)
        body(i);
}

// Runs body(i) for each i below `count`.
template <class Body> void for_each(const Work &call, int64_t count, Body body) {
    launch(call, count, block_threads, dim3(block_threads), elements_kernel<Body>, count, body);
}

// Integers wrap round.
struct Plus {
    __device__ float operator()(float a, float b) const {
        return a + b;
    }
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
    }
};

// In these two a NaN wins.
struct Larger {
    template <class T> __device__ T operator()(T a, T b) const {
        return a > b || a != a ? a : b;
    }
};

struct Smaller {
    template <class T> __device__ T operator()(T a, T b) const {
        return a < b || a != a ? a : b;
    }
};

// A row as seen by one of the blockDim.x threads that share it: a lone thread, a warp or a block.
// `for (int64_t i : row)` gives this thread's part of the indices from index * length on.
struct Row {
    int64_t index, length;

    struct Cursor {
        int64_t at;

        __device__ int64_t operator*() const {
            return at;
        }
        __device__ void operator++() {
            at += blockDim.x;
        }
        __device__ bool operator!=(Cursor end) const {
            return at < end.at;
        }
    };

    __device__ Cursor begin() const {
        return {index * length + threadIdx.x};
    }
    __device__ Cursor end() const {
        return {(index + 1) * length};
    }
    __device__ bool leads() const {
        return threadIdx.x == 0;
    }

    // All the row's threads must call it, and each gets the result.
    template <class T, class Combine> __device__ T reduce(T value, Combine combine) const {
        if (blockDim.x == 1)
            return value;
        for (int distance = warp_threads / 2; distance > 0; distance /= 2)
            value = combine(value, __shfl_xor_sync(0xFFFFFFFFU, value, distance));
        if (blockDim.x == warp_threads)
            return value;
        __shared__ T of_warp[block_threads / warp_threads];
        if (threadIdx.x % warp_threads == 0)
            of_warp[threadIdx.x / warp_threads] = value;
        __syncthreads();
        value = of_warp[0];
        for (int warp = 1; warp < block_threads / warp_threads; warp++)
            value = combine(value, of_warp[warp]);
        __syncthreads(); // before the next reduction writes there
        return value;
    }

    __device__ float sum(float value) const {
        return reduce(value, Plus());
    }
    __device__ float mean(float value) const {
        return sum(value) / static_cast<float>(length);
    }
};

template <class Body>
__global__ void __launch_bounds__(block_threads)
    rows_kernel(int64_t rows, int64_t length, Body body) {
    int64_t step = int64_t{gridDim.x} * blockDim.y;
    for (int64_t row = int64_t{blockIdx.x} * blockDim.y + threadIdx.y; row < rows; row += step)
        body(Row{row, length});
}

// Runs body(Row) for each row of a tensor of `shape` with `axes` moved last.
template <class Body> void for_rows(const Work &call, const Shape &shape, Axes axes, Body body) {
    int64_t rows = product(reduced_shape(shape, axes)),
            length = product(reduced_shape(shape, ~axes));
    unsigned width = length <= 8 ? 1 : length <= 512 ? warp_threads : block_threads;
    dim3 block(width, block_threads / width);
    launch(call, rows, block.y, block, rows_kernel<Body>, rows, length, body);
}

template <class Term> struct RowSum {
    View total;
    Layout order;
    Term term;

    __device__ void operator()(Row row) const {
        float sum = 0;
        for (int64_t i : row)
            sum += term(locate(order, i));
        sum = row.sum(sum);
        if (row.leads())
            total.store(row.index, sum);
    }
};

// Undoes a broadcast: each element of `total` gets the sum of term(i) over the row-major indices i
// of `shape` that it is broadcast to. It does nothing for a result that is not wanted.
template <class Term>
void sum_into(const Work &call, const Tensor &total, const Shape &shape, Term term) {
    if (!total)
        return;
    Shape padded = Shape(total.broadcast(shape).rank() - total.rank(), 1) + total.shape;
    Axes axes = 0;
    for (size_t axis = 0; axis < shape.size(); axis++)
        axes |= Axes{padded[axis] == 1} << axis;
    Tensor order = Tensor::contiguous(nullptr, 0, shape).moved_last(axes);
    for_rows(call, shape, axes, RowSum<Term>{total, Layout(order.shape, order.strides), term});
}

} // namespace gg_cuda
