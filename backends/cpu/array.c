// Shapes, strided views of arrays, and walks over them.
#include "cpu/kernel.h"

int64_t gg_cpu_span(const gg_cpu_shape *shape, int32_t first, int32_t end) {
    int64_t product = 1;
    for (int32_t axis = first; axis < end; axis++)
        product *= shape->size[axis];
    return product;
}

int64_t gg_cpu_count(gg_cpu_call *call, const gg_cpu_shape *shape) {
    int64_t without_zeros = 1;
    for (int32_t axis = 0; axis < shape->rank; axis++) {
        int64_t size = shape->size[axis];
        bool fits =
            size >= 0 && !__builtin_mul_overflow(without_zeros, size ? size : 1, &without_zeros);
        gg_cpu_require(call, fits, "axis %d cannot have size %" PRId64, axis, size);
    }
    return gg_cpu_span(shape, 0, shape->rank);
}

bool gg_cpu_same_shape(const gg_cpu_shape *a, const gg_cpu_shape *b) {
    return a->rank == b->rank && !memcmp(a->size, b->size, (size_t)a->rank * sizeof *a->size);
}

void gg_cpu_append(gg_cpu_call *call, gg_cpu_shape *shape, int64_t count, const int64_t *sizes) {
    if (shape->rank + count > GG_CPU_MAX_RANK)
        gg_cpu_decline(call, "too many axes");
    for (int64_t i = 0; i < count; i++)
        shape->size[shape->rank++] = sizes[i];
}

gg_cpu_shape gg_cpu_broadcast_shape(gg_cpu_call *call, const gg_cpu_shape *a,
                                    const gg_cpu_shape *b) {
    if (a->rank < b->rank)
        return gg_cpu_broadcast_shape(call, b, a);
    gg_cpu_shape shape = *a;
    for (int32_t axis = 0; axis < b->rank; axis++) {
        int64_t *size = &shape.size[axis + a->rank - b->rank], other = b->size[axis];
        gg_cpu_require(call, *size == other || *size == 1 || other == 1,
                       "sizes %" PRId64 " and %" PRId64 " do not broadcast", *size, other);
        if (*size == 1)
            *size = other;
    }
    return shape;
}

gg_cpu_shape gg_cpu_collapse(const gg_cpu_shape *shape, gg_cpu_axes axes) {
    gg_cpu_shape collapsed = *shape;
    for (int32_t axis = 0; axis < shape->rank; axis++)
        if (axes >> axis & 1)
            collapsed.size[axis] = 1;
    return collapsed;
}

int32_t gg_cpu_axis(gg_cpu_call *call, int64_t axis, int32_t rank) {
    gg_cpu_require(call, axis >= -rank && axis < rank, "axis %" PRId64 " is outside rank %d", axis,
                   rank);
    return (int32_t)(axis < 0 ? axis + rank : axis);
}

gg_cpu_axes gg_cpu_axis_range(int32_t first, int32_t end) {
    return first < end ? (1U << end) - (1U << first) : 0;
}

gg_cpu_axes gg_cpu_axis_set(gg_cpu_call *call, const gg_cpu_array *list, int32_t rank) {
    gg_cpu_axes axes = 0;
    for (int64_t i = 0; list && i < list->count; i++)
        axes |= 1U << gg_cpu_axis(call, ((const int64_t *)list->data)[i], rank);
    return axes;
}

gg_cpu_array *gg_cpu_wrap(gg_cpu_call *call, void *data, int32_t type, gg_cpu_shape shape) {
    gg_cpu_array *array = gg_cpu_scratch(call, 1, sizeof *array);
    *array = (gg_cpu_array){data, type, gg_cpu_count(call, &shape), shape};
    for (int32_t axis = 0; axis < shape.rank; axis++)
        array->strides[axis] = gg_cpu_span(&shape, axis + 1, shape.rank);
    return array;
}

gg_cpu_array *gg_cpu_new(gg_cpu_call *call, int32_t type, gg_cpu_shape shape) {
    void *data = gg_cpu_scratch(call, gg_cpu_count(call, &shape), gg_backend_element_size(type));
    return gg_cpu_wrap(call, data, type, shape);
}

gg_cpu_array *gg_cpu_like(gg_cpu_call *call, const gg_cpu_array *model) {
    return gg_cpu_new(call, model->type, model->shape);
}

gg_cpu_array *gg_cpu_zero(gg_cpu_array *array) {
    if (array)
        memset(array->data, 0, (size_t)array->count * gg_backend_element_size(array->type));
    return array;
}

