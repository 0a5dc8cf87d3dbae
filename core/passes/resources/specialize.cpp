#include "passes/resources/specialize.h"

#include "passes/remarks.h"
#include "passes/resources/functions.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <deque>

using namespace llvm;

namespace irscope {
namespace {

/// Combinations can multiply from each helper to the next; the limit keeps the module's growth linear.
constexpr unsigned mostCopies = 256;

/// How a copy gets at what one of its original's parameters pointed to.
struct Binding {
    Place place;
    int64_t unit = 0;       ///< The size of the elements that its index parameter counts; 0 if it has none.
    int64_t extraBytes = 0; ///< From the start of that element.

    [[nodiscard]] auto key() const {
        return std::tuple(place.root, place.getPointer, place.member, unit, extraBytes);
    }
    bool operator<(const Binding &other) const { return key() < other.key(); }
};

/// By parameter position.
using Combination = std::map<unsigned, Binding>;

bool canBeCopied(const Function &function) {
    return !function.isVarArg() && none_of(function, [](const BasicBlock &block) {
        return block.hasAddressTaken() || block.getTerminatingMustTailCall();
    });
}

/// Starts from the functions that stay as they are and follows their calls, so that each copy is complete,
/// with its resources fetched, before the calls in it are looked at.
class Specializer {
public:
    Specializer(Module &module, const ParameterPlan &plan, Roots &roots, const Remarks &remarks)
        : module_(module), roots_(roots), remarks_(remarks), takeOffsets_(plan.takeOffsets) {
        for (const ParameterPlan::Kept &kept : plan.kept) {
            Function *function = kept.parameter->getParent();
            if (!kept.becauseOfCalls)
                continue;
            if (open_.contains(function) || canBeCopied(*function))
                open_[function].push_back(kept.parameter);
            else
                refuse(*function, *kept.parameter, kept.reason + ", and the function cannot be copied");
        }
    }

    bool run() {
        for (Function &function : module_)
            if (!function.isDeclaration() && !open_.contains(&function))
                reach(function);
        while (!pending_.empty()) {
            Function *function = pending_.front();
            pending_.pop_front();
            redirectCallsIn(*function);
        }
        cleanUp();
        return !copies_.empty();
    }

private:
    void reach(Function &function) {
        if (reached_.insert(&function).second)
            pending_.push_back(&function);
    }

    void refuse(const Value &place, const Argument &parameter, const std::string &reason) {
        Names names;
        remarks_.missed(place, "ParameterKept",
                        "kept " + names(parameter) + " a parameter of " + names(*parameter.getParent()) +
                            ": " + reason);
    }

    void redirectCallsIn(Function &caller) {
        std::vector<CallBase *> calls;
        for (Instruction &instruction : instructions(caller))
            if (auto *call = dyn_cast<CallBase>(&instruction);
                call && open_.contains(call->getCalledFunction()))
                calls.push_back(call);
        if (calls.empty())
            return;
        // The caller may be copied itself, and one call's result may be another's argument, so each stage is
        // finished for all calls before the next begins.
        struct Redirection {
            CallInst *call;
            Function *copy;
            Combination combination;
            CallInst *replacement = nullptr;
        };
        Places places(caller, roots_);
        std::vector<Redirection> redirections;
        for (CallBase *call : calls) {
            Combination combination = combinationAt(*call, places);
            if (Function *copy = combination.empty() ? nullptr : copyFor(*call, combination))
                redirections.push_back({cast<CallInst>(call), copy, std::move(combination)});
            else
                reach(*call->getCalledFunction());
        }
        for (Redirection &each : redirections)
            each.replacement = callCopy(*each.call, *each.copy, each.combination, places);
        for (const Redirection &each : redirections) {
            each.replacement->takeName(each.call);
            each.call->replaceAllUsesWith(each.replacement);
            each.call->eraseFromParent();
        }
    }

