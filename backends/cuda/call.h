// One forward or backward call of a node: its operands, its attributes and its scratch memory.
#pragma once

#include "device.h"
#include "tensor.h"

namespace gg_cuda {

using Node = gg_backend_node;

bool wants_output(const Node &node, int index);
bool wants_gradient(const Node &node, int index);
bool has_text(const Node &node, const char *attribute, const char *fallback, const char *text);

// What any call that launches kernels has, be it of a node or of a training slot.
class Work {
  public:
    explicit Work(Device &on) : device(on) {}
    Work(const Work &) = delete;
    ~Work();

    // Uninitialised memory that lasts until the call ends.
    Tensor scratch(int32_t type, const Shape &shape);

    Device &device;

  private:
    std::vector<void *> allocations;
};

// False for NULL.
Tensor tensor_of(const gg_backend_tensor *x);

class Call : public Work {
  public:
    Call(Device &on, gg_backend_call &from) : Work(on), node(*from.node), host(from) {}

    // Each of these is false where the node has no such operand, or the result is not wanted.
    Tensor input(int index) const;
    Tensor output(int index, const Shape &shape); // in `forward`
    Tensor saved_output(int index) const;         // in `backward`, like the next two
    Tensor cotangent(int index) const;
    Tensor gradient(int index);

    int64_t integer(const char *attribute, int64_t fallback) const;
    float real(const char *attribute, float fallback) const;
    Shape list(const char *attribute, const Shape &fallback = {}) const;

    // A list that newer opsets pass as an input, and older ones as an attribute.
    Shape list(int index, const char *attribute, const Shape &fallback = {});

    // Brings a tensor of int32 or int64 to the host.
    Shape download(const Tensor &integers);

    const Node &node;

  private:
    Tensor result(int index, const Shape &shape);

    gg_backend_call &host;
};

} // namespace gg_cuda
