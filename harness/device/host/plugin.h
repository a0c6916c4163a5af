// The host of a plug-in: its instance, the requests that it serves, and the guarded buffers that it
// is handed.
#pragma once

#include "harness/device/channel.h"
#include "harness/device/replica.h"

#include <gradgate/backend.h>

// Starts as zeros, with `given` or `sum_over_ranks` where there is one.
typedef struct gg_plugin {
    const gg_backend *given; // in place of a file
    gg_arena arena;
    struct gg_residents *residents; // the tensors of op-level calls
    gg_backend table;               // slots that an older plug-in lacks are NULL
    void *instance;
    bool created;
    gg_backend_info info;
    gg_backend_error error;
    double seconds;             // that its kernels and sessions have taken for this request
    struct gg_session *session; // of a model, between two calls
    struct gg_trained *trained; // the parameters of a training run
    int trained_count;
    gg_rank_sum *sum_over_ranks; // NULL unless this worker is a rank
} gg_plugin;

// Reads one request from the channel, and writes its reply there.
void gg_plugin_serve(gg_plugin *plugin, gg_channel *channel);
void gg_plugin_close(gg_plugin *plugin);

// The status of a call into the plug-in, with its text as the error.
gg_status gg_plugin_status(gg_plugin *plugin, gg_backend_status status, const char *slot);

// A tensor between two guard bands, in the plug-in's memory.
typedef struct gg_buffer {
    gg_backend_tensor view;
    gg_shape shape;
    int64_t strides[GG_MAX_RANK];
    gg_plugin *device; // NULL for host memory
    uint8_t *allocation;
    size_t start, end, size; // the elements lie from `start` to `end` of `size` bytes
} gg_buffer;

typedef struct gg_buffer_plan {
    gg_dtype type;
    gg_shape shape;
    int layout;
    bool on_host;
} gg_buffer_plan;

// Holds these contiguous elements, or poison if they are NULL.
gg_status gg_buffer_create(gg_plugin *plugin, gg_buffer_plan plan, const void *elements,
                           gg_buffer **buffer);
void gg_buffer_destroy(void *buffer);

// Gives a plain buffer other elements and fresh guard bands, at the same address.
gg_status gg_buffer_refill(gg_buffer *buffer, const void *elements);

// A copy of the whole allocation, guard bands included. The second copies only from a device.
gg_status gg_buffer_snapshot(gg_arena *arena, const gg_buffer *buffer, uint8_t **image);
gg_status gg_buffer_look_at(gg_arena *arena, const gg_buffer *buffer, uint8_t **image);

// These give NULL, or a text that says what was done to the buffer.
gg_status gg_buffer_check_unchanged(gg_arena *arena, const gg_buffer *buffer, const uint8_t *before,
                                    const char **fault);
// For a contiguous one that was just made from these elements.
gg_status gg_buffer_check_holds(gg_arena *arena, const gg_buffer *buffer, const uint8_t *elements,
                                const char **fault);
// Sends a contiguous result: its type and shape, its elements, and its fault.
gg_status gg_buffer_send(gg_arena *arena, const gg_buffer *buffer, gg_channel *channel);

// A shape that the plug-in passed.
gg_status gg_plugin_shape(int32_t rank, const int64_t *dims, gg_shape *shape);

// The requests. Each reads all of its message, and then writes its whole reply unless it fails.

gg_status gg_serve_node(gg_arena *arena, gg_plugin *plugin, gg_request request,
                        gg_channel *channel);
void gg_residents_clear(gg_plugin *plugin);
gg_status gg_serve_model(gg_arena *arena, gg_plugin *plugin, gg_channel *channel);
void gg_session_end(gg_plugin *plugin);
gg_status gg_serve_training(gg_arena *arena, gg_plugin *plugin, gg_channel *channel);
void gg_serve_mode(gg_plugin *plugin, gg_channel *channel);
void gg_trained_clear(gg_plugin *plugin);

void gg_reply_begin(gg_channel *channel, gg_status status);
