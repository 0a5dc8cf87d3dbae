#include "worker/spirv/export.h"

#include "worker/spirv/resources/resources.h"

namespace irscope::spirv {

Result<record::Exported> exportModule(const Words &words, const ValidationRules &rules, ExportFormat format) {
    if (format != ExportFormat::AsShown)
        if (const std::optional<std::string> message = tools().validate(words, rules))
            return Failure{"the module is not valid, so it is not exported: " + *message};
    const bool isBinary = format == ExportFormat::Spirv || format == ExportFormat::Object;
    Result<std::string> bytes = isBinary ? bytesOf(words) : tools().disassemble(words, Layout::AsSpirvDis);
    if (!bytes)
        return bytes.failure();
    const Result<std::vector<Statement>> statements = statementsOf(words);
    if (!statements)
        return statements.failure();
    return record::Exported{.bytes = std::move(*bytes),
                            .reflection = findResources(Declarations(*statements)).module};
}

} // namespace irscope::spirv
