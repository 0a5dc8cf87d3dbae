#include "worker/llvm/cost/measure.h"

#include "base/encoding.h"
#include "worker/common/process.h"
#include "worker/llvm/cost/assembler.h"
#include "worker/llvm/cost/cycles.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/SymbolSize.h>
#include <llvm/Support/TargetSelect.h>

namespace irscope {
namespace {

/// A function can have features that its module lacks, and its assembly does not always say so.
std::string allFeatures(const Costs &costs) {
    llvm::SetVector<llvm::StringRef> added;
    for (const FunctionCost &function : costs.functions)
        for (const llvm::StringRef feature : llvm::split(function.features, ','))
            if (feature.starts_with('+'))
                added.insert(feature);
    // RISC-V names them in its assembly, and there they decide which instructions are compressed.
    if (added.empty() || llvm::Triple(costs.triple).isRISCV())
        return costs.features;
    return costs.features + (costs.features.empty() ? "" : ",") + llvm::join(added, ",");
}

std::optional<Failure> addBytes(const llvm::Target &target, Costs &costs) {
    const llvm::Triple triple(costs.triple);
    const bool usesFunctionsProcessor =
        costs.processor.empty() && !costs.functions.empty() && !triple.isRISCV();
    const Result<std::string> bytes =
        Assembler(target, triple,
                  usesFunctionsProcessor ? costs.functions.front().processor : costs.processor,
                  allFeatures(costs), costs.abi)
            .assemble(costs.assembly);
    if (!bytes)
        return bytes.failure();
    return readBytes(*bytes, costs);
}

void addCycles(const llvm::Target &target, Costs &costs) {
    llvm::InitializeAllTargetMCAs();
    const char *directives =
        llvm::StringRef(costs.assembly).contains("\t.intel_syntax") ? ".intel_syntax noprefix\n" : "";
    std::map<std::pair<std::string, std::string>, Assembler> assemblers;
    std::vector<std::pair<const Assembler *, LoopCost *>> loops;
    for (FunctionCost &function : costs.functions)
        for (LoopCost &loop : function.loops)
            loops.emplace_back(&assemblers
                                    .try_emplace({function.processor, function.features}, target,
                                                 llvm::Triple(costs.triple), function.processor,
                                                 function.features, costs.abi)
                                    .first->second,
                               &loop);
    // llvm-mca's library crashes on some instructions of some targets. Only those loops lose their estimates.
    const auto estimate = [&](llvm::ArrayRef<std::pair<const Assembler *, LoopCost *>> some) {
        const std::optional<std::string> encoded = tryInCopyOfProcess([&] {
            std::vector<LoopCost> estimated;
            for (const auto &[assembler, loop] : some)
                estimateCycles(*assembler, directives, estimated.emplace_back(*loop));
            return encoding::encode(estimated);
        });
        if (encoded)
            for (const auto &[one, estimated] :
                 llvm::zip(some, encoding::decode<std::vector<LoopCost>>(*encoded)))
                *one.second = estimated;
        return encoded.has_value();
    };
    if (!loops.empty() && !estimate(loops))
        for (const auto &one : loops)
            if (!estimate(one))
                one.second->bottleneck = "llvm-mca crashes on this loop";
}

} // namespace

std::optional<Failure> readBytes(const std::string &bytes, Costs &costs) {
    auto object = llvm::object::ObjectFile::createObjectFile({bytes, "the object"});
    if (!object)
        return Failure{llvm::toString(object.takeError())};
    llvm::StringMap<std::uint64_t> sizes;
    for (const auto &[symbol, size] : llvm::object::computeSymbolSizes(**object)) {
        // COFF and Wasm can have a section or an import of the same name.
        std::uint64_t &known = sizes[llvm::expectedToOptional(symbol.getName()).value_or("")];
        known = std::max(known, size);
    }
    for (FunctionCost &function : costs.functions)
        if (const auto size = sizes.find(function.symbol); size != sizes.end())
            function.bytes = static_cast<std::int64_t>(size->second);
    return std::nullopt;
}

Result<Costs> measure(MeasureRequest request) {
    Costs &costs = request.costs;
    std::string error;
    const llvm::Target *target = llvm::TargetRegistry::lookupTarget(llvm::Triple(costs.triple), error);
    if (!target)
        return Failure{error};
    const bool hasBytes = !costs.functions.empty() && costs.functions.front().bytes >= 0;
    if (const std::optional<Failure> failure =
            request.wantsBytes && !hasBytes ? addBytes(*target, costs) : std::nullopt)
        costs.whyNoBytes = failure->message;
    if (!request.function.empty())
        std::erase_if(costs.functions,
                      [&](const FunctionCost &function) { return function.name != request.function; });
    if (request.wantsCycles)
        addCycles(*target, costs);
    costs.assembly.clear();
    for (FunctionCost &function : costs.functions)
        for (LoopCost &loop : function.loops)
            loop.assembly.clear();
    return std::move(costs);
}

} // namespace irscope
