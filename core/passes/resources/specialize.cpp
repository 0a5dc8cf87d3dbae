#include "passes/resources/functions.h"
#include "passes/resources/parameter_plan.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace irscope {
namespace {

/// Combinations can multiply from each helper to the next; the limit keeps the module's growth linear.
constexpr unsigned maxCopies = 256;

/// How a clone reaches the memory that a parameter of its original pointed to.
struct Binding {
    PointerInfo info;
    int64_t unit = 0;       ///< The size of the elements that its index parameter counts; 0 if it has none.
    int64_t extraBytes = 0; ///< The offset from the start of that element.

    [[nodiscard]] auto key() const {
        return std::tuple(info.root, info.getPointer, info.member, unit, extraBytes);
    }
    bool operator<(const Binding &other) const { return key() < other.key(); }
};

/// The bindings of one clone, by parameter position.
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
    Specializer(Module &module, const ParameterPlan &plan, FetchCache &fetches, const Remarks &remarks)
        : module_(module), fetches_(fetches), remarks_(remarks), takeOffsets_(plan.takeOffsets) {
        for (const ParameterPlan::Kept &kept : plan.kept) {
            Function *function = kept.parameter->getParent();
            if (!kept.becauseOfCalls)
                continue;
            if (bindable_.contains(function) || canBeCopied(*function))
                bindable_[function].push_back(kept.parameter);
            else
                reportKeptParameter(remarks_, *function, *kept.parameter,
                                    kept.reason + ", and the function cannot be copied");
        }
    }

    bool run() {
        for (Function &function : module_)
            if (!function.isDeclaration() && !bindable_.contains(&function))
                reached_.insert(&function);
        for (size_t next = 0; next < reached_.size();) // The list grows meanwhile.
            redirectCallsIn(*reached_[next++]);
        cleanUp();
        return !copies_.empty();
    }

private:
    void redirectCallsIn(Function &caller) {
        std::vector<CallBase *> calls;
        for (Instruction &instruction : instructions(caller))
            if (auto *call = dyn_cast<CallBase>(&instruction);
                call && bindable_.contains(call->getCalledFunction()))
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
        PointerAnalysis pointers(caller, fetches_);
        std::vector<Redirection> redirections;
        for (CallBase *call : calls) {
            Combination combination = combinationAt(*call, pointers);
            if (Function *copy = combination.empty() ? nullptr : copyFor(*call, combination))
                redirections.push_back({cast<CallInst>(call), copy, std::move(combination)});
            else
                reached_.insert(call->getCalledFunction());
        }
        for (Redirection &each : redirections)
            each.replacement = callCopy(*each.call, *each.copy, each.combination, pointers);
        for (const Redirection &each : redirections) {
            each.replacement->takeName(each.call);
            each.call->replaceAllUsesWith(each.replacement);
            each.call->eraseFromParent();
        }
    }

    Combination combinationAt(CallBase &call, const PointerAnalysis &pointers) {
        Combination combination;
        for (const Argument *parameter : bindable_.at(call.getCalledFunction())) {
            const auto keep = [&](const std::string &reason) {
                reportKeptParameter(remarks_, call, *parameter,
                                    ValueNames()(*call.getFunction()) + " " + reason);
            };
            const PointerInfo info = pointers.of(call.getArgOperand(parameter->getArgNo()));
            if (!isa<CallInst>(call) || call.isMustTailCall()) {
                keep("calls it by invoke or musttail");
            } else if (!info.root || isa<Argument>(info.root)) {
                keep("passes " + describeUnresolved(info));
            } else if (!info.offset && !info.stride && !takeOffsets_.contains(parameter)) {
                combination[parameter->getArgNo()] = {info};
            } else if (const int64_t unit = unitOf(info, module_.getDataLayout()); info.stride % unit == 0) {
                combination[parameter->getArgNo()] = {
                    info, unit, info.offset - divideFloorSigned(info.offset, unit) * unit};
            } else {
                keep("passes " + describe(info) + " at an offset that varies by less than an element");
            }
        }
        return combination;
    }

    Function *copyFor(CallBase &call, const Combination &combination) {
        Function &helper = *call.getCalledFunction();
        if (const auto found = copies_.find({&helper, combination}); found != copies_.end())
            return found->second;
        Function *original = originals_.lookup_or(&helper, &helper);
        if (copyCounts_[original] == maxCopies) {
            reportKeptParameter(remarks_, call, *helper.getArg(combination.begin()->first),
                                "the function has " + std::to_string(maxCopies) + " copies already");
            return nullptr;
        }
        Function &copy = makeCopy(helper, combination);
        ++copyCounts_[original];
        originals_[&copy] = original;
        copies_[{&helper, combination}] = &copy;
        reached_.insert(&copy);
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
            const std::string resource = resourceOf(*bound->second.info.root)->name;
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
            // A temporary value, until the copy has an entry block to fetch the resource in.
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

        ValueNames names;
        std::string bindings;
        IRBuilder<> builder(copy.getContext());
        moveToEntry(builder, copy);
        for (const auto &[position, binding] : combination) {
            const Argument &parameter = *helper.getArg(position);
            Value *access = buildAccess(builder, binding.info, parameter.getType(), indices.lookup(position),
                                        binding.extraBytes);
            if (isa<Instruction>(access))
                access->setName(parameter.getName());
            Value *standIn = map[&parameter];
            standIn->replaceAllUsesWith(access);
            standIn->deleteValue();
            bindings += (bindings.empty() ? "" : " and ") + names(parameter) + " is " +
                        describe(binding.info) + (binding.unit ? " plus an index" : "");
        }
        remarks_.passed(copy, "HelperCopied",
                        "copied " + names(helper) + " to " + names(copy) + " for the calls in which " +
                            bindings);

        // A caller's copy may later know the resources that this call did not.
        for (const Argument *parameter : SmallVector<Argument *>(bindable_.at(&helper)))
            if (!combination.contains(parameter->getArgNo())) {
                auto *kept = cast<Argument>(map[parameter]);
                bindable_[&copy].push_back(kept);
                if (takeOffsets_.contains(parameter))
                    takeOffsets_.insert(kept);
            }
        return copy;
    }

    CallInst *callCopy(CallInst &call, Function &copy, const Combination &combination,
                       PointerAnalysis &pointers) {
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
                arguments.push_back(pointers.indexOf(argument, bound->second.unit));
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

    /// Erases dead helpers and pointers. It must run last, because `FetchCache` points to fetches.
    void cleanUp() {
        DenseSet<Function *> replaced;
        for (const auto &[key, copy] : copies_)
            replaced.insert(key.first);
        const std::vector<Function *> unused = unreferenced(module_, std::move(replaced));
        for (const Function *function : unused)
            remarks_.passed(*function, "HelperRemoved",
                            "removed " + ValueNames()(*function) + ": its copies took all its calls");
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
    FetchCache &fetches_;
    const Remarks &remarks_;
    DenseSet<const Argument *> takeOffsets_;
    DenseMap<Function *, SmallVector<Argument *>> bindable_; ///< The parameters that a copy may bind.
    SetVector<Function *> reached_;
    std::map<std::pair<Function *, Combination>, Function *> copies_;
    DenseMap<Function *, Function *> originals_;
    DenseMap<Function *, unsigned> copyCounts_;
    SmallVector<WeakVH> dropped_; ///< Pointers that calls no longer pass.
};

} // namespace

bool specializeHelpers(Module &module, const ParameterPlan &plan, FetchCache &fetches,
                       const Remarks &remarks) {
    return Specializer(module, plan, fetches, remarks).run();
}

} // namespace irscope
