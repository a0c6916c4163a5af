// QuantizeLinear: the standard one of opset 21, without its later attributes. ONNX Runtime's
// quantiser uses it for 16 and 4 bits in older models. It borrows that kernel for the sake of its
// bound, which lets a near tie go either way.
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/microsoft.h"

extern const gg_op gg_op_quantize_linear;

static gg_status shape(gg_call *call) {
    gg_call standard = *call;
    standard.op = &gg_op_quantize_linear;
    standard.version = 21;
    GG_TRY(gg_op_quantize_linear.shape(&standard));
    call->plan = standard.plan;
    return GG_OK;
}

static gg_status forward(gg_call *call) {
    return gg_op_quantize_linear.forward(call);
}

static gg_status bound(const gg_call *call, gg_tensor **scale) {
    return gg_op_quantize_linear.bound(call, scale);
}

static double kink_distance(const gg_call *call) {
    return gg_op_quantize_linear.kink_distance(call);
}

static void fuzz(gg_fuzz *f) {
    gg_fuzz_quantize(f, GG_BYTES | GG_TYPE_BIT(GG_INT16) | GG_TYPE_BIT(GG_UINT16) |
                            GG_TYPE_BIT(GG_INT4) | GG_TYPE_BIT(GG_UINT4));
}

const gg_op gg_op_microsoft_quantize_linear = {
    GG_MICROSOFT("QuantizeLinear"),
    .types = GG_FLOATS,
    .inputs = {{"x", GG_T}, {"y_scale", GG_T}, {"y_zero_point", GG_INDEX | GG_OPTIONAL}},
    .attributes = {{"axis", GG_INT, 1}},
    .flags = GG_OP_NO_DERIVATIVE,
    .shape = shape,
    .forward = forward,
    .bound = bound,
    .kink_distance = kink_distance,
    .fuzz = fuzz,
    .fuzz_types = GG_SCALE_FLOATS,
};