    Combination combinationAt(CallBase &call, const Places &places) {
        Combination combination;
        for (const Argument *parameter : open_.at(call.getCalledFunction())) {
            const auto keep = [&](const std::string &reason) {
                refuse(call, *parameter, Names()(*call.getFunction()) + " " + reason);
            };
            const Place place = places.of(call.getArgOperand(parameter->getArgNo()));
            if (!isa<CallInst>(call) || call.isMustTailCall()) {
                keep("calls it by invoke or musttail");
            } else if (!place.root || isa<Argument>(place.root)) {
                keep("passes " + describeUnresolved(place));
            } else if (!place.offset && !place.stride && !takeOffsets_.contains(parameter)) {
                combination[parameter->getArgNo()] = {place};
            } else if (const int64_t unit = unitOf(place, module_.getDataLayout());
                       place.stride % unit == 0) {
                combination[parameter->getArgNo()] = {
                    place, unit, place.offset - divideFloorSigned(place.offset, unit) * unit};
            } else {
                keep("passes " + describe(place) + " at an offset that varies by less than an element");
            }
        }
        return combination;
    }

    Function *copyFor(CallBase &call, const Combination &combination) {
        Function &helper = *call.getCalledFunction();
        if (const auto found = copies_.find({&helper, combination}); found != copies_.end())
            return found->second;
        Function *original = originals_.lookup_or(&helper, &helper);
        if (copyCounts_[original] == mostCopies) {
            refuse(call, *helper.getArg(combination.begin()->first),
                   "the function has " + std::to_string(mostCopies) + " copies already");
            return nullptr;
        }
        Function &copy = makeCopy(helper, combination);
        ++copyCounts_[original];
        originals_[&copy] = original;
        copies_[{&helper, combination}] = &copy;
        reach(copy);
        return &copy;
    }

    Function &declareCopy(Function &helper, const Combination &combination) {
        std::string name = helper.getName().str();
        SmallVector<Type *> types;
        for (const Argument &parameter : helper.args()) {
            const auto bound = combination.find(parameter.getArgNo());
            if (bound == combination.end()) {
                types.push_back(parameter.getType());
                continue;
            }
            if (bound->second.unit)
                types.push_back(Type::getInt32Ty(helper.getContext()));
            const std::string resource = resourceOf(*bound->second.place.root)->name;
            name += "." + resource.substr(resource.rfind('.') + 1);
        }
        Function *copy = Function::Create(FunctionType::get(helper.getReturnType(), types, false),
                                          GlobalValue::ExternalLinkage, helper.getAddressSpace(), name);
        module_.getFunctionList().insert(helper.getIterator(), copy);
        return *copy;
    }

    Function &makeCopy(Function &helper, const Combination &combination) {
        Function &copy = declareCopy(helper, combination);
        ValueToValueMapTy map;
        DenseMap<unsigned, Argument *> indices;
        Argument *next = copy.arg_begin();
        for (const Argument &parameter : helper.args()) {
            const auto bound = combination.find(parameter.getArgNo());
            if (bound == combination.end()) {
                next->setName(parameter.getName());
                map[&parameter] = next++;
                continue;
            }
            // A stand-in, until the copy has an entry block to fetch the resource in.
            map[&parameter] = new FreezeInst(PoisonValue::get(parameter.getType()));
            if (bound->second.unit) {
                next->setName(parameter.hasName() ? parameter.getName() + ".index" : Twine("index"));
                indices[parameter.getArgNo()] = next++;
            }
        }
        SmallVector<ReturnInst *> returns;
        CloneFunctionInto(&copy, &helper, map, CloneFunctionChangeType::LocalChangesOnly, returns);
        copy.setLinkage(GlobalValue::InternalLinkage);
        copy.removeFnAttr(Attribute::AllocSize);
        forgetMemoryEffects(copy);

        Names names;
        std::string bindings;
        IRBuilder<> builder(copy.getContext());
        moveToEntry(builder, copy);
        for (const auto &[position, binding] : combination) {
            const Argument &parameter = *helper.getArg(position);
            Value *access = buildAccess(builder, binding.place, parameter.getType(), indices.lookup(position),
                                        binding.extraBytes);
            if (isa<Instruction>(access))
                access->setName(parameter.getName());
            Value *standIn = map[&parameter];
            standIn->replaceAllUsesWith(access);
            standIn->deleteValue();
            bindings += (bindings.empty() ? "" : " and ") + names(parameter) + " is " +
                        describe(binding.place) + (binding.unit ? " plus an index" : "");
        }
        remarks_.did(copy, "HelperCopied",
                     "copied " + names(helper) + " to " + names(copy) + " for the calls in which " +
                         bindings);

        // A caller's copy may later know the resources that this call did not.
        for (const Argument *parameter : SmallVector<Argument *>(open_.at(&helper)))
            if (!combination.contains(parameter->getArgNo())) {
                auto *kept = cast<Argument>(map[parameter]);
                open_[&copy].push_back(kept);
                if (takeOffsets_.contains(parameter))
                    takeOffsets_.insert(kept);
            }
        return copy;
    }

