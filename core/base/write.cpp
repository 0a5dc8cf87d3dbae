#include "base/write.h"

#include <cerrno>
#include <csignal>
#include <unistd.h>

namespace irscope {

bool writeAll(int descriptor, std::string_view bytes) {
    // Unlike SIG_IGN, an empty handler is not inherited by the programs that this one starts.
    [[maybe_unused]] static const auto previous = std::signal(SIGXFSZ, [](int) {});
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (count >= 0)
            bytes.remove_prefix(count);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

} // namespace irscope
