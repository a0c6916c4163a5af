// IsNaN and IsInf.
#include "reference/kernels/narrow.h"
#include "reference/kernels/pointwise.h"

static void test_fuzz(gg_fuzz *f) {
    gg_fuzz_typed(f, "X", f->type, gg_pick_shape(f, 0, 5),
                  gg_fills_of(f, "special|some_special|wide_range"));
}

#define FLOAT_TEST                                                                                 \
    .types = GG_FLOATS | GG_FLOAT8S, .inputs = {{"X", GG_T}}, .flags = GG_OP_ELEMENTWISE,          \
    .shape = gg_shape_broadcast_to_bool, .bound = gg_bound_exact,                                  \
    .fuzz_types = GG_FLOATS | GG_FLOAT8S

static gg_status is_nan_forward(gg_call *call) {
    for (int64_t i = 0; i < call->in[0]->count; i++)
        call->out[0]->integer[i] = isnan(call->in[0]->real[i]) != 0;
    return GG_OK;
}

const gg_op gg_op_is_nan = {
    .name = "IsNaN",
    .versions = {9, 13, 20},
    .forward = is_nan_forward,
    FLOAT_TEST,
    .fuzz = test_fuzz,
};

static gg_status is_inf_forward(gg_call *call) {
    bool negative = gg_int(call, "detect_negative"), positive = gg_int(call, "detect_positive");
    const double *x = call->in[0]->real;
    for (int64_t i = 0; i < call->in[0]->count; i++)
        call->out[0]->integer[i] = isinf(x[i]) && (x[i] < 0 ? negative : positive);
    return GG_OK;
}

static void is_inf_fuzz(gg_fuzz *f) {
    gg_fuzz_types_since(f, GG_TYPE_BIT(GG_FLOAT16), 20);
    test_fuzz(f);
}

const gg_op gg_op_is_inf = {
    .name = "IsInf",
    .versions = {10, 20},
    .attributes = {{"detect_negative", GG_INT, 1}, {"detect_positive", GG_INT, 1}},
    .forward = is_inf_forward,
    FLOAT_TEST,
    .fuzz = is_inf_fuzz,
};
