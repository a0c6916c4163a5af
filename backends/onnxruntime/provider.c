// Execution providers. A few have functions of their own in the C API; the rest go by name.
#include "runtime.h"

#include <strings.h>

static const char suffix[] = "ExecutionProvider";

static OrtStatus *append_cuda(const OrtApi *api, OrtSessionOptions *session) {
    OrtCUDAProviderOptionsV2 *options;
    OrtStatus *status = api->CreateCUDAProviderOptions(&options);
    if (status)
        return status;
    status = api->SessionOptionsAppendExecutionProvider_CUDA_V2(session, options);
    api->ReleaseCUDAProviderOptions(options);
    return status;
}

static OrtStatus *append_tensorrt(const OrtApi *api, OrtSessionOptions *session) {
    OrtTensorRTProviderOptionsV2 *options;
    OrtStatus *status = api->CreateTensorRTProviderOptions(&options);
    if (status)
        return status;
    status = api->SessionOptionsAppendExecutionProvider_TensorRT_V2(session, options);
    api->ReleaseTensorRTProviderOptions(options);
    return status;
}

static OrtStatus *append_dnnl(const OrtApi *api, OrtSessionOptions *session) {
    OrtDnnlProviderOptions *options;
    OrtStatus *status = api->CreateDnnlProviderOptions(&options);
    if (status)
        return status;
    status = api->SessionOptionsAppendExecutionProvider_Dnnl(session, options);
    api->ReleaseDnnlProviderOptions(options);
    return status;
}

static OrtStatus *append(const OrtApi *api, OrtSessionOptions *session, const char *name) {
    if (strcmp(name, "CPUExecutionProvider") == 0)
        return NULL;
    if (strcmp(name, "CUDAExecutionProvider") == 0)
        return append_cuda(api, session);
    if (strcmp(name, "TensorrtExecutionProvider") == 0)
        return append_tensorrt(api, session);
    if (strcmp(name, "DnnlExecutionProvider") == 0)
        return append_dnnl(api, session);
    return api->SessionOptionsAppendExecutionProvider(session, name, NULL, NULL, 0);
}

// "cuda" and "CUDAExecutionProvider" both name the latter.
static int names_provider(const char *name, const char *provider) {
    size_t length = strlen(name);
    return strncasecmp(name, provider, length) == 0 &&
           (!provider[length] || strcmp(provider + length, suffix) == 0);
}

gg_backend_status gg_ort_choose_provider(gg_ort *ort, const char *name, gg_backend_error *error) {
    char **providers, listing[1024] = "";
    int count;
    GG_ORT_TRY(ort, error, ort->api->GetAvailableProviders(&providers, &count));
    for (int i = 0; i < count; i++) {
        if (names_provider(name, providers[i]))
            snprintf(ort->device, sizeof ort->device, "%s", providers[i]);
        size_t used = strlen(listing);
        snprintf(listing + used, sizeof listing - used, "%s%s", i ? ", " : "", providers[i]);
    }
    GG_ORT_TRY(ort, error, ort->api->ReleaseAvailableProviders(providers, count));
    if (!ort->device[0])
        return gg_report(error, GG_BACKEND_UNAVAILABLE,
                         "provider=%s: this build of ONNX Runtime %s has only %s", name,
                         ort->version, listing);
    return gg_ort_check(ort, append(ort->api, ort->options, ort->device), GG_BACKEND_UNAVAILABLE,
                        error);
}
