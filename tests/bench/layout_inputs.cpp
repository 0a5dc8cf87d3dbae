#include "layout_inputs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/IR/ValueMap.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>

#include <algorithm>
#include <map>

namespace irscope::workbench {
namespace {

constexpr double characterWidth = 7.2;
constexpr double lineHeight = 16;
constexpr size_t longestLine = 96;
constexpr size_t mostLines = 37;

std::unique_ptr<llvm::Module> read(const std::string &path, llvm::LLVMContext &context) {
    llvm::SMDiagnostic error;
    auto module = llvm::parseIRFile(path, error, context);
    if (!module)
        error.print("bench_layout", llvm::errs());
    return module;
}

std::vector<Size> blockSizes(const llvm::Function &function) {
    std::string text;
    llvm::raw_string_ostream(text) << function;
    std::vector<Size> sizes;
    // An empty line parts the blocks.
    for (const llvm::StringRef block : llvm::split(llvm::StringRef(text).split("{\n").second, "\n\n")) {
        size_t columns = 0;
        size_t lines = 0;
        for (const llvm::StringRef line : llvm::split(block, '\n')) {
            columns = std::max(columns, line.split(';').first.split(", !").first.trim().size());
            ++lines;
        }
        sizes.push_back({std::min(columns, longestLine) * characterWidth + 12,
                         std::min(lines, mostLines) * lineHeight + 4});
    }
    return sizes;
}

Size labelSize(const llvm::Instruction &terminator, unsigned slot) {
    if (terminator.getNumSuccessors() < 2)
        return {};
    size_t characters = 1;
    if (const auto *choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator))
        characters =
            slot == 0
                ? std::string_view("default").size()
                : llvm::toString((choice->case_begin() + (slot - 1))->getCaseValue()->getValue(), 10, true)
                      .size();
    return {characters * characterWidth, lineHeight};
}

Graph graphOf(const llvm::Function &function) {
    Graph graph{.nodes = blockSizes(function)};
    llvm::DenseMap<const llvm::BasicBlock *, int> number;
    for (const llvm::BasicBlock &block : function)
        number.try_emplace(&block, number.size());
    for (const llvm::BasicBlock &block : function)
        for (const auto [slot, target] : llvm::enumerate(llvm::successors(&block)))
            graph.edges.push_back({number[&block], number[target], labelSize(*block.getTerminator(), slot)});
    return graph;
}

class Recorder {
public:
    void note(const llvm::Function &function) {
        if (function.isDeclaration())
            return;
        History &history = histories[function.getName().str()];
        const llvm::stable_hash hash = llvm::StructuralHash(function, true);
        if (std::exchange(history.hash, hash) == hash)
            return;
        Snapshot snapshot{.graph = graphOf(function)};
        for (const llvm::BasicBlock &block : function)
            snapshot.blockIds.push_back(ids.insert({&block, nextId++}).first->second);
        if (history.snapshots.empty() || history.snapshots.back() != snapshot)
            history.snapshots.push_back(std::move(snapshot));
    }

    void noteUnit(const llvm::Any &unit) {
        if (const auto *function = llvm::any_cast<const llvm::Function *>(&unit)) {
            note(**function);
        } else if (const auto *loop = llvm::any_cast<const llvm::Loop *>(&unit)) {
            note(*(*loop)->getHeader()->getParent());
        } else if (const auto *component = llvm::any_cast<const llvm::LazyCallGraph::SCC *>(&unit)) {
            for (const llvm::LazyCallGraph::Node &node : **component)
                note(node.getFunction());
        } else if (const auto *module = llvm::any_cast<const llvm::Module *>(&unit)) {
            for (const llvm::Function &each : **module)
                note(each);
        }
    }

    std::vector<std::vector<Snapshot>> take() {
        std::vector<std::vector<Snapshot>> result;
        result.reserve(histories.size());
        for (auto &[name, history] : histories)
            result.push_back(std::move(history.snapshots));
        return result;
    }

private:
    struct History {
        llvm::stable_hash hash = 0;
        std::vector<Snapshot> snapshots;
    };
    /// A block that takes over another's uses is still a different block.
    struct ById : llvm::ValueMapConfig<const llvm::BasicBlock *> {
        enum { FollowRAUW = false };
    };

    std::map<std::string, History> histories;
    llvm::ValueMap<const llvm::BasicBlock *, int, ById> ids;
    int nextId = 0;
};

} // namespace

std::optional<Graph> readFunction(const std::string &path, const std::string &name) {
    llvm::LLVMContext context;
    const auto module = read(path, context);
    if (!module)
        return std::nullopt;
    const llvm::Function *function = module->getFunction(name);
    if (!function || function->isDeclaration()) {
        llvm::errs() << path << " does not define " << name << "\n";
        return std::nullopt;
    }
    return graphOf(*function);
}

std::vector<std::vector<Snapshot>> recordSteps(const std::string &path) {
    llvm::LLVMContext context;
    const auto module = read(path, context);
    if (!module)
        return {};
    Recorder recorder;
    for (const llvm::Function &function : *module)
        recorder.note(function);

    llvm::PassInstrumentationCallbacks callbacks;
    callbacks.registerAfterPassCallback([&](llvm::StringRef, const llvm::Any &unit,
                                            const llvm::PreservedAnalyses &) { recorder.noteUnit(unit); });
    llvm::PassBuilder builder(nullptr, {}, std::nullopt, &callbacks);
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager components;
    llvm::ModuleAnalysisManager modules;
    builder.registerLoopAnalyses(loops);
    builder.registerFunctionAnalyses(functions);
    builder.registerCGSCCAnalyses(components);
    builder.registerModuleAnalyses(modules);
    builder.crossRegisterProxies(loops, functions, components, modules);
    builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2).run(*module, modules);
    return recorder.take();
}

} // namespace irscope::workbench
