#include "worker/mlir/translation.h"

#include "base/text.h"
#include "worker/spirv/load.h"

namespace irscope::mlir {
namespace {

using log::mlir::ModuleRecorder;
using log::mlir::Unit;

std::vector<const Unit *> spirvModulesIn(const Unit &root) {
    std::vector<const Unit *> modules;
    ModuleRecorder::forEach(root, [&](const Unit &unit) {
        if (unit.operation == "spirv.module")
            modules.push_back(&unit);
    });
    return modules;
}

/// Returns the text of each spirv.module, with the module's aliases. mlir-translate takes one at a time.
void collectSpirvModules(const log::mlir::Piece &piece, const log::mlir::Dump &dump,
                         std::vector<std::string> &texts) {
    if (piece.name == "spirv.module")
        texts.push_back(dump.aliases + piece.text.str() + dump.trailer);
    else if (const std::optional<log::mlir::ModuleParts> parts = partsOfModule(piece))
        for (const log::mlir::Piece &member : parts->members)
            collectSpirvModules(member, dump, texts);
}

Result<std::string> runTranslator(const Words &flags, const std::string &text, const Program &program,
                                  const Settings &settings) {
    Words command = mlirTranslateCommand(settings);
    append(command, flags);
    Result<Printed> printed = program.run(program.callOf(std::move(command), text));
    if (!printed)
        return Failure{printed.failure().message + ". The package mlir-22-tools has it"};
    if (printed->succeeded)
        return std::move(printed->result);
    const std::string error = log::mlir::firstErrorIn(printed->messages);
    return Failure{error.substr(0, error.find('\n'))};
}

} // namespace

bool looksTranslatable(const Unit &root) {
    const auto isFunction = [](const auto &member) { return log::mlir::isFunction(member->operation); };
    return !spirvModulesIn(root).empty() ||
           (llvm::any_of(root.members, isFunction) && llvm::all_of(root.members, [&](const auto &member) {
                return !isFunction(member) || member->operation == "llvm.func";
            }));
}

Result<Translation> translate(ModuleRecorder &module, const std::string &text, const Program &program,
                              const Settings &settings) {
    const std::vector<const Unit *> modules = spirvModulesIn(module.root());
    Translation translation{
        .inheritedIds = ModuleRecorder::symbolsOf(modules.empty() ? module.root() : *modules.front())};
    if (modules.empty()) {
        Result<std::string> ir = runTranslator({"--mlir-to-llvmir"}, text, program, settings);
        if (!ir)
            return ir.failure();
        translation.llvmIr = std::move(*ir);
        return translation;
    }
    const log::mlir::Dump dump = log::mlir::dumpOf(text);
    std::vector<std::string> texts;
    collectSpirvModules(log::mlir::pieceOf(dump.code), dump, texts);
    for (const std::string &one : texts) {
        Result<std::string> bytes =
            runTranslator({"--serialize-spirv", "--no-implicit-module"}, one, program, settings);
        Result<spirv::Words> words = bytes ? spirv::load("its SPIR-V", std::move(*bytes)) : bytes.failure();
        if (!words)
            return words.failure();
        translation.spirvModules.push_back(std::move(*words));
    }
    if (texts.empty())
        return Failure{"its spirv.module stands inside a function"};
    return translation;
}

} // namespace irscope::mlir
