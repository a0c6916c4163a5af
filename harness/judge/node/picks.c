// Kernels go wrong at their edges, and above all in a last tile that is not full.
#include "harness/judge/node/picks.h"

#include <string.h>
#include <sys/param.h>

enum { FEWEST_PICKS = 8 };

static int64_t count_under(const gg_shape *shape, const gg_labels *labels, int64_t cap) {
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= labels->of[axis] ? MIN(shape->dim[axis], cap) : shape->dim[axis];
    return count;
}

// The fewest picks along each axis that give so many elements.
static int64_t cap_for(const gg_shape *shape, const gg_labels *labels, int64_t wanted) {
    int64_t low = FEWEST_PICKS, high = MAX(wanted, low);
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (count_under(shape, labels, middle) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t gg_sample_count(const gg_shape *shape, const gg_labels *labels, int64_t wanted) {
    return count_under(shape, labels, cap_for(shape, labels, wanted));
}

static const int64_t *pick_along(gg_arena *arena, gg_key key, int64_t size, int64_t count,
                                 int64_t needed) {
    int64_t *at = GG_NEW(arena, int64_t, count), first = count / 8, last = count / 4;
    int64_t stretches = count - first - last, span = size - first - last;
    for (int64_t i = 0; i < count; i++)
        at[i] = i < first ? i : size - count + i;
    for (int64_t i = 0; i < stretches; i++) {
        int64_t start = first + i * span / stretches, end = first + (i + 1) * span / stretches;
        at[first + i] =
            needed >= start && needed < end ? needed : gg_random_integer(key, i, start, end - 1);
    }
    return at;
}

gg_picks gg_pick_sample(gg_arena *arena, gg_key key, const gg_tensor *x, const gg_labels *labels,
                        int64_t wanted) {
    gg_picks picks = {0};
    if (!x->count)
        return picks;
    int64_t cap = cap_for(&x->shape, labels, wanted);
    gg_shape extreme =
        gg_shape_locate(&x->shape, gg_is_floating(x->type) ? gg_tensor_extreme(x) : 0);
    for (int axis = 0; axis < x->shape.rank; axis++) {
        int label = labels->of[axis];
        if (!label || x->shape.dim[axis] <= cap)
            continue;
        picks.count[label] = cap;
        picks.at[label] = pick_along(arena, gg_key_number(key, (uint64_t)axis), x->shape.dim[axis],
                                     cap, extreme.dim[axis]);
    }
    return picks;
}

typedef struct {
    const gg_shape *shape;
    const gg_labels *labels;
    const gg_picks *picks;
    int last_cut;
    size_t size; // of an element
    char *to;
} cutting;

static void copy_picked(cutting *c, int axis, const char *from) {
    size_t step = c->size * (size_t)gg_shape_span(c->shape, axis + 1, c->shape->rank);
    const int64_t *at = c->picks->at[c->labels->of[axis]];
    int64_t count = at ? c->picks->count[c->labels->of[axis]] : c->shape->dim[axis];
    for (int64_t i = 0; i < count; i++) {
        const char *slice = from + (size_t)(at ? at[i] : i) * step;
        if (axis < c->last_cut)
            copy_picked(c, axis + 1, slice);
        else if (step == 2) // with a size that the compiler knows
            c->to = mempcpy(c->to, slice, 2);
        else
            c->to = mempcpy(c->to, slice, step);
    }
}

gg_status gg_cut_to_picks(gg_arena *arena, gg_tensor *x, const gg_labels *labels,
                          const gg_picks *picks, gg_tensor **cut) {
    gg_shape shape = x->shape;
    cutting c = {&x->shape, labels, picks, .last_cut = -1};
    for (int axis = 0; axis < shape.rank; axis++)
        if (picks->at[labels->of[axis]]) {
            shape.dim[axis] = picks->count[labels->of[axis]];
            c.last_cut = axis;
        }
    *cut = x;
    if (c.last_cut < 0)
        return GG_OK;
    if (!x->packed) {
        GG_TRY(gg_tensor_create_in(arena, x->type, &shape, cut));
        c.size = sizeof(gg_element);
        c.to = (char *)(*cut)->elements;
        copy_picked(&c, 0, (const char *)x->elements);
        return GG_OK;
    }
    c.size = (size_t)gg_dtype_bytes(x->type);
    const char *bytes = c.to = gg_arena_allocate(arena, gg_shape_count(&shape), c.size);
    copy_picked(&c, 0, x->packed);
    GG_TRY(gg_tensor_from_bytes(x->type, &shape, bytes, cut));
    gg_tensor_keep(arena, *cut);
    return GG_OK;
}
