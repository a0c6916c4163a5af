// Einsum. Every operand is seen with one axis for each label, of size 1 where it lacks that
// label; the operands are then contracted in pairs, by matrix products.
#include <ctype.h>

#include "cpu/real/real.h"

// Labels below GG_CPU_MAX_RANK stand for the axes of an ellipsis, counted from the right.
enum { LABELS = 128, ABSENT = -1 };

// The labels of a term as a shape, in which the ellipsis has `spare` axes. Moves `text` past it.
static gg_cpu_shape read_term(gg_cpu_call *call, const char **text, int32_t spare) {
    gg_cpu_shape labels = {0};
    for (; **text && **text != ',' && **text != '-'; ++*text) {
        if (strncmp(*text, "...", 3) == 0) {
            for (int64_t label = spare - 1; label >= 0; label--)
                gg_cpu_append(call, &labels, 1, &label);
            *text += 2;
        } else if (**text != ' ') {
            int64_t label = (unsigned char)**text;
            gg_cpu_require(call, label < LABELS && isalpha((int)label), "a label must be a letter");
            gg_cpu_append(call, &labels, 1, &label);
        }
    }
    return labels;
}

typedef struct {
    gg_cpu_shape *terms;
    int32_t axis_of[LABELS]; // the output's labels come first, in its order
    int32_t rank, output_rank;
} equation;

static void place_label(gg_cpu_call *call, equation *e, int64_t label) {
    if (e->axis_of[label] != ABSENT)
        return;
    if (e->rank == GG_CPU_MAX_RANK)
        gg_cpu_decline(call, "too many labels");
    e->axis_of[label] = e->rank++;
}

static void place_labels(gg_cpu_call *call, equation *e, const char *output, const int *uses) {
    int32_t spare = 0;
    while (spare < GG_CPU_MAX_RANK && uses[spare])
        spare++;
    const char *text = output ? output : "...";
    gg_cpu_shape labels = read_term(call, &text, spare);
    for (int32_t i = 0; i < labels.rank; i++)
        place_label(call, e, labels.size[i]);
    for (int label = GG_CPU_MAX_RANK; !output && label < LABELS; label++)
        if (uses[label] == 1)
            place_label(call, e, label);
    e->output_rank = e->rank;
    for (int label = 0; label < LABELS; label++)
        if (uses[label])
            place_label(call, e, label);
}

static equation read_equation(gg_cpu_call *call) {
    const char *text = gg_backend_string(call->node, "equation", ""), *arrow = strstr(text, "->");
    equation e = {gg_cpu_scratch(call, call->node->input_count, sizeof *e.terms)};
    int uses[LABELS] = {0};
    for (int32_t i = 0; i < call->node->input_count; i++) {
        const char *start = text;
        int32_t rank = gg_cpu_input_shape(call, i).rank;
        e.terms[i] = read_term(call, &text, rank - read_term(call, &start, 0).rank);
        gg_cpu_require(call, e.terms[i].rank == rank, "term %d does not fit rank %d", i, rank);
        text += *text == ',';
        for (int32_t axis = 0; axis < rank; axis++)
            uses[e.terms[i].size[axis]]++;
    }
    for (int label = 0; label < LABELS; label++)
        e.axis_of[label] = ABSENT;
    place_labels(call, &e, arrow ? arrow + 2 : NULL, uses);
    return e;
}

// A label that a term has twice is a diagonal: its strides add up.
static const gg_cpu_array *operand(gg_cpu_call *call, const equation *e, int32_t index) {
    const gg_cpu_array *x = gg_cpu_input_view(call, index);
    gg_cpu_shape shape = gg_cpu_collapse(&(gg_cpu_shape){e->rank}, ~0U);
    const int64_t *labels = e->terms[index].size;
    for (int32_t axis = 0; axis < x->shape.rank; axis++)
        shape.size[e->axis_of[labels[axis]]] = x->shape.size[axis];
    gg_cpu_array *view = gg_cpu_wrap(call, x->data, x->type, shape);
    memset(view->strides, 0, sizeof view->strides);
    for (int32_t axis = 0; axis < x->shape.rank; axis++) {
        int32_t place = e->axis_of[labels[axis]];
        gg_cpu_require(call, shape.size[place] == x->shape.size[axis], "a diagonal must be square");
        view->strides[place] += x->strides[axis];
    }
    return view;
}

