// Images, the windows that slide over them, and regions within them.
#include "reference/kernels/fuzz_windows.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

const gg_fills gg_interpolated_values = {
    "default|exact|{uniform: [1, 2]}|outliers|large_mean|large_squares|some_zeros",
    "default|{integers: [0, 127]}|{choice: [0, 127]}"};

gg_shape gg_pick_image(gg_fuzz *f, const char *axes) {
    static const char *const names[] = {"depth", "height", "width"};
    if (f->source) {
        gg_shape x = gg_pick_filled_shape(f, 3, 5);
        if (x.rank <= 5 && strchr(axes, '0' + x.rank - 2))
            return x;
        gg_fuzz_refuse(f, "the operator cannot take this rank");
    }
    gg_shape x = {.rank = 2 + (int)gg_pick_int(f, "spatial axes", axes)};
    x.dim[0] = gg_pick_size(f, "batch");
    x.dim[1] = gg_pick_count(f, "channels");
    for (int axis = 2; axis < x.rank; axis++)
        x.dim[axis] = gg_pick_count(f, names[axis + GG_COUNT(names) - x.rank]);
    return x;
}

gg_shape gg_channels_last(gg_shape image) {
    gg_shape moved = image;
    for (int axis = 1; axis < image.rank; axis++)
        moved.dim[axis] = image.dim[axis + 1 < image.rank ? axis + 1 : 1];
    return moved;
}

// A kernel that mixes up its axes shows only where they differ.
static void spread(gg_fuzz *f, const char *name, int64_t value, int rank, int64_t *items) {
    enum { ALL, LAST, FIRST, FALLING };
    int form = rank > 1 && value > 1
                   ? gg_pick_index(f, gg_format(f->arena, "axes with that %s", name),
                                   "all|the last|the first|one, the others less")
                   : ALL;
    for (int a = 0; a < rank; a++)
        items[a] = form == ALL                           ? value
                   : form == FALLING                     ? MAX(value - (rank - 1 - a), 1)
                   : a == (form == FIRST ? 0 : rank - 1) ? value
                                                         : 1;
}

static void pick_taps(gg_fuzz *f, gg_window *w) {
    const char *kernel = gg_pick(f, "kernel", "2|1|3|4|5|7|any size|the whole image");
    int64_t size = 1;
    if (!gg_parse_integer(kernel, &size) && gg_equal(kernel, "any size"))
        size = gg_pick_count(f, "kernel size");
    w->kernel = w->image;
    if (!gg_equal(kernel, "the whole image"))
        spread(f, "kernel", size, w->rank, w->kernel.dim);
    spread(f, "stride", gg_pick_int(f, "stride", "1|2|3|4|9"), w->rank, w->stride);
    bool may_dilate = gg_fuzz_has(f, "dilations") && !gg_equal(kernel, "the whole image");
    spread(f, "dilation",
           may_dilate && gg_pick_flag(f, "dilations") ? gg_pick_int(f, "dilation", "2|3|6") : 1,
           w->rank, w->dilation);
}

static int64_t span_of(const gg_window *w, int a) {
    return (w->kernel.dim[a] - 1) * w->dilation[a] + 1;
}

static void pick_pads(gg_fuzz *f, gg_window_use use, gg_window *w) {
    enum { NONE, HALF, START, END, UNEVEN, FULL, BEYOND };
    int form = gg_pick_index(f, "pads",
                             use == GG_WINDOW_POOLS
                                 ? "none|half a window|at the start|at the end|uneven|full"
                                 : "none|half a window|at the start|at the end|uneven|full|"
                                   "more than a window");
    for (int a = 0; a < w->rank; a++)
        for (int side = 0; side < 2; side++) {
            int64_t span = span_of(w, a),
                    most = use == GG_WINDOW_POOLS ? w->kernel.dim[a] - 1 : span;
            const int64_t pads[] = {[NONE] = 0,
                                    [HALF] = MIN(span / 2, most),
                                    [START] = MIN(!side, most),
                                    [END] = MIN(side, most),
                                    [UNEVEN] =
                                        gg_fuzz_random(f, "pads", -2 - 2 * a - side, 0, most),
                                    [FULL] = span - 1,
                                    [BEYOND] = span + side};
            (side ? w->after : w->before)[a] = pads[form];
        }
}

