// From the attributes, scales and sizes of each version to a plan, and back to a newer node.
#include "reference/resize_plan.h"

#include "reference/kit.h"

// In the order of gg_transformation and gg_nearest_mode.
static const char *const transformations[] = {
    "half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
    "asymmetric", "tf_half_pixel_for_nn", "tf_crop_and_resize"};
static const char *const nearest_modes[] = {"round_prefer_floor", "round_prefer_ceil", "floor",
                                            "ceil"};

static int choice_of(const gg_call *call, const char *name, const char *const *choices) {
    int choice = 0;
    while (!gg_is(call, name, choices[choice]))
        choice++;
    return choice;
}

// Upsample, and Resize at opset 10: the coordinates are asymmetric.
static bool is_legacy(const gg_call *call) {
    return call->version < 11;
}

static gg_status start_plan(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    gg_resize_plan *plan = GG_PLAN(call, gg_resize_plan);
    gg_resampling r = {.over = 1,
                       .under = 1,
                       .end = 1,
                       .transformation = GG_ASYMMETRIC,
                       .filter = {gg_interpolation_of(call), gg_float(call, "cubic_coeff_a")},
                       .nearest = GG_FLOOR,
                       .antialias = gg_int(call, "antialias"),
                       .exclude_outside = gg_int(call, "exclude_outside")};
    if (!is_legacy(call)) {
        r.transformation =
            (gg_transformation)choice_of(call, "coordinate_transformation_mode", transformations);
        r.nearest = (gg_nearest_mode)choice_of(call, "nearest_mode", nearest_modes);
    }
    GG_REQUIRE(call->in[0]->type != GG_BOOL || r.filter.mode == GG_NEAREST,
               "booleans cannot be interpolated in mode '%s'", gg_text(call, "mode"));
    gg_ints axes = gg_int_list(call, "axes");
    unsigned mask;
    GG_TRY(gg_axes(axes, x->rank, &mask));
    plan->axis_count = axes.count ? (int)axes.count : x->rank;
    for (int i = 0; i < plan->axis_count; i++)
        GG_TRY(gg_axis(axes.count ? axes.at[i] : i, x->rank, &plan->axes[i]));
    for (int axis = 0; axis < x->rank; axis++) {
        r.from = r.to = x->dim[axis];
        plan->along[axis] = r;
    }
    return GG_OK;
}

static gg_status check_count(const char *name, int64_t count, int64_t needed) {
    GG_REQUIRE(count == needed, "%s has %" PRId64 " values, but needs %" PRId64, name, count,
               needed);
    return GG_OK;
}

static gg_status read_crop(gg_resize_plan *plan, const gg_tensor *roi) {
    if (!plan->axis_count || plan->along[0].transformation != GG_TF_CROP_AND_RESIZE)
        return GG_OK;
    GG_TRY(check_count("roi", roi ? roi->count : 0, 2 * (int64_t)plan->axis_count));
    for (int i = 0; i < plan->axis_count; i++) {
        gg_resampling *r = &plan->along[plan->axes[i]];
        r->start = roi->real[i];
        r->end = roi->real[plan->axis_count + i];
        GG_REQUIRE(fabs(r->start) <= FLT_MAX && fabs(r->end) <= FLT_MAX,
                   "roi goes from %g to %g, but must be finite", r->start, r->end);
    }
    return GG_OK;
}

// The size is computed in float32, in which 10 * 0.7f is 7. At opset 10 the nearest cell of a
// smaller image is the next one up, as ONNX's tests of that time had it.
static gg_status read_scales(const gg_call *call, const double *scales, int64_t count) {
    gg_resize_plan *plan = call->plan;
    GG_TRY(check_count("scales", count, plan->axis_count));
    for (int i = 0; i < plan->axis_count; i++) {
        gg_resampling *r = &plan->along[plan->axes[i]];
        r->over = gg_round(GG_FLOAT32, scales[i]);
        GG_REQUIRE(r->over > 0 && isfinite(r->over),
                   "a scale is %g, but must be positive and finite", r->over);
        double cropped =
            gg_round(GG_FLOAT32, (double)r->from * gg_round(GG_FLOAT32, r->end - r->start));
        if (!gg_resampling_is_identity(r))
            r->to = gg_saturate(GG_INT64, floor(gg_round(GG_FLOAT32, cropped * r->over)));
        if (is_legacy(call) && r->over < 1)
            r->nearest = GG_CEIL;
    }
    return GG_OK;
}

// All the listed axes take the smallest of their scales, or the largest.
static void keep_aspect_ratio(gg_resize_plan *plan, bool smallest) {
    gg_resampling common = plan->along[plan->axes[0]];
    for (int i = 1; i < plan->axis_count; i++) {
        const gg_resampling *r = &plan->along[plan->axes[i]];
        if ((r->over / r->under < common.over / common.under) == smallest)
            common = *r;
    }
    for (int i = 0; i < plan->axis_count; i++) {
        gg_resampling *r = &plan->along[plan->axes[i]];
        r->over = common.over;
        r->under = common.under;
        r->to = gg_saturate(GG_INT64, floor((double)r->from * r->over / r->under + 0.5));
    }
}

