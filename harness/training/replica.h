// The trainable parameters of one rank: what the harness last saw of the backend's buffers, and the
// request that worker/serve_training.c answers.
#pragma once

#include "harness/worker/worker.h"
#include "reference/optimizer.h"

#include <gradgate/backend.h>

typedef struct gg_held {
    const char *name;
    gg_tensor *tensors[GG_BUFFERS]; // NULL for a moment that is not kept
    bool resident[GG_BUFFERS];      // the backend's buffer stands for this tensor
    bool used;                      // it has had a gradient since the last reset
    int64_t updates;                // the reference's own count
} gg_held;

typedef struct gg_replica {
    gg_worker *worker;
    gg_held *parameters;
    int count;
    pid_t process; // that holds the resident buffers
} gg_replica;

// One parameter in one call of a slot.
typedef struct gg_change {
    const gg_tensor *addend;
    gg_inspection inspections[GG_BUFFERS];
    gg_tensor *expected[GG_BUFFERS]; // NULL where nothing may change
    gg_tensor *scales[GG_BUFFERS]; // of the rounding error, as in reference/bound.h; NULL if exact
    gg_tensor *actual[GG_BUFFERS];
    const char *faults[GG_BUFFERS]; // NULL or "" where there is none
} gg_change;

// Takes a reference of its own. `tensor` may be NULL.
void gg_held_set(gg_held *held, int buffer, const gg_tensor *tensor, bool resident);

gg_status gg_replica_set_mode(const gg_replica *replica, int32_t mode);

gg_status gg_replica_send(gg_replica *replica, gg_slot slot, gg_backend_training call,
                          const gg_change *changes);

// Fills `actual` and `faults`. GG_UNSUPPORTED if the backend lacks the slot.
gg_status gg_replica_receive(gg_arena *arena, gg_replica *replica, gg_change *changes,
                             bool *overflow);

// Fills them by running the update as a model, on a graph-level backend.
gg_status gg_replica_update_as_model(gg_arena *arena, const gg_replica *replica,
                                     const gg_optimizer *optimizer, double rate,
                                     gg_change *changes);