// Dilated taps could step over a smaller image altogether.
static void fit_over(const gg_fuzz *f, gg_window_use use, bool pads_to_same, gg_window *w, int a) {
    int64_t *size = &w->image.dim[a], pads = w->before[a] + w->after[a];
    bool is_missed = use == GG_WINDOW_POOLS && *size < w->dilation[a];
    if (!is_missed && (pads_to_same || *size + pads >= span_of(w, a)))
        return;
    if (!f->source) {
        *size = MAX(*size + span_of(w, a) - 1 - pads, w->dilation[a]);
        return;
    }
    w->dilation[a] = 1;
    w->kernel.dim[a] = MIN(w->kernel.dim[a], *size);
    w->before[a] = MIN(w->before[a], w->kernel.dim[a] - 1);
    w->after[a] = MIN(w->after[a], w->kernel.dim[a] - 1);
}

// With a stride that is longer than the window, the formula for SAME may give negative pads, which
// some runtimes drop and others apply. Half of a single cell is none either way, for a convolution.
static void avoid_negative_pads(gg_window_use use, gg_window *w, int a) {
    int64_t last_start = (w->image.dim[a] - 1) / w->stride[a] * w->stride[a];
    if (w->image.dim[a] - last_start - span_of(w, a) > (use == GG_WINDOW_SUMS))
        w->stride[a] = span_of(w, a);
}

// The pads must leave a cell. The specification does not say what negative ones are, which SAME
// would need for a stride that is longer than the window.
static void fit_transposed(const gg_fuzz *f, bool pads_to_same, gg_window *w, int a) {
    if (pads_to_same)
        w->stride[a] = MIN(w->stride[a], span_of(w, a));
    int64_t pads = w->before[a] + w->after[a];
    if ((w->image.dim[a] - 1) * w->stride[a] + span_of(w, a) > pads)
        return;
    if (f->source)
        w->before[a] = w->after[a] = 0;
    else
        w->image.dim[a] += howmany(pads + 1 - span_of(w, a), w->stride[a]);
}

static void set_unless_all(gg_fuzz *f, const char *name, const int64_t *items, int count,
                           int64_t fallback) {
    for (int i = 0; i < count; i++)
        if (items[i] != fallback)
            gg_fuzz_set(f, GG_SOME_INTS(name, items, count));
}

static void set_lists(gg_fuzz *f, const gg_window *w) {
    int64_t pads[2 * GG_MAX_RANK];
    for (int a = 0; a < w->rank; a++) {
        pads[a] = w->before[a];
        pads[w->rank + a] = w->after[a];
    }
    if (!gg_fuzz_has(f, "group") || gg_pick_flag(f, "kernel_shape"))
        gg_fuzz_set(f, GG_SOME_INTS("kernel_shape", w->kernel.dim, w->rank));
    set_unless_all(f, "strides", w->stride, w->rank, 1);
    set_unless_all(f, "dilations", w->dilation, w->rank, 1);
    set_unless_all(f, "pads", pads, 2 * w->rank, 0);
}

// output_shape takes the place of the pads. ONNX refuses one that is smaller than the input.
static void pick_transposed_end(gg_fuzz *f, bool is_automatic, gg_window *w) {
    int64_t extra[GG_MAX_RANK], sizes[GG_MAX_RANK];
    bool may_be_sized = !is_automatic && f->version >= 11 && gg_fuzz_has(f, "group");
    bool is_padded = !is_automatic && gg_fuzz_wants(f, "output_padding");
    for (int a = 0; a < w->rank; a++) {
        int64_t most = is_padded ? w->stride[a] - 1 : 0;
        extra[a] = a == w->rank - 1 ? most : gg_fuzz_random(f, "output_padding", -2 - a, 0, most);
        sizes[a] = (w->image.dim[a] - 1) * w->stride[a] + span_of(w, a) + extra[a] - w->before[a] -
                   w->after[a];
        may_be_sized &= sizes[a] >= w->image.dim[a];
    }
    set_unless_all(f, "output_padding", extra, w->rank, 0);
    if (!may_be_sized || !gg_pick_flag(f, "output_shape"))
        return;
    gg_fuzz_set(f, GG_SOME_INTS("output_shape", sizes, w->rank));
    gg_fuzz_omit(f, "pads");
}

