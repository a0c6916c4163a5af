// Writes models and tensors for the program, and reads its results without trusting them.
#include "files.h"

#include "../common/packing.h"
#include "tensor.pb-c.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static gg_backend_status write_file(const char *path, const void *bytes, size_t size,
                                    gg_backend_error *error) {
    FILE *file = fopen(path, "wbe");
    int written = file && fwrite(bytes, 1, size, file) == size;
    if ((file && fclose(file) != 0) || !written)
        return gg_report(error, GG_BACKEND_FAILED, "cannot write %s: %s", path, strerror(errno));
    return GG_BACKEND_OK;
}

// ONNX's loader refuses a link of either kind.
static gg_backend_status copy_data(const char *from, const char *to, gg_backend_error *error) {
    struct stat about;
    int file = open(from, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return gg_report(error, GG_BACKEND_FAILED, "cannot read %s: %s", from, strerror(errno));
    size_t size = fstat(file, &about) == 0 ? (size_t)about.st_size : 0;
    void *bytes = mmap(NULL, size + 1, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return gg_report(error, GG_BACKEND_FAILED, "cannot map %s", from);
    gg_backend_status status = write_file(to, bytes, size, error);
    munmap(bytes, size + 1);
    return status;
}

gg_backend_status gg_write_model(const char *folder, const gg_backend_model *model,
                                 gg_backend_error *error) {
    char path[PATH_MAX], data[PATH_MAX];
    if (model->path) {
        snprintf(data, sizeof data, "%s.data", model->path);
        snprintf(path, sizeof path, "%s/model.onnx.data", folder);
        GG_PASS_UP(copy_data(data, path, error));
    }
    snprintf(path, sizeof path, "%s/model.onnx", folder);
    return write_file(path, model->bytes, model->size, error);
}

static gg_backend_status write_message(const char *path, const Wire__Tensor *message,
                                       gg_backend_error *error) {
    uint8_t *bytes = malloc(wire__tensor__get_packed_size(message) + 1);
    gg_backend_status status =
        bytes ? write_file(path, bytes, wire__tensor__pack(message, bytes), error)
              : gg_report(error, GG_BACKEND_FAILED, "out of memory for %s", path);
    free(bytes);
    return status;
}

gg_backend_status gg_write_tensor(const char *folder, const char *stem, int32_t index,
                                  const char *name, const gg_backend_tensor *tensor,
                                  gg_backend_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s_%d.pb", folder, stem, index);
    Wire__Tensor message = WIRE__TENSOR__INIT;
    message.name = (char *)name;
    if (!tensor)
        return write_message(path, &message, error);
    message.n_dims = (size_t)tensor->rank;
    message.dims = (int64_t *)tensor->shape;
    message.has_data_type = message.has_raw_data = 1;
    message.data_type = tensor->type;
    message.raw_data.len = gg_packed_size(tensor);
    if (!(message.raw_data.data = malloc(message.raw_data.len + 1)))
        return gg_report(error, GG_BACKEND_FAILED, "out of memory for %s", path);
    gg_pack(tensor, message.raw_data.data);
    gg_backend_status status = write_message(path, &message, error);
    free(message.raw_data.data);
    return status;
}

// Narrows each item of a list in place, keeping its low bytes.
static ProtobufCBinaryData narrowed(void *items, size_t count, size_t item_size, size_t size) {
    for (size_t i = 0; size < item_size && i < count; i++)
        memmove((uint8_t *)items + i * size, (uint8_t *)items + i * item_size, size);
    return (ProtobufCBinaryData){count * size, items};
}

// What raw_data holds, or would hold in place of the list that ONNX prescribes for the type.
static ProtobufCBinaryData stored_bytes(const Wire__Tensor *message) {
    size_t size = gg_backend_element_size(message->data_type);
    if (message->has_raw_data)
        return message->raw_data;
    switch (message->data_type) {
    case GG_TYPE_FLOAT32:
        return narrowed(message->float_data, message->n_float_data, 4, size);
    case GG_TYPE_FLOAT64:
        return narrowed(message->double_data, message->n_double_data, 8, size);
    case GG_TYPE_INT64:
        return narrowed(message->int64_data, message->n_int64_data, 8, size);
    case GG_TYPE_UINT32:
    case GG_TYPE_UINT64:
        return narrowed(message->uint64_data, message->n_uint64_data, 8, size);
    default:
        return narrowed(message->int32_data, message->n_int32_data, 4, size);
    }
}

static gg_backend_status give_result(const Wire__Tensor *message, int32_t index,
                                     gg_backend_run *run) {
    // The host checks the type and the sizes.
    gg_backend_tensor *result =
        run->result(run, index, message->data_type, (int32_t)message->n_dims, message->dims);
    if (!result)
        return gg_report(run->error, GG_BACKEND_FAILED, "no buffer for '%s'",
                         run->result_names[index]);
    ProtobufCBinaryData stored = stored_bytes(message);
    if (stored.len != gg_packed_size(result))
        return gg_report(run->error, GG_BACKEND_FAILED,
                         "the file for '%s' holds %zu bytes of elements, and its type and shape "
                         "need %zu",
                         run->result_names[index], stored.len, gg_packed_size(result));
    gg_unpack(stored.data, result);
    return GG_BACKEND_OK;
}

static Wire__Tensor *read_message(const char *path, size_t size) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    uint8_t *bytes = malloc(size + 1);
    Wire__Tensor *message = bytes && fread(bytes, 1, size, file) == size
                                ? wire__tensor__unpack(NULL, size, bytes)
                                : NULL;
    free(bytes);
    fclose(file);
    return message;
}

gg_backend_status gg_read_result(const char *folder, const char *stem, int32_t index,
                                 gg_backend_run *run) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s_%d.pb", folder, stem, index);
    struct stat file;
    if (stat(path, &file) != 0)
        return GG_BACKEND_OK;
    Wire__Tensor *message = S_ISREG(file.st_mode) && file.st_size <= INT_MAX
                                ? read_message(path, (size_t)file.st_size)
                                : NULL;
    remove(path);
    if (!message)
        return gg_report(run->error, GG_BACKEND_FAILED,
                         "%s_%d.pb, for '%s', cannot be read as a TensorProto", stem, index,
                         run->result_names[index]);
    gg_backend_status status = give_result(message, index, run);
    wire__tensor__free_unpacked(message, NULL);
    return status;
}

int gg_remove_tensor(const char *folder, const char *stem, int32_t index) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s_%d.pb", folder, stem, index);
    return remove(path) == 0;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk) {
    (void)file, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void gg_remove_folder(const char *folder) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
