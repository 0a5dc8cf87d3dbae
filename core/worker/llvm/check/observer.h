/// Reads values and memory out of a running call, in a form that does not depend on addresses.
#pragma once

#include "worker/checker/checker.h"
#include "worker/llvm/check/harness.h"
#include "worker/llvm/check/outcome.h"

namespace irscope::check {

/// A buffer or a global that has the same name in both versions.
struct NamedObject {
    std::string name;
    std::uint64_t startOffset = 0;         ///< The offset that the name stands for.
    std::span<const std::uint8_t> initial; ///< Its bytes before the call.
    bool isCompared = true;
    bool isVisibleGlobal = false; ///< Undefined functions can read it.
};

class Observer {
public:
    Observer(undefined::Objects &objects, const Harness &harness) : objects_(objects), harness_(harness) {}

    /// Adds the lanes of a value that is in `block`. With `followsPointers`, also the memory that it leads
    /// to.
    void addValue(Data &data, const std::string &name, const undefined::Object &block,
                  std::span<const Lane> lanes, bool followsPointers);
    /// Returns what has been written to a named object. `reached`, if given, gets the memory that this leads
    /// to.
    [[nodiscard]] WrittenWords writtenWords(undefined::Provenance provenance, Data *reached);
    /// Returns up to `limit` bytes from an address. With `isString` they end before a null character.
    [[nodiscard]] std::optional<Datum> bytesFrom(std::uint64_t address, std::uint64_t limit, bool isString);

    /// Returns true if the byte is part of a pointer to an object or a function.
    [[nodiscard]] bool isInPointer(const undefined::Object &object, std::uint64_t offset);

    std::map<undefined::Provenance, NamedObject> names;

private:
    /// Returns the datum, and the unnamed object that it points into, if any.
    [[nodiscard]] std::pair<Datum, const undefined::Object *> read(const undefined::Object &object,
                                                                   std::uint64_t offset, std::uint64_t size);
    [[nodiscard]] std::string targetOf(std::uint64_t address, const undefined::Object *object) const;
    void follow(Data &data, const std::string &name, const Datum &pointer, const undefined::Object *target,
                int depth);

    undefined::Objects &objects_;
    const Harness &harness_;
};

} // namespace irscope::check
