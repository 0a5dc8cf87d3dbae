/// Sets up a run and its baseline in the same way for the window and for irscope-cli.
#pragma once

#include "document/format/saved.h"
#include "workspace/options.h"

namespace irscope {

constexpr const char *secondInputHelp =
    "Another file, with FILE as its baseline; both run no passes unless --passes is given";

constexpr const char *againstCompilerHelp =
    "Compare with a baseline that this compiler makes of the same source, with the same flags";

struct TwoFileOptions {
    RunOptions baseline;
    RunOptions run;
};

/// Returns the options for comparing the file `second` with the baseline `options.file`.
[[nodiscard]] Result<TwoFileOptions> optionsForTwoFiles(RunOptions options, const std::string &second);

/// Clears the pipeline of an empty input (git's missing side), which has no language. Returns true if so.
bool dropPassesIfEmpty(Document &document);

/// Returns a baseline that runs the whole pipeline `passes` on the input module of the document's run. For
/// source, a preset on its own means the compiler's level, for the front end too.
[[nodiscard]] SavedRun baselineWithPasses(const Document &document, const std::string &passes);

/// Returns a baseline in which another compiler runs the document's pipeline, as it was typed. Fails for an
/// input that no compiler reads.
[[nodiscard]] Result<SavedRun> baselineWithCompiler(const Document &document, const std::string &compiler);

} // namespace irscope
