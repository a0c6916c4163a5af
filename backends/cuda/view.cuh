// How kernels read and write a tensor: by row-major index, as float32 or as int64. The type is a
// branch that all threads take alike, so no kernel is compiled more than once for its types.
#pragma once

#include "tensor.h"

#include <assert.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>

namespace gg_cuda {

__device__ inline int64_t locate(const Layout &layout, int64_t index) {
    assert(index >= 0 && index < layout.count);
    int64_t offset = 0;
    for (int axis = layout.rank - 1; axis > 0; axis--) {
        offset += index % layout.size[axis] * layout.stride[axis];
        index /= layout.size[axis];
    }
    return offset + index * layout.stride[0];
}

class View {
  public:
    View(const Tensor &x)
        : data(x.data), type(x.type), floating(is_floating(x.type)), layout(x.shape, x.strides) {}

    __device__ explicit operator bool() const {
        return type != 0;
    }

    // Of a floating tensor.
    __device__ float operator[](int64_t index) const {
        assert(floating);
        int64_t at = locate(layout, index);
        return type == GG_TYPE_FLOAT32   ? element<float>(at)
               : type == GG_TYPE_FLOAT16 ? __half2float(element<__half>(at))
                                         : __bfloat162float(element<__nv_bfloat16>(at));
    }

    __device__ void store(int64_t index, float value) const {
        assert(floating);
        int64_t at = locate(layout, index);
        if (type == GG_TYPE_FLOAT32)
            element<float>(at) = value;
        else if (type == GG_TYPE_FLOAT16)
            element<__half>(at) = __float2half_rn(value);
        else
            element<__nv_bfloat16>(at) = __float2bfloat16_rn(value);
    }

    __device__ void add_atomically(int64_t index, float value) const {
        assert(type == GG_TYPE_FLOAT32);
        atomicAdd(&element<float>(locate(layout, index)), value);
    }

    // Of an integer or boolean tensor.
    __device__ int64_t integer(int64_t index) const {
        assert(type && !floating);
        int64_t at = locate(layout, index);
        switch (type) {
        case GG_TYPE_INT64:
            return element<int64_t>(at);
        case GG_TYPE_INT32:
            return element<int32_t>(at);
        case GG_TYPE_UINT32:
            return element<uint32_t>(at);
        case GG_TYPE_INT16:
            return element<int16_t>(at);
        case GG_TYPE_UINT16:
            return element<uint16_t>(at);
        case GG_TYPE_INT8:
            return element<int8_t>(at);
        default:
            return element<uint8_t>(at);
        }
    }

    // A narrower type keeps the low bits.
    __device__ void store(int64_t index, int64_t value) const {
        assert(type && !floating);
        int64_t at = locate(layout, index);
        if (type == GG_TYPE_INT64)
            element<int64_t>(at) = value;
        else if (type == GG_TYPE_INT32 || type == GG_TYPE_UINT32)
            element<uint32_t>(at) = static_cast<uint32_t>(value);
        else if (type == GG_TYPE_INT16 || type == GG_TYPE_UINT16)
            element<uint16_t>(at) = static_cast<uint16_t>(value);
        else
            element<uint8_t>(at) = type == GG_TYPE_BOOL ? value != 0 : static_cast<uint8_t>(value);
    }

    // Of any tensor, as float or as int64_t; only an integer tensor gives the second.
    template <class T> __device__ T as(int64_t index) const;

    // Takes an element of another tensor, and converts it as Cast does.
    __device__ void assign(int64_t index, const View &from, int64_t source) const;

    // Of a float64 tensor.
    __device__ double &precise(int64_t index) const {
        assert(type == GG_TYPE_FLOAT64);
        return element<double>(locate(layout, index));
    }

  private:
    template <class T> __device__ T &element(int64_t at) const {
        return static_cast<T *>(data)[at];
    }

    void *data;
    int32_t type;
    bool floating;
    Layout layout;
};

template <> __device__ inline float View::as<float>(int64_t index) const {
    return floating ? (*this)[index] : static_cast<float>(integer(index));
}

template <> __device__ inline int64_t View::as<int64_t>(int64_t index) const {
    return integer(index);
}

__device__ inline void View::assign(int64_t index, const View &from, int64_t source) const {
    if (floating)
        store(index, from.as<float>(source));
    else if (!from.floating)
        store(index, from.integer(source));
    else if (type == GG_TYPE_BOOL)
        store(index, int64_t{from[source] != 0});
    else
        store(index, static_cast<int64_t>(__float2ll_rz(from[source])));
}

} // namespace gg_cuda
