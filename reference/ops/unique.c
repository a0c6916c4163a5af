// Unique: the distinct slices along an axis, or with no axis the distinct elements; where each
// first occurs; which of them each slice of the input is; and how often each occurs. As in NumPy,
// all NaNs are one value, which sorts last.
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

#include <stdlib.h>

typedef struct {
    const gg_tensor *x;
    gg_shape source; // the input's, flattened if there is no axis
    int axis;
    gg_lanes lanes;           // along the axis: a slice has one element in each
    int64_t *firsts, *groups; // outputs 1 and 2
} unique_plan;

static int compare_slices(const unique_plan *plan, int64_t first, int64_t second) {
    for (int64_t lane = 0; lane < plan->lanes.count; lane++) {
        const gg_element *x = plan->x->elements + gg_lane_start(plan->lanes, lane);
        gg_element a = x[first * plan->lanes.step], b = x[second * plan->lanes.step];
        unsigned order = gg_order(plan->x->type, a, b);
        int sign =
            order ? (order == GG_GREATER) - (order == GG_LESS) : !isnan(b.real) - !isnan(a.real);
        if (sign)
            return sign;
    }
    return 0;
}

static int by_slice_then_index(const void *a, const void *b, void *plan) {
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    int sign = compare_slices(plan, first, second);
    return sign ? sign : (first > second) - (first < second);
}

// Numbers the groups of equal slices, and returns how many there are. `order` is scratch.
static int64_t number_groups(unique_plan *plan, bool sorted, int64_t *order) {
    int64_t length = plan->lanes.length, count = 0;
    for (int64_t i = 0; i < length; i++)
        order[i] = i;
    if (length)
        qsort_r(order, (size_t)length, sizeof *order, by_slice_then_index, plan);
    // A slice's entry holds the first slice like it, until the second loop reaches it.
    for (int64_t i = 0; i < length; i++) {
        bool repeats = i > 0 && compare_slices(plan, order[i - 1], order[i]) == 0;
        plan->groups[order[i]] = repeats ? plan->groups[order[i - 1]] : order[i];
    }
    for (int64_t i = 0; i < length; i++) {
        int64_t slice = sorted ? order[i] : i, first = plan->groups[slice];
        if (first == slice)
            plan->firsts[count] = slice;
        plan->groups[slice] = first == slice ? count++ : plan->groups[first];
    }
    return count;
}

static gg_status unique_shape(gg_call *call) {
    unique_plan *plan = GG_PLAN(call, unique_plan);
    const gg_tensor *x = plan->x = call->in[0];
    gg_shape shape = plan->source = gg_has(call, "axis") ? x->shape : GG_SHAPE(x->count);
    GG_TRY(gg_axis(gg_int(call, "axis"), shape.rank, &plan->axis));
    plan->lanes = gg_lanes_over(&shape, plan->axis, plan->axis + 1);
    int64_t length = plan->lanes.length;
    gg_tensor *tables; // not from the arena: an empty input can have an axis of any length
    GG_TRY(gg_tensor_create_in(call->arena, GG_INT64, &GG_SHAPE(3, length), &tables));
    plan->firsts = tables->integer;
    plan->groups = tables->integer + length;
    int64_t count = number_groups(plan, gg_int(call, "sorted"), tables->integer + 2 * length);
    shape.dim[plan->axis] = count;
    gg_set_output(call, 0, x->type, &shape);
    for (int k = 1; k <= 3; k++)
        gg_set_output(call, k, GG_INT64, &GG_SHAPE(k == 2 ? length : count));
    return GG_OK;
}

static gg_status unique_forward(gg_call *call) {
    const unique_plan *plan = call->plan;
    gg_ints firsts = {plan->firsts, call->out[1]->count, true};
    for (int64_t i = 0; i < firsts.count; i++)
        call->out[1]->integer[i] = firsts.at[i];
    for (int64_t i = 0; i < plan->lanes.length; i++) {
        call->out[2]->integer[i] = plan->groups[i];
        call->out[3]->integer[plan->groups[i]]++;
    }
    return gg_take_slices(call->arena, call->in[0], &plan->source, plan->axis, firsts,
                          call->out[0]);
}

// The specification does not say whether two NaNs are one value, or 0 and -0; nor what slices of
// nothing are.
static void unique_fuzz(gg_fuzz *f) {
    static const gg_fills fills = {"exact|default|1|large_mean|{choice: [-.inf, .inf, -1, 0, 1]}",
                                   "default|exact|special|extremes|large_integers", "default|1",
                                   .is_free = true};
    bool is_flat = !gg_pick_flag(f, "along an axis");
    gg_shape shape = is_flat ? gg_pick_shape(f, 1, 4) : gg_pick_filled_shape(f, 1, 4);
    if (is_flat)
        gg_fuzz_omit(f, "axis");
    gg_fuzz_input(f, "X", shape, &fills);
    gg_fuzz_spend(f, 256 * (double)gg_shape_count(&shape));
}

const gg_op gg_op_unique = {
    .name = "Unique",
    .versions = {11, 28},
    .types = GG_ALL_TYPES,
    .inputs = {{"X", GG_T | GG_SHAPING}},
    .outputs = 4,
    .attributes = {{"axis", GG_INT, .no_default = true}, {"sorted", GG_INT, 1}},
    .flags = GG_OP_NO_DERIVATIVE,
    .shape = unique_shape,
    .forward = unique_forward,
    .bound = gg_bound_exact,
    .fuzz = unique_fuzz,
};
