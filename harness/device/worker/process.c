// The life of a worker process, from the harness's side.
#include "harness/device/link.h"

#include "core/base/machine.h"
#include "harness/device/home.h"
#include "harness/device/worker/live_workers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// What a worker prints goes to standard error, up to this much.
enum { MOST_OUTPUT = 1 << 16, POLL_MILLISECONDS = 100 };

// What it printed during one request. The cause of a crash may be at either end: a panic of Rust's
// starts with it, and a traceback of Python's ends with it.
typedef struct {
    char head[1024], tail[1024];
    size_t size;
} printed;

typedef struct {
    gg_link link;
    pid_t process; // 0 for a rank, which ranks.c looks after
    int output;
    size_t output_seen;
    printed last_output;
} worker_link;

// Past the head, the tail is a ring.
static void remember(printed *kept, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++, kept->size++)
        if (kept->size < sizeof kept->head)
            kept->head[kept->size] = text[i];
        else
            kept->tail[(kept->size - sizeof kept->head) % sizeof kept->tail] = text[i];
}

static const char *recall(gg_arena *arena, const printed *kept) {
    size_t head = MIN(kept->size, sizeof kept->head), rest = kept->size - head;
    if (rest <= sizeof kept->tail)
        return gg_format(arena, "%.*s%.*s", (int)head, kept->head, (int)rest, kept->tail);
    size_t oldest = rest % sizeof kept->tail;
    return gg_format(arena, "%.*s\n[%zu bytes are left out]\n%.*s%.*s", (int)head, kept->head,
                     rest - sizeof kept->tail, (int)(sizeof kept->tail - oldest),
                     kept->tail + oldest, (int)oldest, kept->tail);
}

// False once there is nothing to read for now.
static bool relay_output(worker_link *worker) {
    char text[1024];
    ssize_t got = worker->output < 0 ? -1 : read(worker->output, text, sizeof text);
    if (got == 0) {
        close(worker->output);
        worker->output = -1;
    }
    if (got <= 0)
        return false;
    size_t size = (size_t)got;
    if (worker->output_seen < MOST_OUTPUT && write(STDERR_FILENO, text, size) < 0)
        worker->output_seen = MOST_OUTPUT;
    worker->output_seen += size;
    remember(&worker->last_output, text, size);
    return true;
}

// It stays a zombie, so that its process group keeps its number until that has been killed.
static bool has_ended(const worker_link *worker) {
    siginfo_t about = {0};
    return worker->process &&
           (waitid(P_PID, (id_t)worker->process, &about, WEXITED | WNOHANG | WNOWAIT) != 0 ||
            about.si_pid);
}

static int end_process(worker_link *worker, double patience) {
    for (double end = gg_seconds_now() + patience; !has_ended(worker) && gg_seconds_now() < end;)
        if (!relay_output(worker))
            usleep(200);
    kill(-worker->process, SIGKILL);
    gg_live_workers_remove(worker->process);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(worker->process, &status, 0));
    return status;
}

// Ends the worker and all that it started, and gives its wait status.
static int reap(gg_device *device, double patience) {
    worker_link *worker = (worker_link *)device->link;
    shutdown(worker->link.channel.socket, SHUT_RDWR);
    int status = worker->process ? end_process(worker, patience) : 0;
    for (int i = 0; i < 64 && relay_output(worker); i++)
        continue;
    if (worker->output >= 0)
        close(worker->output);
    gg_channel_close(&worker->link.channel);
    device->link = NULL;
    return status;
}

// A worker that has a long --timeout may also be slow to end, as under compute-sanitizer.
static double seconds_to_stop(const gg_device *device) {
    return MAX(2, device->seconds_left / 100);
}

static const char *ending_text(gg_arena *arena, int status) {
    return WIFSIGNALED(status) ? gg_format(arena, "was killed by signal %d (%s)", WTERMSIG(status),
                                           strsignal(WTERMSIG(status)))
                               : gg_format(arena, "exited with status %d", WEXITSTATUS(status));
}

// SIGKILL is that of a worker which took too long.
static void close_link(gg_device *device) {
    gg_link *link = device->link;
    int status = reap(device, seconds_to_stop(device));
    free(link);
    gg_arena arena = {0};
    if (status && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL))
        snprintf(device->bad_end, sizeof device->bad_end, "%s", ending_text(&arena, status));
    gg_arena_free(&arena);
}

