#include "worker/llvm/check/generated_memory.h"

#include "worker/llvm/check/inputs.h"

#include <llvm/Support/xxhash.h>

#include <cstring>

namespace irscope::check {

using namespace undefined;

Buffers::Buffers() {
    std::ranges::generate(noise,
                          [i = 0]() mutable { return std::uint8_t(llvm::xxh3_64bits(std::to_string(++i))); });
}

GeneratedValue GeneratedMemory::valueAt(GeneratedValue place) {
    GeneratedValue value = valueFor(input_, std::move(place), entry_);
    const auto isListed = [&](const GeneratedValue &one) { return isSamePlace(one, value); };
    if (extendsInput_ && llvm::none_of(used, isListed)) {
        used.push_back(value);
        if (llvm::none_of(input_.values, isListed))
            input_.values.push_back(value);
    }
    // Looking a value up takes time in proportion to their number.
    checker_.spend(input_.values.size() / 8);
    return value;
}

Object *GeneratedMemory::put(GeneratedValue place, Object &object, std::uint64_t offset) {
    return write(valueAt(std::move(place)), object, offset);
}

Object *GeneratedMemory::write(const GeneratedValue &value, Object &object, std::uint64_t offset) {
    std::ranges::copy(value.bytes, object.address + offset);
    Object *buffer = value.buffer.empty() ? nullptr : bufferNamed(value.buffer);
    if (buffer) {
        const std::uint64_t address =
            reinterpret_cast<std::uint64_t>(buffer->address) + Buffers::startOffset + offsetOf(value);
        std::memcpy(object.address + offset, &address, sizeof address);
        object.setPointer(offset, {address, buffer->provenance});
    }
    return buffer;
}

void GeneratedMemory::makeInput(Object &object, std::span<std::uint8_t> initial) {
    NamedObject &named = observer_.names.at(object.provenance);
    named.initial = initialBytes_[object.provenance] = initial;
    if (extendsInput_)
        return object.touched.resize(object.size);
    for (const GeneratedValue &value : input_.values)
        if (value.place == GeneratedValue::Place::Memory && value.owner == named.name)
            writeInitial(value, object);
}

void GeneratedMemory::writeInitial(const GeneratedValue &value, Object &object) {
    const std::uint64_t offset =
        observer_.names.at(object.provenance).startOffset + std::int32_t(value.offset);
    if (offset + value.bytes.size() > object.size)
        return;
    write(value, object, offset);
    std::memcpy(&initialBytes_.at(object.provenance)[offset], object.address + offset, value.bytes.size());
}

void GeneratedMemory::generate(Object &object, std::uint64_t offset, std::uint64_t size, LaneKind kind) {
    const NamedObject &named = observer_.names.at(object.provenance);
    writeInitial(valueAt(placeOf(GeneratedValue::Place::Memory, named.name, offset - named.startOffset,
                                 {0, std::uint32_t(size * 8), kind})),
                 object);
}

Object *GeneratedMemory::bufferNamed(const std::string &name) {
    const std::size_t index = llvm::find(buffers_.names, name) - buffers_.names.begin();
    if (index == Buffers::count) {
        checker_.giveUp(originOf(Cause::InvalidInput, 0));
        return nullptr;
    }
    if (index == buffers_.names.size())
        buffers_.names.push_back(name);
    if (objects_.at(index))
        return objects_.at(index);
    Buffers::Buffer &memory = buffers_.all.at(index);
    std::memcpy(memory.bytes.data(),
                &buffers_.noise.at((llvm::xxh3_64bits(name) + input_.seed * 977) % bufferSize), bufferSize);
    memory.initial = memory.bytes;
    Object &buffer = checker_.objects.add(Object::Kind::Buffer, memory.bytes.data(), bufferSize);
    objects_.at(index) = &buffer;
    observer_.names[buffer.provenance] = {name, Buffers::startOffset};
    makeInput(buffer, memory.initial);
    return &buffer;
}

} // namespace irscope::check
