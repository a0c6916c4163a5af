// Pad, one axis after another. A negative pad crops.
#include "cpu/movement/movement.h"

enum { CONSTANT, REFLECT, EDGE, WRAP };

static int mode_of(const gg_backend_node *node) {
    return gg_cpu_choice(node, "mode", "constant reflect edge wrap");
}

static bool knows_mode(const gg_backend_node *node) {
    return mode_of(node) >= 0;
}

// The index that stands in for one outside the axis.
static int64_t source_index(int mode, int64_t index, int64_t size) {
    if (mode == EDGE || size == 1)
        return gg_cpu_clamp(index, 0, size - 1);
    int64_t period = mode == WRAP ? size : 2 * (size - 1);
    index = (index % period + period) % period;
    return index < size ? index : period - index;
}

static const gg_cpu_array *pad_axis(gg_cpu_call *call, const gg_cpu_array *x,
                                    const gg_cpu_array *fill, int32_t axis, int64_t before,
                                    int64_t after) {
    int mode = mode_of(call->node);
    int64_t size = x->shape.size[axis];
    gg_cpu_require(call, before == (int32_t)before && after == (int32_t)after,
                   "the pads of axis %d are too large", axis);
    if (mode != CONSTANT && (size == 0 || (before < 0 && after > 0) || (before > 0 && after < 0)))
        gg_cpu_decline(call, "padding from the elements of an empty or cropped axis");
    gg_cpu_shape shape = x->shape;
    int64_t length = shape.size[axis] += before + after;
    const gg_cpu_array *y = gg_cpu_new(call, x->type, shape);
    int64_t start = gg_cpu_clamp(before, 0, length), end = gg_cpu_clamp(before + size, 0, length);
    if (mode == CONSTANT)
        gg_cpu_copy(call, y, fill);
    if (end > start)
        gg_cpu_copy(call, gg_cpu_narrow(call, y, axis, start, end - start),
                    gg_cpu_narrow(call, x, axis, start - before, end - start));
    for (int64_t i = 0; mode != CONSTANT && i < length; i++)
        if (i < start || i >= end)
            gg_cpu_copy(call, gg_cpu_narrow(call, y, axis, i, 1),
                        gg_cpu_narrow(call, x, axis, source_index(mode, i - before, size), 1));
    return y;
}

static const gg_cpu_array *fill_value(gg_cpu_call *call, int32_t type) {
    if (gg_backend_input(call->node, 2))
        return gg_cpu_reshape(call, gg_cpu_as(call, gg_cpu_raw(call, 2), type), (gg_cpu_shape){0});
    float value = gg_backend_float(call->node, "value", 0);
    gg_cpu_array *fill = gg_cpu_new(call, type, (gg_cpu_shape){0});
    gg_cpu_convert(fill->data, type, &value, GG_TYPE_FLOAT32, 1);
    return fill;
}

static void pad_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0), *fill = fill_value(call, x->type);
    const gg_cpu_array *list = gg_cpu_integers(call, "pads", 1),
                       *axes = gg_cpu_integers(call, NULL, 3);
    int64_t count = axes ? axes->count : x->shape.rank;
    gg_cpu_require(call, list && list->count == 2 * count, "pads must hold %" PRId64 " numbers",
                   2 * count);
    const int64_t *pads = list->data;
    for (int64_t i = 0; i < count; i++) {
        int32_t axis = gg_cpu_axis(call, axes ? ((int64_t *)axes->data)[i] : i, x->shape.rank);
        if (pads[i] || pads[count + i])
            x = pad_axis(call, x, fill, axis, pads[i], pads[count + i]);
    }
    gg_cpu_emit(call, 0, x);
}

const gg_cpu_op gg_cpu_pad_ops[] = {
    {"Pad", 2, pad_forward, .attributes = "mode pads value", .accepts = knows_mode,
     .any_type = true},
    {0},
};
