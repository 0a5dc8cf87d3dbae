#include "worker/llvm/check/observer.h"

#include "worker/llvm/check/inputs.h"

#include <cstring>

namespace irscope::check {
namespace {

using namespace undefined;

constexpr std::uint64_t wordSize = 8;

std::uint64_t addressIn(const Datum &datum) {
    std::uint64_t address = 0;
    for (std::size_t i = 0; i < wordSize && datum.bytes.size() == wordSize; ++i)
        address |= std::uint64_t{datum.bytes[i].value} << 8 * i;
    return address;
}

} // namespace

std::string Observer::targetOf(std::uint64_t address, const Object *object) const {
    if (const auto named = object ? names.find(object->provenance) : names.end(); named != names.end())
        return textOfAddress(named->second.name,
                             std::int64_t(object->offsetOf(address) - named->second.startOffset));
    const auto function = harness_.functionsByAddress.find(address);
    if (!object && function == harness_.functionsByAddress.end())
        return {};
    // Passes move data between the heap, the stack and constants, and merge local functions.
    return object || function->second.empty() ? otherMemory : '@' + function->second;
}

std::pair<Datum, const Object *> Observer::read(const Object &object, std::uint64_t offset,
                                                std::uint64_t size) {
    Datum datum;
    for (std::uint64_t at = offset; at < offset + size; ++at)
        datum.bytes.push_back(object.shadowAt(at));
    const std::uint64_t address = addressIn(datum);
    const Provenance provenance = size == wordSize ? object.pointerAt(offset) : 0;
    const Object *target = objects_.find(provenance);
    if (!target && address != 0)
        target = objects_.at(address);
    if (!target && address != 0)
        target = objects_.at(address - 1);
    datum.target = targetOf(address, target);
    // A pointer to an object that is gone may have any value.
    if (provenance != 0 && !objects_.find(provenance))
        for (ByteShadow &byte : datum.bytes)
            byte = {byte.value, 0xFF, 0, originOf(Cause::Dangling, 0)};
    return {std::move(datum),
            target && target->isAlive && !names.contains(target->provenance) ? target : nullptr};
}

void Observer::follow(Data &data, const std::string &name, const Datum &pointer, const Object *target,
                      int depth) {
    constexpr std::uint64_t mostBytes = 512;
    constexpr std::size_t mostData = 1000;
    // A global of the module's own may be split, or lose the stores that nothing reads.
    if (!target || depth == 0 || target->kind == Object::Kind::Global ||
        !target->holds(addressIn(pointer), 0))
        return;
    const std::uint64_t start = target->offsetOf(addressIn(pointer));
    const std::uint64_t size = std::min(target->size - start, mostBytes);
    for (std::uint64_t at = 0; at < size && data.size() < mostData; at += wordSize) {
        const auto [word, next] = read(*target, start + at, std::min(wordSize, size - at));
        data[{name, at}] = word;
        follow(data, textOfMemory(name, std::int64_t(at)), word, next, depth - 1);
    }
}

void Observer::addValue(Data &data, const std::string &name, const Object &block, std::span<const Lane> lanes,
                        bool followsPointers) {
    for (std::size_t i = 0; i < lanes.size(); ++i) {
        const Lane &lane = lanes[i];
        auto [datum, target] = read(block, lane.offset, lane.size());
        datum.width = lane.width;
        datum.isFloat = lane.kind == LaneKind::Float;
        if (lane.width % 8 != 0)
            datum.bytes.back().value &= (1U << lane.width % 8) - 1;
        if (lane.kind == LaneKind::Pointer && addressIn(datum) == 0)
            datum.target = "null";
        const std::string part = lanes.size() == 1 ? name : "element " + std::to_string(i) + " of " + name;
        follow(data, part, datum, followsPointers ? target : nullptr, 3);
        data[{part, ownValue}] = std::move(datum);
    }
}

WrittenWords Observer::writtenWords(Provenance provenance, Data *reached) {
    const Object &object = *objects_.find(provenance);
    const NamedObject &named = names.at(provenance);
    WrittenWords words;
    for (std::uint64_t at = object.firstWritten / wordSize * wordSize; at < object.endOfWritten;
         at += wordSize) {
        const std::uint64_t size = std::min(wordSize, object.size - at);
        auto [now, target] = read(object, at, size);
        if (std::memcmp(object.address + at, &named.initial[at], size) == 0 &&
            std::ranges::none_of(now.bytes, &ByteShadow::origin))
            continue;
        Word word{.now = std::move(now)};
        for (const std::uint8_t byte : named.initial.subspan(at, size))
            word.initial.bytes.push_back({.value = byte});
        word.initial.target = targetOf(addressIn(word.initial), objects_.at(addressIn(word.initial)));
        const auto offset = std::int64_t(at - named.startOffset);
        if (reached)
            follow(*reached, textOfMemory(named.name, offset), word.now, target, 3);
        words[offset] = std::move(word);
    }
    return words;
}

bool Observer::isInPointer(const Object &object, std::uint64_t offset) {
    const std::uint64_t start = offset / wordSize * wordSize;
    return start + wordSize <= object.size &&
           (object.pointerAt(start) != 0 || !read(object, start, wordSize).first.target.empty());
}

std::optional<Datum> Observer::bytesFrom(std::uint64_t address, std::uint64_t limit, bool isString) {
    const Object *object = objects_.at(address);
    if (!object)
        return std::nullopt;
    Datum datum;
    for (std::uint64_t at = object->offsetOf(address); at < object->size && datum.bytes.size() < limit;
         ++at) {
        if (isString && object->address[at] == 0)
            break;
        datum.bytes.push_back(object->shadowAt(at));
    }
    return datum;
}

} // namespace irscope::check
