#include "worker/llvm/check/sandbox.h"

#include "worker/llvm/check/inputs.h"
#include "worker/llvm/check/undefined_calls.h"

#include <csetjmp>
#include <csignal>
#include <cstring>

namespace irscope::check {
namespace {

using namespace undefined;
using Place = GeneratedValue::Place;

constexpr std::size_t heapSize = std::size_t{16} << 20;
constexpr std::size_t alignment = 256;
constexpr std::array crashSignals = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};

} // namespace

LoadedVersion::LoadedVersion(Harness loaded, const SharedGlobals &shared) : harness(std::move(loaded)) {
    for (const GlobalInfo &global : std::span(harness.info->globals, harness.info->globalCount)) {
        initialGlobals.emplace_back(
            global.address,
            global.address + (global.isConstant || global.size > Object::largestSize ? 0 : global.size));
        const auto found = shared.find(std::string_view(global.name));
        sharedGlobals.push_back(found == shared.end() ? SharedGlobal() : found->second);
    }
}

struct Sandbox::Memory {
    Buffers buffers;
    alignas(alignment) std::array<std::uint8_t, heapSize> heap;
    std::array<char, std::size_t{64} << 10> signalStack;
    std::array<struct sigaction, crashSignals.size()> oldActions;
    stack_t oldStack;
};

class Sandbox::Call {
public:
    Call(Memory &memory, const CallSetUp &setUp, CallInput &input)
        : memory_(memory), setUp_(setUp), harness_(setUp.version.harness), input_(input),
          trial_{setUp.fuel, heapSize / 4, __builtin_frame_address(0),
                 std::bind_front(&GeneratedMemory::generate, &generated_)},
          checker_(*harness_.info, setUp.isStrict, &trial_), observer_(checker_.objects, harness_),
          generated_(memory.buffers, input, setUp.generator, setUp.extendsInput, checker_, observer_),
          calls_(checker_, observer_, generated_, input.seed / 16 % 2 == 1) {}

    Outcome run() {
        nameGlobals();
        const Signature &signature = setUp_.entry.signature;
        std::vector<std::uint8_t> bytes(signature.size + 1);
        Object &block = checker_.objects.add(Object::Kind::Heap, bytes.data(), bytes.size());
        for (const auto &[own, parameter] :
             llvm::zip(signature.parameters, setUp_.generator.signature.parameters))
            for (const Lane &lane : own.lanes) {
                Object *buffer = generated_.put(
                    placeOf(Place::Argument, parameter.name, lane.offset - own.lanes.front().offset, lane),
                    block, lane.offset);
                if (buffer && parameter.isUninitialised)
                    buffer->makeUninitialised(Buffers::startOffset, bufferSize / 8);
                if (buffer && (parameter.isDeadOnReturn || own.isDeadOnReturn))
                    observer_.names.at(buffer->provenance).isCompared = false;
            }
        if (!checker_.mustStop)
            enter(bytes.data());
        if (checker_.mustStop)
            outcome_.end = checker_.reasonToGiveUp != 0 ? Outcome::End::GaveUp : Outcome::End::Undefined;
        if (outcome_.end == Outcome::End::Returned) {
            observer_.addValue(outcome_.results, "the result", block, signature.result, true);
            if (signature.result.size() == 1)
                outcome_.results.at({"the result", ownValue}).isScalarResult = true;
            for (const auto &[provenance, named] : observer_.names)
                if (named.isCompared && checker_.objects.find(provenance)->isAlive)
                    outcome_.memory[named.name] = observer_.writtenWords(provenance, &outcome_.results);
        }
        resetGlobals();
        if (setUp_.extendsInput)
            input_.values = std::move(generated_.used);
        outcome_.calls = std::move(calls_.recorded);
        outcome_.finding = checker_.finding;
        outcome_.doubt = checker_.doubt;
        outcome_.reasonToGiveUp = checker_.reasonToGiveUp;
        outcome_.fuelUsed = setUp_.fuel - trial_.fuel;
        return std::move(outcome_);
    }

    static void onSignal(int signal) {
        if (!current) {
            std::signal(signal, SIG_DFL);
            return;
        }
        current->outcome_.end = Outcome::End::Signal;
        current->outcome_.signal = signal;
        leave();
    }

    static void onStub(std::uint64_t index, std::uint8_t *block) {
        const Stub &stub = current->harness_.stubs[index];
        current->calls_.call(stub, *current->checker_.objects.at(reinterpret_cast<std::uint64_t>(block)));
        if (!stub.returns)
            current->outcome_.end = Outcome::End::Exited;
        if (!stub.returns || current->checker_.mustStop)
            leave();
    }

    static bool isGenerated(const void *callee) {
        const Object *object = current->checker_.objects.at(reinterpret_cast<std::uint64_t>(callee));
        if (!object || object->kind != Object::Kind::Buffer ||
            !current->observer_.names.contains(object->provenance))
            return false;
        current->calls_.callback = current->observer_.names.at(object->provenance).name;
        return true;
    }

