// Operators that only move elements are compiled once, and take tensors in their own types.
#pragma once

#include "cpu/kernel.h"

// An input as a view, unconverted.
static inline const gg_cpu_array *gg_cpu_raw(gg_cpu_call *call, int32_t index) {
    const gg_backend_tensor *tensor = gg_backend_input(call->node, index);
    gg_cpu_require(call, tensor, "input %d is required", index);
    return gg_cpu_import(call, tensor, tensor->type);
}

// Makes an output of the elements of a view, in row-major order, with the given shape.
static inline void gg_cpu_emit_as(gg_cpu_call *call, int32_t index, const gg_cpu_array *view,
                                  gg_cpu_shape shape) {
    gg_cpu_array *y = gg_cpu_result_as(call, index, view->type, shape);
    gg_cpu_copy(call, gg_cpu_reshape(call, y, view->shape), view);
}

static inline void gg_cpu_emit(gg_cpu_call *call, int32_t index, const gg_cpu_array *view) {
    gg_cpu_emit_as(call, index, view, view->shape);
}

// The shape that an input holds as its values.
static inline gg_cpu_shape gg_cpu_shape_in(gg_cpu_call *call, int32_t index) {
    const gg_cpu_array *list = gg_cpu_input_as(call, index, GG_TYPE_INT64);
    gg_cpu_shape shape = {0};
    gg_cpu_append(call, &shape, list->count, list->data);
    return shape;
}

static inline int64_t gg_cpu_clamp(int64_t value, int64_t low, int64_t high) {
    value = value < low ? low : value;
    return value > high ? high : value;
}

gg_cpu_kernel gg_cpu_dropout_forward;
