#include "worker/llvm/check/compare_functions.h"

#include "base/encoding.h"
#include "worker/checker/checker.h"
#include "worker/llvm/check/host_code.h"
#include "worker/llvm/check/inputs.h"
#include "worker/llvm/check/sandbox.h"

#include <llvm/IR/Module.h>

namespace irscope {
namespace {

using namespace check;
using namespace undefined;

/// A unit of fuel takes some ten nanoseconds. Counting it, and not time, keeps verdicts repeatable.
constexpr std::int64_t fuelPerCall = 200'000;
constexpr std::int64_t fuelPerFunction = 20'000'000;

/// Returns true if a local global is the same in both. A pass may split one, or drop the stores that nothing
/// reads.
bool keepsItsMeaning(const llvm::GlobalVariable &old, const llvm::GlobalVariable &now) {
    return old.getValueType()->getTypeID() == now.getValueType()->getTypeID() && !now.isConstant() &&
           !now.isDeclaration() &&
           old.getDataLayout().getTypeSizeInBits(old.getValueType()) ==
               now.getDataLayout().getTypeSizeInBits(now.getValueType()) &&
           !llvm::isa<llvm::UndefValue>(old.getInitializer()) &&
           llvm::any_of(now.users(), llvm::IsaPred<llvm::LoadInst>);
}

SharedGlobals sharedGlobalsOf(const llvm::Module &before, const llvm::Module &after) {
    const llvm::GlobalVariable *constructors = before.getNamedGlobal("llvm.global_ctors");
    const bool hasConstructors = constructors && constructors->hasInitializer() &&
                                 constructors->getInitializer()->getNumOperands() > 0;
    SharedGlobals shared;
    for (const llvm::GlobalVariable &old : before.globals()) {
        const llvm::GlobalVariable *now = after.getNamedGlobal(old.getName());
        const bool isVisible =
            !old.hasLocalLinkage() &&
            (now ? !now->hasLocalLinkage() : old.isDiscardableIfUnused() || old.isDeclaration());
        const bool isMutable = !old.isDeclaration() && !old.isConstant();
        shared[old.getName().str()] = {
            .isNamed = old.hasName() && (isVisible || (now && isMutable && keepsItsMeaning(old, *now))),
            .isInput = isVisible,
            .isInDoubt =
                (hasConstructors && isMutable) || (now && now->isDeclaration() && !old.isDeclaration())};
    }
    return shared;
}

Finding findingOf(Origin origin, const Harness &harness) {
    const SiteName name = nameOf(siteOf(origin), *harness.info);
    return {describe(causeOf(origin)), std::string(name.function), LocalIndex{name.local}};
}

std::string textOf(const GeneratedValue &value) {
    if (value.type != GeneratedValue::Type::Pointer)
        return textOfNumber(value.bytes, value.width, value.type == GeneratedValue::Type::Float);
    if (value.buffer.empty())
        return "null";
    return value.buffer == ownBuffer(value) && offsetOf(value) == 0
               ? "a buffer"
               : textOfAddress(value.buffer, offsetOf(value));
}

void describeInput(FunctionCheck &check, const Signature &signature) {
    constexpr std::size_t mostListed = 24;
    for (const Parameter &parameter : signature.parameters) {
        std::map<std::uint32_t, std::string> lanes;
        for (const GeneratedValue &value : check.input.values)
            if (value.place == GeneratedValue::Place::Argument && value.owner == parameter.name)
                lanes[value.offset] = textOf(value);
        const std::string text = llvm::join(llvm::make_second_range(lanes), ", ");
        check.arguments.push_back({parameter.name, lanes.size() == 1 ? text : '<' + text + '>'});
    }
    for (const GeneratedValue &value : check.input.values)
        if (value.place != GeneratedValue::Place::Argument && check.otherInputs.size() < mostListed)
            check.otherInputs.push_back({value.place == GeneratedValue::Place::Result
                                             ? value.owner
                                             : textOfMemory(value.owner, std::int32_t(value.offset)),
                                         textOf(value)});
}

class FunctionComparison {
public:
    FunctionComparison(Sandbox &sandbox, const LoadedVersion &before, const LoadedVersion &after,
                       const std::string &name)
        : sandbox_(sandbox), before_(before), after_(after), name_(name),
          generator_(before.harness.entries.at(name)), later_(after.harness.entries.at(name)) {
        llvm::append_range(generator_.integers, later_.integers);
        llvm::append_range(generator_.floats, later_.floats);
        std::set<std::int64_t> integers;
        std::erase_if(generator_.integers, [&](std::int64_t one) { return !integers.insert(one).second; });
        std::set<std::uint64_t> floats;
        std::erase_if(generator_.floats,
                      [&](double one) { return !floats.insert(std::bit_cast<std::uint64_t>(one)).second; });
        // A pass may inline a function of which the library has a copy, or drop its body.
        for (const auto &[one, other] : {std::pair(&before, &after), {&after, &before}})
            for (const Stub &stub : one->harness.stubs)
                if (other->harness.definedFunctions.contains(stub.callee))
                    inlinable_.insert(stub.callee);
    }

