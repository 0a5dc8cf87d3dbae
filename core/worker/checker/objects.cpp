#include "worker/checker/objects.h"

#include <algorithm>
#include <cstring>

namespace irscope::undefined {
namespace {

constexpr std::uint64_t pointerSize = 8;
constexpr Provenance slotMask = (Provenance{1} << slotBits) - 1;

} // namespace

ByteShadow Object::shadowAt(std::uint64_t offset) const {
    return !bytes.empty() && bytes[offset].value == address[offset] ? bytes[offset]
                                                                    : ByteShadow{.value = address[offset]};
}

ByteShadow *Object::shadows() {
    if (bytes.empty() && size <= largestSize)
        bytes.resize(size);
    return bytes.empty() ? nullptr : bytes.data();
}

Provenance Object::pointerAt(std::uint64_t offset) const {
    if (pointers.empty() || offset % pointerSize != 0 || offset + pointerSize > size)
        return 0;
    const State::Pointer &stored = pointers[offset / pointerSize];
    return std::memcmp(&stored.address, address + offset, pointerSize) == 0 ? stored.provenance : 0;
}

void Object::setPointer(std::uint64_t offset, State::Pointer pointer) {
    if (pointer.provenance == 0 || offset % pointerSize != 0 || size > largestSize)
        return;
    pointers.resize(size / pointerSize + 1);
    pointers[offset / pointerSize] = pointer;
}

bool Object::touch(std::uint64_t offset, std::uint64_t count) {
    if (touched.empty())
        return false;
    const auto first = touched.begin() + static_cast<std::ptrdiff_t>(offset);
    const auto end = first + static_cast<std::ptrdiff_t>(count);
    const bool isFirst = std::find(first, end, true) == end;
    std::fill(first, end, true);
    return isFirst;
}

void Object::overwrite(std::uint64_t offset, std::uint64_t count) {
    if (count == 0)
        return;
    touch(offset, count);
    firstWritten = std::min(firstWritten, offset);
    endOfWritten = std::max(endOfWritten, offset + count);
    if (!bytes.empty())
        std::fill_n(&bytes[offset], count, ByteShadow());
    if (!pointers.empty())
        std::fill(&pointers[offset / pointerSize], &pointers[(offset + count - 1) / pointerSize] + 1,
                  State::Pointer());
}

void Object::makeUninitialised(std::uint64_t offset, std::uint64_t count) {
    overwrite(offset, count);
    if (ByteShadow *all = shadows()) {
        std::memset(address + offset, fillByte, count);
        std::fill_n(all + offset, count, ByteShadow{fillByte, 0xFF, 0, originOf(Cause::Uninitialised, 0)});
    }
}

void Object::copyShadows(std::uint64_t offset, const Object &source, std::uint64_t from,
                         std::uint64_t count) {
    std::vector<ByteShadow> copied;
    for (std::uint64_t i = 0; i < count && !source.bytes.empty(); ++i)
        copied.emplace_back(source.shadowAt(from + i)).tag = 0;
    std::vector<std::pair<std::uint64_t, State::Pointer>> copiedPointers;
    for (std::uint64_t i = -from % pointerSize; i + pointerSize <= count && !source.pointers.empty();
         i += pointerSize)
        if (source.pointerAt(from + i) != 0)
            copiedPointers.emplace_back(offset + i, source.pointers[(from + i) / pointerSize]);
    overwrite(offset, count);
    if (std::ranges::any_of(copied, &ByteShadow::origin) && shadows())
        std::ranges::copy(copied, &bytes[offset]);
    for (const auto &[place, pointer] : copiedPointers)
        setPointer(place, pointer);
    worstStored = std::max(worstStored, source.worstStored);
    hasEscaped |= source.hasEscaped;
}

Object &Objects::add(Object::Kind kind, std::uint8_t *address, std::uint64_t size) {
    const auto start = reinterpret_cast<std::uint64_t>(address);
    // A library may have freed an object that was here.
    while (kind == Object::Kind::Heap) {
        const auto after = byAddress_.lower_bound(start + std::max<std::uint64_t>(size, 1));
        Object *last = after == byAddress_.begin() ? nullptr : std::prev(after)->second;
        if (!last || last->kind != Object::Kind::Heap ||
            (last->address < address && last->offsetOf(start) >= last->size))
            break;
        remove(*last);
    }
    if (unused_.empty()) {
        unused_.push_back(&slots_.emplace_back());
        slots_.back().provenance = slots_.size();
    }
    Object &object = *unused_.back();
    unused_.pop_back();
    // Keeping the vector's capacity saves an allocation for each alloca.
    object.bytes.clear();
    object = {.kind = kind,
              .address = address,
              .size = size,
              .provenance = object.provenance,
              .serial = created_++,
              .bytes = std::move(object.bytes)};
    if (kind == Object::Kind::Stack)
        stack_.push_back(&object);
    else if (size > 0 || kind == Object::Kind::Heap)
        byAddress_[start] = &object;
    return object;
}

void Objects::remove(Object &object) {
    constexpr std::size_t mostKeptBytes = 4096;
    if (object.kind == Object::Kind::Stack)
        stack_.pop_back();
    else
        byAddress_.erase(reinterpret_cast<std::uint64_t>(object.address));
    if (object.bytes.capacity() > mostKeptBytes)
        object.bytes = std::vector<ByteShadow>();
    object.provenance = withoutScope(object.provenance + slotMask + 1);
    unused_.push_back(&object);
}

Object *Objects::find(Provenance provenance) {
    const std::size_t slot = provenance & slotMask;
    return slot > 0 && slot <= slots_.size() && slots_[slot - 1].provenance == withoutScope(provenance)
               ? &slots_[slot - 1]
               : nullptr;
}

Object *Objects::at(std::uint64_t address) {
    if (const auto after = byAddress_.upper_bound(address);
        after != byAddress_.begin() && std::prev(after)->second->holds(address, 1))
        return std::prev(after)->second;
    if (address < reinterpret_cast<std::uint64_t>(__builtin_frame_address(0)))
        return nullptr;
    const auto found = std::find_if(stack_.rbegin(), stack_.rend(),
                                    [&](const Object *one) { return one->holds(address, 1); });
    return found == stack_.rend() ? nullptr : *found;
}

} // namespace irscope::undefined
