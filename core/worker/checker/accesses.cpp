// The checks of loads and stores, and the shadows that they move.
#include "worker/checker/checker.h"

#include <algorithm>
#include <cstring>

namespace irscope::undefined {

Object *Checker::resolveLeniently(State::Pointer pointer, std::uint64_t size, bool writes, Site site) {
    // A pass may replace a pointer by an equal one into another object.
    Object *object = objects.at(pointer.address);
    if (object && object->holds(pointer.address, size))
        return object;
    if (writes || (!object && objects.find(pointer.provenance)))
        stop(originOf(Cause::OutOfBounds, site));
    return nullptr;
}

Object *Checker::resolve(State::Pointer pointer, std::uint64_t size, bool writes, Site site) {
    if (size == 0 || mustStop)
        return nullptr;
    if (pointer.address < nullPageSize) {
        stop(originOf(Cause::Null, site));
        return nullptr;
    }
    Object *object = objects.targetOf(pointer);
    // A library may have reallocated it.
    if (object && pointer.provenance == 0 && object->kind == Object::Kind::Heap && object->hasEscaped &&
        !trial_ && !object->holds(pointer.address, size))
        return nullptr;
    if (!object && pointer.provenance == 0) {
        // The memory is a library's, or holds variable arguments.
        if (trial_ && (writes || bytesAt(pointer.address) < __builtin_frame_address(0) ||
                       bytesAt(pointer.address) >= trial_->topOfStack))
            giveUp(originOf(Cause::InvalidInput, site));
        return nullptr;
    }
    if (!object || !object->holds(pointer.address, size) || (isStrict_ && !object->isAlive)) {
        if (isStrict_) {
            stop(faultIn(object, object && object->isAlive ? Cause::OutOfBounds : Cause::Lifetime, site));
            return nullptr;
        }
        object = resolveLeniently(pointer, size, writes, site);
        if (!object)
            return nullptr;
    }
    object->isAccessed = true;
    if (writes && object->kind == Object::Kind::Constant) {
        stop(originOf(Cause::Constant, site));
        return nullptr;
    }
    if (object->size > Object::largestSize)
        trial_ ? giveUp(originOf(Cause::LargeObject, site)) : use(originOf(Cause::LargeObject, site));
    if (writes && object->bytes.empty())
        spend(object->size / 64);
    if (const Frame *frame = frames_.empty() ? nullptr : &frames_.back();
        frame && frame->effects >= (writes ? Effects::OnlyReads : Effects::NoAccess) &&
        object->serial < frame->created && object->kind != Object::Kind::Constant)
        use(originOf(Cause::ForbiddenAccess, site));
    if (object->restrictScopes > 0 && pointer.provenance != 0 &&
        !scopes_.allows(*object, pointer.provenance, object->offsetOf(pointer.address), size, writes))
        use(faultIn(object, Cause::NoAlias, site));
    return object;
}

bool Checker::areDisjoint(std::uint16_t first, std::uint16_t second) const {
    const std::uint64_t bit = first * module_.tagCount + second;
    return (module_.disjointTags[bit / 8] >> bit % 8 & 1) != 0;
}

Object *Checker::resolveTyped(State::Pointer pointer, Origin origin, Access access, bool writes, Site site) {
    const std::uint64_t size = std::uint64_t{access.laneSize} * access.lanes;
    // An access outside the object is a more useful finding than the offset that led there.
    const bool isOffset = causeOf(origin) == Cause::NotInBounds || causeOf(origin) == Cause::OffsetFromNull;
    use(isOffset ? 0 : origin);
    Object *object = resolve(pointer, size, writes, site);
    use(origin);
    if (!object)
        return nullptr;
    if (pointer.address % (std::uint64_t{1} << access.alignmentLog) != 0)
        use(faultIn(object, Cause::Misaligned, site));
    // Passes may reorder any two accesses of disjoint types, so the arguments must not make them overlap.
    if (isStrict_ && object->kind == Object::Kind::Buffer && access.tag != 0)
        for (std::uint64_t i = 0, offset = object->offsetOf(pointer.address); i < size; ++i)
            if (!object->bytes.empty() && areDisjoint(access.tag, object->bytes[offset + i].tag))
                giveUp(originOf(Cause::InvalidInput, site));
    return object;
}

Origin Checker::originOfRead(const Object &object, const ByteShadow &byte, Site site) {
    return byte.origin != originOf(Cause::Uninitialised, 0)
               ? byte.origin
               : originOf(object.hasEscaped ? Cause::MaybeUninitialised : Cause::Uninitialised, site);
}

void Checker::load(State::Pointer pointer, Origin origin, Site site, Access access) {
    Object *object = resolveTyped(pointer, origin, access, false, site);
    std::memset(state_.bits, 0, std::size_t{access.laneSize} * access.lanes);
    std::fill_n(state_.origins, access.lanes, 0);
    for (std::size_t lane = 0; object && lane < access.lanes; ++lane) {
        const std::uint64_t offset = object->offsetOf(pointer.address) + lane * access.laneSize;
        std::uint8_t *bits = state_.bits + lane * access.laneSize;
        if (object->touch(offset, access.laneSize))
            trial_->generate(*object, offset, access.laneSize, access.kind);
        Origin &worst = state_.origins[lane];
        std::size_t poisonBytes = 0;
        bool isFromLibrary = false;
        for (std::size_t i = 0; i < access.laneSize && !object->bytes.empty(); ++i) {
            const ByteShadow &byte = object->bytes[offset + i];
            if (byte.value != object->address[offset + i]) {
                isFromLibrary |= byte.origin != 0 || byte.tag != 0;
                continue;
            }
            const bool isPunned = isStrict_ && byte.origin == 0 && areDisjoint(access.tag, byte.tag);
            bits[i] = isPunned ? 0xFF : byte.bits;
            worst = std::max(worst, isPunned ? originOf(Cause::TypePunning, site)
                                             : originOfRead(*object, byte, site));
            poisonBytes += severityOf(byte.origin) == Severity::Poison;
        }
        if (isFromLibrary) {
            worst = 0;
            std::memset(bits, 0, access.laneSize);
        } else if (!isStrict_ && poisonBytes > 0 && poisonBytes < access.laneSize) {
            // LLVM copies structures as wide integers, although one poison member spoils the whole of those.
            worst = originOf(Cause::UndefConstant, site);
        }
        if (object->kind == Object::Kind::Buffer && isStrict_ && access.tag != 0 && object->shadows())
            for (std::uint64_t at = offset; at < offset + access.laneSize; ++at) {
                object->bytes[at] = object->shadowAt(at);
                object->bytes[at].tag = object->bytes[at].tag != 0 ? object->bytes[at].tag : access.tag;
            }
        if (const Object *target = trial_ && access.kind != LaneKind::Pointer && worst == 0
                                       ? objects.find(object->pointerAt(offset / 8 * 8))
                                       : nullptr;
            target && target->kind != Object::Kind::Buffer) {
            worst = originOf(Cause::Address, site);
            std::memset(bits, 0xFF, access.laneSize);
        }
        if (access.kind == LaneKind::Pointer) {
            Provenance provenance = object->pointerAt(offset);
            // A library may have stored a pointer to a new object at the address of an old one.
            if (object->hasEscaped && !objects.find(provenance))
                provenance = 0;
            std::memcpy(bits, &provenance, sizeof provenance);
        }
    }
}

void Checker::store(State::Pointer pointer, Origin origin, Site site, Access access) {
    Object *object = resolveTyped(pointer, origin, access, true, site);
    const std::uint64_t start = object ? object->offsetOf(pointer.address) : 0;
    if (object)
        object->overwrite(start, std::uint64_t{access.laneSize} * access.lanes);
    for (std::size_t lane = 0; lane < access.lanes && !mustStop; ++lane) {
        const std::size_t first = lane * access.laneSize;
        const Origin stored = state_.origins[lane];
        if (access.kind == LaneKind::Pointer) {
            State::Pointer value{};
            std::memcpy(&value.address, state_.value + first, sizeof value.address);
            std::memcpy(&value.provenance, state_.bits + first, sizeof value.provenance);
            if (object)
                object->setPointer(start + first, value);
            if (Object *target = objects.find(value.provenance);
                target && !target->hasEscaped && (!object || object->hasEscaped))
                escape(*target, true);
        }
        if (!object || ((stored != 0 || access.tag != 0) && !object->shadows())) {
            // The shadow is lost here, so nothing that follows is certain.
            use(severityOf(stored) > Severity::Unspecified ? originOf(Cause::EscapedPoison, site) : stored);
            continue;
        }
        if (stored == 0 && access.tag == 0)
            continue;
        object->hasTags |= access.tag != 0;
        if (severityOf(stored) != Severity::Undef)
            object->worstStored = std::max(object->worstStored, stored);
        const bool isWhole = access.kind == LaneKind::Pointer || severityOf(stored) == Severity::Poison;
        for (std::size_t i = first; i < first + access.laneSize; ++i) {
            const std::uint8_t bits = stored == 0 ? 0 : isWhole ? 0xFF : state_.bits[i];
            object->bytes[start + i] = {state_.value[i], bits, access.tag, bits == 0 ? 0 : stored};
        }
    }
}

} // namespace irscope::undefined
