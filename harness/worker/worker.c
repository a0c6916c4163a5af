// The life of a worker process, from the harness's side.
#include "harness/worker/worker.h"

#include "core/codec.h"
#include "harness/worker/home.h"
#include "harness/worker/roster.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// What a worker prints goes to standard error, up to this much.
enum { MOST_OUTPUT = 1 << 16, POLL_MILLISECONDS = 100 };
static const double seconds_to_start = 120, seconds_to_stop = 2;

double gg_seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// False once there is nothing to read for now.
static bool relay_output(gg_worker *worker) {
    char text[sizeof worker->last_output - 1];
    ssize_t got = worker->output < 0 ? -1 : read(worker->output, text, sizeof text);
    if (got == 0) {
        close(worker->output);
        worker->output = -1;
    }
    if (got <= 0)
        return false;
    size_t size = (size_t)got, had = strlen(worker->last_output),
           kept = MIN(had, sizeof text - size);
    if (worker->output_seen < MOST_OUTPUT && write(STDERR_FILENO, text, size) < 0)
        worker->output_seen = MOST_OUTPUT;
    worker->output_seen += size;
    memmove(worker->last_output, worker->last_output + had - kept, kept);
    memcpy(worker->last_output + kept, text, size);
    worker->last_output[kept + size] = '\0';
    return true;
}

// It stays a zombie, so that its process group keeps its number until that has been killed.
static bool has_ended(const gg_worker *worker) {
    siginfo_t about = {0};
    return !worker->is_rank &&
           (waitid(P_PID, (id_t)worker->process, &about, WEXITED | WNOHANG | WNOWAIT) != 0 ||
            about.si_pid);
}

static int end_process(gg_worker *worker, double patience) {
    for (double end = gg_seconds_now() + patience; !has_ended(worker) && gg_seconds_now() < end;)
        if (!relay_output(worker))
            usleep(200);
    kill(-worker->process, SIGKILL);
    gg_roster_remove(worker->process);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(worker->process, &status, 0));
    return status;
}

// Ends the worker and all that it started, and gives its wait status.
static int reap(gg_worker *worker, double patience) {
    shutdown(worker->channel.socket, SHUT_RDWR);
    int status = worker->is_rank ? 0 : end_process(worker, patience);
    for (int i = 0; i < 64 && relay_output(worker); i++)
        continue;
    if (worker->output >= 0)
        close(worker->output);
    gg_channel_close(&worker->channel);
    worker->process = 0;
    return status;
}

void gg_worker_stop(gg_worker *worker) {
    if (worker->process)
        reap(worker, seconds_to_stop);
}

static gg_status report_crash(gg_worker *worker) {
    int status = reap(worker, seconds_to_stop);
    const char *said = worker->last_output, *lead = said[0] ? "; its last output:\n" : "";
    if (worker->is_rank)
        return GG_FAIL(GG_CRASHED, "a rank died");
    if (WIFSIGNALED(status))
        return GG_FAIL(GG_CRASHED, "the backend was killed by signal %d (%s)%s%s", WTERMSIG(status),
                       strsignal(WTERMSIG(status)), lead, said);
    return GG_FAIL(GG_CRASHED, "the backend exited with status %d%s%s", WEXITSTATUS(status), lead,
                   said);
}

static gg_status await_reply(gg_worker *worker) {
    for (double before = gg_seconds_now();;) {
        struct pollfd watched[] = {{worker->channel.socket, POLLIN, 0},
                                   {worker->output, POLLIN, 0}};
        poll(watched, GG_COUNT(watched), POLL_MILLISECONDS);
        double now = gg_seconds_now();
        worker->seconds_left -= now - before;
        before = now;
        if (watched[1].revents)
            relay_output(worker);
        if (watched[0].revents)
            return gg_channel_receive(&worker->channel) ? GG_OK : report_crash(worker);
        if (has_ended(worker))
            return report_crash(worker);
        if (worker->seconds_left <= 0) {
            reap(worker, 0);
            return GG_FAIL(GG_TIMED_OUT, "the backend ran out of time; --timeout gives it more");
        }
    }
}

