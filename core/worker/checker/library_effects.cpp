// What the library's functions for memory, strings and allocation read and write. Each check comes before the
// call itself.
#include "worker/checker/checker.h"

#include <algorithm>
#include <cstring>

namespace irscope::undefined {

std::uint8_t Checker::readByte(State::Pointer pointer, std::uint64_t index, Site site, Origin &origin) {
    spend(1);
    pointer.address += index;
    Object *object = resolve(pointer, 1, false, site);
    if (mustStop)
        return 0;
    if (object) {
        const std::uint64_t offset = object->offsetOf(pointer.address);
        if (object->touch(offset, 1))
            trial_->generate(*object, offset, 1, LaneKind::Integer);
        origin = std::max(origin, originOfRead(*object, object->shadowAt(offset), site));
    }
    return *bytesAt(pointer.address);
}

std::uint64_t Checker::readString(State::Pointer pointer, std::uint64_t limit, Site site, Origin &origin) {
    std::uint64_t length = 0;
    while (length < limit && readByte(pointer, length, site, origin) != 0)
        ++length;
    return length;
}

void Checker::write(State::Pointer pointer, std::uint64_t size, Site site) {
    if (Object *object = resolve(pointer, size, true, site)) {
        spend(size / 16);
        object->overwrite(object->offsetOf(pointer.address), size);
    }
}

void Checker::copy(State::Pointer to, State::Pointer from, std::uint64_t size, Site site) {
    Object *source = resolve(from, size, false, site);
    if (!source)
        return write(to, size, site);
    spend(size / 16);
    source->touch(source->offsetOf(from.address), size);
    if (Object *target = resolve(to, size, true, site))
        target->copyShadows(target->offsetOf(to.address), *source, source->offsetOf(from.address), size);
    else if (!mustStop)
        escape(*source, false);
}

Object *Checker::checkFree(State::Pointer pointer, Site site) {
    Object *object = objects.targetOf(pointer);
    if (pointer.address == 0 ||
        (pointer.provenance == 0 && (!object || (object->hasEscaped && object->kind == Object::Kind::Heap &&
                                                 object->offsetOf(pointer.address) != 0))))
        return nullptr;
    if (object && object->isAlive &&
        (object->kind == Object::Kind::Buffer ||
         (object->kind == Object::Kind::Heap && object->offsetOf(pointer.address) == 0)))
        return object;
    stop(faultIn(object, Cause::BadFree, site));
    return nullptr;
}

Origin Checker::callLibrary(Library effect, Site site, std::uint64_t size) {
    const State::Pointer first = state_.pointers[0];
    const State::Pointer second = state_.pointers[1];
    Origin origin = 0;
    switch (effect) {
    case Library::Copy:
    case Library::Move:
        copy(first, second, size, site);
        if (const std::uint64_t distance =
                std::max(first.address, second.address) - std::min(first.address, second.address);
            effect == Library::Copy && distance > 0 && distance < size && !mustStop)
            use(faultIn(objects.at(first.address), Cause::Overlap, site));
        break;
    case Library::Set:
        write(first, size, site);
        if (Object *object = state_.origins[0] == 0 ? nullptr : resolve(first, size, true, site);
            object && object->shadows())
            std::fill_n(&object->bytes[object->offsetOf(first.address)], size,
                        ByteShadow{state_.value[0], 0xFF, 0, state_.origins[0]});
        break;
    case Library::Read:
        if (Object *object = resolve(first, size, false, site))
            object->touch(object->offsetOf(first.address), size);
        break;
    case Library::Update:
        for (std::uint64_t i = 0; i < size; ++i)
            readByte(first, i, site, origin);
        use(severityOf(origin) == Severity::Undef ? originOf(Cause::MaybeUninitialised, site) : origin);
        write(first, size, site);
        return 0;
    case Library::CompareBytes:
        resolve(first, size, false, site);
        resolve(second, size, false, site);
        for (std::uint64_t i = 0; i < size && !mustStop; ++i)
            if (readByte(first, i, site, origin) != readByte(second, i, site, origin))
                break;
        break;
    case Library::FindByte:
        origin = state_.origins[0];
        for (std::uint64_t i = 0; i < size && !mustStop; ++i)
            if (readByte(first, i, site, origin) == state_.value[0])
                break;
        break;
    case Library::ReadStrings:
        readString(first, size, site, origin);
        if (second.provenance != absentPointer)
            readString(second, size, site, origin);
        break;
    case Library::CopyString:
    case Library::CopyPaddedString:
    case Library::AppendString: {
        const std::uint64_t length = readString(second, size, site, origin);
        const std::uint64_t start =
            effect == Library::AppendString ? readString(first, size, site, origin) : 0;
        use(origin);
        write({first.address + start, first.provenance},
              effect == Library::CopyPaddedString ? size : length + 1, site);
        return 0;
    }
    case Library::Allocate:
    case Library::AllocateZeroed: {
        allocation = {size, effect == Library::AllocateZeroed,
                      first.provenance == absentPointer ? State::Pointer() : first};
        const Object *old = checkFree(allocation.old, site);
        allocation.old.provenance = old ? old->provenance : 0;
        if (trial_ && (size > trial_->largestAllocation ||
                       (allocation.old.address != 0 && (!old || old->kind != Object::Kind::Heap))))
            giveUp(originOf(Cause::InvalidInput, site));
        break;
    }
    case Library::DuplicateString: {
        const std::uint64_t length = readString(first, size, site, origin);
        use(origin);
        allocation = {.size = length + 1, .isZeroed = true, .string = {bytesAt(first.address), length}};
        return 0;
    }
    case Library::Free:
        if (Object *object = checkFree(first, site); object && object->kind == Object::Kind::Heap)
            objects.remove(*object);
        else if (object)
            object->isAlive = false;
    }
    return origin;
}

Provenance Checker::addToHeap(std::uint64_t address, Site site) {
    const std::uint64_t size = allocation.size;
    if (address == 0 && size > 0) {
        use(originOf(Cause::FailedAllocation, site));
        return 0;
    }
    // The old object's memory may be gone, but the new one has its bytes.
    Object moved;
    if (Object *old = objects.find(allocation.old.provenance)) {
        moved = std::move(*old);
        moved.address = bytesAt(address);
        objects.remove(*old);
    }
    if (address == 0)
        return 0;
    spend(size / 64);
    Object &object = objects.add(Object::Kind::Heap, bytesAt(address), size);
    const std::uint64_t kept = std::min(size, moved.size);
    object.copyShadows(0, moved, 0, kept);
    if (!allocation.isZeroed && (allocation.old.address == 0 || allocation.old.provenance != 0))
        object.makeUninitialised(kept, size - kept);
    return object.provenance;
}

} // namespace irscope::undefined
