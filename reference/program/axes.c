// Labels, and running a call in parts. A part is a stretch of the leading axes, so that it is
// contiguous in every tensor, and small enough for its temporaries to stay in the cache.
#include "reference/program/axes.h"

#include "core/base/parallel.h"
#include "reference/program/execute.h"

#include <string.h>
#include <sys/param.h>

enum { PART_ELEMENTS = 1 << 14 };

static int output_slots(const gg_call *call) {
    return MAX(call->output_count, call->op->outputs);
}

static void line_up(const gg_tensor *x, int rank, unsigned joined, gg_labels *labels) {
    for (int axis = 0; x && x->shape.rank <= rank && axis < x->shape.rank; axis++) {
        int place = axis + rank - x->shape.rank;
        labels->of[axis] = joined >> place & 1 ? GG_NO_LABEL : place + 1;
    }
}

void gg_label_all_but(const gg_call *call, unsigned joined, gg_axis_labels labels) {
    int rank = call->out[0]->shape.rank;
    for (int k = 0; k < call->input_count; k++)
        if (!gg_input_is(call, k, GG_SHAPING | GG_UNREAD))
            line_up(call->in[k], rank, joined, &labels.in[k]);
    for (int k = 0; k < output_slots(call); k++)
        line_up(call->out[k], rank, joined, &labels.out[k]);
}

static void drop_single_axes(const gg_tensor *x, gg_labels *labels) {
    for (int axis = 0; axis < GG_MAX_RANK; axis++)
        if (!x || axis >= x->shape.rank || x->shape.dim[axis] == 1)
            labels->of[axis] = GG_NO_LABEL;
}

// Before opset 7, operands were lined up in other ways.
gg_axis_labels gg_labels_of(gg_arena *arena, const gg_call *call) {
    gg_axis_labels labels = {GG_NEW(arena, gg_labels, MAX(call->input_count, GG_MAX_FORMALS)),
                             GG_NEW(arena, gg_labels, output_slots(call))};
    if (!call->op->shape)
        return labels;
    if (call->op->label)
        call->op->label(call, labels);
    else if (call->op->flags & GG_OP_ELEMENTWISE && (call->input_count == 1 || call->version >= 7))
        gg_label_all_but(call, 0, labels);
    for (int k = 0; k < call->input_count; k++)
        drop_single_axes(call->in[k], &labels.in[k]);
    for (int k = 0; k < output_slots(call); k++)
        drop_single_axes(call->out[k], &labels.out[k]);
    return labels;
}

// Each part has one index of each of the first `depth` - 1 labels, and `step` of the last.
typedef struct {
    gg_call *call;
    gg_tensor **results;
    gg_call_work *work;
    gg_axis_labels labels;
    int depth, axes[GG_MAX_RANK]; // of output 0
    int64_t step, steps, count;
} partition;

// The elements for each index of the axes with these labels, or -1 unless those come first.
static int64_t elements_behind(const gg_tensor *x, const gg_labels *labels, const partition *p) {
    int64_t count = x->count;
    for (int i = 0, next = 0; i < p->depth; i++)
        for (int axis = 0; axis < x->shape.rank; axis++) {
            if (labels->of[axis] != p->axes[i] + 1)
                continue;
            if (axis < next || gg_shape_span(&x->shape, next, axis) != 1)
                return -1;
            count /= x->shape.dim[axis];
            next = axis + 1;
        }
    return count;
}

static bool has_label(const gg_labels *labels, int label) {
    bool has = false;
    for (int axis = 0; axis < GG_MAX_RANK; axis++)
        has |= labels->of[axis] == label;
    return has;
}

// The most of any tensor that has the last label, or -1 if the call is not to be cut there: a large
// input that lacks it would be read again for each part.
static int64_t largest_slice(const partition *p) {
    const gg_call *call = p->call;
    int64_t largest = 0;
    for (int k = 0; k < call->input_count + output_slots(call); k++) {
        bool is_input = k < call->input_count;
        const gg_tensor *x = is_input ? call->in[k] : call->out[k - call->input_count];
        const gg_labels *own = is_input ? &p->labels.in[k] : &p->labels.out[k - call->input_count];
        if (!x || (is_input && gg_input_is(call, k, GG_UNREAD)))
            continue;
        int64_t behind = elements_behind(x, own, p);
        bool is_cut = has_label(own, p->axes[p->depth - 1] + 1);
        if (behind < 0 || (!is_cut && (!is_input || behind > PART_ELEMENTS)))
            return -1;
        largest = is_cut ? MAX(largest, behind) : largest;
    }
    return largest;
}