static gg_status read_sizes(const gg_call *call, const gg_tensor *sizes) {
    gg_resize_plan *plan = call->plan;
    GG_TRY(check_count("sizes", sizes->count, plan->axis_count));
    for (int i = 0; i < plan->axis_count; i++) {
        gg_resampling *r = &plan->along[plan->axes[i]];
        r->to = sizes->integer[i];
        GG_REQUIRE(r->to >= 0 && (r->from || !r->to),
                   "an axis of %" PRId64 " cannot be resized to %" PRId64, r->from, r->to);
        if (r->from) {
            r->over = (double)r->to;
            r->under = (double)r->from;
        }
    }
    if (gg_starts_with(gg_text(call, "keep_aspect_ratio_policy"), "not_"))
        keep_aspect_ratio(plan, gg_is(call, "keep_aspect_ratio_policy", "not_larger"));
    return GG_OK;
}

static gg_status set_resized_output(gg_call *call) {
    gg_shape y = call->in[0]->shape;
    for (int axis = 0; axis < y.rank; axis++)
        y.dim[axis] = ((const gg_resize_plan *)call->plan)->along[axis].to;
    gg_set_output(call, 0, call->in[0]->type, &y);
    return GG_OK;
}

gg_status gg_resize_shape(gg_call *call) {
    const gg_tensor *scales = call->in[is_legacy(call) ? 1 : 2], *sizes = call->in[3];
    bool scaled = scales && scales->count, sized = sizes && sizes->count;
    GG_REQUIRE(scaled != sized, "it needs exactly one of scales and sizes");
    GG_TRY(start_plan(call));
    GG_TRY(read_crop(call->plan, call->in[1]));
    GG_TRY(scaled ? read_scales(call, scales->real, scales->count) : read_sizes(call, sizes));
    return set_resized_output(call);
}

gg_status gg_upsample_shape(gg_call *call) {
    const gg_attribute *listed = gg_node_attribute(call->node, "scales");
    double scales[GG_MAX_RANK] = {1, 1, gg_float(call, "height_scale"),
                                  gg_float(call, "width_scale")};
    int64_t count = listed ? listed->count : call->in[1] ? call->in[1]->count : 4;
    for (int64_t i = 0; i < MIN(count, GG_MAX_RANK); i++) {
        scales[i] = listed ? listed->floats[i] : call->in[1] ? call->in[1]->real[i] : scales[i];
        GG_REQUIRE(scales[i] >= 1, "a scale is %g, but must be 1 or more", scales[i]);
    }
    GG_TRY(start_plan(call));
    GG_TRY(read_scales(call, scales, count));
    return set_resized_output(call);
}

// The axes of a legacy node that round one way.
static gg_value *emit_legacy(gg_builder *b, const gg_call *call, gg_value *x,
                             gg_nearest_mode nearest) {
    const gg_resize_plan *plan = call->plan;
    gg_tensor *scales;
    gg_status status =
        gg_tensor_create_in(b->arena, GG_FLOAT32, &GG_SHAPE(plan->axis_count), &scales);
    if (status != GG_OK)
        return gg_builder_fail(b, status);
    bool any = false;
    for (int axis = 0; axis < plan->axis_count; axis++) {
        scales->real[axis] = plan->along[axis].nearest == nearest ? plan->along[axis].over : 1;
        any |= scales->real[axis] != 1;
    }
    return !any ? x
                : gg_emit(
                      b, "Resize", GG_IN(x, NULL, gg_constant(b, scales)),
                      GG_WITH(GG_A_TEXT("mode", gg_interpolation_of(call) == GG_NEAREST ? "nearest"
                                                                                        : "linear"),
                              GG_A_TEXT("coordinate_transformation_mode", "asymmetric"),
                              GG_A_TEXT("nearest_mode", nearest_modes[nearest])));
}

gg_status gg_resize_upgrade(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    if (is_legacy(call)) {
        e->y[0] = emit_legacy(b, call, emit_legacy(b, call, e->x[0], GG_CEIL), GG_FLOOR);
        return GG_OK;
    }
    if (gg_is(call, "coordinate_transformation_mode", "tf_half_pixel_for_nn"))
        return GG_FAIL(GG_UNSUPPORTED, "tf_half_pixel_for_nn has no equivalent after opset 12");
    gg_value *inputs[4];
    for (int k = 0; k < GG_COUNT(inputs); k++)
        inputs[k] = k == 0 || (call->in[k] && call->in[k]->count) ? e->x[k] : NULL;
    e->y[0] = gg_emit(b, "Resize", (gg_values){inputs, GG_COUNT(inputs)},
                      (gg_attributes){call->node->attributes, call->node->attribute_count});
    return GG_OK;
}
