// MaxPool and AveragePool. A tie goes to the first tap, and forward saves where that was.
#include "cpu/number.h"
#include "cpu/window.h"

static gg_cpu_shape pooled_shape(gg_cpu_call *call, const gg_cpu_array *x, const gg_cpu_window *w) {
    return gg_cpu_with_channels(call, x->shape.size[0], x->shape.size[1], &w->grid);
}

static int64_t find_largest(gg_cpu_call *call, const gg_cpu_window *w, const number *image,
                            int64_t position) {
    int64_t best = GG_CPU_PADDING;
    for (int64_t tap = 0; tap < w->taps; tap++) {
        int64_t at = w->sources[tap * w->positions + position];
        if (at >= 0 && (best < 0 || image[at] > image[best] || gg_cpu_is_nan(image[at])))
            best = at;
    }
    if (best < 0)
        gg_cpu_decline(call, "a window that holds only padding");
    return best;
}

static int64_t column_major(const gg_cpu_shape *shape, int64_t index) {
    int64_t reversed = 0;
    for (int32_t axis = shape->rank - 1; axis >= 0; axis--) {
        reversed = reversed * shape->size[axis] + index % shape->size[axis];
        index /= shape->size[axis];
    }
    return reversed;
}

static void max_forward(gg_cpu_call *call) {
    gg_cpu_window w = gg_cpu_slide(call);
    const gg_cpu_array *x = gg_cpu_input(call, 0),
                       *y = gg_cpu_result(call, 0, pooled_shape(call, x, &w));
    int64_t *indices = gg_cpu_result_as(call, 1, GG_TYPE_INT64, y->shape)->data;
    int64_t *places = gg_cpu_save(call, y->count, sizeof *places);
    bool by_columns = gg_backend_int(call->node, "storage_order", 0);
    for (int64_t i = 0; i < y->count; i++) {
        int64_t plane = i / w.positions * w.pixels;
        int64_t best = find_largest(call, &w, (number *)x->data + plane, i % w.positions);
        places[i] = plane + best;
        indices[i] = plane + (by_columns ? column_major(&w.image, best) : best);
        ((number *)y->data)[i] = ((number *)x->data)[places[i]];
    }
}

static void max_backward(gg_cpu_call *call) {
    const gg_cpu_array *dy = gg_cpu_cotangent(call, 0), *dx = gg_cpu_zero(gg_cpu_gradient(call, 0));
    const int64_t *places = gg_cpu_saved(call);
    for (int64_t i = 0; dx && i < dy->count; i++)
        ((number *)dx->data)[places[i]] += ((number *)dy->data)[i];
}

#if GG_CPU_REAL
static const number *divisors(gg_cpu_call *call, const gg_cpu_window *w) {
    int64_t least = gg_backend_int(call->node, "count_include_pad", 0) ? GG_CPU_PADDING : 0;
    number *counts = gg_cpu_scratch(call, w->positions, sizeof *counts);
    for (int64_t position = 0; position < w->positions; position++) {
        int64_t count = 0;
        for (int64_t tap = 0; tap < w->taps; tap++)
            count += w->sources[tap * w->positions + position] >= least;
        if (count == 0)
            gg_cpu_decline(call, "a window that holds only padding");
        counts[position] = (number)count;
    }
    return counts;
}

static void average_forward(gg_cpu_call *call) {
    gg_cpu_window w = gg_cpu_slide(call);
    const number *counts = divisors(call, &w);
    const gg_cpu_array *x = gg_cpu_input(call, 0),
                       *y = gg_cpu_result(call, 0, pooled_shape(call, x, &w));
    number *terms = gg_cpu_scratch(call, w.taps, sizeof *terms);
    for (int64_t i = 0; i < y->count; i++) {
        const number *image = (number *)x->data + i / w.positions * w.pixels;
        int64_t position = i % w.positions;
        for (int64_t tap = 0; tap < w.taps; tap++) {
            int64_t at = w.sources[tap * w.positions + position];
            terms[tap] = at < 0 ? 0 : image[at];
        }
        ((number *)y->data)[i] = gg_cpu_sum(terms, w.taps) / counts[position];
    }
}

static void average_backward(gg_cpu_call *call) {
    gg_cpu_window w = gg_cpu_slide(call);
    const number *counts = divisors(call, &w);
    const gg_cpu_array *dy = gg_cpu_cotangent(call, 0), *dx = gg_cpu_zero(gg_cpu_gradient(call, 0));
    for (int64_t i = 0; dx && i < dy->count; i++) {
        number *image = (number *)dx->data + i / w.positions * w.pixels;
        int64_t position = i % w.positions;
        number share = ((number *)dy->data)[i] / counts[position];
        for (int64_t tap = 0; tap < w.taps; tap++) {
            int64_t at = w.sources[tap * w.positions + position];
            if (at >= 0)
                image[at] += share;
        }
    }
}
#endif

#define POOL "auto_pad ceil_mode dilations kernel_shape pads strides "

const gg_cpu_op GG_TYPED(gg_cpu_pool_ops)[] = {
    {"MaxPool", 1, max_forward, max_backward, .attributes = POOL "storage_order",
     .accepts = gg_cpu_knows_auto_pad},
#if GG_CPU_REAL
    {"AveragePool", 1, average_forward, average_backward, .attributes = POOL "count_include_pad",
     .accepts = gg_cpu_knows_auto_pad},
#endif
    {0},
};
