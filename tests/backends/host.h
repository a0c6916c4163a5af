// A small host for op-level plug-ins, for what the harness hides: a refusal, an error, exact bits.
#pragma once

#include "gradgate/backend.h"
#include "tests/support/support.h"

enum { GG_HOST_SLOTS = 8 };

typedef struct gg_host {
    const gg_backend *table;
    void *instance;
    gg_backend_status status; // of the last call
    gg_backend_error error;
} gg_host;

// A shipped plug-in, with options as after the colon of -b. `status` is that of `create`.
gg_host *gg_host_open(const char *name, const char *options);

typedef struct gg_host_node {
    const char *op;
    const gg_backend_tensor *inputs[GG_HOST_SLOTS]; // up to the first NULL
    gg_backend_attribute attributes[GG_HOST_SLOTS];
    int32_t opset;       // 22 if 0
    int32_t output_type; // that of input 0 if 0
    const char *name;
} gg_host_node;

uint32_t gg_host_supports(gg_host *host, gg_host_node node);

// The output, or NULL if the call failed.
const gg_backend_tensor *gg_host_forward(gg_host *host, gg_host_node node);

// Runs both passes, which must succeed, and gives the gradient of one input.
const gg_backend_tensor *gg_host_gradient(gg_host *host, gg_host_node node,
                                          const gg_backend_tensor *cotangent, int32_t input);

gg_backend_tensor *gg_host_tensor(int32_t type, int32_t rank, const int64_t *shape,
                                  const void *data);

// The same tensor as a matrix.
gg_backend_tensor *gg_host_rows(int64_t rows, const gg_backend_tensor *vector);

#define GG_VECTOR(type, element, ...)                                                              \
    gg_host_tensor(type, 1, (int64_t[]){sizeof((element[]){__VA_ARGS__}) / sizeof(element)},       \
                   (element[]){__VA_ARGS__})
#define GG_FLOAT32S(...) GG_VECTOR(GG_TYPE_FLOAT32, float, __VA_ARGS__)
#define GG_INT64S(...) GG_VECTOR(GG_TYPE_INT64, int64_t, __VA_ARGS__)
#define GG_INT_ATTRIBUTE(name, value)                                                              \
    {                                                                                              \
        name, 1, .ints = (int64_t[]) {                                                             \
            value                                                                                  \
        }                                                                                          \
    }
#define GG_TEXT_ATTRIBUTE(name, value)                                                             \
    {                                                                                              \
        name, 1, .strings = (const char *[]) {                                                     \
            value                                                                                  \
        }                                                                                          \
    }

// Whether the two have one type and the same bytes, whatever their shapes.
bool gg_host_same(const gg_backend_tensor *actual, const gg_backend_tensor *expected);
