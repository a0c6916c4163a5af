// A library that mpirun is started with. Open MPI 4 and 5 listen on every interface, whichever they
// are told to use, and ranks on one machine need none. This keeps those sockets on the loopback.
#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// The C library declares the address as a union of its own, so the name is given to the linker.
__attribute__((visibility("default"))) int
bind_to_loopback(int socket, const struct sockaddr *address, socklen_t size) __asm__("bind");

int bind_to_loopback(int socket, const struct sockaddr *address, socklen_t size) {
    struct sockaddr_in four;
    struct sockaddr_in6 six;
    const void *chosen = address;
    if (size >= sizeof four && address->sa_family == AF_INET) {
        chosen = memcpy(&four, address, size = sizeof four);
        four.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    } else if (size >= sizeof six && address->sa_family == AF_INET6) {
        chosen = memcpy(&six, address, size = sizeof six);
        six.sin6_addr = in6addr_loopback;
    }
    if (syscall(SYS_bind, socket, chosen, size) == 0)
        return 0;
    // Without ::1, as in many containers, an IPv6 socket can still take 127.0.0.1.
    if (chosen != &six || errno != EADDRNOTAVAIL)
        return -1;
    six.sin6_addr = (struct in6_addr){.s6_addr = {[10] = 255, 255, 127, 0, 0, 1}};
    setsockopt(socket, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    return (int)syscall(SYS_bind, socket, &six, size);
}
