#include "worker/llvm/driver/load.h"

#include "worker/common/text_input.h"
#include "worker/llvm/driver/options.h"
#include "worker/llvm/driver/target.h"
#include "worker/llvm/pipeline/parse_module.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include <functional>

namespace irscope {
namespace {

/// Turns the banners that LLVM prints above its dumps into comments, and counts them.
int commentOutBanners(std::string &text) {
    int count = 0;
    for (std::size_t at = 0; (at = text.find("*** IR Dump ", at)) != std::string::npos; ++at) {
        const std::size_t line = at == 0 ? 0 : text.rfind('\n', at) + 1;
        if (text.find_first_not_of("; #\t", line) != at)
            continue;
        text[line] = ';';
        ++count;
    }
    return count;
}

Failure bitcodeFailure(llvm::MemoryBufferRef buffer, const llvm::SMDiagnostic &error) {
    const std::string name = buffer.getBufferIdentifier().str();
    const std::string producer =
        llvm::expectedToOptional(llvm::getBitcodeProducerString(buffer)).value_or("");
    llvm::StringRef version = producer;
    unsigned major = 0;
    if (version.consume_front("LLVM") && !llvm::StringRef(version).consumeInteger(10, major) &&
        major > LLVM_VERSION_MAJOR)
        return {name + ": this bitcode is from LLVM " + version.str() +
                ", which is newer than irscope's LLVM " LLVM_VERSION_STRING
                ". Turn it into text with its own llvm-dis, and open that."};
    return {name + ": the bitcode is damaged or cut short: " + error.getMessage().str()};
}

/// Returns the data layout to parse with, as `opt` chooses it. Default alignments in the text depend on it.
std::optional<std::string> chooseLayout(llvm::StringRef target, llvm::StringRef triple,
                                        llvm::StringRef layout) {
    if (!layout.empty() && optOptions().dataLayout.empty())
        return std::nullopt;
    if (!optOptions().triple.empty())
        triple = optOptions().triple;
    return layoutFor(llvm::Triple(llvm::Triple::normalize(target.empty() ? triple : target)));
}

/// Does what `opt` does to a module before it verifies it.
void applyInputOptions(llvm::Module &module) {
    const OptOptions &options = optOptions();
    if (options.stripDebug)
        llvm::StripDebugInfo(module);
    while (options.stripNamedMetadata && !module.named_metadata_empty())
        module.eraseNamedMetadata(&*module.named_metadata_begin());
    if (!options.triple.empty())
        module.setTargetTriple(llvm::Triple(llvm::Triple::normalize(options.triple)));
}

} // namespace

Result<std::unique_ptr<llvm::Module>> loadModule(const std::string &name, std::string bytes,
                                                 llvm::LLVMContext &context, const std::string &target) {
    const bool isBitcode = llvm::identify_magic(bytes) == llvm::file_magic::bitcode;
    int banners = 0;
    if (!isBitcode) {
        bytes = plainText(std::move(bytes));
        if (bytes.find('\0') != std::string::npos)
            return Failure{name + ": this is a binary file, but not LLVM bitcode"};
        banners = commentOutBanners(bytes);
    }

    const llvm::MemoryBufferRef buffer(bytes, name);
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> module =
        llvm::parseIR(buffer, error, context, llvm::ParserCallbacks(std::bind_front(chooseLayout, target)));
    if (!module && isBitcode)
        return bitcodeFailure(buffer, error);
    if (!module) {
        std::string message = syntaxError(name, error);
        if (banners > 1)
            message =
                name + ": this is a log of " + std::to_string(banners) +
                " IR dumps, not one module. Keep a single dump, or open the module that it was made from.\n" +
                message;
        return Failure{message};
    }
    applyInputOptions(*module);
    return verified(std::move(module));
}

Result<std::unique_ptr<llvm::Module>> parseOwnBitcode(const std::string &name, const std::string &bitcode,
                                                      llvm::LLVMContext &context) {
    auto module = llvm::parseBitcodeFile({bitcode, name}, context);
    if (!module)
        return Failure{llvm::toString(module.takeError()), Failure::Kind::CompilerCrash};
    return std::move(*module);
}

} // namespace irscope
