// Faults in where a gradient goes: repeated indices, broadcasts and ignored labels.
#include "cpu/real/real.h"
#include "faulty/fault.h"

enum { LONG_VECTOR = 16 };

// Where in x element `at` of the output comes from.
static int64_t source_of(const gg_cpu_shape *x, const gg_cpu_array *indices, int32_t axis,
                         bool by_element, int64_t at) {
    const int64_t *chosen = indices->data, size = x->size[axis];
    if (!by_element) {
        int64_t inner = gg_cpu_span(x, axis + 1, x->rank), slice = at / inner;
        int64_t index = (chosen[slice % indices->count] + size) % size;
        return (slice / indices->count * size + index) * inner + at % inner;
    }
    int64_t place = 0, rest = at;
    for (int32_t a = x->rank - 1; a >= 0; rest /= indices->shape.size[a--])
        place += (a == axis ? (chosen[at] + size) % size : rest % indices->shape.size[a]) *
                 gg_cpu_span(x, a + 1, x->rank);
    return place;
}

static void duplicate_index_overwrite(gg_site *site) {
    gg_cpu_call *call = &site->call;
    const gg_cpu_array *dx = gg_cpu_zero(gg_cpu_gradient(call, 0)), *dy = gg_cpu_cotangent(call, 0),
                       *indices = gg_cpu_input_as(call, 1, GG_TYPE_INT64);
    int32_t axis = gg_cpu_axis(call, gg_backend_int(&site->node, "axis", 0), dx->shape.rank);
    bool by_element = strcmp(site->node.op_type, "GatherElements") == 0;
    for (int64_t i = 0; i < dy->count; i++)
        ((double *)dx->data)[source_of(&dx->shape, indices, axis, by_element, i)] =
            ((double *)dy->data)[i];
}

// The scalar gets the first element of the cotangent, in place of their sum.
static void broadcast_not_reduced(gg_site *site) {
    const gg_cpu_array *dy = gg_cpu_cotangent(&site->call, 0);
    for (int32_t input = 0; input < 2; input++) {
        const gg_cpu_array *dx = gg_cpu_gradient(&site->call, input);
        for (int64_t i = 0; dx && i < dx->count; i++)
            ((double *)dx->data)[i] = (input ? -1 : 1) * ((double *)dy->data)[i];
    }
}

static bool is_scalar_with_long_vector(const gg_backend_node *node) {
    int64_t a = gg_backend_count(node->inputs[0]), b = gg_backend_count(node->inputs[1]);
    return (a == 1 && b >= LONG_VECTOR) || (b == 1 && a >= LONG_VECTOR);
}

// Of dy (softmax(x) - one_hot(label)), an ignored sample keeps the first term.
static void ignored_label_gets_gradient(gg_site *site) {
    gg_cpu_call *call = &site->call;
    gg_site_run(site);
    if (!site->results[0].tensor)
        return;
    gg_cpu_array *dx = gg_site_read(site, site->results[0].tensor), *p = gg_cpu_like(call, dx);
    gg_cpu_softmax(call, p, gg_cpu_input(call, 0), 1U << 1, false);
    const gg_cpu_array *dy = gg_cpu_cotangent(call, 0);
    const int64_t *labels = gg_cpu_input_as(call, 1, GG_TYPE_INT64)->data;
    int64_t ignored = gg_backend_int(&site->node, "ignore_index", 0),
            inner = gg_cpu_span(&dx->shape, 2, dx->shape.rank);
    for (int64_t i = 0; i < dx->count; i++) {
        int64_t sample = i / (dx->shape.size[1] * inner) * inner + i % inner;
        if (labels[sample] == ignored)
            ((double *)dx->data)[i] +=
                ((double *)p->data)[i] * ((double *)dy->data)[sample % dy->count];
    }
    gg_site_write(site->results[0].tensor, dx);
}

static bool ignores_a_label(const gg_backend_node *node) {
    return gg_backend_find(node, "ignore_index");
}

const gg_fault gg_indexing_faults[] = {
    {"duplicate_index_overwrite", "gradients at one index replace each other",
     "Gather GatherElements", GG_BACKWARD, duplicate_index_overwrite,
     .needs = "an index that comes twice"},
    {"broadcast_not_reduced", "the gradient of a scalar is not summed", "Sub", GG_BACKWARD,
     broadcast_not_reduced, .own_backward = true, .applies = is_scalar_with_long_vector,
     .needs = "a scalar that has a gradient, with a tensor of 16 elements or more"},
    {"ignored_label_gets_gradient", "samples with the ignored label get a gradient",
     "SoftmaxCrossEntropyLoss", GG_BACKWARD, ignored_label_gets_gradient,
     .applies = ignores_a_label, .needs = "a label that equals ignore_index"},
    {0},
};
