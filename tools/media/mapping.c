#include "media/mapping.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_MAPPINGS = 1024,
    NO_FILE = -1,
    FAULT_SPAN = 64 << 10, /* Linux maps this much of its cache at one fault */
};

/* The signal handler reads these, so there are no locks. */
typedef struct Mapping {
    atomic_bool taken;
    _Atomic(uint8_t *) start; /* NULL until the rest is set */
    atomic_size_t size;
    atomic_int fd;
    _Atomic uint64_t end; /* in the file */
} Mapping;

static Mapping mappings[MAX_MAPPINGS];
static atomic_bool allowed;
static atomic_int lost_from = NO_FILE;

static void on_lost_page(int number, siginfo_t *info, void *context)
{
    (void)context;
    const int saved = errno;
    for (Mapping *m = mappings; m < mappings + MAX_MAPPINGS && info->si_code > 0; m++) {
        uint8_t *start = m->start;
        const size_t size = m->size;
        if (!start || (uintptr_t)info->si_addr - (uintptr_t)start >= size || start != m->start)
            continue;
        lost_from = m->fd;
        if (mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == start) {
            errno = saved;
            return;
        }
    }
    signal(number, SIG_DFL);
    raise(number);
}

void vmaf_mapping_allow(void)
{
    const struct sigaction action = {.sa_sigaction = on_lost_page, .sa_flags = SA_SIGINFO};
    sigset_t bus; /* a parent may have blocked it, and a fault would then bypass the handler */
    sigemptyset(&bus);
    sigaddset(&bus, SIGBUS);
    allowed = !sigaction(SIGBUS, &action, NULL) && !pthread_sigmask(SIG_UNBLOCK, &bus, NULL);
}

static Mapping *take_mapping(void)
{
    for (Mapping *m = mappings; m < mappings + MAX_MAPPINGS; m++) {
        if (!atomic_exchange(&m->taken, true))
            return m;
    }
    return NULL;
}

static bool is_shorter(int fd, uint64_t size)
{
    struct stat status;
    return fstat(fd, &status) || (uint64_t)status.st_size < size;
}

/* Waits for the storage here, in order, rather than on the workers. MADV_POPULATE_READ would take
 * the same faults, and then visit every page as well. */
static void fetch(const volatile uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i += FAULT_SPAN)
        (void)bytes[i];
}

void *vmaf_mapping_open(const VmafSource *source, size_t size, size_t urgent, const uint8_t **bytes)
{
    if (!allowed || !source->seekable || is_shorter(source->fd, source->position + size))
        return NULL;
    Mapping *m = take_mapping();
    if (!m)
        return NULL;
    const size_t lead = source->position % (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *start = mmap(NULL, lead + size, PROT_READ, MAP_SHARED, source->fd,
                          (off_t)(source->position - lead));
    if (start == MAP_FAILED) {
        m->taken = false;
        return NULL;
    }
    m->size = lead + size;
    m->fd = source->fd;
    m->end = source->position + size;
    m->start = start;
    *bytes = start + lead;
    fetch(*bytes, urgent);
    return m;
}

/* What a cut takes from the file's new last page reads as zeros, with no signal. */
static void notice_cut(const Mapping *m)
{
    if (is_shorter(m->fd, m->end))
        lost_from = m->fd;
}

void vmaf_mapping_close(void *mapping)
{
    Mapping *m = mapping;
    notice_cut(m);
    munmap(atomic_exchange(&m->start, NULL), m->size);
    m->taken = false;
}

int vmaf_mapping_check(const VmafSource *source)
{
    for (const Mapping *m = mappings; m < mappings + MAX_MAPPINGS && allowed; m++) {
        if (m->start)
            notice_cut(m);
    }
    return lost_from == source->fd ? vmaf_source_fail_lost(source) : 0;
}
