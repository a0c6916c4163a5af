// Files and folders, over POSIX.
#include "core/base/file.h"

#include "core/base/file_kind.h"
#include "core/base/map.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static gg_status refused(gg_status status, const char *path, const char *action) {
    return GG_FAIL(status, "%s: cannot be %s: %s", path, action, strerror(errno));
}

static struct {
    bool is_on;
    pthread_mutex_t lock;
    gg_arena arena;
    gg_map by_real_path; // to whether it is guarded
} inputs = {.lock = PTHREAD_MUTEX_INITIALIZER};

void gg_file_guard_inputs(void) {
    inputs.is_on = true;
}

// Returns whether it was guarded. `now` may be NULL.
static bool guard(const char *path, const bool *now) {
    char real[PATH_MAX];
    if (!inputs.is_on || !realpath(path, real))
        return false;
    pthread_mutex_lock(&inputs.lock);
    bool *is_guarded = (bool *)gg_map_get(&inputs.by_real_path, real),
         was = is_guarded && *is_guarded;
    if (now && !is_guarded)
        gg_map_put(&inputs.arena, &inputs.by_real_path, gg_text_copy(&inputs.arena, real),
                   is_guarded = GG_NEW(&inputs.arena, bool, 1));
    if (now)
        *is_guarded = *now;
    pthread_mutex_unlock(&inputs.lock);
    return was;
}

gg_status gg_file_check_output(const char *path) {
    GG_REQUIRE(!guard(path, NULL),
               "%s: this is an input of the command, and would be lost; write to another place",
               path);
    return GG_OK;
}

void gg_file_release(const char *path) {
    guard(path, &(bool){false});
}

static void unmap(void *mapping) {
    const gg_bytes *bytes = mapping;
    munmap((void *)bytes->data, bytes->size);
}

static gg_status map_bytes(gg_arena *arena, const char *path, int file, size_t size,
                           gg_bytes *bytes) {
    *bytes = (gg_bytes){mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0), size};
    if (bytes->data == MAP_FAILED)
        return refused(GG_SYSTEM, path, "read");
    gg_arena_defer(arena, unmap, gg_arena_copy(arena, bytes, 1, sizeof *bytes));
    return GG_OK;
}

// A small file is read sooner than it is mapped.
enum { LARGEST_COPIED = 1 << 16 };

static gg_status copy_bytes(gg_arena *arena, const char *path, int file, size_t size,
                            gg_bytes *bytes) {
    uint8_t *data = gg_arena_allocate(arena, 1, size);
    *bytes = (gg_bytes){data, 0};
    for (ssize_t got = 1; got && bytes->size < size; bytes->size += (size_t)got)
        if ((got = TEMP_FAILURE_RETRY(read(file, data + bytes->size, size - bytes->size))) < 0)
            return refused(GG_SYSTEM, path, "read");
    return GG_OK;
}

static gg_status read_open_file(gg_arena *arena, const char *path, int file, gg_bytes *bytes) {
    struct stat about;
    if (fstat(file, &about) != 0)
        return refused(GG_INVALID, path, "read");
    GG_REQUIRE(S_ISREG(about.st_mode), "%s: is not a regular file", path);
    GG_TRY((about.st_size > LARGEST_COPIED ? map_bytes : copy_bytes)(arena, path, file,
                                                                     (size_t)about.st_size, bytes));
    GG_REQUIRE(!gg_bytes_start_with(*bytes, "version https://git-lfs"),
               "%s: this is a Git LFS pointer, not the data; run `git lfs pull`", path);
    return GG_OK;
}

gg_status gg_file_read(gg_arena *arena, const char *path, gg_bytes *bytes) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return refused(GG_INVALID, path, "read");
    gg_status status = read_open_file(arena, path, file, bytes);
    close(file);
    if (status == GG_OK)
        guard(path, &(bool){true});
    return status;
}

