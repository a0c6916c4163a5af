// Concat: joins tensors along one axis.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status concat_shape(gg_call *call) {
    gg_shape shape = call->in[0]->shape;
    int *axis = GG_PLAN(call, int);
    GG_TRY(gg_axis(gg_int(call, "axis"), shape.rank, axis));
    for (int k = 1; k < call->input_count; k++) {
        gg_shape part = call->in[k]->shape;
        part.dim[*axis] = shape.dim[*axis];
        GG_REQUIRE(gg_shape_equal(&part, &shape),
                   "input %d is %s and input 0 is %s, but they may differ only in axis %d", k,
                   GG_SHAPE_TEXT(&call->in[k]->shape), GG_SHAPE_TEXT(&call->in[0]->shape), *axis);
        shape.dim[*axis] += call->in[k]->shape.dim[*axis];
        GG_TRY(gg_shape_check(&shape));
    }
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static gg_status concat_forward(gg_call *call) {
    const int *axis = call->plan;
    gg_element *y = call->out[0]->elements;
    int64_t blocks = gg_shape_span(&call->out[0]->shape, 0, *axis);
    for (int64_t block = 0; block < blocks; block++)
        for (int k = 0; k < call->input_count; k++)
            for (int64_t i = 0, length = call->in[k]->count / blocks; i < length; i++)
                *y++ = call->in[k]->elements[block * length + i];
    return GG_OK;
}

static void concat_label(const gg_call *call, gg_axis_labels labels) {
    gg_label_all_but(call, 1U << *(const int *)call->plan, labels);
}

static void concat_gradient(gg_builder *b, gg_backward *g) {
    const int *axis = g->call->plan;
    int64_t start = 0;
    for (int k = 0; k < g->call->input_count; k++) {
        int64_t end = start + g->x[k]->shape.dim[*axis];
        if (g->wants[k])
            g->dx[k] = gg_slice(b, g->dy[0], *axis, start, end);
        start = end;
    }
}

// The axis had a default until version 4.
static gg_status concat_upgrade(gg_builder *b, gg_expansion *e) {
    e->y[0] = gg_emit(b, "Concat", (gg_values){e->x, e->call->input_count},
                      GG_WITH(GG_AN_INT("axis", gg_int(e->call, "axis"))));
    return GG_OK;
}

static void concat_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 5);
    int axis = gg_fuzz_axis(f, shape.rank), count = (int)gg_pick_int(f, "inputs", "2|1|3|9|70");
    gg_fuzz_spend(f, 64 * (double)count * (double)gg_shape_count(&shape));
    gg_fuzz_tensor *first = gg_fuzz_any_input(f, "inputs", shape);
    enum { OWN, ALIKE, SAME, EMPTY };
    int form =
        count > 1 ? gg_pick_index(
                        f, "other inputs",
                        "of other lengths|of the same length|the first again|every other one empty")
                  : OWN;
    for (int k = 1; k < count; k++) {
        if (form == OWN || form == EMPTY)
            shape.dim[axis] = form == EMPTY && k % 2 ? 0
                                                     : gg_pick_size(f, k % 2 ? "length of input 1"
                                                                             : "length of input 2");
        if (form == SAME)
            gg_fuzz_connect(f, "inputs", first);
        else
            gg_fuzz_input(f, "inputs", shape, NULL);
    }
}

const gg_op gg_op_concat = {
    .name = "Concat",
    .versions = {1, 4, 11, 13},
    .types = GG_ALL_TYPES,
    .inputs = {{"inputs", GG_T | GG_VARIADIC}},
    .attributes = {{"axis", GG_INT, 1, .until = 4}, {"axis", GG_INT, .required = true, .since = 4}},
    .shape = concat_shape,
    .forward = concat_forward,
    .gradient = concat_gradient,
    .bound = gg_bound_exact,
    .label = concat_label,
    .upgrade = concat_upgrade,
    .fuzz = concat_fuzz,
};
