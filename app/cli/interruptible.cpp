#include "interruptible.h"

#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <sys/eventfd.h>

namespace irscope::cli {
namespace {

constexpr std::array handled = {SIGINT, SIGTERM, SIGHUP};
int bell = -1;
volatile std::sig_atomic_t received = SIGINT;

void ring(int signal) {
    received = signal;
    eventfd_write(bell, 1); // NOLINT(bugprone-signal-handler): it is one write()
}

/// One that is ignored, as under nohup, stays so.
void handleWith(void (*handler)(int)) {
    for (const int signal : handled)
        if (std::signal(signal, handler) == SIG_IGN)
            std::signal(signal, SIG_IGN);
}

} // namespace

Interrupts::Interrupts(std::function<void()> handle) {
    if (bell < 0)
        bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    notifier_.setSocket(bell);
    notifier_.setEnabled(true);
    QObject::connect(&notifier_, &QSocketNotifier::activated, [handle = std::move(handle)] {
        if (eventfd_t count = 0; eventfd_read(bell, &count) == 0)
            handle();
    });
    handleWith(ring);
}

Interrupts::~Interrupts() {
    handleWith(SIG_DFL);
}

void Interrupts::reraise() {
    std::cout.flush();
    handleWith(SIG_DFL);
    std::raise(received);
    std::_Exit(EXIT_FAILURE);
}

} // namespace irscope::cli
