#include "worker/llvm/codegen/back_end.h"

#include "llvm_versions/codegen.h"
#include "worker/llvm/internals/ir_members.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/CallGraphSCCPass.h>
#include <llvm/Analysis/LoopPass.h>
#include <llvm/Analysis/RegionInfo.h>
#include <llvm/Analysis/RegionPass.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/VirtRegMap.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/InitializePasses.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Target/TargetMachine.h>

#include <functional>

// A clang into which LLVM is linked statically lacks these, and registers the passes that it uses.
// NOLINTBEGIN(readability-redundant-declaration)
namespace llvm {
[[gnu::weak]] void initializeCore(PassRegistry &);
[[gnu::weak]] void initializeIPO(PassRegistry &);
[[gnu::weak]] void initializeScalarOpts(PassRegistry &);
[[gnu::weak]] void initializeTransformUtils(PassRegistry &);
[[gnu::weak]] void initializeVectorization(PassRegistry &);
} // namespace llvm
// NOLINTEND(readability-redundant-declaration)

namespace irscope {
namespace {

using Unit = BackEnd::Unit;
using Report = std::function<void(const Unit &)>;

/// A pass that only reports its unit. Its kind must match the pass manager that it is put in.
template <class Kind>
struct ReportingPass : Kind {
    explicit ReportingPass(Report report) : Kind(id), report(std::move(report)) {}
    [[nodiscard]] llvm::StringRef getPassName() const override { return "irscope observer"; }
    void getAnalysisUsage(llvm::AnalysisUsage &usage) const override { usage.setPreservesAll(); }

    bool reportUnit(const Unit &unit) const {
        report(unit);
        return false;
    }

    static inline char id = 0;
    Report report;
};

struct ModuleReporter : ReportingPass<llvm::ModulePass> {
    using ReportingPass::ReportingPass;
    bool runOnModule(llvm::Module &) override { return reportUnit({}); }
};

struct SccReporter : ReportingPass<llvm::CallGraphSCCPass> {
    using ReportingPass::ReportingPass;
    bool runOnSCC(llvm::CallGraphSCC &scc) override {
        Unit unit;
        for (const llvm::CallGraphNode *node : scc)
            if (llvm::Function *function = node->getFunction(); function && !function->isDeclaration())
                unit.functions.push_back(function);
        return !unit.functions.empty() && reportUnit(unit);
    }
};

struct FunctionReporter : ReportingPass<llvm::FunctionPass> {
    using ReportingPass::ReportingPass;
    bool runOnFunction(llvm::Function &function) override { return reportUnit({{&function}}); }
};

struct LoopReporter : ReportingPass<llvm::LoopPass> {
    using ReportingPass::ReportingPass;
    bool runOnLoop(llvm::Loop *loop, llvm::LPPassManager &) override {
        return reportUnit({{loop->getHeader()->getParent()}, loop->getHeader()->getName()});
    }
};

struct RegionReporter : ReportingPass<llvm::RegionPass> {
    using ReportingPass::ReportingPass;
    bool runOnRegion(llvm::Region *region, llvm::RGPassManager &) override {
        return reportUnit({{region->getEntry()->getParent()}});
    }
};

llvm::Pass *reporterFor(const llvm::Pass &pass, Report report) {
    switch (pass.getPassKind()) {
    case llvm::PT_Module:
        return new ModuleReporter(std::move(report));
    case llvm::PT_CallGraphSCC:
        return new SccReporter(std::move(report));
    case llvm::PT_Loop:
        return new LoopReporter(std::move(report));
    case llvm::PT_Region:
        return new RegionReporter(std::move(report));
    default:
        return new FunctionReporter(std::move(report));
    }
}

Level levelOf(const llvm::Pass &pass) {
    const llvm::PassKind kind = pass.getPassKind();
    return kind == llvm::PT_Module         ? Level::Module
           : kind == llvm::PT_CallGraphSCC ? Level::Scc
           : kind == llvm::PT_Loop         ? Level::Loop
                                           : Level::Function;
}

/// Accesses a pass manager's list of passes, which is a protected member.
struct PassList : llvm::PMDataManager {
    static llvm::SmallVectorImpl<llvm::Pass *> &of(llvm::PMDataManager &manager) {
        return manager.*&PassList::PassVector;
    }
};

void forEachPass(llvm::PMDataManager &manager,
                 const std::function<void(llvm::Pass &, llvm::PMDataManager &)> &visit) {
    for (llvm::Pass *pass : PassList::of(manager)) {
        if (llvm::PMDataManager *inner = pass->getAsPMDataManager())
            forEachPass(*inner, visit);
        else
            visit(*pass, manager);
    }
}

std::string nameOf(const llvm::Pass &pass) {
    if (const llvm::PassInfo *info = llvm::Pass::lookupPassInfo(pass.getPassID()))
        return info->getPassArgument().str();
    std::string name;
    for (const char c : pass.getPassName())
        if (llvm::isAlnum(c) || !name.ends_with('-'))
            name += llvm::isAlnum(c) ? llvm::toLower(c) : '-';
    return llvm::StringRef(name).trim('-').str();
}

/// Returns true if the pass changes no code. LLVM's isAnalysis flag is wrong both ways, so it counts only for
/// a pass that preserves all analyses.
bool isReadOnly(const llvm::Pass &pass, const std::string &name, bool isNeededByAnother) {
    if (llvm::is_contained({"verify", "machineverifier", "lcssa-verification", "machineinstr-printer",
                            "regallocscoringpass", "stack-frame-layout", "free-machinefunction",
                            "DummyCGSCCPass", "barrier"},
                           name) ||
        pass.getPassName().starts_with("Print "))
        return true;
    // These rewrite kill flags and take debug values out, for which the next pass would get the blame.
    if (name == "livevars" || name == "livedebugvars")
        return false;
    llvm::AnalysisUsage usage;
    pass.getAnalysisUsage(usage);
    const llvm::PassInfo *info = llvm::Pass::lookupPassInfo(pass.getPassID());
    return usage.getPreservesAll() && (isNeededByAnother || (info && info->isAnalysis()));
}

/// Passes that are not registered have no names.
void registerPasses() {
    llvm::PassRegistry &registry = *llvm::PassRegistry::getPassRegistry();
    for (const auto add : {llvm::initializeCore, llvm::initializeCodeGen, llvm::initializeScalarOpts,
                           llvm::initializeIPO, llvm::initializeVectorization, llvm::initializeTransformUtils,
                           llvm::initializePostInlineEntryExitInstrumenterPass})
        if (add)
            add(registry);
}

/// Asks the observer first, and then LLVM's own gate, which applies -opt-bisect-limit.
class ObservedGate : public versions::PassGate {
public:
    ObservedGate(llvm::LLVMContext &context, BackEnd::PassObserver &observer)
        : context_(context), own_(context.getOptPassGate()), observer_(observer) {
        context.setOptPassGate(*this);
    }
    ~ObservedGate() override { context_.setOptPassGate(own_); }