static void divide(partition *p) {
    const gg_shape *shape = &p->call->out[0]->shape;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (shape->dim[axis] == 1)
            continue;
        p->axes[p->depth++] = axis;
        int64_t slice = largest_slice(p);
        if (slice <= 0) {
            p->depth--;
            return;
        }
        p->step = MAX(PART_ELEMENTS / slice, 1);
        p->steps = howmany(shape->dim[axis], p->step);
        p->count = gg_shape_span(shape, 0, axis) * p->steps;
        if (slice <= PART_ELEMENTS)
            return;
    }
}

// `starts` and `sizes` are by label; a size is 0 where there is no cut.
static gg_tensor *part_of(gg_arena *arena, const gg_tensor *x, const gg_labels *labels,
                          const int64_t *starts, const int64_t *sizes) {
    if (!x || !x->elements)
        return (gg_tensor *)x;
    gg_tensor *part = GG_NEW(arena, gg_tensor, 1);
    *part =
        (gg_tensor){.type = x->type, .shape = x->shape, .elements = x->elements, .references = 1};
    for (int axis = 0; axis < x->shape.rank; axis++) {
        int label = labels->of[axis];
        part->elements += starts[label] * gg_shape_span(&x->shape, axis + 1, x->shape.rank);
        part->shape.dim[axis] = sizes[label] ? sizes[label] : x->shape.dim[axis];
    }
    part->count = gg_shape_count(&part->shape);
    return part;
}

static void clear_span(void *tensor, int64_t first, int64_t end) {
    memset(((gg_tensor *)tensor)->elements + first, 0, (size_t)(end - first) * sizeof(gg_element));
}

static gg_status clear_and_work(gg_call *call, gg_tensor **results, gg_call_work *work) {
    for (int k = 0; k < output_slots(call); k++)
        if (results[k])
            gg_in_chunks(results[k]->count, clear_span, results[k]);
    return work(call, results);
}

static gg_status run_part(gg_arena *arena, const partition *p, int64_t number) {
    const gg_call *call = p->call;
    const int64_t *dim = call->out[0]->shape.dim;
    int64_t starts[GG_LABEL_COUNT] = {0}, sizes[GG_LABEL_COUNT] = {0};
    for (int i = p->depth - 1; i >= 0; i--) {
        int axis = p->axes[i];
        int64_t step = i + 1 == p->depth ? p->step : 1, steps = howmany(dim[axis], step);
        starts[axis + 1] = number % steps * step;
        sizes[axis + 1] = MIN(step, dim[axis] - starts[axis + 1]);
        number /= steps;
    }
    gg_call part = *call;
    gg_call_allocate(&part, arena);
    for (int k = 0; k < call->input_count; k++)
        part.in[k] = part_of(arena, call->in[k], &p->labels.in[k], starts, sizes);
    GG_TRY(gg_call_shape(&part));
    gg_tensor **results = GG_NEW(arena, gg_tensor *, output_slots(call));
    for (int k = 0; k < output_slots(call); k++) {
        part.out[k] = part_of(arena, call->out[k], &p->labels.out[k], starts, sizes);
        results[k] = part_of(arena, p->results[k], &p->labels.out[k], starts, sizes);
    }
    return clear_and_work(&part, results, p->work);
}

static gg_status run_parts(void *context, int64_t first, int64_t end) {
    gg_status status = GG_OK;
    for (int64_t number = first; number < end && status == GG_OK; number++) {
        gg_arena arena = {0};
        status = run_part(&arena, context, number);
        gg_arena_free(&arena);
    }
    return status;
}

gg_status gg_call_in_parts(gg_call *call, gg_tensor **results, gg_call_work *work) {
    partition p = {.call = call, .results = results, .work = work};
    int64_t count = call->out[0] ? call->out[0]->count : 0;
    if (count && MAX(count, call->in[0] ? call->in[0]->count : 0) >= 4 * (int64_t)PART_ELEMENTS) {
        p.labels = gg_labels_of(call->arena, call);
        divide(&p);
    }
    return p.count > 1 ? gg_parallel_each(p.count, run_parts, &p)
                       : clear_and_work(call, results, work);
}
