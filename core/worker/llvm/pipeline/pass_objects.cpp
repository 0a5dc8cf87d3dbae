#include "worker/llvm/pipeline/pass_objects.h"

#include "base/overloaded.h"
#include "worker/llvm/internals/pass_members.h"

#include <llvm/Transforms/Coroutines/CoroSplit.h>
#include <llvm/Transforms/IPO/SCCP.h>

#include <span>

namespace irscope {
namespace {

using internals::contentsOf;
using llvm::detail::PassConcept;
using llvm::detail::PassModel;

template <class Pass, class Unit, class Analyses, class... Extra>
void box(std::unique_ptr<PassConcept<Unit, Analyses, Extra...>> &into, Pass pass) {
    into = std::make_unique<PassModel<Unit, Pass, Analyses, Extra...>>(std::move(pass));
}

template <class Manager, class Pointer>
void push(Manager &manager, Pointer pass) {
    if constexpr (std::is_same_v<Manager, llvm::LoopPassManager>)
        internals::addPass(manager, std::move(pass));
    else if constexpr (std::is_same_v<decltype(internals::passesOf(manager)), std::vector<Pointer> &>)
        internals::passesOf(manager).push_back(std::move(pass));
    else
        llvm::report_fatal_error("the pipeline tree holds a pass at the wrong level");
}

/// Returns the pass manager that an adaptor runs. A single pass is first wrapped in a manager.
template <class Manager, class Pointer>
Manager *managerIn(Pointer &held) {
    if (!as<Manager>(held)) {
        Manager manager;
        push(manager, std::move(held));
        box(held, std::move(manager));
    }
    return as<Manager>(held);
}

using Inner = std::variant<std::monostate, llvm::ModulePassManager *, llvm::CGSCCPassManager *,
                           llvm::FunctionPassManager *, llvm::LoopPassManager *>;

Inner innerOf(AnyPass &any) {
    return std::visit(Overloaded{
                          [](ModulePass &pass) -> Inner {
                              if (auto *adaptor = as<llvm::ModuleToFunctionPassAdaptor>(pass))
                                  return managerIn<llvm::FunctionPassManager>(contentsOf(*adaptor));
                              if (auto *adaptor = as<llvm::ModuleToPostOrderCGSCCPassAdaptor>(pass))
                                  return managerIn<llvm::CGSCCPassManager>(contentsOf(*adaptor));
                              if (auto *wrapper = as<llvm::CoroConditionalWrapper>(pass))
                                  return &contentsOf(*wrapper);
                              return {};
                          },
                          [](SccPass &pass) -> Inner {
                              if (auto *adaptor = as<llvm::CGSCCToFunctionPassAdaptor>(pass))
                                  return managerIn<llvm::FunctionPassManager>(contentsOf(*adaptor));
                              if (auto *repeater = as<llvm::DevirtSCCRepeatedPass>(pass))
                                  return managerIn<llvm::CGSCCPassManager>(contentsOf(*repeater));
                              return {};
                          },
                          [](FunctionPass &pass) -> Inner {
                              if (auto *adaptor = as<llvm::FunctionToLoopPassAdaptor>(pass))
                                  return managerIn<llvm::LoopPassManager>(contentsOf(*adaptor));
                              if (auto *extra = as<internals::ExtraVectorPasses>(pass))
                                  return &contentsOf(*extra);
                              return {};
                          },
                          [](LoopPass &pass) -> Inner {
                              if (auto *extra = as<internals::ExtraUnswitchPasses>(pass))
                                  return &contentsOf(*extra);
                              return {};
                          },
                          [](NestPass &) { return Inner(); },
                      },
                      any);
}

/// Describes the settings of a preset's pass that its pipeline text cannot express.
std::string hiddenSettings(const AnyPass &any) {
    return std::visit(
        [](const auto &pass) -> std::string {
            if (auto *unroll = as<llvm::LoopFullUnrollPass>(pass);
                unroll && internals::optLevelOf(*unroll) != 2)
                return "the limits of O" + std::to_string(internals::optLevelOf(*unroll));
            if (auto *combine = as<llvm::VectorCombinePass>(pass);
                combine && internals::triesEarlyFoldsOnly(*combine))
                return "early folds only";
            if (auto *sccp = as<llvm::IPSCCPPass>(pass); sccp && !sccp->isFuncSpecEnabled())
                return "no function specialisation";
            if (auto *inliner = as<llvm::AlwaysInlinerPass>(pass);
                inliner && !internals::insertsLifetimeMarkers(*inliner))
                return "no lifetime markers";
            if (auto *split = as<llvm::CoroSplitPass>(pass); split && split->OptimizeFrame)
                return "reuse of frame storage";
            if (auto *drop = as<versions::DropAssumes>(pass); drop && internals::dropsDereferenceable(*drop))
                return "drops dereferenceable assumptions";
            if (auto *inliner = as<llvm::InlinerPass>(pass))
                if (const std::optional<int> threshold = internals::thresholdOf(*inliner);
                    threshold && *threshold != llvm::getInlineParams().DefaultThreshold)
                    return "threshold " + std::to_string(*threshold);
            return {};
        },
        any);
}

BuiltPass takeApart(AnyPass object, const InliningScope &scope) {
    BuiltPass built{.object = std::move(object)};
    built.hiddenOptions = hiddenSettings(built.object);
    const Inner inner = innerOf(built.object);
    std::visit(Overloaded{[](std::monostate) {},
                          [&](auto *manager) {
                              built.inner = Level(inner.index() - 1);
                              built.children = splitIntoPasses(*manager, scope);
                          }},
               inner);
    return built;
}

void append(std::vector<BuiltPass> &to, std::vector<BuiltPass> more) {
    std::ranges::move(more, std::back_inserter(to));
}

template <class Unit>
llvm::Any asInstrumented(const Unit &unit) {
    if constexpr (std::is_same_v<Unit, llvm::LoopNest>)
        return asInstrumented(unit.getOutermostLoop());
    else
        return &unit;
}

template <class Unit, class Analyses, class... Extra>
class HookedPass final : public PassConcept<Unit, Analyses, Extra...> {
public:
    HookedPass(PassPointer<Unit, Analyses, Extra...> pass, PassTag tag, Bypass bypass, AdaptorHook hook,
               DeadFunctionHook markDead)
        : pass_(std::move(pass)), tag_(std::move(tag)), bypass_(std::move(bypass)), hook_(std::move(hook)),
          markDead_(std::move(markDead)) {}

