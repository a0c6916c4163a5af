// Flatten: a matrix whose rows are the axes before `axis`, which may be the rank itself.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status flatten_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    int axis = x->rank;
    if (gg_int(call, "axis") != x->rank)
        GG_TRY(gg_axis(gg_int(call, "axis"), x->rank, &axis));
    gg_set_output(call, 0, call->in[0]->type,
                  &GG_SHAPE(gg_shape_span(x, 0, axis), gg_shape_span(x, axis, x->rank)));
    return GG_OK;
}

static void flatten_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 0, 5);
    int axis = (int)gg_pick_within(f, "axis", 0, shape.rank);
    gg_fuzz_any_input(f, "input", shape);
    gg_fuzz_int(f, "axis", axis < shape.rank ? gg_spell_axis(f, axis, shape.rank) : axis);
}

const gg_op gg_op_flatten = {
    .name = "Flatten",
    .versions = {1, 9, 11, 13, 21, 23, 24, 25},
    .types = GG_ALL_TYPES,
    .inputs = {{"input", GG_T}},
    .attributes = {{"axis", GG_INT, 1}},
    .flags = GG_OP_RELABEL,
    .shape = flatten_shape,
    .gradient = gg_relabel_gradient,
    .bound = gg_bound_exact,
    .fuzz = flatten_fuzz,
    .fuzz_types = GG_MOVED_TYPES,
};