static bool is_contiguous(const gg_cpu_array *view) {
    const gg_cpu_shape *shape = &view->shape;
    for (int32_t axis = 0; axis < shape->rank && view->count > 0; axis++)
        if (shape->size[axis] > 1 &&
            view->strides[axis] != gg_cpu_span(shape, axis + 1, shape->rank))
            return false;
    return true;
}

const gg_cpu_array *gg_cpu_pack(gg_cpu_call *call, const gg_cpu_array *view) {
    if (is_contiguous(view))
        return gg_cpu_wrap(call, view->data, view->type, view->shape);
    gg_cpu_array *packed = gg_cpu_like(call, view);
    gg_cpu_copy(call, packed, view);
    return packed;
}

gg_cpu_array *gg_cpu_reshape(gg_cpu_call *call, const gg_cpu_array *view, gg_cpu_shape shape) {
    gg_cpu_array *reshaped = gg_cpu_wrap(call, gg_cpu_pack(call, view)->data, view->type, shape);
    gg_cpu_require(call, reshaped->count == view->count,
                   "a tensor has %" PRId64 " elements where %" PRId64 " are needed", view->count,
                   reshaped->count);
    return reshaped;
}

const gg_cpu_array *gg_cpu_as(gg_cpu_call *call, const gg_cpu_array *view, int32_t type) {
    if (view->type == type)
        return view;
    gg_cpu_array *converted = gg_cpu_new(call, type, view->shape);
    gg_cpu_convert(converted->data, type, gg_cpu_pack(call, view)->data, view->type, view->count);
    return converted;
}

gg_cpu_array *gg_cpu_broadcast(gg_cpu_call *call, const gg_cpu_array *view,
                               const gg_cpu_shape *shape) {
    gg_cpu_shape common = gg_cpu_broadcast_shape(call, shape, &view->shape);
    gg_cpu_require(call, gg_cpu_same_shape(&common, shape),
                   "a tensor is larger than the shape that it must broadcast to");
    gg_cpu_array *wide = gg_cpu_wrap(call, view->data, view->type, *shape);
    for (int32_t axis = 0; axis < shape->rank; axis++) {
        int32_t own = axis - (shape->rank - view->shape.rank);
        wide->strides[axis] = own < 0 || view->shape.size[own] == 1 ? 0 : view->strides[own];
    }
    return wide;
}

gg_cpu_array *gg_cpu_permute(gg_cpu_call *call, const gg_cpu_array *view, const int32_t *order) {
    gg_cpu_array *permuted = gg_cpu_wrap(call, view->data, view->type, view->shape);
    for (int32_t axis = 0; axis < view->shape.rank; axis++) {
        permuted->shape.size[axis] = view->shape.size[order[axis]];
        permuted->strides[axis] = view->strides[order[axis]];
    }
    return permuted;
}

gg_cpu_array *gg_cpu_swap(gg_cpu_call *call, const gg_cpu_array *view, int64_t first,
                          int64_t second) {
    int32_t a = gg_cpu_axis(call, first, view->shape.rank),
            b = gg_cpu_axis(call, second, view->shape.rank);
    int32_t order[GG_CPU_MAX_RANK];
    for (int32_t axis = 0; axis < GG_CPU_MAX_RANK; axis++)
        order[axis] = axis == a ? b : axis == b ? a : axis;
    return gg_cpu_permute(call, view, order);
}

gg_cpu_array *gg_cpu_move_last(gg_cpu_call *call, const gg_cpu_array *view, gg_cpu_axes axes) {
    int32_t order[GG_CPU_MAX_RANK] = {0}, placed = 0;
    for (uint32_t last = 0; last <= 1; last++)
        for (int32_t axis = 0; axis < view->shape.rank; axis++)
            if ((axes >> axis & 1) == last)
                order[placed++] = axis;
    return gg_cpu_permute(call, view, order);
}

gg_cpu_array *gg_cpu_narrow(gg_cpu_call *call, const gg_cpu_array *view, int32_t axis,
                            int64_t start, int64_t size) {
    int64_t whole = view->shape.size[axis];
    gg_cpu_require(call, start >= 0 && size >= 0 && size <= whole - start,
                   "%" PRId64 " elements from %" PRId64 " do not fit in an axis of %" PRId64, size,
                   start, whole);
    gg_cpu_array *part = gg_cpu_scratch(call, 1, sizeof *part);
    *part = *view;
    part->shape.size[axis] = size;
    part->count = gg_cpu_count(call, &part->shape);
    if (part->count > 0)
        part->data = (char *)view->data +
                     start * view->strides[axis] * (int64_t)gg_backend_element_size(view->type);
    return part;
}

