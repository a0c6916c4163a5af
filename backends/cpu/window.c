// The geometry of sliding windows, from a node's attributes.
#include "cpu/window.h"

enum { NOTSET, SAME_UPPER, SAME_LOWER, VALID };

// Along one spatial axis.
typedef struct {
    int64_t kernel, stride, dilation, before, after;
    int64_t reach; // from the first tap to the last, both included
} geometry;

static int auto_pad(const gg_backend_node *node) {
    return gg_cpu_choice(node, "auto_pad", "NOTSET SAME_UPPER SAME_LOWER VALID");
}

bool gg_cpu_knows_auto_pad(const gg_backend_node *node) {
    return auto_pad(node) >= 0;
}

static bool pads_to_same(const gg_backend_node *node) {
    return auto_pad(node) == SAME_UPPER || auto_pad(node) == SAME_LOWER;
}

// An element of a list attribute, whose default is also the least value allowed.
static int64_t setting(gg_cpu_call *call, const char *name, int32_t index, int64_t least) {
    const gg_backend_attribute *list = gg_backend_find(call->node, name);
    if (!list)
        return least;
    gg_cpu_require(call,
                   list->ints && index < list->count && list->ints[index] >= least &&
                       list->ints[index] <= INT32_MAX,
                   "%s[%d] must be there, and at least %" PRId64, name, index, least);
    return list->ints[index];
}

static gg_cpu_shape spatial_shape(gg_cpu_call *call, int32_t input) {
    gg_cpu_shape whole = gg_cpu_input_shape(call, input), spatial = {0};
    gg_cpu_require(call, whole.rank > 2 && whole.rank == gg_cpu_input_shape(call, 0).rank,
                   "input %d has rank %d: it must have that of input 0, at least 3", input,
                   whole.rank);
    gg_cpu_append(call, &spatial, whole.rank - 2, whole.size + 2);
    return spatial;
}

static geometry read_geometry(gg_cpu_call *call, int32_t axis, int32_t rank) {
    geometry g = {gg_backend_input(call->node, 1) ? spatial_shape(call, 1).size[axis]
                                                  : setting(call, "kernel_shape", axis, 1),
                  setting(call, "strides", axis, 1), setting(call, "dilations", axis, 1)};
    g.reach = (g.kernel - 1) * g.dilation + 1;
    if (auto_pad(call->node) == NOTSET) {
        g.before = setting(call, "pads", axis, 0);
        g.after = setting(call, "pads", rank + axis, 0);
    }
    return g;
}

static void share_padding(const gg_backend_node *node, geometry *g, int64_t total) {
    total = total > 0 ? total : 0;
    g->before = (total + (auto_pad(node) != SAME_UPPER)) / 2;
    g->after = total - g->before;
}

static int64_t source(const gg_cpu_window *w, const geometry *g, int64_t tap, int64_t position) {
    int64_t index = 0, stride = 1;
    bool inside = true;
    for (int32_t axis = w->image.rank - 1; axis >= 0; axis--) {
        int64_t size = w->image.size[axis];
        int64_t at = position % w->grid.size[axis] * g[axis].stride +
                     tap % g[axis].kernel * g[axis].dilation - g[axis].before;
        if (at >= size + g[axis].after)
            return GG_CPU_OVERHANG;
        inside &= at >= 0 && at < size;
        index += inside ? at * stride : 0;
        stride *= size;
        position /= w->grid.size[axis];
        tap /= g[axis].kernel;
    }
    return inside ? index : GG_CPU_PADDING;
}

static gg_cpu_window tabulate(gg_cpu_call *call, gg_cpu_window w, const geometry *g) {
    gg_cpu_shape kernel = w.image;
    for (int32_t axis = 0; axis < kernel.rank; axis++)
        kernel.size[axis] = g[axis].kernel;
    w.pixels = gg_cpu_count(call, &w.image);
    w.taps = gg_cpu_count(call, &kernel);
    w.positions = gg_cpu_count(call, &w.grid);
    int64_t *sources =
        gg_cpu_new(call, GG_TYPE_INT64, (gg_cpu_shape){2, {w.taps, w.positions}})->data;
    for (int64_t tap = 0; tap < w.taps; tap++)
        for (int64_t position = 0; position < w.positions; position++)
            sources[tap * w.positions + position] = source(&w, g, tap, position);
    w.sources = sources;
    return w;
}

static int64_t count_positions(gg_cpu_call *call, geometry *g, int64_t size) {
    if (pads_to_same(call->node)) {
        int64_t count = (size + g->stride - 1) / g->stride;
        share_padding(call->node, g, (count - 1) * g->stride + g->reach - size);
        return count;
    }
    bool rounds_up = auto_pad(call->node) == NOTSET && gg_backend_int(call->node, "ceil_mode", 0);
    int64_t room = size + g->before + g->after - g->reach + (rounds_up ? g->stride - 1 : 0);
    if (room < 0)
        gg_cpu_decline(call, "a kernel that is longer than the padded image");
    int64_t last = room / g->stride;
    bool starts_in_padding = last * g->stride >= size + g->before;
    return rounds_up && starts_in_padding ? last : last + 1;
}

gg_cpu_window gg_cpu_slide(gg_cpu_call *call) {
    gg_cpu_window w = {spatial_shape(call, 0), spatial_shape(call, 0)};
    geometry g[GG_CPU_MAX_RANK] = {0};
    for (int32_t axis = 0; axis < w.image.rank; axis++) {
        g[axis] = read_geometry(call, axis, w.image.rank);
        w.grid.size[axis] = count_positions(call, &g[axis], w.image.size[axis]);
    }
    return tabulate(call, w, g);
}

gg_cpu_window gg_cpu_slide_transposed(gg_cpu_call *call) {
    gg_cpu_window w = {spatial_shape(call, 0), spatial_shape(call, 0)};
    geometry g[GG_CPU_MAX_RANK] = {0};
    const gg_backend_attribute *asked = gg_backend_find(call->node, "output_shape");
    if (asked && asked->count != w.grid.rank)
        gg_cpu_decline(call, "an output_shape that is not of the spatial axes alone");
    for (int32_t axis = 0; axis < w.grid.rank; axis++) {
        g[axis] = read_geometry(call, axis, w.grid.rank);
        int64_t size = w.grid.size[axis], *image = &w.image.size[axis];
        int64_t full =
            g[axis].stride * (size - 1) + g[axis].reach + setting(call, "output_padding", axis, 0);
        *image = full - g[axis].before - g[axis].after;
        if (asked || pads_to_same(call->node)) {
            *image = asked ? setting(call, "output_shape", axis, 0) : size * g[axis].stride;
            if (full - *image < (auto_pad(call->node) == SAME_UPPER ? 0 : -1))
                gg_cpu_decline(call, "implementations differ on how a negative padding is shared");
            share_padding(call->node, &g[axis], full - *image);
        }
    }
    return tabulate(call, w, g);
}

gg_cpu_shape gg_cpu_with_channels(gg_cpu_call *call, int64_t batch, int64_t channels,
                                  const gg_cpu_shape *spatial) {
    gg_cpu_shape shape = {2, {batch, channels}};
    gg_cpu_append(call, &shape, spatial->rank, spatial->size);
    return shape;
}
