/// The option by which a program prints its own man page or shell completion, so that neither can go stale.
#pragma once

namespace CLI {
class App;
}

namespace irscope::manual {

/// Adds `--generate man|bash|zsh|fish`. It describes the options that `program` has by the time it parses.
void addGenerateOption(CLI::App &program);

} // namespace irscope::manual
