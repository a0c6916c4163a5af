// One model in ONNX Runtime: loading it, and running it.
#include "../common/packing.h"
#include "runtime.h"

#include <stdbool.h>
#include <stdlib.h>

enum { MAX_RANK = 64 };

// Its C API numbers types as ONNX does up to 23. After that it has uint2, int2 and float8e8m0,
// where ONNX has float8e8m0, uint2 and int2.
enum { FIRST_MOVED_TYPE = 24, MOVED_TYPES = 3, TO_ONNX = 1, FROM_ONNX = 2 };

static int32_t renumber(int32_t type, int32_t direction) {
    int32_t place = type - FIRST_MOVED_TYPE;
    return place < 0 || place >= MOVED_TYPES ? type
                                             : FIRST_MOVED_TYPE + (place + direction) % MOVED_TYPES;
}

static gg_backend_status load(gg_ort *ort, const gg_backend_model *model,
                              GraphOptimizationLevel level, OrtSession **session,
                              gg_backend_error *error) {
    GG_ORT_TRY(ort, error, ort->api->SetSessionGraphOptimizationLevel(ort->options, level));
    OrtStatus *status =
        model->path ? ort->api->CreateSession(ort->environment, model->path, ort->options, session)
                    : ort->api->CreateSessionFromArray(ort->environment, model->bytes, model->size,
                                                       ort->options, session);
    return gg_ort_check(ort, status, GG_BACKEND_UNSUPPORTED, error);
}

// Its error codes do not tell a refusal from a fault. But a model that loads once the optimiser is
// off was not refused: the optimiser broke it.
gg_backend_status gg_ort_prepare(void *instance, const gg_backend_model *model, void **session,
                                 gg_backend_error *error) {
    gg_ort *ort = instance;
    gg_backend_status status = load(ort, model, ort->level, (OrtSession **)session, error);
    if (status != GG_BACKEND_UNSUPPORTED || ort->level == ORT_DISABLE_ALL)
        return status;
    gg_backend_error optimised = *error;
    OrtSession *plain;
    GG_PASS_UP(load(ort, model, ORT_DISABLE_ALL, &plain, error));
    ort->api->ReleaseSession(plain);
    return gg_report(error, GG_BACKEND_FAILED, "the model loads only with optimize=off: %s",
                     optimised.text);
}

void gg_ort_release_session(void *instance, void *session) {
    ((gg_ort *)instance)->api->ReleaseSession(session);
}

// Release 1.24 reports those types by its own numbers, but makes tensors by ONNX's.
static ONNXTensorElementDataType type_to_ask_for(const gg_ort *ort, int32_t type) {
    bool by_onnx_numbers = strncmp(ort->version, "1.24.", strlen("1.24.")) == 0;
    return (ONNXTensorElementDataType)(by_onnx_numbers ? type : renumber(type, FROM_ONNX));
}

static gg_backend_status give(const gg_ort *ort, const gg_backend_tensor *tensor, OrtValue **value,
                              gg_backend_error *error) {
    void *data;
    OrtStatus *status =
        ort->api->CreateTensorAsOrtValue(ort->allocator, tensor->shape, (size_t)tensor->rank,
                                         type_to_ask_for(ort, tensor->type), value);
    GG_PASS_UP(gg_ort_check(ort, status, GG_BACKEND_UNSUPPORTED, error));
    GG_ORT_TRY(ort, error, ort->api->GetTensorMutableData(*value, &data));
    gg_pack(tensor, data);
    return GG_BACKEND_OK;
}

static gg_backend_status copy_result(const gg_ort *ort, OrtValue *value,
                                     const OrtTensorTypeAndShapeInfo *info, gg_backend_run *run,
                                     int32_t index) {
    ONNXTensorElementDataType type;
    size_t rank;
    int64_t shape[MAX_RANK];
    void *data;
    GG_ORT_TRY(ort, run->error, ort->api->GetTensorElementType(info, &type));
    GG_ORT_TRY(ort, run->error, ort->api->GetDimensionsCount(info, &rank));
    GG_ORT_TRY(ort, run->error, ort->api->GetDimensions(info, shape, MAX_RANK));
    GG_ORT_TRY(ort, run->error, ort->api->GetTensorMutableData(value, &data));
    gg_backend_tensor *result =
        rank <= MAX_RANK
            ? run->result(run, index, renumber((int32_t)type, TO_ONNX), (int32_t)rank, shape)
            : NULL;
    if (!result)
        return gg_report(run->error, GG_BACKEND_FAILED, "no buffer for '%s', of rank %zu",
                         run->result_names[index], rank);
    gg_unpack(data, result);
    return GG_BACKEND_OK;
}

static gg_backend_status take(const gg_ort *ort, OrtValue *value, gg_backend_run *run,
                              int32_t index) {
    int is_tensor = 0;
    if (value)
        GG_ORT_TRY(ort, run->error, ort->api->IsTensor(value, &is_tensor));
    if (!is_tensor)
        return gg_report(run->error, GG_BACKEND_UNSUPPORTED, "the output '%s' is not a tensor",
                         run->result_names[index]);
    OrtTensorTypeAndShapeInfo *info;
    GG_ORT_TRY(ort, run->error, ort->api->GetTensorTypeAndShape(value, &info));
    gg_backend_status status = copy_result(ort, value, info, run, index);
    ort->api->ReleaseTensorTypeAndShapeInfo(info);
    return status;
}

// A kernel refuses some inputs only once it sees them, and under the same code as any error.
static int reads_like_a_refusal(const char *message) {
    static const char *const phrases[] = {"not supported", "not currently supported", "unsupported",
                                          "not implemented", "does not support"};
    // What comes before it is the user's name for the node.
    const char *cause = strstr(message, "Status Message:");
    for (size_t i = 0; cause && i < sizeof phrases / sizeof *phrases; i++)
        if (strcasestr(cause, phrases[i]))
            return 1;
    return 0;
}

static gg_backend_status exchange(const gg_ort *ort, OrtSession *session, gg_backend_run *run,
                                  OrtValue **inputs, OrtValue **outputs) {
    for (int32_t i = 0; i < run->input_count; i++)
        GG_PASS_UP(give(ort, run->inputs[i], &inputs[i], run->error));
    OrtStatus *status = ort->api->Run(session, NULL, run->input_names,
                                      (const OrtValue *const *)inputs, (size_t)run->input_count,
                                      run->result_names, (size_t)run->result_count, outputs);
    gg_backend_error said;
    gg_backend_status outcome = gg_ort_check(ort, status, GG_BACKEND_FAILED, &said);
    if (outcome == GG_BACKEND_FAILED && reads_like_a_refusal(said.text))
        return gg_report(run->error, GG_BACKEND_UNSUPPORTED, GG_BACKEND_BY_WORDING "%s", said.text);
    if (outcome != GG_BACKEND_OK)
        return gg_report(run->error, outcome, "%s", said.text);
    for (int32_t i = 0; i < run->result_count; i++)
        GG_PASS_UP(take(ort, outputs[i], run, i));
    return GG_BACKEND_OK;
}

gg_backend_status gg_ort_run(void *instance, void *session, gg_backend_run *run) {
    const gg_ort *ort = instance;
    size_t count = (size_t)run->input_count + (size_t)run->result_count;
    OrtValue **values = calloc(count + 1, sizeof *values);
    if (!values)
        return gg_report(run->error, GG_BACKEND_FAILED, "out of memory");
    gg_backend_status status = exchange(ort, session, run, values, values + run->input_count);
    for (size_t i = 0; i < count; i++)
        ort->api->ReleaseValue(values[i]);
    free(values);
    return status;
}
