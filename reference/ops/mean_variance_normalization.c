// MeanVarianceNormalization: (x - mean) / deviation over `axes`. `epsilon` is added to the
// deviation, so that constant data gives 0. Before version 29 only the operator's function body
// adds its 1e-9.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/normalise.h"

static gg_status mean_variance_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    gg_ints listed = gg_int_list(call, "axes");
    unsigned axes;
    GG_TRY(
        gg_axes(listed.given ? listed : (gg_ints){(int64_t[]){0, 2, 3}, 3, true}, x->rank, &axes));
    *GG_PLAN(call, gg_normalisation) =
        (gg_normalisation){.over = gg_reduction_over(x, axes ? axes : gg_axis_range(0, x->rank)),
                           .guard = gg_has(call, "epsilon") ? gg_float(call, "epsilon") : 1e-9F};
    return gg_shape_like_input(call);
}

// The function body takes the variance in one pass, so no data has a large mean. Before version 29
// its constants are float32, so ONNX's checker refuses any other type.
static void mean_variance_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_filled_shape(f, 1, 5);
    int64_t axes[GG_MAX_RANK];
    int count = gg_pick_axes(f, "axes", shape.rank, axes);
    if (count || shape.rank != 4)
        gg_fuzz_ints(f, "axes", count ? axes : (int64_t[]){0}, MAX(count, 1));
    gg_fuzz_types_since(f, ~GG_TYPE_BIT(GG_FLOAT32), 29);
    gg_fuzz_statistics(f, &shape, 1);
    gg_fuzz_input(f, "X", shape,
                  gg_fills_of(f, "default|exact|some_zeros|outliers|{normal: [0, 0.01]}"));
}

const gg_op gg_op_mean_variance_normalization = {
    .name = "MeanVarianceNormalization",
    .versions = {9, 13, 29},
    .inputs = {{"X", GG_T}},
    .attributes = {{"axes", GG_INT_LIST}, {"epsilon", GG_FLOAT, 1e-9F, .since = 29}},
    .shape = mean_variance_shape,
    GG_NORMALISATION_FAMILY,
    .fuzz = mean_variance_fuzz,
};