    [[nodiscard]] bool allows(llvm::StringRef pass, llvm::StringRef unit) const override {
        if (!observer_.mayRun())
            return false;
        const bool runs = versions::allows(own_, pass, unit);
        observer_.optionsDecided(runs);
        return runs;
    }

private:
    llvm::LLVMContext &context_;
    llvm::OptPassGate &own_;
    BackEnd::PassObserver &observer_;
};

} // namespace

struct BackEnd::State {
    void listPasses() {
        // A pass manager's PMDataManager can be reached only through a pass that was added to it.
        auto *last = new ModuleReporter([](const Unit &) {});
        manager->add(last);
        llvm::PMDataManager &top = last->getResolver()->getPMDataManager();
        llvm::PMTopLevelManager &analyses = *top.getTopLevelManager();
        if (llvm::Pass *info = analyses.findAnalysisPass(&llvm::MachineModuleInfoWrapperPass::ID))
            functions = &static_cast<llvm::MachineModuleInfoWrapperPass *>(info)->getMMI();
        library = static_cast<llvm::TargetLibraryInfoWrapperPass *>(
            analyses.findAnalysisPass(&llvm::TargetLibraryInfoWrapperPass::ID));
        llvm::DenseSet<llvm::AnalysisID> needed;
        llvm::Pass *previous = nullptr;
        forEachPass(top, [&](llvm::Pass &pass, llvm::PMDataManager &) {
            // Each target's AsmPrinter has an id of its own. LLVM always adds this pass right after it.
            if (pass.getPassName() == "Free MachineFunction")
                printer = static_cast<llvm::AsmPrinter *>(previous);
            previous = &pass;
            llvm::AnalysisUsage usage;
            pass.getAnalysisUsage(usage);
            needed.insert(usage.getRequiredSet().begin(), usage.getRequiredSet().end());
        });
        forEachPass(top, [&](llvm::Pass &pass, llvm::PMDataManager &owner) {
            std::string name = nameOf(pass);
            if (&pass != printer &&
                (&pass == last || isReadOnly(pass, name, needed.contains(pass.getPassID()))))
                return;
            passes.push_back({std::move(name), levelOf(pass), &pass == printer});
            owners.emplace_back(&pass, &owner);
        });
    }

