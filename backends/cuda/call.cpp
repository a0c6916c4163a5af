// Reads the ABI's call for the operators.
#include "call.h"

namespace gg_cuda {

bool wants_output(const Node &node, int index) {
    return index < node.output_count && node.output_types[index];
}

bool wants_gradient(const Node &node, int index) {
    return gg_backend_input(&node, index) && node.wants_gradient && node.wants_gradient[index];
}

bool has_text(const Node &node, const char *attribute, const char *fallback, const char *text) {
    return strcmp(gg_backend_string(&node, attribute, fallback), text) == 0;
}

Tensor tensor_of(const gg_backend_tensor *x) {
    return x ? Tensor::contiguous(x->data, x->type, Shape(x->shape, x->shape + x->rank)) : Tensor();
}

// cudaFree waits for the kernels that still use the memory.
Work::~Work() {
    for (void *memory : allocations)
        device.release(memory);
}

Tensor Call::input(int index) const {
    return tensor_of(gg_backend_input(&node, index));
}

Tensor Call::result(int index, const Shape &shape) {
    const gg_backend_tensor *buffer =
        host.result(&host, index, static_cast<int32_t>(shape.size()), shape.data());
    if (!buffer)
        throw Failure("no buffer for result " + std::to_string(index));
    return tensor_of(buffer);
}

Tensor Call::output(int index, const Shape &shape) {
    return wants_output(node, index) ? result(index, shape) : Tensor();
}

Tensor Call::saved_output(int index) const {
    return tensor_of(index < node.output_count ? host.outputs[index] : nullptr);
}

Tensor Call::cotangent(int index) const {
    return tensor_of(index < node.output_count ? host.cotangents[index] : nullptr);
}

Tensor Call::gradient(int index) {
    return wants_gradient(node, index) ? result(index, input(index).shape) : Tensor();
}

Tensor Work::scratch(int32_t type, const Shape &shape) {
    Tensor tensor = Tensor::contiguous(nullptr, type, shape);
    allocations.push_back(nullptr);
    tensor.data = allocations.back() = device.allocate(tensor.bytes());
    return tensor;
}

int64_t Call::integer(const char *attribute, int64_t fallback) const {
    return gg_backend_int(&node, attribute, fallback);
}

float Call::real(const char *attribute, float fallback) const {
    return gg_backend_float(&node, attribute, fallback);
}

Shape Call::list(const char *attribute, const Shape &fallback) const {
    const gg_backend_attribute *found = gg_backend_find(&node, attribute);
    return found && found->ints && found->count ? Shape(found->ints, found->ints + found->count)
                                                : fallback;
}

Shape Call::list(int index, const char *attribute, const Shape &fallback) {
    Tensor given = input(index);
    return given ? download(given) : list(attribute, fallback);
}

template <class Integer> static Shape download_as(Device &device, const Tensor &integers) {
    std::vector<Integer> values(integers.count());
    device.download(values.data(), integers.data, integers.bytes());
    return Shape(values.begin(), values.end());
}

Shape Call::download(const Tensor &integers) {
    if (integers.type != GG_TYPE_INT32 && integers.type != GG_TYPE_INT64)
        throw Failure("a list has type " + std::to_string(integers.type) +
                      ", but must be int32 or int64");
    return integers.type == GG_TYPE_INT32 ? download_as<int32_t>(device, integers)
                                          : download_as<int64_t>(device, integers);
}

} // namespace gg_cuda
