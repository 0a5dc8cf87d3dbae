/// Gives a shader that is compiled without -g source locations, from a twin module that is compiled with it.
///
/// The twin goes through the same passes, and is only read. So it changes neither the code nor an export.
#pragma once

#include "worker/spirv/binary.h"
#include "worker/writer/tables.h"

#include <map>
#include <unordered_map>

namespace irscope::spirv {

class TwinLocations {
public:
    explicit TwinLocations(Tables &tables) : tables_(tables) {}

    /// Pairs the instructions of the two modules. A function whose opcodes differ from its twin's gets no
    /// locations.
    void match(const Words &module, const Words &twin);
    /// Returns the location of the instruction that starts at this word of the module; None if it has none.
    [[nodiscard]] AnnotationId at(std::size_t word) const;

private:
    [[nodiscard]] AnnotationId locationOf(const std::string &file, std::uint32_t line);
    /// Returns the id of a metadata node whose text is `start`, then `operand` if there is one, and then ")".
    [[nodiscard]] AnnotationId nodeOf(const std::string &start, AnnotationId operand = AnnotationId::None);

    Tables &tables_;
    std::map<std::pair<std::string, AnnotationId>, AnnotationId> nodes_;
    std::unordered_map<std::size_t, AnnotationId> byWord_;
};

} // namespace irscope::spirv
