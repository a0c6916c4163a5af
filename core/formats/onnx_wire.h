// What the ONNX readers and writers share: protobuf messages, and tensors in them.
#pragma once

#include "core/base/map.h"
#include "core/formats/onnx.h"

#include "onnx.pb-c.h"

// Unpacks into the arena. On failure it says what the bytes are, where that can be told.
gg_status gg_wire_unpack(gg_arena *arena, const ProtobufCMessageDescriptor *descriptor,
                         gg_bytes bytes, void *message);

// The same for a model, whose initializers then point into `bytes`.
gg_status gg_wire_unpack_model(gg_arena *arena, gg_bytes bytes, Pb__Model **message);

// The two steps of unpacking. An error of the second gives `file_size`.
#define GG_WIRE_DAMAGED "cut short or damaged, or not in ONNX's format (%zu bytes)"
gg_status gg_wire_check(gg_bytes bytes);
gg_status gg_wire_unpack_as(gg_arena *arena, const ProtobufCMessageDescriptor *descriptor,
                            gg_bytes bytes, size_t file_size, void *message);

gg_status gg_wire_pack(gg_arena *arena, const void *message, gg_bytes *bytes);

// An empty message in the arena.
void *gg_wire_new(gg_arena *arena, const ProtobufCMessageDescriptor *descriptor);

// `file` is the one that holds the message; external data is found beside it.
gg_status gg_wire_read_tensor(gg_arena *arena, const char *file, const Pb__Tensor *message,
                              gg_tensor **tensor);

// Where a model's weights stay: in its message, or in its mapped files.
typedef struct gg_wire_store {
    gg_tensor *owner; // whose store holds those
    gg_map files;
} gg_wire_store;

// The same for a message in that store. The tensor is packed if that is worth it.
gg_status gg_wire_read_weights(gg_arena *arena, gg_wire_store *store, const char *file,
                               const Pb__Tensor *message, gg_tensor **tensor);
gg_status gg_wire_read_sparse(gg_arena *arena, const char *file, const Pb__SparseTensor *message,
                              gg_tensor **tensor);
Pb__Tensor *gg_wire_tensor(gg_arena *arena, const char *name, const gg_tensor *tensor);

// The size of its raw data.
size_t gg_wire_tensor_size(const gg_tensor *tensor);

// The same message, but its data is appended to `file`, which the model knows as `location`.
Pb__Tensor *gg_wire_external_tensor(gg_arena *arena, const char *name, const gg_tensor *tensor,
                                    const char *location, FILE *file);
