// The loops of elementwise operators. They read strided views as they are, and work in place.
#include "cpu/number.h"

static gg_cpu_point read_attributes(const gg_cpu_call *call) {
    const gg_cpu_unary *unary = call->op->detail;
    float values[] = {unary->alpha, unary->beta};
    for (int32_t i = 0; i < call->node->attribute_count; i++) {
        const char *name = call->node->attributes[i]->name;
        int place = gg_cpu_word_index(call->op->attributes, name);
        if (place == 0 || place == 1)
            values[place] = gg_backend_float(call->node, name, values[place]);
    }
    return (gg_cpu_point){.alpha = (number)values[0], .beta = (number)values[1]};
}

void gg_cpu_unary_forward(gg_cpu_call *call) {
    const gg_cpu_unary *unary = call->op->detail;
    const gg_cpu_array *x = gg_cpu_input_view(call, 0), *y = gg_cpu_result(call, 0, x->shape);
    gg_cpu_point point = read_attributes(call);
    for (gg_cpu_walk w = gg_cpu_first_row(call, (gg_cpu_operands){y, x}); w.rows_left;
         gg_cpu_next_row(&w))
        for (int64_t i = 0; i < w.length; i++) {
            point.x = ((number *)x->data)[w.offset[1] + i * w.step[1]];
            ((number *)y->data)[w.offset[0] + i] = unary->value(&point);
        }
}

void gg_cpu_unary_backward(gg_cpu_call *call) {
    const gg_cpu_unary *unary = call->op->detail;
    const gg_cpu_array *x = gg_cpu_input_view(call, 0), *y = gg_cpu_output_view(call, 0);
    const gg_cpu_array *dy = gg_cpu_cotangent_view(call, 0), *dx = gg_cpu_gradient(call, 0);
    if (!dx)
        return;
    gg_cpu_point point = read_attributes(call);
    for (gg_cpu_walk w = gg_cpu_first_row(call, (gg_cpu_operands){dx, x, y, dy}); w.rows_left;
         gg_cpu_next_row(&w))
        for (int64_t i = 0; i < w.length; i++) {
            point.x = ((number *)x->data)[w.offset[1] + i * w.step[1]];
            point.y = ((number *)y->data)[w.offset[2] + i * w.step[2]];
            point.dy = ((number *)dy->data)[w.offset[3] + i * w.step[3]];
            ((number *)dx->data)[w.offset[0] + i] = unary->gradient(&point);
        }
}

// Only the last step writes the output, which may be the buffer of any input.
void gg_cpu_fold_forward(gg_cpu_call *call) {
    const gg_cpu_fold *fold = call->op->detail;
    int32_t last = call->node->input_count - 1;
    const gg_cpu_array *a = gg_cpu_input_view(call, 0), *b = gg_cpu_input_view(call, last);
    for (int32_t i = 1; i < last; i++)
        a = gg_cpu_combine(call, fold->f, a, gg_cpu_input_view(call, i));
    const gg_cpu_array *y =
        gg_cpu_result(call, 0, gg_cpu_broadcast_shape(call, &a->shape, &b->shape));
    if (last == 0)
        gg_cpu_copy(call, y, a);
    else
        gg_cpu_map(call, y, fold->f, a, b);
}