    /// Tries `given`, or else generated inputs.
    FunctionCheck run(std::vector<CallInput> given) {
        const bool generates = given.empty();
        FunctionCheck worst{name_};
        std::uint32_t compared = 0;
        std::set<std::string> tried;
        for (CallInput &input : generates ? inputsFor(generator_) : std::move(given)) {
            std::optional<FunctionCheck> check = compare(input);
            if (check && check->verdict == Verdict::Same)
                compared += tried.insert(encoding::encode(input.values)).second;
            if (check && check->verdict > worst.verdict)
                worst = std::move(*check);
            if (worst.verdict == Verdict::Miscompiled || fuelUsed_ > fuelPerFunction)
                break;
        }
        if (generates && worst.verdict != Verdict::Same)
            makeSmaller(worst);
        worst.compared = compared;
        if (worst.verdict != Verdict::Same)
            describeInput(worst, generator_.signature);
        else if (compared == 0)
            worst = {.function = name_, .verdict = Verdict::Unknown, .finding = whySkipped_};
        return worst;
    }

private:
    void makeSmaller(FunctionCheck &worst) {
        fuelUsed_ = 0;
        CallInput input = worst.input;
        shrink(input, [&](CallInput &smaller) {
            std::optional<FunctionCheck> check =
                fuelUsed_ < fuelPerFunction ? compare(smaller) : std::nullopt;
            if (!check || check->verdict != worst.verdict || check->finding.what != worst.finding.what)
                return false;
            worst = std::move(*check);
            return true;
        });
    }

    std::nullopt_t skip(Origin reason, const LoadedVersion &version) {
        if (!whySkipped_ || causeOf(reason) == Cause::Unchecked)
            whySkipped_ = findingOf(reason, version.harness);
        // The instruction is not one of the earlier version.
        if (&version == &after_)
            whySkipped_.function.clear();
        return std::nullopt;
    }

