#include "passes/resources/parameter_plan.h"

#include "passes/remarks.h"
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

/// Why the calls in the module do not tell all that the function may be passed; null if they do.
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

bool isSameAccess(const Place &a, const Place &b) {
    return a.isSameObject(b) && a.offset == b.offset;
}

/// Propagates resources from callers to callees as constant propagation does numbers. A parameter is assumed
/// to agree with everything until a call says otherwise, so one that comes back through recursion does no
/// harm.
class Planner {
public:
    Planner(Module &module, Roots &roots) {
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
            collectCalls(function, roots);
        propagate();
    }

    ParameterPlan plan() const {
        ParameterPlan plan{.takeOffsets = takingOffsets()};
        for (Argument *argument : resolved_)
            if (const Parameter &parameter = *find(argument); !parameter.isKept && !argument->use_empty())
                plan.direct.push_back({argument, parameter.place});
        for (const auto &[argument, parameter] : parameters_) {
            if (argument->use_empty())
                continue;
            if (parameter.ownObstacle)
                plan.kept.push_back({argument, parameter.ownObstacle, false});
            else if (parameter.isKept)
                plan.kept.push_back({argument, explain(*argument), true});
            else if (!parameter.place.root)
                plan.kept.push_back(
                    {argument, "only calls that are never reached lead to the function", false});
        }
        return plan;
    }

private:
    struct Passing {
        Function *caller;
        Argument *to;
        Place place;
    };

    struct Parameter {
        const char *ownObstacle = nullptr;
        bool isKept = false;
        Place place;
        std::vector<Passing> incoming;
        std::vector<Passing> passedOn;
    };

    const Parameter *find(Value *value) const {
        const auto *found = parameters_.find(dyn_cast_or_null<Argument>(value));
        return found == parameters_.end() ? nullptr : &found->second;
    }

    void collectCalls(Function &caller, Roots &roots) {
        std::optional<Places> places;
        for (Instruction &instruction : instructions(caller)) {
            auto *call = dyn_cast<CallBase>(&instruction);
            if (!call || !call->getCalledFunction() || call->getCalledFunction()->isDeclaration())
                continue;
            for (Argument &argument : call->getCalledFunction()->args()) {
                if (!find(&argument))
                    continue;
                if (!places)
                    places.emplace(caller, roots);
                const Passing passing{&caller, &argument,
                                      places->of(call->getArgOperand(argument.getArgNo()))};
                parameters_[&argument].incoming.push_back(passing);
                if (find(passing.place.root))
                    parameters_[cast<Argument>(passing.place.root)].passedOn.push_back(passing);
            }
        }
    }

    /// The place in terms of resources, as far as the caller's own parameters are known to be those.
    Place resolve(Place place) const {
        if (!isa_and_nonnull<Argument>(place.root))
            return place;
        const Parameter *source = find(place.root);
        if (!source || source->isKept)
            return place;
        if (!place.getPointer || !source->place.root)
            return source->place;
        place.root = source->place.root;
        return place;
    }

    /// Whether the call changes what is known of the parameter.
    bool receive(const Passing &passing) {
        Parameter &parameter = parameters_[passing.to];
        const Place place = resolve(passing.place);
        if (parameter.isKept || (passing.place.isPlainAccess() && !place.isKnown()))
            return false;
        if (!passing.place.isPlainAccess() || !place.root || isa<Argument>(place.root) ||
            (parameter.place.root && !isSameAccess(parameter.place, place))) {
            parameter.isKept = true;
            return true;
        }
        if (parameter.place.root)
            return false;
        parameter.place = place;
        resolved_.push_back(passing.to);
        return true;
    }

    void propagate() {
        std::vector<Argument *> changed;
        for (const auto &[argument, parameter] : parameters_)
            for (const Passing &passing : parameter.incoming)
                if (receive(passing))
                    changed.push_back(argument);
        for (size_t next = 0; next < changed.size(); ++next)
            for (const Passing &passing : find(changed[next])->passedOn)
                if (receive(passing))
                    changed.push_back(passing.to);
    }

    DenseSet<const Argument *> takingOffsets() const {
        SmallVector<Argument *> open;
        for (const auto &[argument, parameter] : parameters_)
            if (any_of(parameter.incoming,
                       [](const Passing &each) { return each.place.offset || each.place.stride; }))
                open.push_back(argument);
        DenseSet<const Argument *> found;
        while (!open.empty())
            if (Argument *argument = open.pop_back_val(); found.insert(argument).second)
                for (const Passing &passing : find(argument)->passedOn)
                    open.push_back(passing.to);
        return found;
    }

    /// A reason that lies in the calls themselves is preferred to one inherited from a caller.
    std::string explain(Argument &argument) const {
        const auto passes = [](const Passing &passing, const std::string &what) {
            return Names()(*passing.caller) + " passes " + what;
        };
        const auto access = [&](const Place &place) {
            return describeAccess(place, argument.getParent()->getDataLayout());
        };
        const Passing *first = nullptr;
        const Passing *inherited = nullptr;
        for (const Passing &passing : find(&argument)->incoming) {
            const Place place = resolve(passing.place);
            const bool isResource = place.root && !isa<Argument>(place.root);
            if (place.obstacle)
                return passes(passing, place.obstacle);
            if (!passing.place.isPlainAccess())
                return passes(
                    passing,
                    (isResource ? describe(place) : "its parameter " + Names()(*passing.place.root)) +
                        " at an offset that is not " + (passing.place.stride ? "constant" : "zero"));
            if (!isResource) {
                if (!inherited && place.root && place.root != &argument)
                    inherited = &passing;
            } else if (!first) {
                first = &passing;
            } else if (const Place other = resolve(first->place); !isSameAccess(other, place)) {
                return passes(*first, access(other)) + ", " + passes(passing, access(place)) +
                       (access(other) == access(place) ? " with another type or other operands" : "");
            }
        }
        return inherited ? passes(*inherited, describeUnresolved(inherited->place)) : "its calls differ";
    }

    MapVector<Argument *, Parameter> parameters_;
    std::vector<Argument *> resolved_;
};

} // namespace

ParameterPlan planParameters(Module &module, Roots &roots) {
    return Planner(module, roots).plan();
}

std::string describeUnresolved(const Place &place) {
    if (place.root)
        return "its own parameter " + Names()(*place.root) + ", which is not one known resource";
    return place.obstacle ? place.obstacle : "a value that is never computed";
}

} // namespace irscope
