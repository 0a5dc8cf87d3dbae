/// The `--generate` option, which prints a program's man page or shell completion from its CLI11 options.
#pragma once

namespace CLI {
class App;
}

namespace irscope::manual {

/// Adds `--generate man|bash|zsh|fish`. It describes the options that `program` has by the time it parses.
void addGenerateOption(CLI::App &program);

} // namespace irscope::manual
