#include "worker/checker/checker.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace irscope::undefined {
namespace {

/// The most bytes of stack that a call on generated arguments may use.
constexpr std::uint64_t trialStack = std::uint64_t{3} << 20;

std::uint64_t depthBelow(const void *top) {
    return reinterpret_cast<std::uint64_t>(top) - reinterpret_cast<std::uint64_t>(__builtin_frame_address(0));
}

} // namespace

bool provesFault(Origin origin) {
    const Cause cause = causeOf(origin);
    return (cause >= Cause::PoisonConstant && cause <= Cause::Metadata) ||
           (cause >= Cause::Division && cause <= Cause::Null);
}

Origin faultIn(const Object *object, Cause cause, Site site) {
    return originOf(object && object->kind == Object::Kind::Buffer ? Cause::InvalidInput : cause, site);
}

SiteName nameOf(Site site, const ModuleInfo &module) {
    const std::span functions(module.functions, module.functionCount);
    const auto after = std::ranges::upper_bound(functions, std::uint64_t{site}, {}, &FunctionInfo::firstSite);
    if (after == functions.begin())
        return {};
    return {std::prev(after)->name, static_cast<std::uint32_t>(site - std::prev(after)->firstSite)};
}

Checker::Checker(const ModuleInfo &module, bool isStrict, Trial *trial)
    : module_(module), state_(*module.state), isStrict_(isStrict), trial_(trial) {
    for (const GlobalInfo &global : std::span(module.globals, module.globalCount))
        objects.add(global.isConstant ? Object::Kind::Constant : Object::Kind::Global, global.address,
                    global.size);
    for (const InitialPart &part : std::span(module.initialParts, module.initialPartCount)) {
        Object &global = *objects.find(part.global);
        State::Pointer pointer{0, part.target};
        if (part.target != 0) {
            std::memcpy(&pointer.address, global.address + part.offset, sizeof pointer.address);
            global.setPointer(part.offset, pointer);
        } else if (global.shadows()) {
            // The part may be in memory that cannot be written, so it keeps its value.
            for (std::uint64_t at = part.offset; at < part.offset + part.size; ++at)
                global.bytes[at] = {global.address[at], 0xFF, 0, originOf(Cause::Uninitialised, 0)};
        }
    }
}

void Checker::use(Origin origin, Severity allowed) {
    const Severity severity = severityOf(origin);
    // If a program depends on the size of a comparison, it behaves in another way with checks than without.
    if (severity == Severity::None || severity == allowed ||
        (!trial_ && causeOf(origin) == Cause::ComparisonSize))
        return;
    if (severity == Severity::Unspecified)
        doubt = doubt ? doubt : origin;
    else if (isStrict_ && causeOf(origin) == Cause::InvalidInput)
        giveUp(origin);
    else if (!finding && (isStrict_ || provesFault(origin)))
        finding = origin;
}

void Checker::stop(Origin origin) {
    if (trial_ && (causeOf(origin) == Cause::InvalidInput || causeOf(origin) == Cause::Unchecked))
        return giveUp(origin);
    finding = finding ? finding : origin;
    mustStop = true;
}

void Checker::giveUp(Origin reason) {
    reasonToGiveUp = reasonToGiveUp ? reasonToGiveUp : reason;
    mustStop = true;
}

void Checker::spend(std::uint64_t fuel) {
    if (!trial_)
        return;
    trial_->fuel -= static_cast<std::int64_t>(fuel);
    if (trial_->fuel < 0)
        giveUp(originOf(Cause::TooLong, 0));
}

std::uint64_t Checker::enter(Effects effects) {
    if (trial_ && depthBelow(trial_->topOfStack) > trialStack)
        giveUp(originOf(Cause::LargeObject, 0));
    Frame frame{objects.stack().size(), scopes_.count(), objects.created(), effects};
    if (effects == Effects::Any && !frames_.empty()) {
        frame.created = frames_.back().created;
        frame.effects = frames_.back().effects;
    }
    frames_.push_back(frame);
    return frames_.size() - 1;
}

void Checker::leaveDownTo(std::size_t frames) {
    if (frames >= frames_.size())
        return;
    scopes_.closeDownTo(frames_[frames].scopes, objects);
    while (objects.stack().size() > frames_[frames].stackObjects)
        objects.remove(*objects.stack().back());
    frames_.resize(frames);
}

Provenance Checker::addToStack(std::uint64_t address, std::uint64_t size, Site site, std::uint64_t original) {
    if (trial_ && size > trialStack - std::min(trialStack, depthBelow(trial_->topOfStack)))
        giveUp(originOf(Cause::LargeObject, site));
    if (address == 0 || mustStop)
        return 0;
    // An array of variable length in a loop takes the place of the one before it.
    while (!frames_.empty() && objects.stack().size() > frames_.back().stackObjects &&
           objects.stack().back()->address < bytesAt(address) + size &&
           bytesAt(address) < objects.stack().back()->address + objects.stack().back()->size)
        objects.remove(*objects.stack().back());
    const Object *source = original == 0 || original == address ? nullptr : objects.at(original);
    Object &object = objects.add(Object::Kind::Stack, bytesAt(address), size);
    spend(size / 64);
    if (original == 0)
        object.makeUninitialised(0, size);
    else if (source && source->holds(original, size))
        object.copyShadows(0, *source, source->offsetOf(original), size);
    return object.provenance;
}

