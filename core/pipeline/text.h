/// Parses and prints pipelines in the syntax of `opt -passes`.
#pragma once

#include "base/result.h"
#include "model/pass_tree.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

/// One pass or adaptor in pipeline text, with its <parameters> and its (nested list).
struct PipelineElement {
    std::string name;
    std::string parameters;
    bool hasList = false;
    std::vector<PipelineElement> list;
    std::size_t column = 0; ///< From 1.
};

constexpr int maximumNesting = 64;

/// Parses the text, checking only the syntax. Unlike `opt`, it allows white space between elements.
[[nodiscard]] Result<std::vector<PipelineElement>> parsePipeline(std::string_view text);

/// Prints text for `opt`. An instcombine that does not mention the fixpoint check gets no-verify-fixpoint.
[[nodiscard]] std::string printPipeline(const std::string &name, const std::string &parameters);
[[nodiscard]] std::string printPipeline(const std::vector<PipelineElement> &elements);

/// Prints the enabled passes as text that `opt` accepts.
[[nodiscard]] std::string printPipeline(const std::vector<PassNode> &passes);

/// Returns the name for a pass's steps. It has parameters only if they identify the pass, as in require<aa>.
[[nodiscard]] std::string stepName(const std::string &name, const std::string &parameters);

/// Returns the name of a level's no-op pass, for places where `opt` rejects an empty list.
[[nodiscard]] std::string noOp(Level level);

[[nodiscard]] const char *nameOf(Level level);

/// Returns true if `opt` accepts a nested list for the container. The two "extra-" ones have built-in lists.
[[nodiscard]] bool takesList(const PassNode &container);

/// Returns the level of the first preset in the text, "O0" to "Oz", or "O2" if there is none.
[[nodiscard]] std::string optimisationLevel(const std::string &text);

} // namespace irscope
