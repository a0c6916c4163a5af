// GroupNormalization: statistics for each sample and group of channels. InstanceNormalization has
// a group for each channel.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/normalise.h"

static gg_status plan_groups(gg_call *call, bool grouped) {
    const gg_shape *x = &call->in[0]->shape;
    GG_REQUIRE(x->rank >= 2, "the input has shape %s, but needs axes of samples and channels",
               GG_SHAPE_TEXT(x));
    int64_t channels = x->dim[1], groups = grouped ? gg_int(call, "num_groups") : channels;
    GG_REQUIRE(!grouped || (groups > 0 && channels % groups == 0),
               "num_groups is %" PRId64 ", but must divide the %" PRId64 " channels", groups,
               channels);
    int64_t members = grouped ? channels / groups : 1;
    gg_shape view = GG_SHAPE(x->dim[0], groups, members, gg_shape_span(x, 2, x->rank));
    GG_TRY(gg_shape_check(&view));

    // Before opset 21, a group had one scale and one bias.
    gg_shape affine = GG_SHAPE(groups, call->version < 21 ? 1 : members, 1);
    for (int k = 1; k < 3; k++)
        GG_TRY(gg_require_shape(call, k, &GG_SHAPE(gg_shape_count(&affine))));
    gg_dtype stash;
    GG_TRY(gg_stash_type(call, &stash));
    *GG_PLAN(call, gg_normalisation) =
        (gg_normalisation){gg_reduction_over(&view, gg_axis_range(2, 4)), affine, affine,
                           .epsilon = gg_float(call, "epsilon"), .stash = stash};
    return gg_shape_like_input(call);
}

static void fuzz_groups(gg_fuzz *f, gg_shape shape) {
    const gg_formal *inputs = f->op->inputs;
    gg_fuzz_statistics(f, &shape, gg_shape_span(&shape, 1, shape.rank));
    gg_fuzz_input(f, inputs[0].name, shape, &gg_normalised_values);
    for (int k = 1; k < 3; k++)
        gg_fuzz_input(f, inputs[k].name, GG_SHAPE(shape.dim[1]), &gg_moderate_values);
}

static gg_status group_shape(gg_call *call) {
    return plan_groups(call, true);
}

static gg_status group_upgrade(gg_builder *b, gg_expansion *e) {
    const gg_normalisation *plan = e->call->plan;
    gg_value *x[] = {e->x[0], e->x[1], e->x[2]};
    gg_shape channels = GG_SHAPE(plan->over.shape.dim[1], plan->over.shape.dim[2], 1);
    for (int k = 1; k < 3 && e->call->version < 21 && b->opset >= 21; k++)
        x[k] = gg_reshape(b, gg_expand(b, gg_reshape(b, x[k], &plan->scale), &channels),
                          &GG_SHAPE(gg_shape_count(&channels)));
    e->y[0] = gg_emit(b, e->call->op->name, (gg_values){x, 3},
                      GG_WITH(gg_same(e->call, "epsilon"), gg_same(e->call, "num_groups"),
                              gg_same(e->call, "stash_type")));
    return GG_OK;
}

static void group_fuzz(gg_fuzz *f) {
    if (f->version < 21)
        gg_fuzz_refuse(f, "ONNX has withdrawn version 18");
    gg_shape shape = gg_pick_shape(f, 2, 5);
    gg_fuzz_int(f, "num_groups", gg_pick_divisor(f, "num_groups", shape.dim[1]));
    fuzz_groups(f, shape);
}

const gg_op gg_op_group_normalization = {
    .name = "GroupNormalization",
    .versions = {18, 21},
    .inputs = {{"X", GG_T}, {"scale", GG_T}, {"bias", GG_T}},
    .attributes = {{"epsilon", GG_FLOAT, 1e-5},
                   {"num_groups", GG_INT, .required = true},
                   {"stash_type", GG_INT, 1, .since = 21, .tries = "default|float64"}},
    .shape = group_shape,
    .upgrade = group_upgrade,
    GG_NORMALISATION_FAMILY,
    .fuzz = group_fuzz,
};

static gg_status instance_shape(gg_call *call) {
    return plan_groups(call, false);
}

static void instance_fuzz(gg_fuzz *f) {
    fuzz_groups(f, gg_pick_shape(f, 3, 5));
}

const gg_op gg_op_instance_normalization = {
    .name = "InstanceNormalization",
    .versions = {1, 6, 22},
    .inputs = {{"input", GG_T}, {"scale", GG_T}, {"B", GG_T}},
    .attributes = {{"epsilon", GG_FLOAT, 1e-5}},
    .shape = instance_shape,
    GG_NORMALISATION_FAMILY,
    .fuzz = instance_fuzz,
};
