// The life of a worker process, from the harness's side.
#include "harness/worker/process.h"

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
static const double seconds_to_stop = 2;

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

gg_status gg_worker_crashed(gg_worker *worker) {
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

gg_status gg_worker_await(gg_worker *worker) {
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
            return gg_channel_receive(&worker->channel) ? GG_OK : gg_worker_crashed(worker);
        if (has_ended(worker))
            return gg_worker_crashed(worker);
        if (worker->seconds_left <= 0) {
            reap(worker, 0);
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

static int create_memory(void) {
    int memory = raised(memfd_create("gradgate", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (memory < 0 || fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
        return memory;
    close(memory);
    return -1;
}

gg_status gg_worker_spawn(gg_worker *worker) {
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

gg_status gg_worker_adopt(gg_worker *worker, pid_t launcher, int socket) {
    worker->is_rank = true;
    worker->process = launcher;
    worker->output = -1;
    worker->channel = (gg_channel){.socket = socket, .memory = create_memory()};
    if (!gg_channel_share_memory(&worker->channel))
        return GG_FAIL(GG_SYSTEM, "a rank could not be given shared memory: %s", strerror(errno));
    return GG_OK;
}
