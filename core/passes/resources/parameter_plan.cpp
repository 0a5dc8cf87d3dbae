#include "passes/resources/parameter_plan.h"

#include "passes/resources/functions.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace irscope {
namespace {

bool isCandidate(const Argument &parameter) {
    if (!parameter.getType()->isPointerTy())
        return isHandleType(*parameter.getType());
    return !parameter.hasPassPointeeByValueCopyAttr() &&
           is_contained({space::global, space::constant, space::workgroup, space::clspvUniform,
                         space::storage, space::uniform},
                        parameter.getType()->getPointerAddressSpace());
}

/// Returns why the function may get arguments that the module's calls do not show, or null.
const char *obstacleIn(const Function &function, bool wholeProgram) {
    if (isKernel(function))
        return "it is a kernel, so the host chooses its arguments";
    if (function.use_empty())
        return "nothing calls the function";
    const auto isCallee = [&](const Use &use) {
        const auto *call = dyn_cast<CallBase>(use.getUser());
        return call && call->isCallee(&use) && call->getFunctionType() == function.getFunctionType();
    };
    if (!all_of(function.uses(), isCallee))
        return "the function's address is taken, so not all its calls can be seen";
    if (!wholeProgram && !function.hasLocalLinkage())
        return "the module has no kernel, so other modules may call the function";
    return nullptr;
}

bool isSameAccess(const PointerInfo &a, PointerInfo b) {
    if (a.root && b.root && isSameBinding(*a.root, *b.root))
        b.root = a.root;
    return a.isSameObject(b) && a.offset == b.offset;
}

/// Propagates resources from callers to callees as constant propagation does numbers. A parameter is assumed
/// to agree with everything until a call says otherwise, so one that comes back through recursion does no
/// harm.
class Planner {
public:
    Planner(Module &module, FetchCache &fetches) {
        const bool wholeProgram = any_of(module, isKernel);
        for (Function &function : module) {
            if (function.isDeclaration() || none_of(function.args(), isCandidate))
                continue;
            const char *obstacle = obstacleIn(function, wholeProgram);
            for (Argument &argument : function.args())
                if (isCandidate(argument))
                    parameters_[&argument] = {.ownObstacle = obstacle, .isKept = obstacle != nullptr};
        }
        if (parameters_.empty())
            return;
        for (Function &function : module)
            collectCalls(function, fetches);
        propagate();
    }

    ParameterPlan plan() const {
        ParameterPlan plan{.takeOffsets = takingOffsets()};
        for (Argument *argument : resolved_)
            if (const Parameter &parameter = *find(argument); !parameter.isKept && !argument->use_empty())
                plan.direct.push_back({argument, parameter.info});
        for (const auto &[argument, parameter] : parameters_) {
            if (argument->use_empty())
                continue;
            if (parameter.ownObstacle)
                plan.kept.push_back({argument, parameter.ownObstacle, false});
            else if (parameter.isKept)
                plan.kept.push_back({argument, explain(*argument), true});
            else if (!parameter.info.root)
                plan.kept.push_back(
                    {argument, "only calls that are never reached lead to the function", false});
        }
        return plan;
    }

private:
    struct CallEdge {
        Function *caller;
        Argument *to;
        PointerInfo info;
    };

    struct Parameter {
        const char *ownObstacle = nullptr;
        bool isKept = false;
        PointerInfo info;
        std::vector<CallEdge> incoming;
        std::vector<CallEdge> outgoing;
    };

    const Parameter *find(Value *value) const {
        const auto *found = parameters_.find(dyn_cast_or_null<Argument>(value));
        return found == parameters_.end() ? nullptr : &found->second;
    }

    void collectCalls(Function &caller, FetchCache &fetches) {
        std::optional<PointerAnalysis> pointers;
        for (Instruction &instruction : instructions(caller)) {
            auto *call = dyn_cast<CallBase>(&instruction);
            if (!call || !call->getCalledFunction() || call->getCalledFunction()->isDeclaration())
                continue;
            for (Argument &argument : call->getCalledFunction()->args()) {
                if (!find(&argument))
                    continue;
                if (!pointers)
                    pointers.emplace(caller, fetches);
                const CallEdge edge{&caller, &argument,
                                    pointers->of(call->getArgOperand(argument.getArgNo()))};
                parameters_[&argument].incoming.push_back(edge);
                if (find(edge.info.root))
                    parameters_[cast<Argument>(edge.info.root)].outgoing.push_back(edge);
            }
        }
    }

