/// The objects in the memory of checked code, and the shadows of their bytes.
#pragma once

#include "passes/undefined/interface.h"

#include <deque>
#include <map>
#include <vector>

namespace irscope::undefined {

struct ByteShadow {
    /// What checked code has stored. If memory holds something else, a library has written there.
    std::uint8_t value = 0;
    std::uint8_t bits = 0; ///< A mask of the bits that are not well defined.
    std::uint16_t tag = 0;
    Origin origin = 0;
};

struct Object {
    /// A Buffer is made up for a function's argument, so its size and type are guesses.
    enum class Kind : std::uint8_t { Global, Constant, Stack, Heap, Buffer };

    /// A larger object has no shadows.
    static constexpr std::uint64_t largestSize = std::uint64_t{64} << 20;

    [[nodiscard]] std::uint64_t offsetOf(std::uint64_t pointer) const {
        return pointer - reinterpret_cast<std::uint64_t>(address);
    }
    [[nodiscard]] bool holds(std::uint64_t pointer, std::uint64_t count) const {
        return offsetOf(pointer) <= size && count <= size - offsetOf(pointer);
    }
    [[nodiscard]] ByteShadow shadowAt(std::uint64_t offset) const;
    /// Returns null if the object is too large.
    [[nodiscard]] ByteShadow *shadows();
    /// Returns the provenance of the pointer that is stored there; 0 if that is not known.
    [[nodiscard]] Provenance pointerAt(std::uint64_t offset) const;
    void setPointer(std::uint64_t offset, State::Pointer pointer);
    /// Notes that the bytes are about to be overwritten, and forgets their shadows.
    void overwrite(std::uint64_t offset, std::uint64_t count);
    void makeUninitialised(std::uint64_t offset, std::uint64_t count);
    /// Copies shadows as memmove copies bytes, before it does. The copy has no type.
    void copyShadows(std::uint64_t offset, const Object &source, std::uint64_t from, std::uint64_t count);
    /// Marks bytes of an input as accessed. Returns true if none of them was.
    bool touch(std::uint64_t offset, std::uint64_t count);

    Kind kind = Kind::Global;
    std::uint8_t *address = nullptr;
    std::uint64_t size = 0;
    Provenance provenance = 0;
    std::uint64_t serial = 0; ///< The number of objects that were made before it.
    bool isAlive = true;
    bool isAccessed = false;
    bool hasEscaped = false; ///< A library may write to it.
    bool hasTags = false;
    Origin worstStored = 0; ///< The most severe origin of the poison and unspecified values stored here.
    std::uint32_t restrictScopes = 0;
    std::uint64_t firstWritten = UINT64_MAX;
    std::uint64_t endOfWritten = 0;
    std::vector<ByteShadow> bytes;        ///< Empty as long as all are well defined and have no type.
    std::vector<State::Pointer> pointers; ///< One for each eight bytes, or none.
    std::vector<bool> touched;            ///< Empty unless values are generated when they are first read.
};

/// A provenance holds the object's slot, how often the slot has been used before, and a restrict scope.
constexpr unsigned slotBits = 24;
constexpr unsigned objectBits = 44;

[[nodiscard]] constexpr Provenance withoutScope(Provenance provenance) {
    return provenance & ((Provenance{1} << objectBits) - 1);
}

class Objects {
public:
    /// The reference stays valid, but stands for another object after `remove`.
    Object &add(Object::Kind kind, std::uint8_t *address, std::uint64_t size);
    void remove(Object &object);

    /// Returns null for 0, and for an object that has been removed.
    [[nodiscard]] Object *find(Provenance provenance);
    /// Returns the object that holds the byte, or null.
    [[nodiscard]] Object *at(std::uint64_t address);
    /// Returns the pointer's object by its provenance, or by its address if it has no provenance.
    [[nodiscard]] Object *targetOf(State::Pointer pointer) {
        return pointer.provenance == 0 ? at(pointer.address) : find(pointer.provenance);
    }

    [[nodiscard]] std::uint64_t created() const { return created_; }
    /// Returns the objects on the stack, the newest last. Only that one may be removed.
    [[nodiscard]] const std::vector<Object *> &stack() const { return stack_; }

private:
    std::deque<Object> slots_;
    std::vector<Object *> unused_;
    std::vector<Object *> stack_;
    std::map<std::uint64_t, Object *> byAddress_; ///< Without those on the stack.
    std::uint64_t created_ = 0;
};

[[nodiscard]] inline std::uint8_t *bytesAt(std::uint64_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): hooks pass integers
    return reinterpret_cast<std::uint8_t *>(address);
}

} // namespace irscope::undefined
