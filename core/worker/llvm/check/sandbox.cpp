#include "worker/llvm/check/sandbox.h"

#include "worker/llvm/check/inputs.h"
#include "worker/llvm/check/output_calls.h"

#include <llvm/Support/xxhash.h>

#include <csetjmp>
#include <csignal>
#include <cstring>

namespace irscope::check {
namespace {

using namespace undefined;
using Place = GeneratedValue::Place;

constexpr std::size_t mostBuffers = 48;
/// Pointers enter a buffer here, which leaves room for negative indices.
constexpr std::size_t entrance = 1024;
constexpr std::size_t heapSize = std::size_t{16} << 20;
constexpr std::size_t alignment = 256;
constexpr std::array crashSignals = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};

} // namespace

LoadedVersion::LoadedVersion(Harness loaded) : harness(std::move(loaded)) {
    for (const GlobalInfo &global : std::span(harness.info->globals, harness.info->globalCount))
        initialGlobals.emplace_back(global.address, global.address + (global.isConstant ? 0 : global.size));
}

struct Sandbox::Memory {
    struct alignas(4096) Buffer {
        std::array<std::uint8_t, bufferSize> bytes;
        std::array<std::uint8_t, bufferSize> initial;
    };

    std::array<Buffer, mostBuffers> buffers;
    alignas(alignment) std::array<std::uint8_t, heapSize> heap;
    std::array<std::uint8_t, 2 * bufferSize> noise;
    std::array<char, std::size_t{64} << 10> signalStack;
    std::array<struct sigaction, crashSignals.size()> oldActions;
    stack_t oldStack;
    /// Both versions find a buffer at the same address.
    std::vector<std::string> bufferNames;
};

class Sandbox::Call {
public:
    Call(Memory &memory, const CallSetUp &setUp, CallInput &input)
        : memory_(memory), setUp_(setUp), harness_(setUp.version.harness), input_(input),
          limits_{setUp.fuel, heapSize / 4, __builtin_frame_address(0),
                  std::bind_front(&Call::generate, this)},
          checker_(*harness_.info, setUp.isStrict, &limits_), observer_(checker_.objects, harness_) {}

    Outcome run() {
        nameGlobals();
        const Signature &signature = setUp_.entry.signature;
        std::vector<std::uint8_t> bytes(signature.size + 1);
        Object &block = checker_.objects.add(Object::Kind::Heap, bytes.data(), bytes.size());
        for (const auto &[own, parameter] :
             llvm::zip(signature.parameters, setUp_.generator.signature.parameters))
            for (const Lane &lane : own.lanes) {
                const GeneratedValue value = use(
                    placeOf(Place::Argument, parameter.name, lane.offset - own.lanes.front().offset, lane));
                Object *buffer = put(value, block, lane.offset);
                if (buffer && parameter.isUninitialised)
                    buffer->makeUninitialised(entrance, bufferSize / 8);
                if (buffer && (parameter.isDeadOnReturn || own.isDeadOnReturn))
                    observer_.names.at(buffer->provenance).isCompared = false;
            }
        if (!checker_.mustStop)
            enter(bytes.data());
        if (checker_.mustStop)
            outcome_.end = checker_.reasonToGiveUp != 0 ? Outcome::End::GaveUp : Outcome::End::Undefined;
        if (outcome_.end == Outcome::End::Returned) {
            observer_.addValue(outcome_.results, "the result", block, signature.result, true);
            forgetFreedBuffers();
            observer_.addWrites(outcome_);
        }
        resetGlobals();
        if (setUp_.extendsInput)
            input_.values = std::move(used_);
        outcome_.finding = checker_.finding;
        outcome_.doubt = checker_.reasonToGiveUp != 0 ? checker_.reasonToGiveUp : checker_.doubt;
        outcome_.fuelUsed = setUp_.fuel - limits_.fuel;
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
        current->callStub(current->harness_.stubs[index],
                          *current->checker_.objects.at(reinterpret_cast<std::uint64_t>(block)));
        if (current->outcome_.end == Outcome::End::Exited || current->checker_.mustStop)
            leave();
    }

