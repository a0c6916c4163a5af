// ONNX files, read and written. What is read lives in the arena; errors name the file.
#pragma once

#include "core/base/file.h"
#include "core/tensor/graph.h"

// Sorts the nodes, names those that have no name, and loads external data, which must lie in the
// model's folder.
gg_status gg_onnx_read_model(gg_arena *arena, const char *path, gg_model *model);

// The same for a model in memory, which cannot have external data.
gg_status gg_onnx_parse_model(gg_arena *arena, gg_bytes bytes, gg_model *model);

// A TensorProto. `name` may be NULL, and gets "" from a file that has none.
gg_status gg_onnx_read_tensor(gg_arena *arena, const char *path, gg_tensor **tensor,
                              const char **name);

// A TensorProto, SequenceProto or OptionalProto: the file does not say which, so the port must.
gg_status gg_onnx_read_datum(gg_arena *arena, const char *path, const gg_port *port,
                             gg_datum *datum);

// Imports each domain at the highest opset among its nodes, under the lowest IR version that
// fits. Functions that a case defined are left out unless `with_definitions`.
gg_status gg_onnx_serialize_model(gg_arena *arena, const gg_model *model, bool with_definitions,
                                  gg_bytes *bytes);

// Weights that are over GG_LIMIT_INLINE go into a file beside the model, with this after its name.
#define GG_ONNX_DATA ".data"
bool gg_onnx_needs_external_data(const gg_model *model);
gg_status gg_onnx_write_model(const char *path, const gg_model *model);

// The same, and `bytes` is what the model's own file then holds.
gg_status gg_onnx_write_and_serialize(gg_arena *arena, const char *path, const gg_model *model,
                                      bool with_definitions, gg_bytes *bytes);

gg_status gg_onnx_write_tensor(const char *path, const char *name, const gg_tensor *tensor);
gg_status gg_onnx_write_datum(const char *path, const gg_port *port, const gg_datum *datum);

// A NodeProto, which does not hold the node's opset.
gg_status gg_onnx_serialize_node(gg_arena *arena, const gg_node *node, gg_bytes *bytes);
gg_status gg_onnx_parse_node(gg_arena *arena, gg_bytes bytes, int opset, gg_node *node);
