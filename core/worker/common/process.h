/// Process control for the worker: exiting with its parent, and running a function in a forked child.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace irscope {

/// Makes the worker, and any compiler that it starts, die with the program that started it.
void tieToParent();

/// Ends this process as a child has ended, by its signal or with its exit status. `status` is from `waitpid`.
[[noreturn]] void exitLike(int status);

/// Runs `work` in a forked child, so that it changes no static variables here, and returns its result. If the
/// child crashes or exits instead, so does this process. Returns nothing if the fork fails.
[[nodiscard]] std::optional<std::string> inCopyOfProcess(const std::function<std::string()> &work);
/// Does the same, but also returns nothing if the child crashes or exits.
[[nodiscard]] std::optional<std::string> tryInCopyOfProcess(const std::function<std::string()> &work);

} // namespace irscope
