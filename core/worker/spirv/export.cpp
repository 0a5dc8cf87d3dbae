#include "worker/spirv/export.h"

#include "worker/spirv/resources.h"

namespace irscope::spirv {

Result<record::Exported> exportModule(const Words &words, const ValidationRules &rules, ExportFormat format) {
    if (format != ExportFormat::AsShown)
        if (const std::optional<std::string> message = validate(words, rules))
            return Failure{"the module is not valid, so it is not exported: " + *message};
    const bool isBinary = format == ExportFormat::Spirv || format == ExportFormat::Object;
    Result<std::string> bytes = isBinary ? bytesOf(words) : disassemble(words);
    if (!bytes)
        return bytes.failure();
    return record::Exported{.bytes = std::move(*bytes), .reflection = findResources(words).module};
}

} // namespace irscope::spirv
