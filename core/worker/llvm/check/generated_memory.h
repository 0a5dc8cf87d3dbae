/// Puts an input's values into arguments, buffers and globals. The first version gets them as it reads them,
/// and the second gets the same ones in advance.
#pragma once

#include "model/check.h"
#include "worker/llvm/check/observer.h"

namespace irscope::check {

/// The memory of the buffers, in which both versions find a buffer at the same address.
struct Buffers {
    static constexpr std::size_t count = 48;
    /// A pointer to a buffer points here, which leaves room for negative indices.
    static constexpr std::size_t startOffset = 1024;

    struct alignas(4096) Buffer {
        std::array<std::uint8_t, bufferSize> bytes;
        std::array<std::uint8_t, bufferSize> initial;
    };

    Buffers();

    std::array<Buffer, count> all;
    std::array<std::uint8_t, 2 * bufferSize> noise; ///< Fills the bytes that are not generated.
    std::vector<std::string> names;
};

class GeneratedMemory {
public:
    /// With `extendsInput`, values that are read are added to the input.
    GeneratedMemory(Buffers &buffers, CallInput &input, const Entry &entry, bool extendsInput,
                    undefined::Checker &checker, Observer &observer)
        : buffers_(buffers), input_(input), entry_(entry), extendsInput_(extendsInput), checker_(checker),
          observer_(observer) {}

    /// Writes the value for a place to memory, and returns the buffer that it points into, if any.
    undefined::Object *put(GeneratedValue place, undefined::Object &object, std::uint64_t offset);
    /// Makes a named object part of the input. `initial` is kept equal to its bytes before the call.
    void makeInput(undefined::Object &object, std::span<std::uint8_t> initial);
    /// Gives a value to bytes of such an object when they are first read.
    void generate(undefined::Object &object, std::uint64_t offset, std::uint64_t size,
                  undefined::LaneKind kind);

    std::vector<GeneratedValue> used;

private:
    [[nodiscard]] GeneratedValue valueAt(GeneratedValue place);
    undefined::Object *write(const GeneratedValue &value, undefined::Object &object, std::uint64_t offset);
    void writeInitial(const GeneratedValue &value, undefined::Object &object);
    /// Returns null if there are too many.
    undefined::Object *bufferNamed(const std::string &name);

    Buffers &buffers_;
    CallInput &input_;
    const Entry &entry_;
    bool extendsInput_;
    undefined::Checker &checker_;
    Observer &observer_;
    std::array<undefined::Object *, Buffers::count> objects_{};
    std::map<undefined::Provenance, std::span<std::uint8_t>> initialBytes_;
};

} // namespace irscope::check
