// The losses of a case that ONNX has no operator for, each the mean over all elements. They are
// nodes of their own so that a backend's fused kernels can be judged.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status check_shapes(const gg_expansion *e) {
    GG_REQUIRE(gg_shape_equal(&e->x[0]->shape, &e->x[1]->shape),
               "the prediction has shape %s, but the target %s", GG_SHAPE_TEXT(&e->x[0]->shape),
               GG_SHAPE_TEXT(&e->x[1]->shape));
    return GG_OK;
}

static gg_status take_mean(gg_builder *b, gg_expansion *e, gg_value *terms) {
    e->y[0] = gg_emit(b, "ReduceMean", GG_IN(terms), GG_WITH(GG_AN_INT("keepdims", 0)));
    return GG_OK;
}

static void loss_fuzz(gg_fuzz *f) {
    gg_fuzz_alike(f, gg_pick_filled_shape(f, 0, 4));
}

#define MEAN_LOSS                                                                                  \
    .domain = "ai.gradgate", .versions = {1}, .types = GG_FLOATS, .fuzz = loss_fuzz,               \
    .inputs = {{"prediction", GG_T, .fills = &gg_summed_values},                                   \
               {"target", GG_T, .fills = &gg_moderate_values}},                                    \
    .flags = GG_OP_OPEN

static gg_status mse_expand(gg_builder *b, gg_expansion *e) {
    GG_TRY(check_shapes(e));
    gg_value *error = gg_sub(b, e->x[0], e->x[1]);
    return take_mean(b, e, gg_squared(b, error));
}

const gg_op gg_op_mse_loss = {.name = "MSELoss", .expand = mse_expand, MEAN_LOSS};

static gg_status l1_expand(gg_builder *b, gg_expansion *e) {
    GG_TRY(check_shapes(e));
    return take_mean(b, e, gg_unary(b, "Abs", gg_sub(b, e->x[0], e->x[1])));
}

const gg_op gg_op_l1_loss = {.name = "L1Loss", .expand = l1_expand, MEAN_LOSS};

// -t log(sigmoid x) - (1 - t) log(1 - sigmoid x) = softplus(x) - t x
static gg_status bce_expand(gg_builder *b, gg_expansion *e) {
    GG_TRY(check_shapes(e));
    return take_mean(b, e,
                     gg_sub(b, gg_unary(b, "Softplus", e->x[0]), gg_mul(b, e->x[0], e->x[1])));
}

const gg_op gg_op_bce_with_logits_loss = {
    .name = "BCEWithLogitsLoss", .expand = bce_expand, MEAN_LOSS};
