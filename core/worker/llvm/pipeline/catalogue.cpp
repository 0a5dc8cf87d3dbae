#include "worker/llvm/pipeline/catalogue.h"

#include "passes/registry.h"
#include "pipeline/explanations.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <optional>

namespace irscope {
namespace {

/// Returns the level of a section's passes; nothing for the sections on analyses and machine passes.
std::optional<Level> levelOfSection(llvm::StringRef title) {
    if (!title.contains(" passes"))
        return std::nullopt;
    for (const auto &[word, level] : {std::pair("Module", Level::Module), std::pair("CGSCC", Level::Scc),
                                      std::pair("Function", Level::Function), std::pair("Loop", Level::Loop)})
        if (title.starts_with(word))
            return level;
    return std::nullopt;
}

} // namespace

std::vector<CataloguedPass> catalogueFrom(std::string_view passNames) {
    std::vector<CataloguedPass> passes;
    llvm::StringRef section;
    for (const llvm::StringRef line : llvm::split(passNames, '\n')) {
        if (!line.starts_with(" ")) {
            section = line;
        } else if (const std::optional<Level> level = levelOfSection(section)) {
            CataloguedPass pass{.name = line.trim().str(), .level = *level};
            if (section.contains("with params")) {
                // The name itself can have brackets, as print<memoryssa><no-ensure-optimized-uses> has.
                const std::size_t open = pass.name.find('<', pass.name.starts_with("print<") ? 6 : 0);
                pass.parameters = pass.name.substr(open + 1, pass.name.size() - open - 2);
                pass.name.resize(open);
            }
            if (!isAlias(pass.name) && pass.name != "function")
                passes.push_back(std::move(pass));
        }
    }
    for (const PassInfo &own : registeredPasses())
        passes.push_back({std::string(own.name), std::string(own.parameters),
                          own.onModule ? Level::Module : Level::Function});
    for (CataloguedPass &pass : passes)
        pass.summary = explain(pass.name);
    std::ranges::sort(passes, {}, [](const CataloguedPass &pass) { return std::tie(pass.name, pass.level); });
    return passes;
}

bool isAlias(std::string_view name) {
    return name == "default" || name == "lto" || name == "thinlto" || name.ends_with("lto-pre-link") ||
           name.starts_with("inliner-wrapper") || name == "inliner-ml-advisor-release" ||
           name == "scc-oz-module-inliner" || name.starts_with("extra-");
}

} // namespace irscope
