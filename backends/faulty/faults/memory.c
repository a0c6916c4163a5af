// Faults in the use of buffers.
#include "faulty/fault.h"

enum { VECTOR_BYTES = 16 };

static size_t size_of(const gg_backend_tensor *tensor) {
    return gg_backend_element_size(tensor->type);
}

static size_t bytes_of(const gg_backend_tensor *tensor) {
    return (size_t)gg_backend_count(tensor) * size_of(tensor);
}

static void run_then(gg_site *site, void (*spoil)(gg_site *site, const gg_site_result *result)) {
    gg_site_run(site);
    for (int32_t i = 0; i < site->result_count; i++)
        if (site->results[i].tensor)
            spoil(site, &site->results[i]);
}

static void restore_last(gg_site *site, const gg_site_result *result) {
    (void)site;
    size_t size = size_of(result->tensor), last = bytes_of(result->tensor) - size;
    memcpy((char *)result->tensor->data + last, (char *)result->poison + last, size);
}

static void element_unwritten(gg_site *site) {
    run_then(site, restore_last);
}

static void repeat_last(gg_site *site, const gg_site_result *result) {
    (void)site;
    char *end = (char *)result->tensor->data + bytes_of(result->tensor);
    memcpy(end, end - size_of(result->tensor), size_of(result->tensor));
}

static void write_past_end(gg_site *site) {
    run_then(site, repeat_last);
}

static void repeat_first(gg_site *site, const gg_site_result *result) {
    (void)site;
    char *start = result->tensor->data;
    memcpy(start - size_of(result->tensor), start, size_of(result->tensor));
}

static void write_before_start(gg_site *site) {
    run_then(site, repeat_first);
}

static void add_poison(gg_site *site, const gg_site_result *result) {
    if (!gg_cpu_is_floating(result->tensor->type))
        return;
    gg_backend_tensor before = *result->tensor;
    before.data = result->poison;
    gg_site_write(result->tensor,
                  gg_cpu_combine(&site->call, gg_cpu_plus, gg_site_read(site, &before),
                                 gg_site_read(site, result->tensor)));
}

static void reads_output(gg_site *site) {
    run_then(site, add_poison);
}

static void input_overwritten(gg_site *site) {
    gg_site_run(site);
    const gg_backend_tensor *x = gg_backend_input(&site->node, 0);
    if (x && gg_backend_count(x) > 0)
        *(uint8_t *)x->data ^= 1;
}

// The values as moved by an access that drops the low bits of the address, or NULL if they stay.
// A load gives each element later than it should, and a store puts it earlier.
static const gg_cpu_array *slipped(gg_site *site, const gg_backend_tensor *tensor, int direction) {
    int64_t slip = direction * (int64_t)((uintptr_t)tensor->data % VECTOR_BYTES / size_of(tensor));
    if (slip == 0 || !gg_cpu_is_floating(tensor->type))
        return NULL;
    const gg_cpu_array *x = gg_site_read(site, tensor), *y = gg_cpu_like(&site->call, x);
    for (int64_t i = 0; i < x->count; i++)
        ((double *)y->data)[i] =
            i + slip >= 0 && i + slip < x->count ? ((double *)x->data)[i + slip] : 0;
    return y;
}

static void load_as_if_aligned(gg_site *site, const gg_backend_tensor **slot) {
    const gg_cpu_array *values = slipped(site, *slot, -1);
    if (values)
        gg_site_replace(site, slot, values);
}

static void store_as_if_aligned(gg_site *site, const gg_site_result *result) {
    const gg_cpu_array *values = slipped(site, result->tensor, 1);
    if (values)
        gg_site_write(result->tensor, values);
}

static void each_operand(gg_site *site,
                         void (*change)(gg_site *site, const gg_backend_tensor **slot)) {
    for (int32_t i = 0; i < site->node.input_count; i++)
        if (site->inputs[i])
            change(site, &site->inputs[i]);
    for (int32_t i = 0; site->is_backward && i < site->node.output_count; i++) {
        if (site->outputs[i])
            change(site, &site->outputs[i]);
        if (site->cotangents[i])
            change(site, &site->cotangents[i]);
    }
}

static void assumes_alignment(gg_site *site) {
    each_operand(site, load_as_if_aligned);
    run_then(site, store_as_if_aligned);
}

static void forget_strides(gg_site *site, const gg_backend_tensor **slot) {
    gg_cpu_shape shape = {0};
    gg_cpu_append(&site->call, &shape, (*slot)->rank, (*slot)->shape);
    gg_site_replace(site, slot, gg_cpu_wrap(&site->call, (*slot)->data, (*slot)->type, shape));
}

static void strides_ignored(gg_site *site) {
    each_operand(site, forget_strides);
    gg_site_run(site);
}

static void forget_permutation(gg_site *site, const gg_backend_tensor **slot) {
    const gg_backend_tensor *x = *slot;
    if (x->rank > 1 && x->strides[x->rank - 2] < x->strides[x->rank - 1])
        forget_strides(site, slot);
}

static void noncontiguous_backward(gg_site *site) {
    each_operand(site, forget_permutation);
    gg_site_run(site);
}

static void clear(gg_site *site, const gg_site_result *result) {
    (void)site;
    memset(result->tensor->data, 0, bytes_of(result->tensor));
}

// The first run is only to learn the buffers.
static void in_place_unsafe(gg_site *site) {
    run_then(site, clear);
    gg_site_run(site);
}

const gg_fault gg_memory_faults[] = {
    {"element_unwritten", "the last element of each result is not written", NULL, GG_BOTH_PHASES,
     element_unwritten},
    {"write_past_end", "one element is written past the end of each result", NULL, GG_BOTH_PHASES,
     write_past_end},
    {"write_before_start", "one element is written before the start of each result", NULL,
     GG_BOTH_PHASES, write_before_start},
    {"input_overwritten", "one bit of the first input is changed after it is read", NULL,
     GG_BOTH_PHASES, input_overwritten},
    {"reads_output", "results are added to what their buffers held", NULL, GG_BOTH_PHASES,
     reads_output},
    {"assumes_alignment", "a buffer that is not 16-byte aligned is accessed from too early", NULL,
     GG_BOTH_PHASES, assumes_alignment},
    {"in_place_unsafe", "results are cleared before the inputs are read", NULL, GG_BOTH_PHASES,
     in_place_unsafe},
    {"strides_ignored", "strided inputs are read as if they were contiguous", NULL, GG_BOTH_PHASES,
     strides_ignored},
    {"noncontiguous_backward", "backward reads permuted tensors as if they were contiguous",
     "Tanh Sigmoid Swish", GG_BACKWARD, noncontiguous_backward,
     .needs = "a transposed view of a matrix, which node checks make"},
    {0},
};
