/// Pipelines to and from `opt -passes` text.
#pragma once

#include "base/result.h"
#include "model/pass_tree.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

/// One name in pipeline text, with what follows it in brackets.
struct PipelineElement {
    std::string name;
    std::string parameters;
    bool hasList = false;
    std::vector<PipelineElement> list;
    std::size_t column = 0; ///< From 1.
};

constexpr int maximumNesting = 64;

/// Checks the syntax only. White space between elements is allowed, though `opt` takes none.
[[nodiscard]] Result<std::vector<PipelineElement>> parsePipeline(std::string_view text);

/// Text for `opt`. An instcombine that does not mention the fixpoint check gets no-verify-fixpoint.
[[nodiscard]] std::string printPipeline(const std::string &name, const std::string &parameters);
[[nodiscard]] std::string printPipeline(const std::vector<PipelineElement> &elements);

/// The ticked passes, as text that `opt` takes.
[[nodiscard]] std::string printPipeline(const std::vector<PassNode> &passes);

/// What a pass's steps are called: its name, with parameters only where they say which pass it is.
[[nodiscard]] std::string stepName(const std::string &name, const std::string &parameters);

/// The pass that does nothing at a level, for where `opt` wants a list that is not empty.
[[nodiscard]] std::string noOp(Level level);

[[nodiscard]] const char *nameOf(Level level);

/// Whether `opt` takes a container's children in brackets after its name. Two have theirs built in.
[[nodiscard]] bool takesList(const PassNode &container);

/// "O0" to "Oz": the level of the first preset in the text, or "O2" if there is none.
[[nodiscard]] std::string optimisationLevel(const std::string &text);

} // namespace irscope
