// RoiAlign: each region is cut into bins, and each bin pools a grid of linear samples. A sample
// more than a cell outside the image is 0. Mode "max" takes the largest of the samples' weighted
// corners, not of their sums, as ONNX's own test and ONNX Runtime do.
#include "reference/fuzz/lookups.h"
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/pointwise.h"
#include "reference/kernels/sampling.h"
#include "reference/kernels/window.h"
#include "reference/program/execute.h"

typedef struct {
    gg_sampler sampler;
    int64_t bins[2], ratio; // the height comes first
    double scale;
    bool half_pixel, largest;
} roi_plan;

static gg_status roi_align_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape, *rois = &call->in[1]->shape;
    GG_REQUIRE(x->rank == 4 && gg_shape_equal(rois, &GG_SHAPE(rois->dim[0], 4)) &&
                   gg_shape_equal(&call->in[2]->shape, &GG_SHAPE(rois->dim[0])),
               "the inputs have shapes %s, %s and %s, but must be [N,C,H,W], [R,4] and [R]",
               GG_SHAPE_TEXT(x), GG_SHAPE_TEXT(rois), GG_SHAPE_TEXT(&call->in[2]->shape));
    roi_plan *plan = GG_PLAN(call, roi_plan);
    *plan = (roi_plan){{gg_spatial_shape(x), {GG_LINEAR}, GG_BORDER},
                       {gg_int(call, "output_height"), gg_int(call, "output_width")},
                       gg_int(call, "sampling_ratio"),
                       gg_float(call, "spatial_scale"),
                       gg_is(call, "coordinate_transformation_mode", "half_pixel"),
                       gg_is(call, "mode", "max")};
    gg_shape y = GG_SHAPE(rois->dim[0], x->dim[1], plan->bins[0], plan->bins[1]);
    GG_REQUIRE(plan->bins[0] > 0 && plan->bins[1] > 0,
               "the output %s must have a positive height and width", GG_SHAPE_TEXT(&y));
    gg_set_output(call, 0, call->in[0]->type, &y);
    return gg_sampler_check(&plan->sampler);
}

// A region along one axis.
typedef struct {
    double start, bin, extent;
    int64_t samples; // in each bin
    bool open;       // a rounded bin may get another number of samples
} span;

static gg_status span_of(const roi_plan *plan, const double *roi, int axis, span *s) {
    double first = roi[1 - axis] * plan->scale, last = roi[3 - axis] * plan->scale;
    double bins = (double)plan->bins[axis];
    GG_REQUIRE(isfinite(first) && isfinite(last), "a region goes from %g to %g", first, last);
    *s = (span){first - (plan->half_pixel ? 0.5 : 0),
                (plan->half_pixel ? last - first : fmax(last - first, 1)) / bins,
                fabs(first) + fabs(last) + 1};
    double samples = plan->ratio > 0 ? (double)plan->ratio : fmax(ceil(s->bin), 0);
    double most = 1024 + 4 * (double)plan->sampler.image.dim[axis];
    GG_REQUIRE(samples <= most, "a bin has %g samples along an axis; this image allows %g", samples,
               most);
    s->samples = (int64_t)samples;
    bool exact = s->bin == round(s->bin) && gg_round(GG_FLOAT32, first) == first &&
                 gg_round(GG_FLOAT32, last) == last;
    bool floored = !plan->half_pixel && last - first < 1 - gg_coordinate_slack(s->extent);
    s->open = plan->ratio <= 0 && !exact && !floored &&
              fabs(s->bin - round(s->bin)) * bins <= gg_coordinate_slack(s->extent);
    return GG_OK;
}

typedef struct {
    const gg_call *call;
    gg_tensor *scale; // to fill in place of the output, or NULL
    gg_sample sample;
    span spans[2];
    int64_t image_start;
} region;

// Leaves no taps outside. The jump to 0 is open within rounding.
static void locate_sample(region *r, const int64_t *bin, const int64_t *step) {
    const roi_plan *plan = r->call->plan;
    gg_point point = {0};
    bool outside = false, open = false;
    for (int axis = 0; axis < 2; axis++) {
        const span *s = &r->spans[axis];
        double at = s->start +
                    ((double)bin[axis] + ((double)step[axis] + 0.5) / (double)s->samples) * s->bin;
        double depth = fmin(at + 1, (double)plan->sampler.image.dim[axis] - at);
        point.at[axis] = at;
        point.extent[axis] = s->extent;
        outside |= depth < 0;
        open |= fabs(depth) <= gg_coordinate_slack(s->extent);
    }
    gg_sample_at(&plan->sampler, &point, &r->sample);
    r->sample.count = outside ? 0 : r->sample.count;
    r->sample.open = open;
}

