#include "worker/llvm/codegen/stage.h"

#include "llvm_versions/ir.h"
#include "pipeline/stages.h"
#include "worker/common/process.h"
#include "worker/llvm/codegen/back_end.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

#include <fcntl.h>
#include <unistd.h>

namespace irscope {
namespace {

/// A function that every target can compile, with a loop for the loop passes.
constexpr const char *sample = R"(define void @sample() {
  br label %1
1:
  %2 = phi i32 [ 0, %0 ], [ %3, %1 ]
  %3 = add i32 %2, 1
  %4 = icmp eq i32 %3, 1000
  br i1 %4, label %5, label %1
5:
  ret void
})";

struct OptionalPassFinder : BackEnd::PassObserver {
    void before(std::size_t pass, const BackEnd::Unit &) override { running = pass; }
    void after() override { running.reset(); }
    bool mayRun() override {
        if (running)
            marks[*running] = '?';
        return true;
    }

    std::string marks;
    std::optional<std::size_t> running;
};

/// Returns a '?' for each pass that queries the OptPassGate, the only sign of an optional pass in the legacy
/// pass manager. The trial runs in a forked process, to leave no counts and no output behind.
std::optional<std::string> findOptionalPasses(BackEnd &backEnd) {
    return inCopyOfProcess([&] {
        const int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        llvm::LLVMContext context;
        llvm::Module module("sample", context);
        module.setTargetTriple(versions::asArgument(backEnd.machine().getTargetTriple()));
        module.setDataLayout(backEnd.machine().createDataLayout());
        llvm::SMDiagnostic error;
        llvm::parseAssemblyInto({sample, "sample"}, &module, nullptr, error);
        OptionalPassFinder finder;
        finder.marks.resize(backEnd.passes().size(), ' ');
        backEnd.run(module, &finder);
        return finder.marks;
    });
}

/// Returns true for passes that query the gate only to choose their optimisation level.
bool runsAnyway(const std::string &pass) {
    return pass.ends_with("isel") || pass.ends_with("instruction-selection") || pass == "irtranslator" ||
           pass == "twoaddressinstruction";
}

} // namespace

std::optional<Failure> openMachineStage(Settings &settings, BackEnd &backEnd, const std::string &purpose,
                                        bool canSkip, BackEnd *whole) {
    Pipeline &pipeline = settings.pipeline;
    BackEnd &tried = whole ? *whole : backEnd;
    const std::optional<std::string> marks = canSkip ? findOptionalPasses(tried) : std::string();
    if (!marks)
        return Failure{"no process can be started to try the code generator", Failure::Kind::CompilerCrash};

    if (!generatesMachineCode(pipeline))
        resetStages(settings, Stage::Lower, Stage::OptimiseSpirv);
    const std::vector<PassNode> old = passesIn(pipeline, Stage::Generate, Stage::Generate);
    std::erase_if(pipeline.passes, [](const PassNode &node) { return node.stage == Stage::Generate; });
    llvm::StringSet<> optional;
    for (const auto [pass, mark] : llvm::zip(tried.passes(), *marks))
        if (mark == '?' && !runsAnyway(pass.name))
            optional.insert(pass.name);
    const std::vector<const PassNode *> known = nodesOf(backEnd, old);
    for (const auto [i, pass] : llvm::enumerate(backEnd.passes())) {
        const bool required = !optional.contains(pass.name);
        pipeline.passes.push_back({.id = known[i] ? known[i]->id : NodeId{++pipeline.lastId},
                                   .name = pass.name,
                                   .level = pass.level,
                                   .enabled = required || !known[i] || known[i]->enabled,
                                   .stage = Stage::Generate,
                                   .required = required});
    }
    pipeline.loweredFor = purpose;
    return std::nullopt;
}

std::vector<const PassNode *> nodesOf(const BackEnd &backEnd, const std::vector<PassNode> &stage) {
    llvm::StringMap<llvm::SmallVector<const PassNode *>> waiting;
    for (const PassNode &node : llvm::reverse(stage))
        waiting[node.name].push_back(&node);
    std::vector<const PassNode *> nodes;
    nodes.reserve(backEnd.passes().size());
    for (const BackEnd::Pass &pass : backEnd.passes())
        nodes.push_back(waiting[pass.name].empty() ? nullptr : waiting[pass.name].pop_back_val());
    return nodes;
}

} // namespace irscope