    llvm::PreservedAnalyses run(Unit &unit, Analyses &analyses, Extra... extra) override {
        if (bypass_ && bypass_(tag_, asInstrumented(unit)))
            return llvm::PreservedAnalyses::all();
        const auto runPass = [&] { return pass_->run(unit, analyses, extra...); };
        if constexpr (std::is_same_v<Unit, llvm::LazyCallGraph::SCC>) {
            const auto &dead = std::get<llvm::CGSCCUpdateResult &>(std::tie(extra...)).DeadFunctions;
            const std::size_t earlier = dead.size();
            llvm::PreservedAnalyses preserved = runPass();
            for (llvm::Function *function : llvm::drop_begin(dead, earlier))
                markDead_(*function);
            return preserved;
        } else if constexpr (std::is_same_v<Unit, llvm::Function>) {
            return hook_ ? hook_(&unit, runPass) : runPass();
        } else {
            return hook_ ? hook_(nullptr, runPass) : runPass();
        }
    }
    void printPipeline(llvm::raw_ostream &out,
                       llvm::function_ref<llvm::StringRef(llvm::StringRef)> map) override {
        pass_->printPipeline(out, map);
    }
    [[nodiscard]] llvm::StringRef name() const override { return pass_->name(); }
    [[nodiscard]] bool isRequired() const override { return pass_->isRequired(); }

private:
    PassPointer<Unit, Analyses, Extra...> pass_;
    PassTag tag_;
    Bypass bypass_;
    AdaptorHook hook_;
    DeadFunctionHook markDead_;
};

/// One round of `devirt`, which repeats while a call that it recorded as indirect has become direct.
struct DevirtRound : llvm::PassInfoMixin<DevirtRound> {
    /// It stands in for the pass manager that it runs.
    static llvm::StringRef name() { return llvm::CGSCCPassManager::name(); }