// A corner that is not listed has a weight of 0.
static double largest_corner(const gg_sample *sample, const double *plane, double largest) {
    int corners = 0;
    for (const gg_tap *tap = sample->taps; tap < sample->taps + sample->count; tap++)
        if (tap->weight != 0) {
            double term = tap->weight * plane[tap->cell];
            largest = term > largest || isnan(term) ? term : largest;
            corners++;
        }
    return corners < 4 && largest < 0 ? 0 : largest;
}

// Folds the current sample into an element of the output or of its scale.
static void pool_sample(const region *r, int64_t start, int64_t position, bool first) {
    const roi_plan *plan = r->call->plan;
    const gg_tensor *x = r->call->in[0];
    double count = (double)(r->spans[0].samples * r->spans[1].samples);
    double *y = &r->call->out[0]->real[position];
    if (!r->scale) {
        *y = plan->largest ? largest_corner(&r->sample, x->real + start, first ? -INFINITY : *y)
                           : *y + gg_sample_value(&r->sample, x, start) / count;
        return;
    }
    double error = gg_interpolation_scale(x->type, *y, gg_sample_error(&r->sample, x, start));
    double *scale = &r->scale->real[position];
    error = r->sample.open ? INFINITY : error;
    *scale = plan->largest ? fmax(*scale, error)
                           : *scale + error / count + gg_finite_magnitude(*y) / sqrt(count);
}

// `position` is that of the bin in the first channel.
static void pool_bin(region *r, const int64_t *bin, int64_t position) {
    const roi_plan *plan = r->call->plan;
    int64_t cells = gg_shape_count(&plan->sampler.image), bins = plan->bins[0] * plan->bins[1];
    int64_t channels = r->call->in[0]->shape.dim[1], across = r->spans[1].samples;
    for (int64_t i = 0; i < r->spans[0].samples * across; i++) {
        locate_sample(r, bin, (int64_t[]){i / across, i % across});
        for (int64_t c = 0; c < channels; c++)
            pool_sample(r, r->image_start + c * cells, position + c * bins, i == 0);
    }
    for (int64_t c = 0; r->scale && (r->spans[0].open || r->spans[1].open) && c < channels; c++)
        r->scale->real[position + c * bins] = INFINITY;
}

static gg_status pool_regions(const gg_call *call, gg_tensor *scale) {
    const roi_plan *plan = call->plan;
    const gg_shape *x = &call->in[0]->shape;
    region r = {call, scale, gg_sample_create(call->arena, &plan->sampler)};
    int64_t bins = plan->bins[0] * plan->bins[1];
    for (int64_t i = 0; i < call->in[2]->count; i++) {
        int64_t image = call->in[2]->integer[i];
        GG_REQUIRE(image >= 0 && image < x->dim[0],
                   "batch index %" PRId64 " is out of range for %s", image, GG_SHAPE_TEXT(x));
        r.image_start = image * gg_shape_span(x, 1, 4);
        for (int axis = 0; axis < 2; axis++)
            GG_TRY(span_of(plan, call->in[1]->real + 4 * i, axis, &r.spans[axis]));
        for (int64_t bin = 0; bin < bins; bin++)
            pool_bin(&r, (int64_t[]){bin / plan->bins[1], bin % plan->bins[1]},
                     i * x->dim[1] * bins + bin);
    }
    return GG_OK;
}

static gg_status roi_align_forward(gg_call *call) {
    return pool_regions(call, NULL);
}

static gg_status roi_align_bound(const gg_call *call, gg_tensor **scale) {
    return pool_regions(call, scale[0]);
}

