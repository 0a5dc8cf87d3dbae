/// Reads the source locations of SPIR-V's instructions, from OpLine or from shader debug information.
///
/// A shader that is compiled without either gets them from a debug build: the same source compiled with -g.
/// That goes through the same passes, and is only read. So it changes neither the code nor an export.
#pragma once

#include "worker/spirv/declarations.h"
#include "worker/writer/tables.h"

namespace irscope::spirv {

/// Numbers its metadata nodes from 0, so a trace can have only one of these, and no LLVM IR beside it.
class SourceLocations {
public:
    explicit SourceLocations(Tables &tables) : tables_(tables) {}

    /// Returns the location of each of the module's statements; None where there is none. `debugBuild` may be
    /// empty. It gives no locations to a function whose opcodes differ from its own.
    [[nodiscard]] std::vector<AnnotationId> of(const Declarations &module, const Words &debugBuild);

private:
    using Located = std::vector<std::pair<const Statement *, AnnotationId>>;

    /// Returns each function's instructions, without those that hold debug information.
    [[nodiscard]] std::vector<Located> read(const Declarations &module);
    /// Returns the scope for the OpString or DebugSource of each file.
    [[nodiscard]] std::map<Declarations::Id, AnnotationId> scopesOf(const Declarations &module);
    /// Returns the id of a metadata node whose text is `start`, then `operand` if there is one, and then ")".
    [[nodiscard]] AnnotationId nodeOf(const std::string &start, AnnotationId operand = AnnotationId::None);

    Tables &tables_;
    std::map<std::pair<std::string, AnnotationId>, AnnotationId> nodes_;
};

} // namespace irscope::spirv
