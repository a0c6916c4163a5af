// Messages between the harness and a worker. They are written into shared memory, and a socket
// says when one is ready. The two sides take turns. A worker is not trusted: every read is
// checked, and after a bad one `broken` is set and all reads give zeros.
#pragma once

#include "core/tensor/tensor.h"

#include <stddef.h>

// The worker's file descriptors.
enum { GG_CHANNEL_SOCKET = 3, GG_CHANNEL_MEMORY = 4 };

// Each request is answered by a gg_status, a text, and then its results if the status is GG_OK.
typedef enum gg_request {
    GG_REQUEST_OPEN,
    GG_REQUEST_SUPPORTS,
    GG_REQUEST_FORWARD,
    GG_REQUEST_BACKWARD,
    GG_REQUEST_MODEL,
    GG_REQUEST_RESET,
    GG_REQUEST_MODE, // GG_BACKEND_NO_MODE also frees the parameters
    GG_REQUEST_TRAINING,
    GG_REQUEST_ARITHMETIC,
} gg_request;

// Sums floats or doubles over all ranks, in place.
typedef bool gg_rank_sum(void *elements, int64_t count, gg_dtype type);

typedef struct gg_channel {
    int socket, memory;
    uint8_t *base;
    size_t mapped, cursor, length;
    uint64_t busy; // comes with a reply: the nanoseconds that the plug-in itself took
    bool broken;
} gg_channel;

// A descriptor for `memory`, or -1.
int gg_channel_create_memory(void);

void gg_channel_begin(gg_channel *channel);
void gg_channel_put(gg_channel *channel, int64_t number);
void gg_channel_put_text(gg_channel *channel, const char *text);
void gg_channel_put_bytes(gg_channel *channel, const void *data, size_t size);
void gg_channel_put_shape(gg_channel *channel, gg_dtype type, const gg_shape *shape);

// Room for bytes that the caller fills before the next put; NULL if there is no memory.
void *gg_channel_reserve(gg_channel *channel, size_t size);

// Both are false once the other side has gone.
bool gg_channel_send(gg_channel *channel);
bool gg_channel_receive(gg_channel *channel);

// Stays awake for a moment, or until a message is there. To wake a process on another core takes
// several times as long as a small node does.
void gg_channel_linger(const gg_channel *channel);

// In place of sending and receiving, where both sides are in one process: what was written is to be
// read.
void gg_channel_rewind(gg_channel *channel);

int64_t gg_channel_get(gg_channel *channel);
const char *gg_channel_get_text(gg_channel *channel, gg_arena *arena);
void gg_channel_get_shape(gg_channel *channel, gg_dtype *type, gg_shape *shape);

// In shared memory, until the next message begins.
const void *gg_channel_get_bytes(gg_channel *channel, size_t *size);

// For a rank, which inherits no descriptors: the memory's goes over the socket.
bool gg_channel_share_memory(const gg_channel *channel);
bool gg_channel_take_memory(gg_channel *channel);

void gg_channel_close(gg_channel *channel);