    CallInst *callCopy(CallInst &call, Function &copy, const Combination &combination, Places &places) {
        const AttributeList old = call.getAttributes();
        SmallVector<Value *> arguments;
        SmallVector<AttributeSet> attributes;
        for (const Use &argument : call.args()) {
            const auto bound = combination.find(argument.getOperandNo());
            if (bound == combination.end()) {
                arguments.push_back(argument);
                attributes.push_back(old.getParamAttrs(argument.getOperandNo()));
                continue;
            }
            if (isa<Instruction>(argument))
                dropped_.emplace_back(argument);
            if (bound->second.unit) {
                arguments.push_back(places.indexOf(argument, bound->second.unit));
                attributes.emplace_back();
            }
        }
        SmallVector<OperandBundleDef> bundles;
        call.getOperandBundlesAsDefs(bundles);
        CallInst *fresh = CallInst::Create(&copy, arguments, bundles, "", call.getIterator());
        fresh->setAttributes(
            AttributeList::get(call.getContext(), old.getFnAttrs(), old.getRetAttrs(), attributes));
        fresh->removeFnAttr(Attribute::Memory);
        fresh->removeFnAttr(Attribute::AllocSize);
        fresh->setCallingConv(call.getCallingConv());
        fresh->setTailCallKind(call.getTailCallKind());
        fresh->copyIRFlags(&call);
        fresh->copyMetadata(call);
        return fresh;
    }

    /// Comes last, because `Roots` holds on to fetches that this may erase.
    void cleanUp() {
        DenseSet<Function *> replaced;
        for (const auto &[key, copy] : copies_)
            replaced.insert(key.first);
        const std::vector<Function *> unused = unreferenced(module_, std::move(replaced));
        for (const Function *function : unused)
            remarks_.did(*function, "HelperRemoved",
                         "removed " + Names()(*function) + ": its copies took all its calls");
        eraseFunctions(unused);

        while (!dropped_.empty()) {
            auto *instruction = dyn_cast_or_null<Instruction>(dropped_.pop_back_val());
            if (auto *phi = dyn_cast_or_null<PHINode>(instruction))
                RecursivelyDeleteDeadPHINode(phi);
            else if (instruction && isInstructionTriviallyDead(instruction)) {
                for (Value *operand : instruction->operands())
                    dropped_.emplace_back(operand);
                salvageDebugInfo(*instruction);
                instruction->eraseFromParent();
            }
        }
    }

    Module &module_;
    Roots &roots_;
    const Remarks &remarks_;
    DenseSet<const Argument *> takeOffsets_;
    DenseMap<Function *, SmallVector<Argument *>> open_; ///< The parameters that a copy may bind.
    DenseSet<Function *> reached_;
    std::deque<Function *> pending_;
    std::map<std::pair<Function *, Combination>, Function *> copies_;
    DenseMap<Function *, Function *> originals_;
    DenseMap<Function *, unsigned> copyCounts_;
    SmallVector<WeakVH> dropped_; ///< Pointers that calls no longer pass.
};

} // namespace

bool specializeHelpers(Module &module, const ParameterPlan &plan, Roots &roots, const Remarks &remarks) {
    return Specializer(module, plan, roots, remarks).run();
}

} // namespace irscope