// Room for the samples of any bin along an axis. Where their number adapts, the regions decide this
// shape, with one to spare for a backend whose own regions round the other way.
static gg_status count_slots(gg_builder *b, const gg_expansion *e, int axis, int64_t *slots) {
    const roi_plan *plan = e->call->plan;
    *slots = MAX(plan->ratio, 1);
    if (plan->ratio > 0)
        return GG_OK;
    const gg_tensor *rois;
    GG_TRY(gg_value_known(b->program, e->x[1], &rois));
    for (int64_t i = 0; i < rois->count; i += 4) {
        span s;
        GG_TRY(span_of(plan, rois->real + i, axis, &s));
        *slots = MAX(*slots, s.samples + 1);
    }
    return GG_OK;
}

// Samples are laid out as [regions, rows of bins, columns of bins, slots down, slots across].
typedef struct {
    gg_value *at, *samples, *used, *inside;
} span_values;

static span_values emit_span(gg_builder *b, const roi_plan *plan, gg_value *rois, int axis,
                             int64_t slots) {
    gg_value *first = gg_slice(b, rois, 4, 1 - axis, 2 - axis);
    gg_value *length = gg_sub(b, gg_slice(b, rois, 4, 3 - axis, 4 - axis), first);
    if (!plan->half_pixel)
        length = gg_binary(b, "Max", length, gg_like(b, rois, 1));
    gg_value *bin = gg_div(b, length, gg_like(b, rois, (double)plan->bins[axis]));
    gg_value *count = plan->ratio > 0 ? gg_filled(b, bin->type, &bin->shape, (double)plan->ratio)
                                      : gg_unary(b, "Ceil", bin);
    gg_value *slot =
        gg_plus(b, gg_cast(b, gg_progression(b, 0, 1, slots, 1 - axis), bin->type), 0.5);
    gg_value *index = gg_cast(b, gg_progression(b, 0, 1, plan->bins[axis], 3 - axis), bin->type);
    span_values s = {.samples = gg_binary(b, "Max", count, gg_like(b, rois, 1)),
                     .used = gg_binary(b, "Less", slot, count)};
    s.at = gg_add(b, plan->half_pixel ? gg_plus(b, first, -0.5) : first,
                  gg_mul(b, gg_add(b, index, gg_div(b, slot, s.samples)), bin));
    s.inside = gg_binary(b, "And", gg_test(b, s.at, "GreaterOrEqual", -1),
                         gg_test(b, s.at, "LessOrEqual", (double)plan->sampler.image.dim[axis]));
    return s;
}

// The weighted corners of the samples, [C, regions, corners, bins, slots].
static gg_value *emit_corners(gg_builder *b, const gg_expansion *e, const span_values *spans,
                              const gg_shape *layout) {
    const roi_plan *plan = e->call->plan;
    const gg_shape *x = &e->x[0]->shape;
    int64_t regions = layout->dim[0], cells = gg_shape_count(&plan->sampler.image);
    gg_shape points = GG_SHAPE(regions, 1, gg_shape_span(layout, 1, 5));
    gg_value *coordinates[2], *inside = gg_binary(b, "And", spans[0].inside, spans[1].inside);
    for (int axis = 0; axis < 2; axis++)
        coordinates[axis] = gg_reshape(b, gg_expand(b, spans[axis].at, layout), &points);
    gg_tap_values taps = gg_emit_taps(b, &plan->sampler, coordinates);
    gg_value *images = gg_reshape(b, gg_cast(b, e->x[2], GG_INT64), &GG_SHAPE(regions, 1, 1));
    gg_value *planes = gg_reshape(b, gg_swap_axes(b, gg_widen(b, e->x[0]), 0, 1),
                                  &GG_SHAPE(x->dim[1], x->dim[0] * cells));
    gg_value *read = gg_emit(
        b, "Gather", GG_IN(planes, gg_add(b, gg_scale(b, images, (double)cells), taps.cells)),
        GG_WITH(GG_AN_INT("axis", 1)));
    gg_value *weights = gg_only_where(b, gg_reshape(b, inside, &points), taps.weights);
    return gg_reshape(
        b, gg_mul(b, read, weights),
        &GG_SHAPE(x->dim[1], regions, 4, gg_shape_span(layout, 1, 3), gg_shape_span(layout, 3, 5)));
}

