// Finds ONNX Runtime's library and loads it.
#include "runtime.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>

// Where the library lies under a prefix: conda's and the releases' place, then a wheel's.
static const char *const under_prefix[] = {
    "lib/libonnxruntime.so*",
    "lib*/python3*/*-packages/onnxruntime/capi/libonnxruntime.so*",
};

// It is never closed: ONNX Runtime leaves threads and exit handlers behind.
static void *open_library(const char *path) {
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

// Looks under the first `length` bytes of `base`, followed by `rest`.
static char *find_under(const char *base, size_t length, const char *rest) {
    char escaped[2 * PATH_MAX] = "", pattern[3 * PATH_MAX], *path = NULL;
    for (size_t i = 0; i < length && length < PATH_MAX; i++)
        sprintf(escaped + strlen(escaped), "%s%c", strchr("*?[\\", base[i]) ? "\\" : "", base[i]);
    for (size_t i = 0; escaped[0] && !path && i < sizeof under_prefix / sizeof *under_prefix; i++) {
        glob_t found;
        snprintf(pattern, sizeof pattern, "%s%s/%s", escaped, rest, under_prefix[i]);
        if (glob(pattern, 0, NULL, &found) == 0)
            path = strdup(found.gl_pathv[0]);
        globfree(&found);
    }
    return path;
}

static char *find_under_variable(const char *variable, const char *rest) {
    const char *base = getenv(variable);
    return base ? find_under(base, strlen(base), rest) : NULL;
}

// What is left after the active environment and the loader's path: the fetched copy, the one that
// came with the header, and the Python installations on PATH.
static char *find_installed(void) {
    char *path = find_under_variable("XDG_CACHE_HOME", "/gradgate/onnxruntime");
    if (!path)
        path = find_under_variable("HOME", "/.cache/gradgate/onnxruntime");
    if (!path)
        path = find_under(GG_HEADER_PREFIX, strlen(GG_HEADER_PREFIX), "");
    for (const char *folder = getenv("PATH"); !path && folder && *folder;) {
        size_t length = strcspn(folder, ":");
        path = find_under(folder, length, "/..");
        folder += length + (folder[length] == ':');
    }
    return path;
}

static gg_backend_status bind(gg_ort *ort, void *library, const char *path,
                              gg_backend_error *error) {
    if (!library)
        return gg_report(error, GG_BACKEND_UNAVAILABLE, "%s", dlerror());
    const OrtApiBase *(*get_base)(void);
    *(void **)&get_base = dlsym(library, "OrtGetApiBase");
    if (!get_base)
        return gg_report(error, GG_BACKEND_UNAVAILABLE,
                         "%s is not ONNX Runtime: it does not export OrtGetApiBase", path);
    ort->version = get_base()->GetVersionString();
    ort->api = get_base()->GetApi(GG_ORT_API_VERSION);
    if (!ort->api)
        return gg_report(error, GG_BACKEND_UNAVAILABLE,
                         "%s is ONNX Runtime %s, and the oldest that works is 1.%d", path,
                         ort->version, GG_ORT_API_VERSION);
    return GG_BACKEND_OK;
}

static gg_backend_status search(gg_ort *ort, gg_backend_error *error) {
    static const char *const names[] = {"libonnxruntime.so", "libonnxruntime.so.1"};
    char *path = find_under_variable("VIRTUAL_ENV", "");
    if (!path)
        path = find_under_variable("CONDA_PREFIX", "");
    for (size_t i = 0; !path && i < sizeof names / sizeof *names; i++) {
        void *library = open_library(names[i]);
        if (library)
            return bind(ort, library, names[i], error);
    }
    if (!path && !(path = find_installed()))
        return gg_report(error, GG_BACKEND_UNAVAILABLE,
                         "libonnxruntime.so is not on the loader's path or in a conda or Python "
                         "environment; run scripts/fetch-onnxruntime, or name it with lib=FILE");
    gg_backend_status status = bind(ort, open_library(path), path, error);
    free(path);
    return status;
}

gg_backend_status gg_ort_load(gg_ort *ort, const char *path, gg_backend_error *error) {
    if (!path)
        return search(ort, error);
    // The loader would not look for a bare name in the current folder.
    char resolved[PATH_MAX];
    return bind(ort, open_library(realpath(path, resolved) ? resolved : path), path, error);
}