// Before opset 11, the text on ConvTranspose contradicts itself about which side is padded more.
static const char *pick_auto_pad(gg_fuzz *f, gg_window_use use) {
    if (!gg_fuzz_has(f, "auto_pad") || (use == GG_WINDOW_SPREADS && f->version < 11) ||
        !gg_pick_flag(f, "automatic pads")) {
        gg_fuzz_omit(f, "auto_pad");
        return NULL;
    }
    const char *mode = gg_pick(f, "auto_pad", "SAME_UPPER|SAME_LOWER|VALID");
    gg_fuzz_set(f, GG_A_TEXT("auto_pad", mode));
    return mode;
}

// Before opset 22 it is open whether ceil_mode keeps a window that starts past the image.
static bool ceil_mode_is_open(const gg_fuzz *f, const gg_window *w) {
    for (int a = 0; a < w->rank && f->version < 22; a++) {
        int64_t end = w->before[a] + w->image.dim[a];
        if (roundup(end + w->after[a] - span_of(w, a), w->stride[a]) >= end)
            return true;
    }
    return false;
}

gg_window gg_pick_window(gg_fuzz *f, gg_window_use use, gg_shape *x) {
    gg_window w = {.rank = x->rank - 2, .image = gg_spatial_shape(x)};
    pick_taps(f, &w);
    const char *auto_pad = pick_auto_pad(f, use);
    bool pads_to_same = auto_pad && gg_starts_with(auto_pad, "SAME");
    if (!auto_pad)
        pick_pads(f, use, &w);
    for (int a = 0; a < w.rank; a++)
        if (use == GG_WINDOW_SPREADS)
            fit_transposed(f, pads_to_same, &w, a);
        else
            fit_over(f, use, pads_to_same, &w, a);
    for (int a = 0; pads_to_same && a < w.rank; a++)
        avoid_negative_pads(use, &w, a);
    if (use == GG_WINDOW_SPREADS)
        pick_transposed_end(f, auto_pad, &w);
    set_lists(f, &w);
    // With auto_pad the text gives ceil_mode no effect, yet ONNX's shape inference does.
    if (auto_pad || ceil_mode_is_open(f, &w))
        gg_fuzz_omit(f, "ceil_mode");
    gg_fuzz_attribute(f, "ceil_mode");

    *x = gg_batched_shape(x->dim[0], x->dim[1], &w.image);
    gg_window whole = w;
    gg_call call = {.node = &f->node, .op = f->op, .version = f->version, .arena = f->arena};
    gg_builder_fail(&f->builder, (use == GG_WINDOW_SPREADS ? gg_window_transposed : gg_window_over)(
                                     &call, x, &w.kernel, &whole));
    if (f->builder.status == GG_OK)
        return whole;
    w.image = w.places = w.kernel = GG_SCALAR_SHAPE;
    return w;
}

// The cells that all taps read, in all channels.
static double reads_of(const gg_shape *x, const gg_window *w) {
    return (double)MAX(x->dim[0], 1) * (double)x->dim[1] * (double)gg_shape_count(&w->kernel) *
           (double)gg_shape_count(&w->places);
}

static int64_t least_factor(int64_t count) {
    for (int64_t factor = 2; factor * factor <= count; factor++)
        if (count % factor == 0)
            return factor;
    return count;
}

static int64_t pick_groups(gg_fuzz *f, int64_t channels) {
    int64_t factor = least_factor(channels);
    const int64_t groups[] = {1, channels, factor, channels / factor};
    return groups[gg_pick_index(f, "groups",
                                channels == 1        ? "one"
                                : factor == channels ? "one|depthwise"
                                                     : "one|depthwise|few|many")];
}

gg_fuzz_convolution gg_pick_convolution(gg_fuzz *f, gg_window_use use, const char *axes) {
    gg_fuzz_convolution c = {.x = gg_pick_image(f, axes)};
    int64_t channels = c.x.dim[1], groups = pick_groups(f, channels);
    int64_t filters = groups > 1 && groups == channels
                          ? gg_pick_int(f, "filters for a channel", "1|2|3")
                          : gg_pick_count(f, "filters in a group");
    if (groups > 1)
        gg_fuzz_set(f, GG_AN_INT("group", groups));
    gg_fuzz_omit(f, "group");
    gg_window w = gg_pick_window(f, use, &c.x);
    bool spreads = use == GG_WINDOW_SPREADS;
    c.weights = spreads ? gg_batched_shape(channels, filters, &w.kernel)
                        : gg_batched_shape(groups * filters, channels / groups, &w.kernel);
    c.y = gg_batched_shape(c.x.dim[0], groups * filters, spreads ? &w.image : &w.places);
    c.depth = channels / groups * gg_shape_count(&w.kernel);
    gg_fuzz_spend(f, reads_of(&c.x, &w) * (double)(filters + 8) +
                         1024 * (double)(c.x.dim[0] * groups));
    return c;
}