static gg_status roi_align_expand(gg_builder *b, gg_expansion *e) {
    const roi_plan *plan = e->call->plan;
    int64_t regions = e->x[1]->shape.dim[0];
    gg_shape layout = GG_SHAPE(regions, plan->bins[0], plan->bins[1], 0, 0);
    gg_value *rois = gg_reshape(b, gg_scale(b, gg_widen(b, e->x[1]), plan->scale),
                                &GG_SHAPE(regions, 1, 1, 1, 4));
    span_values spans[2];
    for (int axis = 0; axis < 2; axis++) {
        GG_TRY(count_slots(b, e, axis, &layout.dim[3 + axis]));
        spans[axis] = emit_span(b, plan, rois, axis, layout.dim[3 + axis]);
    }
    GG_TRY(gg_shape_check(&layout));
    gg_value *used = gg_reshape(b, gg_binary(b, "And", spans[0].used, spans[1].used),
                                &GG_SHAPE(regions, 1, 1, gg_shape_span(&layout, 3, 5)));
    gg_value *corners = emit_corners(b, e, spans, &layout), *y;
    const unsigned pooled = 1U << 2 | 1U << 4;
    if (plan->largest) {
        y = gg_reduce(b, "ReduceMax", gg_where(b, used, corners, gg_like(b, corners, -INFINITY)),
                      pooled);
        y = gg_only_where(b, gg_slice(b, used, 3, 0, 1), y);
    } else {
        gg_value *count = gg_reshape(b, gg_mul(b, spans[0].samples, spans[1].samples),
                                     &GG_SHAPE(regions, 1, 1, 1));
        y = gg_div(b, gg_reduce(b, "ReduceSum", gg_only_where(b, used, corners), pooled), count);
    }
    e->y[0] =
        gg_cast(b, gg_reshape(b, gg_swap_axes(b, y, 0, 1), &e->call->out[0]->shape), e->x[0]->type);
    return GG_OK;
}

// Before opset 16 there was no shift by half a cell.
static gg_status roi_align_upgrade(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    bool half_pixel = ((const roi_plan *)call->plan)->half_pixel;
    e->y[0] = gg_emit(b, "RoiAlign", GG_IN(e->x[0], e->x[1], e->x[2]),
                      GG_WITH(GG_A_TEXT("coordinate_transformation_mode",
                                        half_pixel ? "half_pixel" : "output_half_pixel"),
                              gg_same(call, "mode"), gg_same(call, "output_height"),
                              gg_same(call, "output_width"), gg_same(call, "sampling_ratio"),
                              gg_same(call, "spatial_scale")));
    return GG_OK;
}

static void roi_align_fuzz(gg_fuzz *f) {
    static const char *const sides[] = {"output_height", "output_width"};
    gg_shape x = gg_pick_image(f, "2");
    double ratio = gg_fuzz_attribute(f, "sampling_ratio"), samples = 1;
    for (int axis = 0; axis < 2; axis++) {
        int64_t bins = gg_pick_count(f, sides[axis]);
        gg_fuzz_int(f, sides[axis], bins);
        samples *= ratio > 0 ? ratio * (double)bins : (double)(2 * (x.dim[2 + axis] + bins + 2));
    }
    gg_fuzz_input(f, "X", x, &gg_interpolated_values);
    int64_t regions = gg_fuzz_regions(f, &x, false);
    gg_fuzz_indices_of(f, "batch_indices", GG_INT64, GG_SHAPE(regions), x.dim[0]);
    gg_fuzz_spend(f, 128 * samples * (double)(regions * (x.dim[1] + 2)));
}

const gg_op gg_op_roi_align = {
    .name = "RoiAlign",
    .versions = {10, 16, 22},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}, {"rois", GG_T | GG_NO_GRADIENT}, {"batch_indices", GG_INDEX}},
    .attributes = {{"coordinate_transformation_mode", GG_TEXT,
                    .choices = "half_pixel|output_half_pixel", .since = 16},
                   {"mode", GG_TEXT, .choices = "avg|max"},
                   {"output_height", GG_INT, 1},
                   {"output_width", GG_INT, 1},
                   {"sampling_ratio", GG_INT, .tries = "default|1|2|3"},
                   {"spatial_scale", GG_FLOAT, 1, .tries = "default|0.5|0.0625|0.3|2"}},
    .shape = roi_align_shape,
    .forward = roi_align_forward,
    .bound = roi_align_bound,
    .expand = roi_align_expand,
    .upgrade = roi_align_upgrade,
    .fuzz = roi_align_fuzz,
};
