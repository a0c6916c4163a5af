// Concat and Split.
#include "cpu/movement/movement.h"

static void concat_forward(gg_cpu_call *call) {
    const gg_cpu_array *first = gg_cpu_raw(call, 0);
    gg_cpu_shape shape = first->shape;
    int32_t axis = gg_cpu_axis(call, gg_backend_int(call->node, "axis", 0), shape.rank);
    for (int32_t i = 1; i < call->node->input_count; i++)
        shape.size[axis] += gg_cpu_input_shape(call, i).size[axis];
    const gg_cpu_array *y = gg_cpu_result_as(call, 0, first->type, shape);
    int64_t start = 0;
    for (int32_t i = 0; i < call->node->input_count; i++) {
        const gg_cpu_array *x = gg_cpu_raw(call, i);
        const gg_cpu_array *part = gg_cpu_narrow(call, y, axis, start, x->shape.size[axis]);
        gg_cpu_require(call, x->type == y->type && gg_cpu_same_shape(&x->shape, &part->shape),
                       "input %d does not fit input 0", i);
        gg_cpu_copy(call, part, x);
        start += x->shape.size[axis];
    }
}

// Without a list of sizes the parts are equal, but for the last ones if the axis runs out.
static void split_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_raw(call, 0), *sizes = gg_cpu_integers(call, "split", 1);
    int32_t axis = gg_cpu_axis(call, gg_backend_int(call->node, "axis", 0), x->shape.rank);
    int32_t parts = call->node->output_count;
    gg_cpu_require(call, !sizes || sizes->count == parts,
                   "split must have a size for each of %d outputs", parts);
    int64_t whole = x->shape.size[axis], start = 0;
    for (int32_t i = 0; i < parts; i++) {
        int64_t size = sizes ? ((int64_t *)sizes->data)[i]
                             : gg_cpu_clamp((whole + parts - 1) / parts, 0, whole - start);
        gg_cpu_emit(call, i, gg_cpu_narrow(call, x, axis, start, size));
        start += size;
    }
}

const gg_cpu_op gg_cpu_join_ops[] = {
    {"Concat", 4, concat_forward, .buffers = GG_BACKEND_STRIDED, .attributes = "axis",
     .any_type = true},
    {"Split", 2, split_forward, .attributes = "axis split num_outputs", .any_type = true},
    {0},
};
