// Compress: the slices along an axis, or with no axis the elements, where a condition holds. The
// condition may stop short of the end.
#include "reference/fuzz/operands.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

typedef struct {
    gg_shape source; // the input's, flattened if there is no axis
    int axis;
    gg_ints chosen;
} compress_plan;

static gg_status compress_shape(gg_call *call) {
    compress_plan *plan = GG_PLAN(call, compress_plan);
    const gg_tensor *x = call->in[0], *condition = call->in[1];
    GG_REQUIRE(condition->shape.rank == 1, "the condition has shape %s, but must be a vector",
               GG_SHAPE_TEXT(&condition->shape));
    gg_shape shape = plan->source = gg_has(call, "axis") ? x->shape : GG_SHAPE(x->count);
    GG_TRY(gg_axis(gg_int(call, "axis"), shape.rank, &plan->axis));
    int64_t *chosen = GG_NEW(call->arena, int64_t, condition->count), count = 0;
    for (int64_t i = 0; i < condition->count; i++) {
        if (!condition->integer[i])
            continue;
        GG_REQUIRE(i < shape.dim[plan->axis],
                   "the condition holds at index %" PRId64 ", but the axis has size %" PRId64, i,
                   shape.dim[plan->axis]);
        chosen[count++] = i;
    }
    plan->chosen = (gg_ints){chosen, count, true};
    shape.dim[plan->axis] = count;
    gg_set_output(call, 0, x->type, &shape);
    return GG_OK;
}

static gg_status compress_forward(gg_call *call) {
    const compress_plan *plan = call->plan;
    return gg_take_slices(call->arena, call->in[0], &plan->source, plan->axis, plan->chosen,
                          call->out[0]);
}

static void compress_gradient(gg_builder *b, gg_backward *g) {
    const compress_plan *plan = g->call->plan;
    gg_value *chosen = gg_int64s(b, plan->chosen.at, plan->chosen.count);
    gg_value *dx = gg_take_slices_gradient(b, g->dy[0], &plan->source, plan->axis, chosen);
    g->dx[0] = gg_reshape(b, dx, &g->x[0]->shape);
}

static void compress_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 5);
    int64_t length = gg_shape_count(&shape);
    if (gg_pick_flag(f, "flattened"))
        gg_fuzz_omit(f, "axis");
    else
        length = shape.dim[gg_fuzz_axis(f, shape.rank)];
    gg_fuzz_any_input(f, "input", shape);
    gg_fuzz_input(f, "condition",
                  GG_SHAPE(gg_pick_within(f, "length of condition", length, MIN(length, 1))),
                  gg_fills_of(f, "default|1|0|masked_start|masked_end"));
}

const gg_op gg_op_compress = {
    .name = "Compress",
    .versions = {9, 11, 28},
    .types = GG_ALL_TYPES,
    .inputs = {{"input", GG_T}, {"condition", GG_FLAG | GG_SHAPING}},
    .attributes = {{"axis", GG_INT, .no_default = true}},
    .shape = compress_shape,
    .forward = compress_forward,
    .gradient = compress_gradient,
    .bound = gg_bound_exact,
    .fuzz = compress_fuzz,
};
