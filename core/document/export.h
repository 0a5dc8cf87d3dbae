/// Exports a document: runs it again as far as a step, and writes the file or files.
#pragma once

#include "document/document.h"

namespace irscope {

struct ExportOptions {
    QString path; ///< Its extension names the format.
    /// Later steps that optimise are left out. Those that SPIR-V needs to be valid still run.
    StepIndex step = lastStep;
    /// For Vulkan, which takes one kernel a module. Without it, several go to STEM.KERNEL.spv.
    std::string kernel;
    QString reflectionPath; ///< Where to describe the entry points and bindings as JSON; empty for nowhere.
};

struct WrittenFile {
    QString path;
    qint64 bytes = 0;
};

/// Starts the export. `done` is called when the run has ended, with the files written or the reason why none
/// is. Deleting the run before that abandons the export. The failure is of an order that makes no sense.
[[nodiscard]] Result<std::unique_ptr<Run>>
startExport(const Document &document, const ExportOptions &order,
            std::function<void(Result<std::vector<WrittenFile>>)> done);

} // namespace irscope