static gg_cpu_axes long_axes(const gg_cpu_array *x) {
    gg_cpu_axes axes = 0;
    for (int32_t axis = 0; axis < x->shape.rank; axis++)
        axes |= (gg_cpu_axes)(x->shape.size[axis] != 1) << axis;
    return axes;
}

static const gg_cpu_array *keep_only(gg_cpu_call *call, const gg_cpu_array *x, gg_cpu_axes kept) {
    if (!(long_axes(x) & ~kept))
        return x;
    const gg_cpu_array *sums = gg_cpu_new(call, x->type, gg_cpu_collapse(&x->shape, ~kept));
    gg_cpu_sum_to(call, sums, x);
    return sums;
}

// The view with its axes in three runs: the others, `rows`, `columns`. Gives the sizes of those.
static const gg_cpu_array *arrange(gg_cpu_call *call, const gg_cpu_array *x, gg_cpu_axes rows,
                                   gg_cpu_axes columns, gg_cpu_shape *matrices) {
    const gg_cpu_axes runs[] = {~(rows | columns), rows, columns};
    int32_t order[GG_CPU_MAX_RANK] = {0}, placed = 0;
    *matrices = (gg_cpu_shape){3, {1, 1, 1}};
    for (int run = 0; run < 3; run++)
        for (int32_t axis = 0; axis < x->shape.rank; axis++)
            if (runs[run] >> axis & 1) {
                order[placed++] = axis;
                matrices->size[run] *= x->shape.size[axis];
            }
    return gg_cpu_permute(call, x, order);
}

static const gg_cpu_array *contract(gg_cpu_call *call, const gg_cpu_array *a, const gg_cpu_array *b,
                                    gg_cpu_axes kept) {
    gg_cpu_shape both = gg_cpu_broadcast_shape(call, &a->shape, &b->shape), left, right, product;
    gg_cpu_axes in_a = long_axes(a), in_b = long_axes(b), inner = in_a & in_b & ~kept;
    gg_cpu_axes rows = in_a & ~in_b & kept, columns = in_b & ~in_a & kept;
    a = arrange(call, keep_only(call, a, kept | inner), rows, inner, &left);
    b = arrange(call, keep_only(call, b, kept | inner), inner, columns, &right);
    const gg_cpu_array *y = gg_cpu_new(call, call->type, gg_cpu_collapse(&both, ~kept));
    const gg_cpu_array *target = arrange(call, y, rows, columns, &product),
                       *matrices = gg_cpu_new(call, call->type, product);
    gg_cpu_matmul(call, matrices, gg_cpu_reshape(call, a, left), gg_cpu_reshape(call, b, right));
    gg_cpu_copy(call, target, gg_cpu_reshape(call, matrices, target->shape));
    return y;
}

static void einsum_forward(gg_cpu_call *call) {
    equation e = read_equation(call);
    gg_cpu_axes output = gg_cpu_axis_range(0, e.output_rank);
    const gg_cpu_array *y = operand(call, &e, 0);
    for (int32_t i = 1; i < call->node->input_count; i++) {
        gg_cpu_axes kept = output;
        for (int32_t later = i + 1; later < call->node->input_count; later++)
            kept |= long_axes(operand(call, &e, later));
        y = contract(call, y, operand(call, &e, i), kept);
    }
    y = keep_only(call, y, output);
    gg_cpu_shape shape = y->shape;
    shape.rank = e.output_rank;
    gg_cpu_copy(call, gg_cpu_result(call, 0, shape), gg_cpu_reshape(call, y, shape));
}

const gg_cpu_op GG_TYPED(gg_cpu_einsum_ops)[] = {
    {"Einsum", 12, einsum_forward, .buffers = GG_BACKEND_STRIDED, .attributes = "equation"},
    {0},
};
