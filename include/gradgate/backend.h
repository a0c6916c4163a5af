// The plug-in ABI: all that a backend sees of gradgate. Usable from C11 and C++.
//
// A backend is a shared object that exports gradgate_backend(). It works at op level (`supports`
// and `forward`) or at graph level (`prepare` and `run`). Every other slot may be NULL.
//
// Structs only ever grow at their end, and the host passes arrays of pointers to them, so a
// plug-in built against this header loads in every later release. All that the host passes is
// borrowed until the call returns. An instance is called from one thread.
#ifndef GRADGATE_BACKEND_H
#define GRADGATE_BACKEND_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GG_BACKEND_ABI 1

// Element types, numbered as in ONNX's TensorProto.DataType. A bool is one byte, 0 or 1. The
// 8-, 6-, 4- and 2-bit types (17 to 28) take one byte for each element, in its low bits.
enum {
    GG_TYPE_FLOAT32 = 1,
    GG_TYPE_UINT8 = 2,
    GG_TYPE_INT8 = 3,
    GG_TYPE_UINT16 = 4,
    GG_TYPE_INT16 = 5,
    GG_TYPE_INT32 = 6,
    GG_TYPE_INT64 = 7,
    GG_TYPE_BOOL = 9,
    GG_TYPE_FLOAT16 = 10,
    GG_TYPE_FLOAT64 = 11,
    GG_TYPE_UINT32 = 12,
    GG_TYPE_UINT64 = 13,
    GG_TYPE_BFLOAT16 = 16
};

typedef int32_t gg_backend_status;
enum {
    GG_BACKEND_OK = 0,
    GG_BACKEND_FAILED = 1,      // the case fails; from `create`, an option is wrong
    GG_BACKEND_UNSUPPORTED = 2, // the node falls back, or the model is `unsupported`
    GG_BACKEND_UNAVAILABLE = 3  // from `create`: no device or library on this machine
};

// Where a call that does not return GG_BACKEND_OK says why, as a NUL-terminated text.
typedef struct gg_backend_error {
    char text[8192];
} gg_backend_error;

// Start the text with this if the call answers GG_BACKEND_UNSUPPORTED only because a runtime's
// error says something like "not supported". It may be a fault, so the reports point it out.
#define GG_BACKEND_BY_WORDING "an error that reads like a refusal: "

// Row-major and contiguous, unless `supports` answered GG_BACKEND_STRIDED. `data` is aligned to
// the element's size and no more, unless gg_backend_info asks for more.
typedef struct gg_backend_tensor {
    void *data; // NULL in `supports` and `arithmetic`
    int32_t type;
    int32_t rank;
    const int64_t *shape;
    const int64_t *strides; // in elements, as in DLPack; always given
} gg_backend_tensor;

// A single number or string is a list of one. Only the pointer for the attribute's type is set.
typedef struct gg_backend_attribute {
    const char *name;
    int64_t count;
    const int64_t *ints;
    const float *floats;
    const char *const *strings;
    const gg_backend_tensor *tensor; // in host memory
    int32_t is_list;                 // 0 for a single number or string, and for a tensor
} gg_backend_attribute;

typedef struct gg_backend_node {
    const char *name;
    const char *domain; // "" for the standard operators
    const char *op_type;
    int32_t opset;           // at which to read the operator's specification
    int32_t attribute_count; // those that the node spells out; defaults are not filled in
    int32_t input_count;
    int32_t output_count;
    const gg_backend_attribute *const *attributes;
    const gg_backend_tensor *const *inputs; // NULL for an optional input that is left out
    const int32_t *output_types;            // 0 for an optional output that is not wanted
    const uint8_t *wants_gradient;          // for each input; NULL if `backward` will not follow

    // The numbers and strings that the node leaves out, where the operator has a fixed default.
    int32_t default_count;
    const gg_backend_attribute *const *defaults;

    // The type and shape that each output should have, with no data; NULL if it is not wanted.
    const gg_backend_tensor *const *outputs;
} gg_backend_node;

// The answer of `supports`: 0, or GG_BACKEND_FORWARD and any of the others. What is declared
// is tested, by further calls on such buffers.
enum {
    GG_BACKEND_FORWARD = 1,
    GG_BACKEND_BACKWARD = 2,          // `backward` gives every gradient that the node wants
    GG_BACKEND_STRIDED = 4,           // inputs of `forward` may be transposed or padded views
    GG_BACKEND_IN_PLACE = 8,          // output 0 may be the buffer of an input of its shape
    GG_BACKEND_STRIDED_BACKWARD = 16, // so may the inputs, outputs and cotangents of `backward`
    GG_BACKEND_IN_PLACE_BACKWARD = 32 // the gradient of input 0 may be the buffer of cotangent 0
};

