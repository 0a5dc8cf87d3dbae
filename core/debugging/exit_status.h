/// The exit statuses with a fixed meaning for a test or a reproducer.
#pragma once

namespace irscope {

constexpr int statusOfTimeout = 124;       ///< From `timeout`.
constexpr int statusOfCannotTell = 125;    ///< From the user's test, as for `git bisect run`.
constexpr int statusOfCannotExecute = 126; ///< From the shell.
constexpr int statusOfNotFound = 127;      ///< From the shell or the dynamic loader.

} // namespace irscope