gg_cpu_walk gg_cpu_first_row(gg_cpu_call *call, const gg_cpu_operands views) {
    const gg_cpu_shape *shape = &views[0]->shape;
    const gg_cpu_array *wide[GG_CPU_MAX_OPERANDS];
    for (int v = 0; v < GG_CPU_MAX_OPERANDS; v++)
        wide[v] = views[v] ? gg_cpu_broadcast(call, views[v], shape) : wide[0];
    gg_cpu_walk walk = {.length = 1, .outer = *shape};
    if (views[0]->count == 0)
        return walk;
    for (; walk.outer.rank > 0; walk.outer.rank--) {
        int32_t axis = walk.outer.rank - 1;
        bool continues_row = true;
        for (int v = 0; v < GG_CPU_MAX_OPERANDS; v++) {
            if (walk.length == 1)
                walk.step[v] = wide[v]->strides[axis];
            continues_row &= wide[v]->strides[axis] == walk.step[v] * walk.length;
        }
        if (!continues_row && shape->size[axis] > 1)
            break;
        walk.length *= shape->size[axis];
    }
    for (int32_t axis = 0; axis < walk.outer.rank; axis++)
        for (int v = 0; v < GG_CPU_MAX_OPERANDS; v++)
            walk.strides[axis][v] = wide[v]->strides[axis];
    walk.rows_left = views[0]->count / walk.length;
    return walk;
}

void gg_cpu_next_row(gg_cpu_walk *walk) {
    walk->rows_left--;
    for (int32_t axis = walk->outer.rank - 1; axis >= 0; axis--) {
        bool wraps = walk->index[axis] + 1 == walk->outer.size[axis];
        int64_t move = wraps ? -walk->index[axis] : 1;
        walk->index[axis] += move;
        for (int v = 0; v < GG_CPU_MAX_OPERANDS; v++)
            walk->offset[v] += move * walk->strides[axis][v];
        if (!wraps)
            return;
    }
}

static inline void copy_row(char *to, const char *from, const gg_cpu_walk *w, int64_t size) {
    for (int64_t i = 0; i < w->length; i++)
        memcpy(to + i * w->step[0] * size, from + i * w->step[1] * size, (size_t)size);
}

void gg_cpu_copy(gg_cpu_call *call, const gg_cpu_array *to, const gg_cpu_array *from) {
    int64_t size = (int64_t)gg_backend_element_size(to->type);
    for (gg_cpu_walk w = gg_cpu_first_row(call, (gg_cpu_operands){to, from}); w.rows_left;
         gg_cpu_next_row(&w)) {
        char *target = (char *)to->data + w.offset[0] * size;
        const char *source = (const char *)from->data + w.offset[1] * size;
        if (w.step[0] == 1 && w.step[1] == 1)
            memmove(target, source, (size_t)(w.length * size));
        else if (size == 4) // a constant size makes each memcpy one instruction
            copy_row(target, source, &w, 4);
        else
            copy_row(target, source, &w, size);
    }
}

gg_cpu_lanes gg_cpu_write_lanes(gg_cpu_call *call, const gg_cpu_array *view, gg_cpu_axes axes) {
    const gg_cpu_array *moved = gg_cpu_move_last(call, view, axes);
    int32_t rank = moved->shape.rank, split = rank - __builtin_popcount(axes);
    return (gg_cpu_lanes){is_contiguous(moved) ? moved->data : gg_cpu_like(call, moved)->data,
                          gg_cpu_span(&moved->shape, 0, split),
                          gg_cpu_span(&moved->shape, split, rank), moved};
}

gg_cpu_lanes gg_cpu_read_lanes(gg_cpu_call *call, const gg_cpu_array *view, gg_cpu_axes axes) {
    gg_cpu_lanes lanes = gg_cpu_write_lanes(call, view, axes);
    if (lanes.data != view->data)
        gg_cpu_copy(call, gg_cpu_wrap(call, lanes.data, view->type, lanes.view->shape), lanes.view);
    return lanes;
}

void gg_cpu_flush_lanes(gg_cpu_call *call, const gg_cpu_lanes *lanes) {
    const gg_cpu_array *view = lanes->view;
    if (lanes->data != view->data)
        gg_cpu_copy(call, view, gg_cpu_wrap(call, lanes->data, view->type, view->shape));
}