    /// Replaces a root that is a parameter of the caller by that parameter's resource, if it is known.
    PointerInfo resolve(PointerInfo info) const {
        if (!isa_and_nonnull<Argument>(info.root))
            return info;
        const Parameter *source = find(info.root);
        if (!source || source->isKept)
            return info;
        if (!info.getPointer || !source->info.root)
            return source->info;
        info.root = source->info.root;
        return info;
    }

    /// Merges one call's argument into the parameter's state. Returns true if the state changed.
    bool receive(const CallEdge &edge) {
        Parameter &parameter = parameters_[edge.to];
        const PointerInfo info = resolve(edge.info);
        if (parameter.isKept || (edge.info.isPlainAccess() && !info.isKnown()))
            return false;
        if (!edge.info.isPlainAccess() || !info.root || isa<Argument>(info.root) ||
            (parameter.info.root && !isSameAccess(parameter.info, info))) {
            parameter.isKept = true;
            return true;
        }
        if (parameter.info.root)
            return false;
        parameter.info = info;
        resolved_.push_back(edge.to);
        return true;
    }

    void propagate() {
        std::vector<Argument *> changed;
        for (const auto &[argument, parameter] : parameters_)
            for (const CallEdge &edge : parameter.incoming)
                if (receive(edge))
                    changed.push_back(argument);
        for (size_t next = 0; next < changed.size(); ++next)
            for (const CallEdge &edge : find(changed[next])->outgoing)
                if (receive(edge))
                    changed.push_back(edge.to);
    }

    DenseSet<const Argument *> takingOffsets() const {
        SmallVector<Argument *> worklist;
        for (const auto &[argument, parameter] : parameters_)
            if (any_of(parameter.incoming,
                       [](const CallEdge &each) { return each.info.offset || each.info.stride; }))
                worklist.push_back(argument);
        DenseSet<const Argument *> found;
        while (!worklist.empty())
            if (Argument *argument = worklist.pop_back_val(); found.insert(argument).second)
                for (const CallEdge &edge : find(argument)->outgoing)
                    worklist.push_back(edge.to);
        return found;
    }

    /// Says why a parameter is kept. It prefers a cause in the calls to one inherited from a caller.
    std::string explain(Argument &argument) const {
        const auto passes = [](const CallEdge &edge, const std::string &what) {
            return ValueNames()(*edge.caller) + " passes " + what;
        };
        const auto access = [&](const PointerInfo &info) {
            return describeAccess(info, argument.getParent()->getDataLayout());
        };
        const CallEdge *first = nullptr;
        const CallEdge *inherited = nullptr;
        for (const CallEdge &edge : find(&argument)->incoming) {
            const PointerInfo info = resolve(edge.info);
            const bool isResource = info.root && !isa<Argument>(info.root);
            if (info.obstacle)
                return passes(edge, info.obstacle);
            if (!edge.info.isPlainAccess())
                return passes(
                    edge, (isResource ? describe(info) : "its parameter " + ValueNames()(*edge.info.root)) +
                              " at an offset that is not " + (edge.info.stride ? "constant" : "zero"));
            if (!isResource) {
                if (!inherited && info.root && info.root != &argument)
                    inherited = &edge;
            } else if (!first) {
                first = &edge;
            } else if (const PointerInfo other = resolve(first->info); !isSameAccess(other, info)) {
                return passes(*first, access(other)) + ", " + passes(edge, access(info)) +
                       (access(other) == access(info) ? " with another type or other operands" : "");
            }
        }
        return inherited ? passes(*inherited, describeUnresolved(inherited->info)) : "its calls differ";
    }

    MapVector<Argument *, Parameter> parameters_;
    std::vector<Argument *> resolved_;
};

} // namespace

ParameterPlan planParameters(Module &module, FetchCache &fetches) {
    return Planner(module, fetches).plan();
}

void reportKeptParameter(const Remarks &remarks, const Value &where, const Argument &parameter,
                         const std::string &reason) {
    ValueNames names;
    remarks.missed(where, "ParameterKept",
                   "kept " + names(parameter) + " a parameter of " + names(*parameter.getParent()) + ": " +
                       reason);
}

std::string describeUnresolved(const PointerInfo &info) {
    if (info.root)
        return "its own parameter " + ValueNames()(*info.root) + ", which is not one known resource";
    return info.obstacle ? info.obstacle : "a value that is never computed";
}

} // namespace irscope