    static bool isGenerated(const void *callee) {
        const Object *object = current->checker_.objects.at(reinterpret_cast<std::uint64_t>(callee));
        return object && object->kind == Object::Kind::Buffer;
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

    [[nodiscard]] SharedGlobal sharedAt(std::size_t index) const {
        const auto found = setUp_.globals.find(std::string_view(harness_.info->globals[index].name));
        return found == setUp_.globals.end() ? SharedGlobal() : found->second;
    }

    void nameGlobals() {
        for (std::size_t i = 0; i < harness_.info->globalCount; ++i) {
            const std::string_view name = harness_.info->globals[i].name;
            Object &global = *checker_.objects.find(i + 1);
            const bool isDeclared = harness_.declaredGlobals.contains(name);
            if (isDeclared)
                global.kind = Object::Kind::Buffer;
            const SharedGlobal shared = sharedAt(i);
            if (!shared.isNamed)
                continue;
            const NamedObject &named = observer_.names[global.provenance] = {
                '@' + std::string(name), 0, setUp_.version.initialGlobals[i]};
            // Half of the inputs leave the globals as they are defined.
            if (shared.isInput && global.kind != Object::Kind::Constant &&
                (isDeclared || input_.seed / 4 % 2 == 1) && global.size <= bufferSize)
                makeInput(global, named.name,
                          changedGlobals_[global.provenance] = setUp_.version.initialGlobals[i]);
        }
    }

    void resetGlobals() {
        for (std::size_t i = 0; i < harness_.info->globalCount; ++i) {
            const Object &global = *checker_.objects.find(i + 1);
            const std::vector<std::uint8_t> &initial = setUp_.version.initialGlobals[i];
            if (changedGlobals_.contains(global.provenance))
                std::ranges::copy(initial, global.address);
            else if (global.firstWritten < global.endOfWritten)
                std::memcpy(global.address + global.firstWritten, &initial[global.firstWritten],
                            global.endOfWritten - global.firstWritten);
            if (global.isAccessed && checker_.doubt == 0 && sharedAt(i).isInDoubt)
                checker_.doubt = originOf(Cause::Constructor, 0);
        }
    }

    void forgetFreedBuffers() {
        for (auto &[provenance, named] : observer_.names)
            named.isCompared &= checker_.objects.find(provenance)->isAlive;
    }

    /// The first version gets its values as it reads them, and the second gets the same ones in advance.
    void makeInput(Object &object, const std::string &name, std::span<std::uint8_t> initial) {
        observer_.names.at(object.provenance).initial = initialBytes_[object.provenance] = initial;
        if (setUp_.extendsInput)
            return object.touched.resize(object.size);
        for (const GeneratedValue &value : input_.values)
            if (value.place == Place::Memory && value.owner == name)
                putInitial(value, object);
    }

    void putInitial(const GeneratedValue &value, Object &object) {
        const std::uint64_t offset =
            observer_.names.at(object.provenance).entrance + std::int32_t(value.offset);
        if (offset + value.bytes.size() > object.size)
            return;
        put(value, object, offset);
        std::memcpy(&initialBytes_.at(object.provenance)[offset], object.address + offset,
                    value.bytes.size());
    }

    void generate(Object &object, std::uint64_t offset, std::uint64_t size, LaneKind kind) {
        const NamedObject &named = observer_.names.at(object.provenance);
        // Looking a value up takes time in proportion to their number.
        limits_.fuel -= std::int64_t(used_.size() / 8);
        putInitial(use(placeOf(Place::Memory, named.name, offset - named.entrance,
                               {0, std::uint32_t(size * 8), kind})),
                   object);
    }

    GeneratedValue use(GeneratedValue place) {
        GeneratedValue value = valueFor(input_, std::move(place), setUp_.generator);
        const auto isListed = [&](const GeneratedValue &one) { return isSamePlace(one, value); };
        if (setUp_.extendsInput && llvm::none_of(used_, isListed)) {
            used_.push_back(value);
            if (llvm::none_of(input_.values, isListed))
                input_.values.push_back(value);
        }
        return value;
    }

    /// Returns null if there are too many.
    Object *bufferNamed(const std::string &name) {
        std::vector<std::string> &names = memory_.bufferNames;
        const std::size_t index = llvm::find(names, name) - names.begin();
        if (index == mostBuffers) {
            checker_.giveUp(originOf(Cause::InvalidInput, 0));
            return nullptr;
        }
        if (index == names.size())
            names.push_back(name);
        if (buffers_.at(index))
            return buffers_.at(index);
        Memory::Buffer &memory = memory_.buffers.at(index);
        std::memcpy(memory.bytes.data(),
                    &memory_.noise.at((llvm::xxh3_64bits(name) + input_.seed * 977) % bufferSize),
                    bufferSize);
        memory.initial = memory.bytes;
        Object &buffer = checker_.objects.add(Object::Kind::Buffer, memory.bytes.data(), bufferSize);
        buffers_.at(index) = &buffer;
        observer_.names[buffer.provenance] = {name, entrance};
        makeInput(buffer, name, memory.initial);
        return &buffer;
    }

    /// Writes a value to memory, and returns the buffer that it points into, if any.
    Object *put(const GeneratedValue &value, Object &object, std::uint64_t offset) {
        std::ranges::copy(value.bytes, object.address + offset);
        Object *buffer = value.buffer.empty() ? nullptr : bufferNamed(value.buffer);
        if (buffer) {
            const std::uint64_t address =
                reinterpret_cast<std::uint64_t>(buffer->address) + entrance + offsetOf(value);
            std::memcpy(object.address + offset, &address, sizeof address);
            object.setPointer(offset, {address, buffer->provenance});
        }
        return buffer;
    }

    void callStub(const Stub &stub, Object &block) {
        std::optional<RecordedCall> call = asPlainOutput(stub, block, observer_);
        const bool isPlainOutput = call.has_value();
        if (!isPlainOutput) {
            call = {stub.callee, stub.isRemovable};
            for (const auto [index, parameter] : llvm::enumerate(stub.signature.parameters))
                observer_.addValue(call->arguments, "argument " + std::to_string(index + 1), block,
                                   parameter.lanes, parameter.isRead && !stub.isPure);
        }
        limits_.fuel -= 20 * std::int64_t(call->arguments.size() + 1);
        // Passes work out the results of library functions, and what they write.
        if (stub.isBuiltin && stub.returns && !isPlainOutput && stub.callee != "printf" &&
            stub.callee != "fprintf" && checker_.doubt == 0)
            checker_.doubt = originOf(Cause::Builtin, 0);
        for (const Parameter &parameter : stub.signature.parameters)
            for (const Lane &lane : parameter.lanes)
                if (Object *object = checker_.objects.find(block.pointerAt(lane.offset));
                    object && !stub.isPure)
                    object->hasEscaped = true;

        // A pure function's result depends on its arguments, and another's on how often it has been called.
        std::string name = stub.callee + "()#" + std::to_string(++callCounts_[stub.callee]);
        if (stub.isPure) {
            name = stub.callee + '(';
            for (const auto &[place, datum] : call->arguments)
                name += (name.ends_with('(') ? "" : ", ") + textOf(datum);
            name += ')';
        } else if (!call->callee.empty()) {
            outcome_.calls.push_back(std::move(*call));
        }
        if (!stub.returns) {
            if (outcome_.calls.empty() || stub.isPure)
                outcome_.calls.push_back({stub.callee});
            outcome_.end = Outcome::End::Exited;
        }
        for (const Lane &lane : stub.signature.result) {
            block.overwrite(lane.offset, lane.size());
            put(use(placeOf(Place::Result, name, lane.offset - stub.signature.result.front().offset, lane)),
                block, lane.offset);
        }
    }

    Memory &memory_;
    const CallSetUp &setUp_;
    const Harness &harness_;
    CallInput &input_;
    Checker::Sandbox limits_;
    Checker checker_;
    Observer observer_;
    Outcome outcome_;
    std::vector<GeneratedValue> used_;
    std::array<Object *, mostBuffers> buffers_{};
    std::map<Provenance, std::span<std::uint8_t>> initialBytes_;
    std::map<Provenance, std::vector<std::uint8_t>>
        changedGlobals_; ///< The initial bytes of those that are inputs.
    std::map<std::string, int> callCounts_;
    std::size_t heapUsed_ = 0;
    sigjmp_buf exit_{};
};

Sandbox::Sandbox() : memory_(std::make_unique_for_overwrite<Memory>()) {
    std::ranges::generate(memory_->noise,
                          [i = 0]() mutable { return std::uint8_t(llvm::xxh3_64bits(std::to_string(++i))); });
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

Host Sandbox::host() {
    return {Call::onStub, Call::isGenerated, Call::onAllocate, [] {}};
}

Outcome Sandbox::call(const CallSetUp &setUp, CallInput &input) {
    if (setUp.extendsInput)
        memory_->bufferNames.clear();
    return Call(*memory_, setUp, input).run();
}

} // namespace irscope::check
