// FusedGemm: Gemm, and then the standard operator that `activation` names. That one's attributes
// have "activation_" in front.
#include "reference/fuzz/products.h"
#include "reference/kernels/microsoft.h"

#define ACTIVATIONS                                                                                \
    "Relu|Elu|HardSigmoid|LeakyRelu|Selu|Sigmoid|Softplus|Softsign|Tanh|ThresholdedRelu"

static gg_attribute parameter(const gg_call *call, const char *name) {
    gg_attribute attribute = gg_same(call, gg_format(call->arena, "activation_%s", name));
    attribute.name = attribute.name ? name : NULL;
    return attribute;
}

static gg_status expand(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    const char *activation = gg_text(call, "activation");
    if (!strstr("|" ACTIVATIONS "|", gg_format(b->arena, "|%s|", activation)))
        return GG_FAIL(GG_UNSUPPORTED, "the reference does not implement the activation '%s'",
                       activation);
    gg_value *y = gg_emit(b, "Gemm", GG_IN(e->x[0], e->x[1], e->x[2]),
                          GG_WITH(gg_same(call, "alpha"), gg_same(call, "beta"),
                                  gg_same(call, "transA"), gg_same(call, "transB")));
    e->y[0] = gg_emit(
        b, activation, GG_IN(y),
        GG_WITH(parameter(call, "alpha"), parameter(call, "beta"), parameter(call, "gamma")));
    return GG_OK;
}

// ONNX Runtime has no defaults for the activation's attributes.
static void fuzz(gg_fuzz *f) {
    static const char *const names[] = {"alpha", "beta", "gamma"};
    gg_fuzz_product p = gg_pick_gemm(f);
    gg_fuzz_input(f, "A", p.a, &gg_summed_values);
    gg_fuzz_input(f, "B", p.b, &gg_summed_values);
    if (gg_fuzz_wants(f, "C"))
        gg_fuzz_input(f, "C", gg_pick_broadcast(f, "shape of C", p.y), &gg_moderate_values);
    const gg_op *activation = gg_op_named("", gg_pick(f, "activation", ACTIVATIONS));
    for (int i = 0; i < GG_COUNT(names); i++)
        if (gg_op_attribute(activation, GG_NEWEST_OPSET, names[i]))
            gg_fuzz_float(f, gg_format(f->arena, "activation_%s", names[i]), 0.25 * (i + 1));
}

const gg_op gg_op_microsoft_fused_gemm = {
    GG_MICROSOFT("FusedGemm"),
    .types = GG_FLOATS,
    .inputs = {{"A", GG_T}, {"B", GG_T}, {"C", GG_T | GG_OPTIONAL}},
    .attributes = {{"alpha", GG_FLOAT, 1},
                   {"beta", GG_FLOAT, 1},
                   {"transA", GG_INT},
                   {"transB", GG_INT},
                   {"activation", GG_TEXT, .required = true, .tries = ACTIVATIONS},
                   {"activation_alpha", GG_FLOAT, .no_default = true},
                   {"activation_beta", GG_FLOAT, .no_default = true},
                   {"activation_gamma", GG_FLOAT, .no_default = true}},
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_FLOATS & ~GG_TYPE_BIT(GG_BFLOAT16),
};
