// Outputs that depend on no input's elements: Constant, ConstantOfShape, Shape and Size.
#include "cpu/movement/movement.h"

static void constant_forward(gg_cpu_call *call) {
    gg_cpu_require(call, call->node->attribute_count == 1, "Constant needs exactly one attribute");
    const gg_backend_attribute *value = call->node->attributes[0];
    if (value->tensor) {
        gg_cpu_emit(call, 0, gg_cpu_import(call, value->tensor, value->tensor->type));
        return;
    }
    bool is_list = gg_cpu_word_index("value_ints value_floats", value->name) >= 0;
    gg_cpu_array *y = gg_cpu_result_as(call, 0, value->floats ? GG_TYPE_FLOAT32 : GG_TYPE_INT64,
                                       (gg_cpu_shape){is_list, {value->count}});
    const void *data = value->floats ? (const void *)value->floats : value->ints;
    gg_cpu_require(call, y->count == value->count && (data || !y->count), "%s holds no numbers",
                   value->name);
    if (y->count > 0)
        gg_cpu_convert(y->data, y->type, data, y->type, y->count);
}

static void constant_of_shape_forward(gg_cpu_call *call) {
    const gg_backend_attribute *value = gg_backend_find(call->node, "value");
    const gg_cpu_array *fill =
        value && value->tensor ? gg_cpu_import(call, value->tensor, value->tensor->type)
                               : gg_cpu_zero(gg_cpu_new(call, GG_TYPE_FLOAT32, (gg_cpu_shape){0}));
    gg_cpu_shape shape = gg_cpu_shape_in(call, 0);
    gg_cpu_emit(call, 0,
                gg_cpu_broadcast(call, gg_cpu_reshape(call, fill, (gg_cpu_shape){0}), &shape));
}

static int64_t shape_limit(const gg_cpu_call *call, const char *name, int64_t fallback,
                           int32_t rank) {
    int64_t axis = gg_backend_int(call->node, name, fallback);
    return gg_cpu_clamp(axis < 0 ? axis + rank : axis, 0, rank);
}

static void shape_forward(gg_cpu_call *call) {
    gg_cpu_shape shape = gg_cpu_input_shape(call, 0);
    int64_t start = shape_limit(call, "start", 0, shape.rank),
            end = shape_limit(call, "end", shape.rank, shape.rank);
    gg_cpu_emit(call, 0,
                gg_cpu_wrap(call, shape.size + start, GG_TYPE_INT64,
                            (gg_cpu_shape){1, {end > start ? end - start : 0}}));
}

static void size_forward(gg_cpu_call *call) {
    int64_t count = gg_cpu_raw(call, 0)->count;
    gg_cpu_emit(call, 0, gg_cpu_wrap(call, &count, GG_TYPE_INT64, (gg_cpu_shape){0}));
}

const gg_cpu_op gg_cpu_constant_ops[] = {
    {"Constant", 1, constant_forward,
     .attributes = "value value_int value_ints value_float value_floats", .any_type = true},
    {"ConstantOfShape", 9, constant_of_shape_forward, .attributes = "value", .any_type = true},
    {"Shape", 1, shape_forward, .attributes = "start end", .any_type = true},
    {"Size", 1, size_forward, .any_type = true},
    {0},
};
