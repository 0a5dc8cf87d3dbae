/// Decides how source is run: inside its compiler, or by the front end and then opt's passes.
#pragma once

#include "worker/common/channel.h"
#include "worker/llvm/pipeline/optimiser.h"

namespace irscope {

/// Runs the request inside the compiler, and ends the run. If the worker must run the passes, it returns the
/// front end's module instead, with the function isolated if the settings ask for that.
[[nodiscard]] std::string compileSource(RunRequest &request, Channel &channel);

/// For a compiler's pipeline that the worker runs in its place: returns the passes that the compiler last
/// built, parsed from their text. Returns nothing for any other pipeline, or if opt cannot parse the text.
[[nodiscard]] std::optional<std::vector<BuiltPass>> compilersPassesFromText(const RunRequest &request,
                                                                            Optimiser &optimiser);

} // namespace irscope
