#include "worker/llvm/check/undefined_calls.h"

#include "worker/llvm/check/inputs.h"
#include "worker/llvm/check/output_calls.h"

namespace irscope::check {
namespace {

using namespace undefined;

/// Returns the pointer that a parameter holds; one without a provenance if it holds none.
State::Pointer pointerIn(const Parameter &parameter, const Object &block) {
    const std::uint32_t offset = parameter.lanes.empty() ? 0 : parameter.lanes.front().offset;
    return parameter.lanes.empty() || block.pointerAt(offset) == 0 ? State::Pointer()
                                                                   : block.pointers[offset / 8];
}

} // namespace

RecordedCall UndefinedCalls::describe(const Stub &stub, const Object &block) {
    if (std::optional<RecordedCall> output = asPlainOutput(stub, block, observer_))
        return std::move(*output);
    // Passes work out the results of library functions, and what they write.
    if (stub.isBuiltin && stub.returns && !stub.isPrintf)
        checker_.use(originOf(Cause::Builtin, 0));
    RecordedCall call{stub.callee.empty() ? callback : stub.callee, stub.isRemovable};
    for (const auto [index, parameter] : llvm::enumerate(stub.signature.parameters)) {
        observer_.addValue(call.arguments, "argument " + std::to_string(index + 1), block, parameter.lanes,
                           parameter.isRead && !stub.isPure);
        const auto named = observer_.names.find(withoutScope(pointerIn(parameter, block).provenance));
        if (named != observer_.names.end() && parameter.isRead && !stub.isRemovable)
            call.memory[named->second.name] = observer_.writtenWords(named->first, nullptr);
    }
    for (const auto &[provenance, named] : observer_.names)
        if (named.isVisibleGlobal && !stub.isRemovable)
            call.memory[named.name] = observer_.writtenWords(provenance, nullptr);
    return call;
}

std::string UndefinedCalls::nameOf(const RecordedCall &call, bool isPure) {
    if (!isPure)
        return call.callee + "()#" + std::to_string(++counts_[call.callee]);
    std::string name = call.callee + '(';
    for (const auto &[place, datum] : call.arguments) {
        name += (name.ends_with('(') ? "" : ", ") + textOf(datum);
        if (std::ranges::any_of(datum.bytes, &ByteShadow::origin))
            checker_.use(originOf(Cause::EscapedPoison, 0));
    }
    return name + ')';
}

void UndefinedCalls::writeThroughArguments(const Stub &stub, const Object &block, const std::string &name) {
    for (const auto [index, parameter] : llvm::enumerate(stub.signature.parameters)) {
        const State::Pointer pointer = pointerIn(parameter, block);
        Object *object = checker_.objects.find(pointer.provenance);
        if (!object || stub.isPure)
            continue;
        object->hasEscaped = true;
        if (!writes_ || !parameter.isWritten || stub.isRemovable || object->kind == Object::Kind::Constant ||
            !object->holds(pointer.address, 1))
            continue;
        const std::uint64_t offset = object->offsetOf(pointer.address);
        // The target of a partly overwritten pointer would depend on addresses.
        if (observer_.isInPointer(*object, offset))
            continue;
        object->overwrite(offset, 1);
        memory_.put(placeOf(GeneratedValue::Place::Result,
                            "the byte from " + name + " behind argument " + std::to_string(index + 1), 0,
                            {.width = 8}),
                    *object, offset);
    }
}

void UndefinedCalls::call(const Stub &stub, Object &block) {
    RecordedCall call = describe(stub, block);
    std::size_t size = call.arguments.size() + 1;
    for (const auto &[object, words] : call.memory)
        size += words.size() + 1;
    checker_.spend(20 * size);
    const std::string name = nameOf(call, stub.isPure);
    if (!stub.returns || (!stub.isPure && !call.callee.empty()))
        recorded.push_back(std::move(call));
    writeThroughArguments(stub, block, name);
    for (const Lane &lane : stub.signature.result) {
        block.overwrite(lane.offset, lane.size());
        const Object *buffer = memory_.put(placeOf(GeneratedValue::Place::Result, name,
                                                   lane.offset - stub.signature.result.front().offset, lane),
                                           block, lane.offset);
        // Nobody else can read new memory, so a pass may drop the stores to it.
        if (buffer && stub.allocates)
            observer_.names.at(buffer->provenance).isCompared = false;
    }
}

} // namespace irscope::check