    SccPass passes;
    std::function<bool(const llvm::Any &)> begin;

    llvm::PreservedAnalyses run(llvm::LazyCallGraph::SCC &scc, llvm::CGSCCAnalysisManager &analyses,
                                llvm::LazyCallGraph &graph, llvm::CGSCCUpdateResult &update) const {
        llvm::Module &module = *scc.begin()->getFunction().getParent();
        const bool needsAnother = begin(asInstrumented(scc));
        llvm::PreservedAnalyses preserved = passes->run(scc, analyses, graph, update);
        if (needsAnother)
            for (llvm::Function &function : module)
                for (llvm::User *user : function.users())
                    if (auto *call = llvm::dyn_cast<llvm::CallBase>(user);
                        call && call->getCalledFunction()) {
                        update.IndirectVHs.insert({call, llvm::WeakTrackingVH(call)});
                        return preserved;
                    }
        return preserved;
    }
    static bool isRequired() { return true; }
};

/// The context in which passes are being added to a pass manager.
struct Site {
    PassLayout *layout;
    std::uint32_t &passCount;
    const PipelineHooks &hooks;
    std::optional<std::uint32_t> loopAdaptor;

    [[nodiscard]] PassTag nextTag(NodeId node, std::string name, bool setsUpLoops = false) const {
        return {node, std::move(name), setsUpLoops, passCount, loopAdaptor.value_or(passCount)};
    }

    /// Adds a container to the layout, and returns the site inside it.
    [[nodiscard]] Site enter(llvm::StringRef className) const {
        return {&layout->children.emplace_back(PassLayout{className}), passCount, hooks, loopAdaptor};
    }
};

template <class... Signature>
void wrap(PassPointer<Signature...> &pass, const PassTag &identity, const Bypass &bypass,
          const AdaptorHook &hook = {}, const DeadFunctionHook &markDead = {}) {
    pass = std::make_unique<HookedPass<Signature...>>(std::move(pass), identity, bypass, hook, markDead);
}

template <class Pointer>
void tag(Pointer &pass, PassTag identity, const Site &site) {
    wrap(pass, identity, site.hooks.bypass, {}, site.hooks.markDead);
    site.layout->children.push_back({pass->name(), std::move(identity)});
    ++site.passCount;
}

/// Stands in for the wrapper that `unwrap` took apart. It is optional, so opt-bisect gives it a number, and
/// can skip all that it holds at once.
struct InlinerWrapper : llvm::PassInfoMixin<InlinerWrapper> {
    static llvm::StringRef name() { return llvm::ModuleInlinerWrapperPass::name(); }

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses) {
        passes.run(module, analyses);
        return llvm::PreservedAnalyses::all(); // The manager has invalidated what it must.
    }

