#include "worker/llvm/codegen/stage.h"

#include "pipeline/stages.h"
#include "worker/common/process.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/driver/target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <fcntl.h>
#include <unistd.h>

namespace irscope {
namespace {

/// Adds a function that every target can compile, with a loop for the loop passes.
void addSample(llvm::Module &module) {
    llvm::LLVMContext &context = module.getContext();
    llvm::IRBuilder<> builder(context);
    llvm::Function *function = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                                      llvm::Function::ExternalLinkage, "sample", module);
    const auto addBlock = [&] { return llvm::BasicBlock::Create(context, "", function); };
    llvm::BasicBlock *entry = addBlock();
    llvm::BasicBlock *loop = addBlock();
    llvm::BasicBlock *exit = addBlock();
    builder.SetInsertPoint(entry);
    builder.CreateBr(loop);
    builder.SetInsertPoint(loop);
    llvm::PHINode *count = builder.CreatePHI(builder.getInt32Ty(), 2);
    llvm::Value *more = builder.CreateAdd(count, builder.getInt32(1));
    count->addIncoming(builder.getInt32(0), entry);
    count->addIncoming(more, loop);
    builder.CreateCondBr(builder.CreateICmpEQ(more, builder.getInt32(1000)), exit, loop);
    builder.SetInsertPoint(exit);
    builder.CreateRetVoid();
}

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
        module.setTargetTriple(backEnd.machine().getTargetTriple());
        module.setDataLayout(backEnd.machine().createDataLayout());
        addSample(module);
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

bool wantsMachineCode(const Settings &settings) {
    if (!settings.target.isSet() || settings.target.isGpu())
        return false;
    const Result<std::string> name = tripleFor(settings.target);
    return name && !llvm::Triple(*name).isSPIROrSPIRV() && !llvm::Triple(*name).isDXIL();
}

std::optional<Failure> openMachineStage(Settings &settings) {
    Pipeline &pipeline = settings.pipeline;
    const llvm::Triple triple(*tripleFor(settings.target));
    const std::string purpose =
        llvm::join_items(' ', std::string(machineCodeFor), triple.str(), settings.cpu, settings.features,
                         std::to_string(settings.codegenLevel), llvm::join(settings.llvmOptions, " "));
    if (pipeline.loweredFor == purpose)
        return std::nullopt;
    const Result<std::unique_ptr<BackEnd>> backEnd =
        BackEnd::make(triple, settings, llvm::CodeGenFileType::AssemblyFile, std::nullopt);
    if (!backEnd)
        return backEnd.failure();
    const std::optional<std::string> marks = findOptionalPasses(**backEnd);
    if (!marks)
        return Failure{"no process can be started to try the code generator", Failure::Kind::CompilerCrash};

    if (!generatesMachineCode(pipeline))
        resetStages(settings, Stage::Lower, Stage::OptimiseSpirv);
    const std::vector<PassNode> old = passesIn(pipeline, Stage::Generate, Stage::Generate);
    std::erase_if(pipeline.passes, [](const PassNode &node) { return node.stage == Stage::Generate; });
    std::vector<std::string> names;
    for (const BackEnd::Pass &pass : (*backEnd)->passes())
        names.push_back(pass.name);
    const std::vector<const PassNode *> known = nodesNamed(names, old);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const bool required = (*marks)[i] != '?' || runsAnyway(names[i]);
        pipeline.passes.push_back({.id = known[i] ? known[i]->id : NodeId{++pipeline.lastId},
                                   .name = names[i],
                                   .level = (*backEnd)->passes()[i].level,
                                   .enabled = required || !known[i] || known[i]->enabled,
                                   .stage = Stage::Generate,
                                   .required = required});
    }
    pipeline.loweredFor = purpose;
    return std::nullopt;
}

std::vector<const PassNode *> nodesNamed(const std::vector<std::string> &names,
                                         const std::vector<PassNode> &stage) {
    llvm::StringMap<std::vector<const PassNode *>> waiting;
    for (const PassNode &node : llvm::reverse(stage))
        waiting[node.name].push_back(&node);
    std::vector<const PassNode *> nodes;
    for (const std::string &name : names) {
        std::vector<const PassNode *> &left = waiting[name];
        nodes.push_back(left.empty() ? nullptr : left.back());
        if (!left.empty())
            left.pop_back();
    }
    return nodes;
}

} // namespace irscope
