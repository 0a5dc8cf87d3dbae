#include "document/module_cache.h"

#include "document/format/includes.h"
#include "protocol/settings_table.h"
#include "toolchain/commands/compiler_flags.h"
#include "toolchain/compiler_command.h"

#include <QRegularExpression>

namespace irscope {
namespace {

bool differsApartFromLevel(const Input &input, const Settings &a, const Settings &b) {
    // The target "native" adds no flag to the compiler's command.
    const bool isSameTarget = input.language() == Language::Llvm && !a.target.isGpu() && !b.target.isGpu() &&
                              requestedTriple(input, a) == requestedTriple(input, b);
    bool differs = a.shaders != b.shaders;
    forEachPlainSetting([&](const auto &setting) {
        if (setting.affectsCompiling && !(isSameTarget && setting.is(&Settings::target)))
            differs |= setting.in(a) != setting.in(b);
    });
    return differs;
}

bool hasSameLevel(const Input &input, const Settings &compiledWith, const Settings &wanted) {
    if (input.language() != Language::Llvm || compiledWith.pipeline.source == wanted.pipeline.source)
        return true;
    const auto levelOf = [kind = Input{.format = input.format}](const Settings &settings) {
        return levelOfCommand(kind, {.command = compilerCommand(kind, settings)});
    };
    // opt's passes can run on either module. The compiler's pipeline needs one that was compiled for it.
    return levelOf(compiledWith) == levelOf(wanted) &&
           (usesCompilersPipeline(input, compiledWith) || !usesCompilersPipeline(input, wanted));
}

bool needsOtherFiles(const Input &input, const Settings &settings) {
    static const QRegularExpression readsInRust(R"(\bmod\s+\w+\s*;|\b(include(_str|_bytes)?|env)!)");
    if (input.format == Input::Format::Rust)
        return QString::fromStdString(input.bytes).contains(readsInRust) ||
               std::ranges::any_of(settings.command,
                                   [](const std::string &word) { return word.starts_with("--extern"); });
    return input.format == Input::Format::Command || !ownIncludes(input.bytes).empty() ||
           std::ranges::any_of(classifyFlags(settings.command), [](const CompilerFlag &flag) {
               return flag.kind == CompilerFlag::Kind::Folder || flag.kind == CompilerFlag::Kind::File;
           });
}

} // namespace

bool moduleFits(const Input &input, const Settings &compiledWith, const Settings &wanted) {
    return (!hasCompiledModule(input, compiledWith) && !hasCompiledModule(input, wanted)) ||
           (!differsApartFromLevel(input, compiledWith, wanted) && hasSameLevel(input, compiledWith, wanted));
}

bool savedModuleFits(const Input &input, const Settings &compiledWith, const Settings &wanted) {
    return moduleFits(input, compiledWith, wanted) ||
           (input.path.empty() && !differsApartFromLevel(input, compiledWith, wanted) &&
            needsOtherFiles(input, compiledWith));
}

std::optional<std::string> savedModuleWarning(const Input &input, const Settings &compiledWith,
                                              const Settings &wanted) {
    if (input.compiled.empty() || !usesCompilersPipeline(input, wanted) ||
        moduleFits(input, compiledWith, wanted))
        return std::nullopt;
    return "the document's source needs files that it does not hold, so " + wanted.pipeline.source +
           " runs on the saved module. The compiler's own result at this level may differ.";
}

} // namespace irscope
