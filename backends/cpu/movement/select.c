// Where and Trilu: each element is taken from one place or another.
#include "cpu/movement/movement.h"

static void where_forward(gg_cpu_call *call) {
    const gg_cpu_array *condition = gg_cpu_input_as(call, 0, GG_TYPE_BOOL);
    const gg_cpu_array *a = gg_cpu_raw(call, 1), *b = gg_cpu_raw(call, 2);
    gg_cpu_require(call, a->type == b->type, "the two branches differ in type");
    gg_cpu_shape values = gg_cpu_broadcast_shape(call, &a->shape, &b->shape);
    const gg_cpu_array *y = gg_cpu_result_as(
        call, 0, a->type, gg_cpu_broadcast_shape(call, &condition->shape, &values));
    int64_t size = (int64_t)gg_backend_element_size(y->type);
    const gg_cpu_operands views = {y, condition, a, b};
    for (gg_cpu_walk w = gg_cpu_first_row(call, views); w.rows_left; gg_cpu_next_row(&w))
        for (int64_t i = 0; i < w.length; i++) {
            int v = ((uint8_t *)condition->data)[w.offset[1] + i * w.step[1]] ? 2 : 3;
            memcpy((char *)y->data + (w.offset[0] + i) * size,
                   (char *)views[v]->data + (w.offset[v] + i * w.step[v]) * size, (size_t)size);
        }
}

static void trilu_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0), *y = gg_cpu_result_as(call, 0, x->type, x->shape);
    int32_t axis = gg_cpu_axis(call, -2, x->shape.rank);
    int64_t rows = x->shape.size[axis], columns = x->shape.size[axis + 1];
    int64_t diagonal =
        gg_backend_input(call->node, 1) ? gg_cpu_clamp(gg_cpu_integer(call, 1), -rows, columns) : 0;
    int64_t size = (int64_t)gg_backend_element_size(y->type);
    bool upper = gg_backend_int(call->node, "upper", 1);
    gg_cpu_copy(call, y, x);
    for (int64_t row = 0; row * columns < y->count; row++) {
        int64_t edge = gg_cpu_clamp(row % rows + diagonal + !upper, 0, columns);
        memset((char *)y->data + (row * columns + (upper ? 0 : edge)) * size, 0,
               (size_t)((upper ? edge : columns - edge) * size));
    }
}

const gg_cpu_op gg_cpu_select_ops[] = {
    {"Where", 9, where_forward, .buffers = GG_BACKEND_STRIDED, .any_type = true},
    {"Trilu", 14, trilu_forward, .attributes = "upper", .any_type = true},
    {0},
};