gg_status gg_worker_send(gg_worker *worker) {
    gg_channel *channel = &worker->channel;
    if (channel->broken)
        return GG_FAIL(GG_SYSTEM, "there is no shared memory for the backend's inputs");
    return gg_channel_send(channel) ? GG_OK : report_crash(worker);
}

gg_status gg_worker_receive(gg_worker *worker) {
    gg_channel *channel = &worker->channel;
    GG_TRY(await_reply(worker));
    int64_t status = gg_channel_get(channel);
    size_t size;
    const char *text = gg_channel_get_bytes(channel, &size);
    if (channel->broken || status < GG_OK || status > GG_MISBEHAVED)
        return GG_FAIL(GG_MISBEHAVED, "the worker's reply is damaged");
    return status == GG_OK ? GG_OK
                           : GG_FAIL((gg_status)status, "%.*s", (int)MIN(size, 1 << 14), text);
}

gg_status gg_worker_exchange(gg_worker *worker) {
    GG_TRY(gg_worker_send(worker));
    return gg_worker_receive(worker);
}

// Above the numbers that the child's own descriptors take, so that no dup2 undoes another.
static int raised(int descriptor) {
    int higher = fcntl(descriptor, F_DUPFD_CLOEXEC, GG_CHANNEL_MEMORY + 1);
    close(descriptor);
    return higher;
}