    /// Stands in for every allocator. The checker has been told the arguments.
    static void *onAllocate() {
        const Checker::Allocation &wanted = current->checker_.allocation;
        const std::size_t start = current->heapUsed_;
        current->heapUsed_ += llvm::alignTo(wanted.size + 2, alignment);
        if (current->heapUsed_ > heapSize) {
            current->checker_.giveUp(originOf(Cause::LargeObject, 0));
            leave();
        }
        std::uint8_t *address = &current->memory_.heap.at(start);
        std::memset(address, 0, wanted.size);
        std::ranges::copy(wanted.string, address);
        if (const Object *old = current->checker_.objects.find(wanted.old.provenance))
            std::memcpy(address, old->address, std::min(old->size, wanted.size));
        return address;
    }

private:
    static inline Call *current = nullptr;

    /// No frame between here and `enter` has anything to destroy.
    [[noreturn]] static void leave() { siglongjmp(current->exit_, 1); }

    static std::uint64_t onHook(std::uint64_t hook, std::uint64_t a, std::uint64_t b, std::uint64_t c,
                                std::uint64_t d, std::uint64_t e) {
        const std::uint64_t result = current->checker_.answer(static_cast<Hook>(hook), a, b, c, d, e);
        if (current->checker_.mustStop)
            leave();
        return result;
    }

    void enter(std::uint8_t *block) {
        State &state = *harness_.info->state;
        state.hook = onHook;
        state.callee = 0;
        current = this;
        if (sigsetjmp(exit_, 0) == 0)
            setUp_.entry.call(block);
        current = nullptr;
    }

    void nameGlobals() {
        for (std::size_t i = 0; i < harness_.info->globalCount; ++i) {
            const std::string_view name = harness_.info->globals[i].name;
            Object &global = *checker_.objects.find(i + 1);
            const bool isDeclared = harness_.declaredGlobals.contains(name);
            if (isDeclared)
                global.kind = Object::Kind::Buffer;
            const SharedGlobal shared = setUp_.version.sharedGlobals[i];
            if (!shared.isNamed || global.size > Object::largestSize)
                continue;
            observer_.names[global.provenance] = {'@' + std::string(name), 0,
                                                  setUp_.version.initialGlobals[i], true,
                                                  shared.isInput && global.kind != Object::Kind::Constant};
            // Half of the inputs leave the globals as they are defined.
            if (shared.isInput && global.kind != Object::Kind::Constant &&
                (isDeclared || input_.seed / 4 % 2 == 1) && global.size <= bufferSize)
                generated_.makeInput(global,
                                     changedGlobals_[global.provenance] = setUp_.version.initialGlobals[i]);
        }
    }

    void resetGlobals() {
        for (std::size_t i = 0; i < harness_.info->globalCount; ++i) {
            const Object &global = *checker_.objects.find(i + 1);
            const std::vector<std::uint8_t> &initial = setUp_.version.initialGlobals[i];
            if (changedGlobals_.contains(global.provenance))
                std::ranges::copy(initial, global.address);
            else if (global.firstWritten < global.endOfWritten && !initial.empty())
                std::memcpy(global.address + global.firstWritten, &initial[global.firstWritten],
                            global.endOfWritten - global.firstWritten);
            if (global.isAccessed && checker_.doubt == 0 && setUp_.version.sharedGlobals[i].isInDoubt)
                checker_.doubt = originOf(Cause::Constructor, 0);
        }
    }

    Memory &memory_;
    const CallSetUp &setUp_;
    const Harness &harness_;
    CallInput &input_;
    Checker::Trial trial_;
    Checker checker_;
    Observer observer_;
    Outcome outcome_;
    GeneratedMemory generated_;
    UndefinedCalls calls_;
    /// The initial bytes of the globals that are part of the input.
    std::map<Provenance, std::vector<std::uint8_t>> changedGlobals_;
    std::size_t heapUsed_ = 0;
    sigjmp_buf exit_{};
};

Sandbox::Sandbox() : memory_(std::make_unique_for_overwrite<Memory>()) {
    const stack_t stack{memory_->signalStack.data(), 0, memory_->signalStack.size()};
    sigaltstack(&stack, &memory_->oldStack);
    struct sigaction action{};
    action.sa_handler = Call::onSignal;
    action.sa_flags = SA_ONSTACK | SA_NODEFER;
    for (const auto [signal, old] : llvm::zip(crashSignals, memory_->oldActions))
        sigaction(signal, &action, &old);
}

Sandbox::~Sandbox() {
    for (const auto [signal, old] : llvm::zip(crashSignals, memory_->oldActions))
        sigaction(signal, &old, nullptr);
    sigaltstack(&memory_->oldStack, nullptr);
}

Callbacks Sandbox::callbacks() {
    return {Call::onStub, Call::isGenerated, Call::onAllocate, [] {}};
}

Outcome Sandbox::call(const CallSetUp &setUp, CallInput &input) {
    if (setUp.extendsInput)
        memory_->buffers.names.clear();
    return Call(*memory_, setUp, input).run();
}

} // namespace irscope::check