    std::shared_ptr<llvm::TargetMachine> machine; ///< Null for adopted passes.
    bool keepsAssembly = false;
    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream stream{bytes};
    llvm::legacy::PassManager ownManager;
    llvm::legacy::PassManager *manager = &ownManager;
    llvm::TargetLibraryInfoWrapperPass *library = nullptr;
    llvm::MachineModuleInfo *functions = nullptr;
    llvm::AsmPrinter *printer = nullptr;
    std::vector<Pass> passes;
    std::vector<std::pair<llvm::Pass *, llvm::PMDataManager *>> owners; ///< Parallel to `passes`.
};

Result<std::unique_ptr<BackEnd>> BackEnd::make(std::shared_ptr<llvm::TargetMachine> machine,
                                               const llvm::TargetLibraryInfoImpl &library,
                                               llvm::CodeGenFileType type, bool verifies) {
    registerPasses();
    auto state = std::make_unique<State>();
    state->machine = std::move(machine);
    state->keepsAssembly = type == llvm::CodeGenFileType::AssemblyFile;
    const llvm::Triple &triple = state->machine->getTargetTriple();
    state->manager->add(new llvm::TargetLibraryInfoWrapperPass(library));
    versions::addRuntimeLibrary(*state->manager, *state->machine);
    if (state->machine->addPassesToEmitFile(*state->manager, state->stream, nullptr, type, !verifies))
        return Failure{
            "the back end for " + triple.str() + " cannot write " +
            (type == llvm::CodeGenFileType::ObjectFile ? "objects; export a .s file" : "assembly")};
    state->listPasses();
    return std::unique_ptr<BackEnd>(new BackEnd(std::move(state)));
}

std::unique_ptr<BackEnd> BackEnd::adopt(llvm::legacy::PassManager &passes) {
    registerPasses();
    auto state = std::make_unique<State>();
    state->manager = &passes;
    state->listPasses();
    return std::unique_ptr<BackEnd>(state->functions ? new BackEnd(std::move(state)) : nullptr);
}

BackEnd::BackEnd(std::unique_ptr<State> state) : state_(std::move(state)) {}

BackEnd::~BackEnd() = default;

const std::vector<BackEnd::Pass> &BackEnd::passes() const {
    return state_->passes;
}

llvm::TargetMachine &BackEnd::machine() const {
    const llvm::TargetMachine &machine = state_->functions->getTarget();
    return const_cast<llvm::TargetMachine &>(machine);
}

const llvm::TargetLibraryInfoImpl &BackEnd::library() const {
    return internals::tablesOf(*state_->library, machine().getTargetTriple());
}

bool BackEnd::keepsAssembly() const {
    return state_->keepsAssembly;
}

llvm::AsmPrinter *BackEnd::printer() const {
    return state_->printer;
}

llvm::MachineFunction *BackEnd::machineCodeOf(const llvm::Function &function) const {
    return state_->functions->getMachineFunction(function);
}

llvm::MachineModuleInfo &BackEnd::machineModule() const {
    return *state_->functions;
}

const llvm::VirtRegMap *BackEnd::registerMapAfter(std::size_t pass) const {
    if (!llvm::is_contained({"greedy", "regallocbasic"}, state_->passes[pass].name))
        return nullptr;
    const llvm::Pass *map = state_->owners[pass].second->findAnalysisPass(&versions::RegisterMapPass::ID,
                                                                          /*Direction=*/false);
    return map ? &versions::registerMapOf(*static_cast<const versions::RegisterMapPass *>(map)) : nullptr;
}

llvm::StringRef BackEnd::output() const {
    return state_->bytes;
}

void BackEnd::run(llvm::Module &module, PassObserver *observer) {
    module.setDataLayout(machine().createDataLayout());
    if (!observer) {
        state_->manager->run(module);
        return;
    }
    // Inserting the reporters after LLVM has scheduled its passes leaves that schedule unchanged. It also
    // covers passes such as loop-simplify, which LLVM adds only because another pass needs them.
    for (std::size_t i = 0; i < state_->owners.size(); ++i) {
        const auto [pass, owner] = state_->owners[i];
        llvm::SmallVectorImpl<llvm::Pass *> &list = PassList::of(*owner);
        auto *position = list.insert(
            llvm::find(list, pass), reporterFor(*pass, [=](const Unit &unit) { observer->before(i, unit); }));
        list.insert(position + 2, reporterFor(*pass, [=](const Unit &) { observer->after(); }));
    }
    const ObservedGate gate(module.getContext(), *observer);
    state_->manager->run(module);
}

} // namespace irscope