// One call of `forward` or `backward`.
typedef struct gg_backend_call {
    const gg_backend_node *node;

    // Asks for a contiguous result buffer: in `forward` for output `index`, in `backward` for the
    // gradient of input `index`. It is full of poison, so write every element. NULL if the
    // result is not wanted or cannot be had.
    gg_backend_tensor *(*result)(struct gg_backend_call *call, int32_t index, int32_t rank,
                                 const int64_t *shape);

    // State that `forward` may leave for `backward`, which can be called more than once. It must
    // not point into the call's buffers. The host hands it to `release_saved` in the end.
    void *saved;

    // In `backward` only, one for each output; NULL where there is none.
    const gg_backend_tensor *const *outputs;
    const gg_backend_tensor *const *cotangents;

    gg_backend_error *error;
} gg_backend_call;

typedef struct gg_backend_model {
    const void *bytes; // a serialised ONNX ModelProto
    uint64_t size;
    int32_t exposed; // 1 if every intermediate is an output, 0 for a run as in production

    // NULL unless the weights are too large for one protobuf, and `create` has set `takes_paths`.
    // It then names a file model.onnx with those bytes, whose external data is model.onnx.data
    // beside it. Both files last until the session's first run has ended.
    const char *path;
} gg_backend_model;

// One call of `run` or `gradients`. Its tensors are in host memory.
typedef struct gg_backend_run {
    int32_t input_count;
    int32_t result_count;
    const char *const *input_names; // in the model's order
    const gg_backend_tensor *const *inputs;

    // In `run` the model's outputs; in `gradients` the inputs and initializers to differentiate.
    const char *const *result_names;

    // Asks for the buffer of a result. In `gradients`, not asking means "has no gradient".
    gg_backend_tensor *(*result)(struct gg_backend_run *run, int32_t index, int32_t type,
                                 int32_t rank, const int64_t *shape);

    // In `gradients` only: one for each output of the model, NULL where there is none.
    int32_t cotangent_count;
    const gg_backend_tensor *const *cotangents;

    gg_backend_error *error;
} gg_backend_run;

// A trainable parameter. Its buffers are contiguous, in the backend's memory, and last from call to
// call. All are float32, or all float64: under mixed precision these are the master weights.
typedef struct gg_backend_parameter {
    const char *name;
    const gg_backend_tensor *value;
    const gg_backend_tensor *gradient;   // the accumulator
    const gg_backend_tensor *moments[2]; // sgd's momentum, or Adam's two; NULL if not kept
    const gg_backend_tensor *addend;     // in `accumulate`; NULL if this batch gave no gradient
    int32_t used;                        // it has had a gradient since the last reset

    // These two are the backend's. The host sets them only when it fills the buffers.
    int32_t stale;   // a lazy reset has left `gradient` to be overwritten
    int64_t updates; // so far
} gg_backend_parameter;

enum { GG_BACKEND_SGD = 0, GG_BACKEND_ADAM = 1, GG_BACKEND_ADAMW = 2 };
enum { GG_BACKEND_NO_MODE = 0, GG_BACKEND_TRAIN_MODE = 1, GG_BACKEND_EVAL_MODE = 2 };

// One call of a training slot. The optimizers and their numbers mean what they mean in PyTorch.
typedef struct gg_backend_training {
    int32_t parameter_count;
    gg_backend_parameter *const *parameters;
    gg_backend_error *error;

    double weight;     // `accumulate`: gradient += weight * addend
    int32_t lazy;      // `reset`: set `stale`, in place of writing zeros
    int32_t overflow;  // `unscale` sets it to 1 at an infinity or NaN; `update` then does nothing
    double loss_scale; // `unscale`: gradient /= loss_scale
    double max_norm;   // `clip`: gradient *= min(1, max_norm / (norm of all gradients + 1e-6))

    // `all_reduce` leaves the mean over the ranks in each gradient. Every rank must sum the same
    // tensors in the same order.
    int32_t ranks;
    gg_backend_status (*sum_over_ranks)(struct gg_backend_training *call,
                                        const gg_backend_tensor *tensor);

    int32_t optimizer, nesterov;
    double rate, weight_decay, momentum, beta1, beta2, epsilon;
} gg_backend_training;

typedef struct gg_backend_config {
    int32_t threads;
    int32_t option_count; // from -b NAME:key=value,...; refuse a key that you do not know
    const char *const *keys;
    const char *const *values;

    // 1 if the instance will only be asked whether it is available, so `create` may skip slow work.
    int32_t listed_only;
} gg_backend_config;

// What `create` says of the instance. It starts as zeros; the texts must outlive the call.
typedef struct gg_backend_info {
    const char *version;
    const char *device;
    uint32_t alignment; // bytes that every buffer must be aligned to: a power of two up to 256
    int32_t recovers;   // 1 if a call that fails leaves the instance sound, so it is not made anew

    // For a plug-in whose level depends on its options: the table to call from now on, or NULL.
    const struct gg_backend *table;

    int32_t takes_paths; // 1 if `prepare` can load a model from its `path`
} gg_backend_info;