static gg_status fill(FILE *file, const char *path, gg_status (*write)(FILE *, const void *),
                      const void *context) {
    if (!file)
        return refused(GG_SYSTEM, path, "written");
    gg_status status = write(file, context);
    bool failed = ferror(file);
    failed |= fclose(file) != 0;
    return status == GG_OK && failed ? refused(GG_SYSTEM, path, "written") : status;
}

bool gg_is_stream(const char *path) {
    struct stat about;
    if (lstat(path, &about) != 0 || S_ISREG(about.st_mode))
        return false;
    gg_arena arena = {0};
    const char *folder = gg_path_real(&arena, gg_path_folder(&arena, path));
    bool is =
        !S_ISLNK(about.st_mode) || gg_equal(folder, "/dev") || gg_path_inside("/proc", folder);
    gg_arena_free(&arena);
    return is;
}

static gg_status stream_in(gg_arena *arena, const char *path,
                           gg_status (*write)(FILE *, const void *), const void *context) {
    const char *folder = gg_path_folder(arena, path);
    GG_TRY(gg_folder_create(folder));
    if (gg_is_stream(path))
        return fill(fopen(path, "ae"), path, write, context);
    GG_TRY(gg_file_check_output(path));
    const char *draft = gg_format(arena, "%s/.gradgate-%d.part", folder, (int)gettid());
    unlink(draft);
    gg_status status = fill(fopen(draft, "wxe"), path, write, context);
    if (status == GG_OK && rename(draft, path) != 0)
        status = refused(GG_SYSTEM, path, "written");
    if (status != GG_OK)
        unlink(draft);
    return status;
}

gg_status gg_file_stream(const char *path, gg_status (*write)(FILE *, const void *context),
                         const void *context) {
    gg_arena arena = {0};
    gg_status status = stream_in(&arena, path, write, context);
    gg_arena_free(&arena);
    return status;
}

static gg_status write_bytes(FILE *file, const void *context) {
    const gg_bytes *bytes = context;
    fwrite(bytes->data, 1, bytes->size, file);
    return GG_OK;
}

gg_status gg_file_write(const char *path, const void *data, size_t size) {
    return gg_file_stream(path, write_bytes, &(gg_bytes){data, size});
}

gg_status gg_folder_create(const char *path) {
    if (gg_is_folder(path))
        return GG_OK;
    gg_arena arena = {0};
    const char *parent = gg_path_folder(&arena, path);
    gg_status status = gg_equal(parent, path) ? GG_OK : gg_folder_create(parent);
    gg_arena_free(&arena);
    if (status == GG_OK && mkdir(path, 0777) != 0 && !(errno == EEXIST && gg_is_folder(path)))
        return refused(GG_SYSTEM, path, "created");
    return status;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void remove_folder(void *path) {
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    rmdir(path);
}

gg_status gg_folder_borrow(gg_arena *arena, const char **path) {
    char *made =
        gg_format(arena, "%s/gradgate-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(made))
        return refused(GG_SYSTEM, made, "written");
    gg_arena_defer(arena, remove_folder, made);
    *path = made;
    return GG_OK;
}

gg_status gg_folder_list(gg_arena *arena, const char *path, gg_strings *names) {
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, by_bytes);
    if (count < 0)
        return refused(GG_INVALID, path, "read");
    *names = (gg_strings){0};
    for (int i = 0; i < count; i++) {
        gg_strings_add(arena, names, gg_format(arena, "%s", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return GG_OK;
}

bool gg_is_file(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

bool gg_is_folder(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

const char *gg_path_join(gg_arena *arena, const char *folder, const char *path) {
    if (path[0] == '/' || gg_equal(folder, "."))
        return path;
    return gg_format(arena, "%s%s%s", folder, gg_ends_with(folder, "/") ? "" : "/", path);
}

const char *gg_path_folder(gg_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : gg_format(arena, "%.*s", (int)(slash - path), path);
}

const char *gg_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *gg_path_real(gg_arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? gg_format(arena, "%s", real) : path;
}

bool gg_path_inside(const char *folder, const char *path) {
    return gg_starts_with(path, folder) &&
           (gg_ends_with(folder, "/") || path[strlen(folder)] == '/');
}