// A kernel may skip the padding or multiply by its zeros, so no NaN is drawn that would meet those.
gg_fuzz_convolution gg_fuzz_convolve(gg_fuzz *f, gg_window_use use, const char *axes) {
    static const gg_fills numbers = {
        "default|exact|some_zeros|{uniform: [1, 2]}|outliers|large_mean|"
        "large_products|cancelling|{normal: [0, 0.001]}"};
    gg_fuzz_convolution c = gg_pick_convolution(f, use, axes);
    bool is_cropped = use == GG_WINDOW_SPREADS && (gg_node_attribute(&f->node, "pads") ||
                                                   gg_node_attribute(&f->node, "auto_pad") ||
                                                   gg_node_attribute(&f->node, "output_shape"));
    gg_fuzz_input(f, "X", c.x, is_cropped ? &numbers : &gg_summed_values);
    gg_fuzz_input(f, "W", c.weights, &numbers);
    if (gg_fuzz_wants(f, "B"))
        gg_fuzz_input(f, "B", GG_SHAPE(c.y.dim[1]), &gg_moderate_values);
    return c;
}

gg_shape gg_pick_pool(gg_fuzz *f) {
    gg_shape x = gg_pick_image(f, "1|2|3");
    if (gg_fuzz_has(f, "kernel_shape")) {
        gg_window w = gg_pick_window(f, GG_WINDOW_POOLS, &x);
        gg_fuzz_spend(f, 16 * reads_of(&x, &w));
    }
    return x;
}

typedef enum { INSIDE, WHOLE, TINY, POINT, OVER_THE_EDGES } region_form;

// The two ends of a region along an axis of `size` cells, in 64ths of a cell.
static void draw_ends(const gg_fuzz *f, region_form form, int64_t size, int64_t index,
                      int64_t ends[2]) {
    int64_t last = 64 * (size - 1), margin = form == OVER_THE_EDGES ? 32 * size + 128 : 0;
    ends[0] = form == WHOLE ? 0 : gg_fuzz_random(f, "first corner", index, -margin, last);
    ends[1] = form == WHOLE   ? last
              : form == POINT ? ends[0]
                              : gg_fuzz_random(f, "last corner", index, ends[0],
                                               form == TINY ? ends[0] + 63 : last + margin);
}

// Every floating type holds the indices up to 256, and corners within 60,000.
int64_t gg_fuzz_regions(gg_fuzz *f, const gg_shape *x, bool is_indexed) {
    int64_t count = x->dim[0] ? gg_pick_size(f, "regions") : 0, width = 4 + is_indexed;
    double scale = gg_fuzz_attribute(f, "spatial_scale");
    region_form form = (region_form)gg_pick_index(
        f, "regions lie", "inside|on the whole image|within a cell|on a point|over the edges");
    int64_t grain = form == TINY || gg_pick_flag(f, "corners between cells") ? 1 : 64;
    if (!gg_fuzz_spend(f, 1024 * (double)count))
        return count;
    double *rois = GG_NEW(f->arena, double, count *width);
    for (int64_t i = 0; i < count; i++) {
        double *corners = rois + i * width + is_indexed;
        if (is_indexed)
            corners[-1] = (double)gg_fuzz_random(f, "image", i, 0, MIN(x->dim[0] - 1, 256));
        for (int axis = 0; axis < 2; axis++) {
            int64_t ends[2];
            draw_ends(f, form, x->dim[3 - axis], 2 * i + axis, ends);
            for (int k = 0; k < 2; k++)
                corners[2 * k + axis] =
                    fmin(fmax((double)(ends[k] - ends[k] % grain) / 64 / scale, -6e4), 6e4);
        }
    }
    gg_fuzz_hold_floats(f, gg_fuzz_input(f, "rois", GG_SHAPE(count, width), NULL), rois);
    return count;
}