void Checker::setLifetime(Provenance provenance, bool starts) {
    Object *object = objects.find(provenance);
    if (!object || object->kind != Object::Kind::Stack)
        return;
    object->isAlive = starts;
    if (starts) {
        spend(object->size / 64);
        object->makeUninitialised(0, object->size);
        object->hasEscaped = false;
        object->worstStored = 0;
    }
}

Origin Checker::checkOffset(std::uint64_t base, Provenance provenance, std::uint64_t result, Site site) {
    if (base == 0 && result != 0)
        return originOf(Cause::OffsetFromNull, site);
    const Object *object = objects.find(provenance);
    if (!object || base == result || (object->holds(base, 0) && object->holds(result, 0)))
        return 0;
    return faultIn(object, Cause::NotInBounds, site);
}

Origin Checker::compare(Provenance first, Provenance second, bool matters, Site site) {
    if (first == 0 || second == 0 || withoutScope(first) == withoutScope(second))
        return 0;
    const auto areBoth = [a = objects.find(first), b = objects.find(second)](Object::Kind kind) {
        return a && b && a->kind == kind && b->kind == kind;
    };
    // Buffers have the same addresses in every run, and passes may merge constants.
    const bool isFixed = matters ? areBoth(Object::Kind::Buffer) : !areBoth(Object::Kind::Constant);
    return isFixed ? 0 : originOf(Cause::Address, site);
}

void Checker::escape(Object &object, bool mayWrite) {
    use(severityOf(object.worstStored) == Severity::Poison
            ? originOf(Cause::EscapedPoison, siteOf(object.worstStored))
            : object.worstStored);
    if (mayWrite && std::exchange(object.hasTags, false))
        for (ByteShadow &byte : object.bytes)
            byte.tag = 0;
    if (!mayWrite)
        return;
    for (std::vector<Object *> open = {&object}; !open.empty();) {
        Object &next = *open.back();
        open.pop_back();
        if (std::exchange(next.hasEscaped, true) && &next != &object)
            continue;
        for (State::Pointer &pointer : next.pointers)
            if (Object *target = objects.find(pointer.provenance); target && target != &object) {
                open.push_back(target);
                // The library may make it larger where it is, as getline does.
                if (target->kind == Object::Kind::Heap)
                    pointer.provenance = 0;
            }
    }
}

std::uint64_t Checker::answer(Hook hook, std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d,
                              std::uint64_t e) {
    spend(1);
    switch (hook) {
    case Hook::Use:
        use(a, static_cast<Severity>(b));
        break;
    case Hook::Stop:
        if (a != 0)
            stop(a);
        break;
    case Hook::Unchecked:
        trial_ ? giveUp(originOf(Cause::Unchecked, a)) : use(originOf(Cause::Unchecked, a));
        break;
    case Hook::Enter:
        return enter(static_cast<Effects>(b));
    case Hook::Leave:
    case Hook::Unwind:
        leaveDownTo(hook == Hook::Leave ? a : a + 1);
        break;
    case Hook::Iterate:
        break;
    case Hook::Alloca:
        return addToStack(a, b, c, d);
    case Hook::Lifetime:
        setLifetime(a, b != 0);
        break;
    case Hook::NoAlias: {
        Object *object = isStrict_ ? objects.find(a) : nullptr;
        return object ? scopes_.open(*object, a) : a;
    }
    case Hook::Load:
        load({a, b}, c, d, std::bit_cast<Access>(e));
        break;
    case Hook::Store:
        store({a, b}, c, d, std::bit_cast<Access>(e));
        break;
    case Hook::Offset:
        return checkOffset(a, b, c, d);
    case Hook::Compare:
        return compare(a, b, c != 0, d);
    case Hook::Address: {
        const Object *object = objects.targetOf({a, b});
        return (object ? object->kind == Object::Kind::Buffer : b == 0 && (!trial_ || a < nullPageSize))
                   ? 0
                   : originOf(Cause::Address, c);
    }
    case Hook::Dereferenceable:
        if (const Object *object = objects.find(b); a == 0 || (object ? !object->holds(a, c) : b != 0))
            // Site 0 is the call with the generated arguments.
            use(originOf(d == 0 ? Cause::InvalidInput : Cause::Dereferenceable, d));
        break;
    case Hook::Escape:
        if (Object *object = objects.find(a))
            escape(*object, c != 0);
        break;
    case Hook::Library:
        return callLibrary(static_cast<Library>(a), b, c);
    case Hook::Allocated:
        return addToHeap(a, b);
    }
    return 0;
}

} // namespace irscope::undefined