    /// Runs both versions on the input. Returns nothing if the input allows no verdict.
    std::optional<FunctionCheck> compare(CallInput &input) {
        // These causes mean that the generated values do not suit the function's types.
        const auto blamesInput = [&](Origin origin) {
            const Cause cause = causeOf(origin);
            return severityOf(origin) == Severity::Poison &&
                   (siteOf(origin) == 0 || cause == Cause::InvalidInput || cause == Cause::Metadata ||
                    cause == Cause::Attribute ||
                    (!generator_.comparesWithNull &&
                     (cause == Cause::Null || cause == Cause::OffsetFromNull)));
        };
        const Origin unsuitable = originOf(Cause::InvalidInput, 0);
        const Outcome old = sandbox_.call(
            {.version = before_, .entry = generator_, .generator = generator_, .fuel = fuelPerCall}, input);
        fuelUsed_ += old.fuelUsed;
        if (old.end == Outcome::End::GaveUp || old.end == Outcome::End::Signal || blamesInput(old.finding))
            return skip(old.end == Outcome::End::GaveUp ? old.reasonToGiveUp : unsuitable, before_);
        const Outcome now = sandbox_.call({.version = after_,
                                           .entry = later_,
                                           .generator = generator_,
                                           .isStrict = old.finding != 0,
                                           .extendsInput = false,
                                           .fuel = 20 * old.fuelUsed + 5 * fuelPerCall},
                                          input);
        fuelUsed_ += std::min(now.fuelUsed, fuelPerCall);
        const Cause obstacle = causeOf(now.reasonToGiveUp);
        if (obstacle == Cause::Unchecked || obstacle == Cause::LargeObject ||
            (obstacle == Cause::InvalidInput && old.finding != 0))
            return skip(now.reasonToGiveUp, after_);

        const std::optional<Difference> difference = differenceOf(old, now, inlinable_);
        if (!difference)
            return old.finding != 0 ? skip(old.finding, before_) : std::optional(FunctionCheck{name_});
        if (blamesInput(difference->allowedBy))
            return skip(unsuitable, before_);
        FunctionCheck check{
            .function = name_, .input = input, .before = difference->before, .after = difference->after};
        const Origin fault = old.finding != 0 ? old.finding
                             : severityOf(difference->allowedBy) > Severity::Unspecified
                                 ? difference->allowedBy
                                 : 0;
        const Origin doubt = old.doubt != 0                         ? old.doubt
                             : difference->allowedBy != 0           ? difference->allowedBy
                             : obstacle == Cause::InvalidInput      ? unsuitable
                             : causeOf(now.doubt) == Cause::Builtin ? originOf(Cause::Builtin, 0)
                                                                    : 0;
        check.verdict = fault != 0   ? Verdict::Undefined
                        : doubt != 0 ? Verdict::Unknown
                                     : Verdict::Miscompiled;
        if (check.verdict != Verdict::Miscompiled)
            check.finding = findingOf(fault != 0 ? fault : doubt, before_.harness);
        else if (difference->poison != 0)
            check.finding = findingOf(difference->poison, after_.harness);
        return check;
    }

    Sandbox &sandbox_;
    const LoadedVersion &before_;
    const LoadedVersion &after_;
    const std::string &name_;
    Entry generator_; ///< The earlier version's entry, with the constants of both.
    const Entry &later_;
    llvm::StringSet<> inlinable_;
    std::int64_t fuelUsed_ = 0;
    Finding whySkipped_;
};

bool haveSameLanes(const Signature &first, const Signature &second) {
    return first.result == second.result &&
           std::ranges::equal(first.parameters, second.parameters, {}, &Parameter::lanes, &Parameter::lanes);
}

} // namespace

Result<FunctionChecks> compareFunctions(const CompareRequest &request) {
    std::array<llvm::LLVMContext, 2> contexts;
    const Result<std::unique_ptr<llvm::Module>> old = loadForHost(request.before, contexts[0]);
    const Result<std::unique_ptr<llvm::Module>> now = loadForHost(request.after, contexts[1]);
    if (!old || !now)
        return (old ? now : old).failure();
    const SharedGlobals globals = sharedGlobalsOf(**old, **now);
    Result<Harness> first = loadHarness(**old, request.functions, Sandbox::callbacks());
    Result<Harness> second = loadHarness(**now, request.functions, Sandbox::callbacks());
    if (!first || !second)
        return (first ? second : first).failure();
    const LoadedVersion before(std::move(*first), globals);
    const LoadedVersion after(std::move(*second), globals);

    Sandbox sandbox;
    FunctionChecks checks;
    for (const std::string &name : request.functions) {
        const auto earlier = before.harness.entries.find(name);
        const auto later = after.harness.entries.find(name);
        const char *why = earlier == before.harness.entries.end() || later == after.harness.entries.end()
                              ? "takes arguments that cannot be generated, or has no name"
                          : !haveSameLanes(earlier->second.signature, later->second.signature)
                              ? "has another type afterwards"
                              : nullptr;
        checks.functions.push_back(
            why ? FunctionCheck{.function = name, .verdict = Verdict::Unknown, .finding = {why}}
                : FunctionComparison(sandbox, before, after, name).run(request.inputs));
    }
    return checks;
}

} // namespace irscope