typedef struct gg_backend {
    uint32_t abi;  // GG_BACKEND_ABI
    uint32_t size; // sizeof(gg_backend)
    const char *name;

    gg_backend_status (*create)(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error);
    void (*destroy)(void *instance);

    // Line `index` of a listing, or NULL past its end. Topics: "operators" and "faults". It may
    // be called with no instance.
    const char *(*list)(const char *topic, int32_t index);

    // Op level.
    uint32_t (*supports)(void *instance, const gg_backend_node *node);
    gg_backend_status (*forward)(void *instance, gg_backend_call *call);
    gg_backend_status (*backward)(void *instance, gg_backend_call *call);
    void (*release_saved)(void *instance, void *saved);

    // Device memory, for op level: fill the first four or none. The host never dereferences an
    // address from `allocate`, but adds offsets to it. `wait` follows every call.
    void *(*allocate)(void *instance, uint64_t bytes);
    void (*free)(void *instance, void *device);
    gg_backend_status (*upload)(void *instance, void *device, const void *host, uint64_t bytes,
                                gg_backend_error *error);
    gg_backend_status (*download)(void *instance, void *host, const void *device, uint64_t bytes,
                                  gg_backend_error *error);
    gg_backend_status (*wait)(void *instance, gg_backend_error *error);

    // Graph level. A session may run many times. Without `gradients`, the backward pass arrives as
    // a second model.
    gg_backend_status (*prepare)(void *instance, const gg_backend_model *model, void **session,
                                 gg_backend_error *error);
    gg_backend_status (*run)(void *instance, void *session, gg_backend_run *run);
    gg_backend_status (*gradients)(void *instance, void *session, gg_backend_run *run);
    void (*release_session)(void *instance, void *session);

    // For a backend whose `gradients` serves only some models: 0 if it cannot serve this one.
    int32_t (*has_gradients)(void *instance, void *session);

    // Training. The reference does the work of a slot that is NULL or answers
    // GG_BACKEND_UNSUPPORTED. The last four leave alone a parameter that is not `used`.
    void (*set_mode)(void *instance, int32_t mode);
    gg_backend_status (*accumulate)(void *instance, gg_backend_training *call);
    gg_backend_status (*reset)(void *instance, gg_backend_training *call);
    gg_backend_status (*all_reduce)(void *instance, gg_backend_training *call);
    gg_backend_status (*unscale)(void *instance, gg_backend_training *call);
    gg_backend_status (*clip)(void *instance, gg_backend_training *call);
    gg_backend_status (*update)(void *instance, gg_backend_training *call);

    // At either level: how the backend computes this node and its gradients, written as the
    // `arithmetic` of a rule, such as "tf32" or "[strict, {functions: 20}]". NULL is "default". The
    // node has no data, and the text must last until the next call. An op-level backend without
    // this slot is held to "strict".
    const char *(*arithmetic)(void *instance, const gg_backend_node *node);
} gg_backend;

// The one symbol that a plug-in exports.
__attribute__((visibility("default"))) const gg_backend *gradgate_backend(void);

// Conveniences; they are no part of the ABI.

static inline int64_t gg_backend_count(const gg_backend_tensor *tensor) {
    int64_t count = 1;
    for (int32_t axis = 0; axis < tensor->rank; axis++)
        count *= tensor->shape[axis];
    return count;
}

static inline size_t gg_backend_element_size(int32_t type) {
    if (type == GG_TYPE_FLOAT64 || type == GG_TYPE_INT64 || type == GG_TYPE_UINT64)
        return 8;
    if (type == GG_TYPE_FLOAT32 || type == GG_TYPE_INT32 || type == GG_TYPE_UINT32)
        return 4;
    if (type == GG_TYPE_FLOAT16 || type == GG_TYPE_BFLOAT16 || type == GG_TYPE_INT16 ||
        type == GG_TYPE_UINT16)
        return 2;
    return 1;
}

static inline const gg_backend_tensor *gg_backend_input(const gg_backend_node *node,
                                                        int32_t index) {
    return index < node->input_count ? node->inputs[index] : NULL;
}

static inline const gg_backend_attribute *gg_backend_find(const gg_backend_node *node,
                                                          const char *name) {
    for (int32_t i = 0; i < node->attribute_count; i++)
        if (strcmp(node->attributes[i]->name, name) == 0)
            return node->attributes[i];
    return NULL;
}

static inline int64_t gg_backend_int(const gg_backend_node *node, const char *name,
                                     int64_t fallback) {
    const gg_backend_attribute *found = gg_backend_find(node, name);
    return found && found->ints && found->count > 0 ? found->ints[0] : fallback;
}

static inline float gg_backend_float(const gg_backend_node *node, const char *name,
                                     float fallback) {
    const gg_backend_attribute *found = gg_backend_find(node, name);
    return found && found->floats && found->count > 0 ? found->floats[0] : fallback;
}

static inline const char *gg_backend_string(const gg_backend_node *node, const char *name,
                                            const char *fallback) {
    const gg_backend_attribute *found = gg_backend_find(node, name);
    return found && found->strings && found->count > 0 ? found->strings[0] : fallback;
}

#ifdef __cplusplus
}
#endif

#endif
