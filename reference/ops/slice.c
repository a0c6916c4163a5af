// Slice: every step-th element from start to before end, along some axes. Both ends may count
// from the back, and are clamped.
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

typedef struct {
    int64_t start[GG_MAX_RANK], step[GG_MAX_RANK];
} slice_plan;

static int64_t clamp_end(int64_t index, int64_t size, int64_t low, int64_t high) {
    index += index < 0 ? size : 0;
    return MIN(MAX(index, low), high);
}

// Returns how many are taken. With under two, the step is left at 1, so no stride can overflow.
static int64_t plan_axis(slice_plan *plan, int axis, int64_t size, int64_t start, int64_t end,
                         int64_t step) {
    int64_t high = step > 0 ? size : size - 1, direction = step > 0 ? 1 : -1;
    start = clamp_end(start, size, 0, high);
    end = clamp_end(end, size, step > 0 ? 0 : -1, high);
    int64_t count = (end - start) * direction > 0 ? (end - start - direction) / step + 1 : 0;
    plan->start[axis] = count ? start : 0;
    plan->step[axis] = count > 1 ? step : 1;
    return count;
}

static gg_status slice_shape(gg_call *call) {
    slice_plan *plan = GG_PLAN(call, slice_plan);
    gg_shape shape = call->in[0]->shape;
    gg_ints starts = gg_int_list(call, "starts"), ends = gg_int_list(call, "ends");
    gg_ints axes = gg_int_list(call, "axes"), steps = gg_int_list(call, "steps");
    GG_REQUIRE(ends.count == starts.count && (!axes.given || axes.count == starts.count) &&
                   (!steps.given || steps.count == starts.count),
               "there are %" PRId64 " starts, and there must be as many ends, axes and steps",
               starts.count);
    unsigned listed;
    GG_TRY(gg_axes(axes, shape.rank, &listed));
    for (int axis = 0; axis < shape.rank; axis++)
        plan->step[axis] = 1;
    for (int64_t i = 0; i < starts.count; i++) {
        int axis;
        GG_TRY(gg_axis(axes.given ? axes.at[i] : i, shape.rank, &axis));
        int64_t step = steps.given ? steps.at[i] : 1;
        GG_REQUIRE(step != 0, "the step along axis %d cannot be 0", axis);
        shape.dim[axis] = plan_axis(plan, axis, shape.dim[axis], starts.at[i], ends.at[i], step);
    }
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static void slice_label(const gg_call *call, gg_axis_labels labels) {
    const slice_plan *plan = call->plan;
    unsigned sliced = 0;
    for (int axis = 0; axis < call->in[0]->shape.rank; axis++)
        if (plan->step[axis] != 1 || call->out[0]->shape.dim[axis] != call->in[0]->shape.dim[axis])
            sliced |= 1U << axis;
    gg_label_all_but(call, sliced, labels);
}

static gg_status slice_forward(gg_call *call) {
    const slice_plan *plan = call->plan;
    int64_t strides[GG_MAX_RANK], offset = 0;
    gg_shape_strides(&call->in[0]->shape, strides);
    for (int axis = 0; axis < call->in[0]->shape.rank; axis++) {
        offset += plan->start[axis] * strides[axis];
        strides[axis] *= plan->step[axis];
    }
    gg_copy_strided(call->in[0], offset, strides, &call->out[0]->shape, call->out[0]);
    return GG_OK;
}

// dy is scattered along the axes that have a step, and padded with zeros along the rest.
static void slice_gradient(gg_builder *b, gg_backward *g) {
    const slice_plan *plan = g->call->plan;
    const gg_shape *x = &g->x[0]->shape;
    gg_value *dx = g->dy[0];
    gg_shape shape = dx->shape;
    if (!gg_shape_count(&shape)) {
        g->dx[0] = gg_zeros_like(b, g->x[0]);
        return;
    }
    int64_t pads[2 * GG_MAX_RANK] = {0};
    for (int axis = 0; axis < x->rank; axis++) {
        int64_t start = plan->start[axis], count = shape.dim[axis];
        if (plan->step[axis] == 1) {
            pads[axis] = start;
            pads[x->rank + axis] = x->dim[axis] - start - count;
            continue;
        }
        shape.dim[axis] = x->dim[axis];
        dx = gg_take_slices_gradient(b, dx, &shape, axis,
                                     gg_progression(b, start, plan->step[axis], count, 0));
    }
    g->dx[0] = gg_shape_equal(&shape, x)
                   ? dx
                   : gg_binary(b, "Pad", dx, gg_int64s(b, pads, 2 * (int64_t)x->rank));
}

typedef struct {
    int64_t start, end, step;
} cut;

// `huge` is the largest number of the lists' type.
static cut pick_cut(gg_fuzz *f, const gg_shape *shape, int axis, int64_t huge) {
    int64_t size = shape->dim[axis], half = size / 2, last = MAX(size - 1, 0);
    const int64_t ranges[][2] = {
        {MIN(1, last), size},        {0, size},    {0, size - half}, {half, MIN(half + 1, size)},
        {size / 3, size - size / 4}, {half, half}, {last, half / 2}, {-3, size + 3}};
    const int64_t steps[] = {1, 2, 3, -1, -2, -5, size + 1, huge, -huge};
    int form = gg_pick_index(f, gg_choice_on_axis(f, "range", axis, shape->rank),
                             "all but the first|all|the first half|one element|the "
                             "middle|nothing|backwards|past both ends|to the ends of the type");
    cut c = {.step = 1};
    if (gg_fuzz_wants(f, "steps"))
        c.step = steps[gg_pick_index(f, gg_choice_on_axis(f, "step", axis, shape->rank),
                                     "1|2|3|-1|-2|-5|past the size|the largest|the lowest")];
    if (form == GG_COUNT(ranges))
        return c.step > 0 ? (cut){-huge - 1, huge, c.step} : (cut){huge, -huge - 1, c.step};
    c.start = c.step > 0 ? ranges[form][0] : ranges[form][1] - 1;
    c.end = c.step > 0 ? ranges[form][1] : ranges[form][0] - 1;
    bool from_back = gg_pick_flag(f, "negative ends");
    c.start -= c.start < 0 || (from_back && c.start < size) ? size : 0;
    c.end -= c.end < 0 || (from_back && c.end < size) ? size : 0;
    return c;
}

static void slice_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 5);
    gg_dtype type =
        f->version < 10 ? GG_INT64 : gg_pick_type(f, "type of the lists", GG_INDEX_TYPES);
    int axes[GG_MAX_RANK], count = gg_fuzz_listed_axes(f, shape.rank, type, axes);
    int64_t starts[GG_MAX_RANK], ends[GG_MAX_RANK], steps[GG_MAX_RANK];
    for (int i = 0; i < count; i++) {
        cut c = pick_cut(f, &shape, axes[i], type == GG_INT64 ? INT64_MAX : INT32_MAX);
        starts[i] = c.start;
        ends[i] = c.end;
        steps[i] = c.step;
    }
    gg_fuzz_any_input(f, "data", shape);
    gg_fuzz_ints(f, "starts", starts, count)->type = type;
    gg_fuzz_ints(f, "ends", ends, count)->type = type;
    if (gg_fuzz_wants(f, "steps"))
        gg_fuzz_ints(f, "steps", steps, count)->type = type;
}

const gg_op gg_op_slice = {
    .name = "Slice",
    .versions = {1, 10, 11, 13},
    .types = GG_ALL_TYPES,
    .inputs = {{"data", GG_T},
               {"starts", GG_INDEX | GG_SHAPING, .since = 10},
               {"ends", GG_INDEX | GG_SHAPING, .since = 10},
               {"axes", GG_INDEX | GG_SHAPING | GG_OPTIONAL, .since = 10},
               {"steps", GG_INDEX | GG_SHAPING | GG_OPTIONAL, .since = 10}},
    .attributes = {{"starts", GG_INT_LIST, .required = true, .until = 10},
                   {"ends", GG_INT_LIST, .required = true, .until = 10},
                   {"axes", GG_INT_LIST, .until = 10}},
    .shape = slice_shape,
    .forward = slice_forward,
    .gradient = slice_gradient,
    .bound = gg_bound_exact,
    .label = slice_label,
    .fuzz = slice_fuzz,
};
