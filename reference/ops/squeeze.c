// Squeeze and Unsqueeze: drop or insert axes of size 1.
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/kit.h"

static gg_status squeeze_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    gg_ints axes = gg_int_list(call, "axes");
    unsigned listed;
    GG_TRY(gg_axes(axes, x->rank, &listed));
    gg_shape shape = {0};
    for (int axis = 0; axis < x->rank; axis++) {
        bool drops = axes.given ? listed >> axis & 1 : x->dim[axis] == 1;
        GG_REQUIRE(!drops || x->dim[axis] == 1, "axis %d of %s does not have size 1", axis,
                   GG_SHAPE_TEXT(x));
        if (!drops)
            shape.dim[shape.rank++] = x->dim[axis];
    }
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static void squeeze_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 0, 6);
    int64_t axes[GG_MAX_RANK];
    int count = gg_pick_axes(f, "axes", shape.rank, axes), kept = 0;
    for (int i = 0; i < count; i++) {
        int64_t *size = &shape.dim[(axes[i] + shape.rank) % shape.rank];
        *size = f->source ? *size : 1;
        if (*size == 1)
            axes[kept++] = axes[i];
    }
    gg_fuzz_any_input(f, "data", shape);
    // ONNX's shape inference for version 1 takes the axes to be in order.
    bool is_valid = true;
    for (int i = 1; i < kept && f->version < 11; i++)
        is_valid &= axes[i - 1] < axes[i];
    if (kept && is_valid && !gg_pick_flag(f, "axes left out"))
        gg_fuzz_ints(f, "axes", axes, kept);
}

const gg_op gg_op_squeeze = {
    .name = "Squeeze",
    .versions = {1, 11, 13, 21, 23, 24, 25},
    .types = GG_ALL_TYPES,
    .inputs = {{"data", GG_T}, {"axes", GG_INDEX | GG_SHAPING | GG_OPTIONAL, .since = 13}},
    .attributes = {{"axes", GG_INT_LIST, .until = 13}},
    .flags = GG_OP_RELABEL,
    .shape = squeeze_shape,
    .gradient = gg_relabel_gradient,
    .bound = gg_bound_exact,
    .fuzz = squeeze_fuzz,
    .fuzz_types = GG_MOVED_TYPES,
};

// The axes are those of the output.
static gg_status unsqueeze_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    gg_ints axes = gg_int_list(call, "axes");
    gg_shape shape = {.rank = (int)MIN(x->rank + axes.count, GG_MAX_RANK + 1)};
    unsigned listed;
    GG_TRY(gg_axes(axes, shape.rank, &listed));
    for (int axis = 0, next = 0; axis < shape.rank; axis++)
        shape.dim[axis] = listed >> axis & 1 ? 1 : x->dim[next++];
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static void unsqueeze_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 0, 4);
    int count = (int)gg_pick_int(f, "new axes", "1|2|3"), rank = shape.rank + count;
    int64_t axes[GG_MAX_RANK];
    gg_fuzz_shuffle(f, "axes", rank, axes);
    if (count == 1)
        axes[0] = gg_pick_axis(f, "axis", rank);
    for (int i = 0; i < count; i++)
        axes[i] = gg_spell_axis(f, (int)axes[i], rank);
    gg_fuzz_any_input(f, "data", shape);
    gg_fuzz_ints(f, "axes", axes, count);
}

const gg_op gg_op_unsqueeze = {
    .name = "Unsqueeze",
    .versions = {1, 11, 13, 21, 23, 24, 25},
    .types = GG_ALL_TYPES,
    .inputs = {{"data", GG_T}, {"axes", GG_INDEX | GG_SHAPING, .since = 13}},
    .attributes = {{"axes", GG_INT_LIST, .required = true, .until = 13}},
    .flags = GG_OP_RELABEL,
    .shape = unsqueeze_shape,
    .gradient = gg_relabel_gradient,
    .bound = gg_bound_exact,
    .fuzz = unsqueeze_fuzz,
    .fuzz_types = GG_MOVED_TYPES,
};
