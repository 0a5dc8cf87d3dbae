#include "interruptible.h"

#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <sys/eventfd.h>

namespace irscope::cli {
namespace {

constexpr std::array handled = {SIGINT, SIGTERM, SIGHUP};
int wakeFd = -1;
volatile std::sig_atomic_t received = SIGINT;

void onSignal(int signal) {
    received = signal;
    eventfd_write(wakeFd, 1); // NOLINT(bugprone-signal-handler): it is one write()
}

/// Installs `handler` for the handled signals. A signal that is ignored, as under nohup, stays ignored.
void handleWith(void (*handler)(int)) {
    for (const int signal : handled)
        if (std::signal(signal, handler) == SIG_IGN)
            std::signal(signal, SIG_IGN);
}

} // namespace

Interrupts::Interrupts(std::function<void()> handle) {
    if (wakeFd < 0)
        wakeFd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    notifier_.setSocket(wakeFd);
    notifier_.setEnabled(true);
    QObject::connect(&notifier_, &QSocketNotifier::activated, [handle = std::move(handle)] {
        if (eventfd_t count = 0; eventfd_read(wakeFd, &count) == 0)
            handle();
    });
    handleWith(onSignal);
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