// Ends a worker that has hung up, and fails with how it died and its last output.
static gg_status crashed(gg_device *device) {
    worker_link *worker = (worker_link *)device->link;
    int status = reap(device, seconds_to_stop(device));
    gg_arena arena = {0};
    const char *said = recall(&arena, &worker->last_output);
    const char *lead = said[0] ? "; its last output:\n" : "";
    if (!worker->process)
        gg_error_set("a rank died");
    else
        gg_error_set("the backend %s%s%s", ending_text(&arena, status), lead, said);
    gg_arena_free(&arena);
    free(worker);
    return GG_CRASHED;
}

static gg_status send_request(gg_device *device) {
    ((worker_link *)device->link)->last_output.size = 0;
    return gg_channel_send(&device->link->channel) ? GG_OK : crashed(device);
}

// It charges the time. A worker that dies or runs out of it is ended.
static gg_status await_reply(gg_device *device) {
    worker_link *worker = (worker_link *)device->link;
    gg_channel *channel = &worker->link.channel;
    gg_channel_linger(channel);
    for (double before = gg_seconds_now();;) {
        struct pollfd watched[] = {{.fd = channel->socket, .events = POLLIN},
                                   {.fd = worker->output, .events = POLLIN}};
        poll(watched, GG_COUNT(watched), POLL_MILLISECONDS);
        double now = gg_seconds_now();
        device->seconds_left -= now - before;
        before = now;
        if (watched[1].revents)
            relay_output(worker);
        if (watched[0].revents)
            return gg_channel_receive(channel) ? GG_OK : crashed(device);
        if (has_ended(worker))
            return crashed(device);
        if (device->seconds_left <= 0) {
            reap(device, 0);
            free(worker);
            return GG_FAIL(GG_TIMED_OUT, "the backend ran out of time; --timeout gives it more");
        }
    }
}

// Above the numbers that the child's own descriptors take, so that no dup2 undoes another.
static int raised(int descriptor) {
    int higher = fcntl(descriptor, F_DUPFD_CLOEXEC, GG_CHANNEL_MEMORY + 1);
    close(descriptor);
    return higher;
}

// Gives 0, or the number of the error.
static int spawn(worker_link *worker) {
    int sockets[2] = {-1, -1}, pipe_ends[2] = {-1, -1};
    int failed = worker->link.channel.memory < 0 ||
                         socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) ||
                         pipe2(pipe_ends, O_CLOEXEC)
                     ? errno
                     : 0;
    int theirs = raised(sockets[1]), output = raised(pipe_ends[1]);
    int memory = worker->link.channel.memory = raised(worker->link.channel.memory);
    worker->link.channel.socket = sockets[0];
    worker->output = pipe_ends[0];
    fcntl(worker->output, F_SETFL, O_NONBLOCK);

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
    return failed;
}

static gg_status create_link(gg_device *device, int socket) {
    worker_link *worker = calloc(1, sizeof *worker);
    if (!worker)
        return GG_FAIL(GG_SYSTEM, "out of memory");
    worker->link = (gg_link){.channel = {.socket = socket, .memory = gg_channel_create_memory()},
                             .send = send_request,
                             .await = await_reply,
                             .close = close_link};
    worker->output = -1;
    device->link = &worker->link;
    return GG_OK;
}

gg_status gg_link_worker(gg_device *device) {
    GG_TRY(create_link(device, -1));
    worker_link *worker = (worker_link *)device->link;
    int failed = spawn(worker);
    if (!failed) {
        gg_live_workers_add(worker->process);
        return GG_OK;
    }
    worker->process = 0;
    close_link(device);
    return GG_FAIL(GG_SYSTEM, "a worker could not be started: %s", strerror(failed));
}

gg_status gg_link_rank(gg_device *device, int socket) {
    device->is_rank = true;
    GG_TRY(create_link(device, socket));
    if (!gg_channel_share_memory(&device->link->channel))
        return GG_FAIL(GG_SYSTEM, "a rank could not be given shared memory: %s", strerror(errno));
    return GG_OK;
}
