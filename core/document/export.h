/// Exports a document: runs it again as far as a step, and writes the file or files.
#pragma once

#include "document/document.h"

namespace irscope {

struct ExportOptions {
    QString path; ///< Its extension names the format.
    /// The step to export. Later optimising steps are left out; steps that make SPIR-V valid still run.
    StepIndex step = lastStep;
    /// The kernel to export, as Vulkan has one per module. If empty, several kernels go to STEM.KERNEL.spv.
    std::string kernel;
    QString reflectionPath; ///< Where to describe the entry points and bindings as JSON; empty for nowhere.
};

struct WrittenFile {
    QString path;
    qint64 bytes = 0;
};

/// Starts the export, or fails at once if the options are invalid. When the run ends, `done` receives the
/// written files or the failure. Deleting the run before that cancels the export.
[[nodiscard]] Result<std::unique_ptr<Run>>
startExport(const Document &document, const ExportOptions &options,
            std::function<void(Result<std::vector<WrittenFile>>)> done);

} // namespace irscope
