/// Decides which functions the columns of the Result tab list, and at which steps.
#pragma once

#include "views/tabs/result/linked_code.h"
#include "workspace/selection.h"

namespace irscope {

struct ResultParts {
    /// The IR or machine IR at the selected step. For the whole run it is the optimised IR, or a shader's
    /// input.
    std::vector<CodePart> intermediate;
    /// The assembly or SPIR-V that the run has ended with so far.
    std::vector<CodePart> final;
};

/// Lists the selected function. In a small module, the final code and the whole run also have the user's
/// other functions, so that they can be read beside their source.
[[nodiscard]] ResultParts resultPartsOf(const Selection &selection, SourceMap &map, const Input &input);

/// Returns the place where a function's own code starts, if it has locations; in a file of remarks, that of
/// its first.
[[nodiscard]] std::optional<SourceLocation> startOf(const Trace &trace, SourceMap &map, ValueId function);

/// Returns which of the files is the input itself.
[[nodiscard]] std::optional<std::size_t> fileOfInput(const std::vector<SourceFile> &files,
                                                     const Input &input);

} // namespace irscope