static int create_memory(void) {
    int memory = raised(memfd_create("gradgate", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (memory < 0 || fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
        return memory;
    close(memory);
    return -1;
}

static gg_status spawn(gg_worker *worker) {
    int sockets[2] = {-1, -1}, pipe_ends[2] = {-1, -1};
    int memory = create_memory();
    int failed = memory < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) ||
                         pipe2(pipe_ends, O_CLOEXEC)
                     ? errno
                     : 0;
    int theirs = raised(sockets[1]), output = raised(pipe_ends[1]);
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, theirs, GG_CHANNEL_SOCKET);
    posix_spawn_file_actions_adddup2(&files, memory, GG_CHANNEL_MEMORY);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (!failed)
        failed = posix_spawn(&worker->process, gg_program_path(), &files, &attributes,
                             (char *[]){"gradgate", "--worker", NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(theirs);
    close(output);
    worker->channel = (gg_channel){.socket = sockets[0], .memory = memory};
    worker->output = pipe_ends[0];
    worker->output_seen = 0;
    fcntl(worker->output, F_SETFL, O_NONBLOCK);
    if (!failed) {
        gg_roster_add(worker->process);
        return GG_OK;
    }
    worker->process = 0;
    close(worker->output);
    gg_channel_close(&worker->channel);
    return GG_FAIL(GG_SYSTEM, "a worker could not be started: %s", strerror(failed));
}

static gg_strings get_listing(gg_arena *arena, gg_channel *channel) {
    gg_strings lines = {0};
    for (const char *line; (line = gg_channel_get_text(channel, arena))[0];)
        gg_strings_add(arena, &lines, line);
    return lines;
}

static gg_status open_plugin(gg_arena *arena, gg_worker *worker, gg_backend_spec *spec) {
    gg_channel *channel = &worker->channel;
    if (!worker->is_rank)
        GG_TRY(spawn(worker));
    GG_TRY(gg_worker_begin(worker, GG_REQUEST_OPEN));
    gg_channel_put_text(channel, spec->path);
    gg_channel_put(channel, spec->threads);
    gg_channel_put(channel, spec->keys.count);
    for (int i = 0; i < spec->keys.count; i++) {
        gg_channel_put_text(channel, spec->keys.items[i]);
        gg_channel_put_text(channel, spec->values.items[i]);
    }
    GG_TRY(gg_worker_exchange(worker));
    spec->name = gg_channel_get_text(channel, arena);
    spec->operators = get_listing(arena, channel);
    spec->faults = get_listing(arena, channel);
    int64_t status = gg_channel_get(channel);
    const char *problem = gg_channel_get_text(channel, arena);
    spec->version = gg_channel_get_text(channel, arena);
    spec->device = gg_channel_get_text(channel, arena);
    spec->graph_level = gg_channel_get(channel);
    spec->needs_alignment = gg_channel_get(channel);
    return status == GG_OK
               ? GG_OK
               : GG_FAIL(status == GG_UNSUPPORTED ? GG_UNSUPPORTED : GG_INVALID, "%s", problem);
}

// Starting is not charged to a case.
static gg_status start(gg_arena *arena, gg_worker *worker, gg_backend_spec *spec, double seconds) {
    double seconds_left = worker->seconds_left;
    worker->seconds_left = seconds;
    gg_status status = open_plugin(arena, worker, spec);
    worker->seconds_left = seconds_left;
    if (status != GG_OK)
        gg_worker_stop(worker);
    return status;
}

void gg_backend_probe(gg_arena *arena, gg_backend_spec *spec, double seconds, gg_worker *worker) {
    *worker = (gg_worker){.spec = spec};
    spec->status = spec->path ? start(arena, worker, spec, MAX(seconds, seconds_to_start)) : GG_OK;
    spec->problem = spec->status == GG_OK ? "" : gg_format(arena, "%s", gg_error_message());
}

gg_status gg_worker_start(gg_worker *worker) {
    gg_arena arena = {0};
    gg_backend_spec again = *worker->spec;
    gg_status status = start(&arena, worker, &again, seconds_to_start);
    gg_arena_free(&arena);
    return status == GG_OK
               ? GG_OK
               : GG_FAIL(GG_CRASHED, "the backend could not be started: %s", gg_error_message());
}

gg_status gg_worker_adopt(gg_worker *worker, pid_t launcher, int socket) {
    worker->is_rank = true;
    worker->process = launcher;
    worker->output = -1;
    worker->channel = (gg_channel){.socket = socket, .memory = create_memory()};
    if (!gg_channel_share_memory(&worker->channel))
        return GG_FAIL(GG_SYSTEM, "a rank could not be given shared memory: %s", strerror(errno));
    return GG_OK;
}

gg_status gg_worker_begin(gg_worker *worker, gg_request request) {
    if (!worker->process)
        GG_TRY(worker->is_rank ? GG_FAIL(GG_CRASHED, "a rank died") : gg_worker_start(worker));
    worker->last_output[0] = '\0';
    gg_channel_begin(&worker->channel);
    gg_channel_put(&worker->channel, request);
    return GG_OK;
}

void gg_worker_put_tensor(gg_worker *worker, const gg_tensor *tensor) {
    gg_channel *channel = &worker->channel;
    gg_channel_put_shape(channel, tensor ? tensor->type : GG_NO_TYPE,
                         tensor ? &tensor->shape : &GG_SCALAR_SHAPE);
    void *room =
        tensor ? gg_channel_reserve(channel, (size_t)(tensor->count * gg_dtype_bytes(tensor->type)))
               : NULL;
    if (room)
        gg_tensor_pack(tensor, room);
}

gg_status gg_worker_get_result(gg_worker *worker, gg_arena *arena, gg_tensor **tensor,
                               const char **fault) {
    gg_channel *channel = &worker->channel;
    gg_dtype type;
    gg_shape shape;
    size_t size = 0;
    gg_channel_get_shape(channel, &type, &shape);
    const void *bytes = type ? gg_channel_get_bytes(channel, &size) : NULL;
    *fault = type ? gg_channel_get_text(channel, arena) : "";
    *tensor = NULL;
    if (channel->broken || size != (size_t)(gg_shape_count(&shape) * gg_dtype_bytes(type)))
        return GG_FAIL(GG_MISBEHAVED, "the worker's reply is damaged");
    if (!type)
        return GG_OK;
    GG_TRY(gg_tensor_create_in(arena, type, &shape, tensor));
    gg_tensor_unpack(*tensor, bytes);
    return GG_OK;
}
