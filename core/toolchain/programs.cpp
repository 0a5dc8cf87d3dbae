#include "toolchain/programs.h"

#include "base/text.h"

#include <filesystem>
#include <unistd.h>

namespace irscope {

bool isOnPath(const char *program) {
    const char *path = getenv("PATH");
    for (std::string_view rest = path ? path : ""; !rest.empty();)
        if (const std::filesystem::path folder = takeThrough(rest, ':');
            folder.is_absolute() && access((folder / program).c_str(), X_OK) == 0)
            return true;
    return false;
}

} // namespace irscope