    llvm::ModulePassManager passes;
};

template <class Manager>
void fill(Manager &manager, std::span<BuiltPass> passes, const Site &site);

void fillLoopAdaptor(BuiltPass &built, llvm::LoopPassManager &manager, Site site) {
    auto &pass = std::get<FunctionPass>(built.object);
    auto &adaptor = *as<llvm::FunctionToLoopPassAdaptor>(pass);
    const PassTag whole = site.nextTag(built.node, {});
    site.loopAdaptor = whole.passIndex;
    tag(internals::setUpPassesOf(adaptor).at(0), site.nextTag(built.node, "loop-simplify", true), site);
    tag(internals::setUpPassesOf(adaptor).at(1), site.nextTag(built.node, "lcssa", true), site);
    fill(manager, built.children, site);
    internals::setLoopNestMode(adaptor, manager.getNumLoopPasses() == 0);
    // The adaptor is bypassed as a whole, or it would visit loops that are not in canonical form.
    wrap(pass, whole, site.hooks.bypass, site.hooks.runAdaptor);
}

template <class Manager>
void fill(Manager &manager, std::span<BuiltPass> passes, const Site &site) {
    for (std::size_t i = 0; i < passes.size(); ++i) {
        BuiltPass &built = passes[i];
        if constexpr (std::is_same_v<Manager, llvm::ModulePassManager>)
            if (const std::size_t count = std::exchange(built.wrapped, 0)) {
                InlinerWrapper wrapper;
                fill(wrapper.passes, passes.subspan(i, count), site.enter(InlinerWrapper::name()));
                manager.addPass(std::move(wrapper));
                i += count - 1;
                continue;
            }
        const Inner inner = innerOf(built.object);
        const llvm::StringRef name = std::visit([](auto &pass) { return pass->name(); }, built.object);
        const auto tagLeaf = [&](auto &pass) { tag(pass, site.nextTag(built.node, built.name), site); };
        if (std::holds_alternative<llvm::LoopPassManager *>(inner) && built.level() == Level::Function)
            fillLoopAdaptor(built, *std::get<llvm::LoopPassManager *>(inner), site.enter(name));
        else
            std::visit(Overloaded{[&](std::monostate) { std::visit(tagLeaf, built.object); },
                                  [&](auto *held) { fill(*held, built.children, site.enter(name)); }},
                       inner);
        if (std::holds_alternative<llvm::CGSCCPassManager *>(inner) && built.level() == Level::Module)
            wrap(std::get<ModulePass>(built.object), {}, {}, site.hooks.runAdaptor);
        if (const auto *pass = std::get_if<SccPass>(&built.object))
            if (auto *repeater = as<llvm::DevirtSCCRepeatedPass>(*pass))
                box(contentsOf(*repeater),
                    DevirtRound{{}, std::move(contentsOf(*repeater)), site.hooks.beginRound});
        std::visit([&](auto &pass) { push(manager, std::move(pass)); }, built.object);
    }
}

} // namespace

template <class Manager>
std::vector<BuiltPass> splitIntoPasses(Manager &manager, const InliningScope &scope) {
    std::vector<BuiltPass> passes;
    for (auto &pass : std::exchange(internals::passesOf(manager), {})) {
        auto *wrapper = as<llvm::ModuleInlinerWrapperPass>(pass);
        if (auto unwrapped =
                wrapper ? internals::unwrap(*wrapper, scope.module, scope.analyses) : std::nullopt) {
            std::vector<BuiltPass> held = splitIntoPasses(*unwrapped, scope);
            held.front().wrapped = held.size();
            append(passes, std::move(held));
        } else {
            passes.push_back(takeApart(std::move(pass), scope));
        }
    }
    return passes;
}

template std::vector<BuiltPass> splitIntoPasses(llvm::ModulePassManager &, const InliningScope &);
template std::vector<BuiltPass> splitIntoPasses(llvm::CGSCCPassManager &, const InliningScope &);
template std::vector<BuiltPass> splitIntoPasses(llvm::FunctionPassManager &, const InliningScope &);

std::vector<BuiltPass> splitIntoPasses(llvm::LoopPassManager &manager, const InliningScope &scope) {
    std::vector<BuiltPass> passes;
    for (AnyPass &pass : internals::takePasses(manager)) {
        const auto *loopPass = std::get_if<LoopPass>(&pass);
        if (auto *nested = loopPass ? as<llvm::LoopPassManager>(*loopPass) : nullptr)
            append(passes, splitIntoPasses(*nested, scope));
        else
            passes.push_back(takeApart(std::move(pass), scope));
    }
    return passes;
}

llvm::ModulePassManager assemble(std::vector<BuiltPass> passes, PassLayout &layout, std::uint32_t &passCount,
                                 const PipelineHooks &hooks) {
    llvm::ModulePassManager manager;
    fill(manager, passes, {&layout, passCount, hooks});
    return manager;
}

} // namespace irscope
