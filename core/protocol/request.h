/// The requests that the window and the command line send to a worker.
#pragma once

#include "model/record.h"
#include "protocol/settings.h"

#include <variant>

namespace irscope {

/// Text is LLVM IR. AsShown is the module's text exactly as a step left it, in any language.
/// CompilerOutput is the file that the compiler's command makes, such as an executable. ModuleList is no
/// file: the run only sends record::Modules.
enum class ExportFormat : std::uint8_t {
    None,
    Text,
    Bitcode,
    Assembly,
    Object,
    Spirv,
    SpirvText,
    AsShown,
    CompilerOutput,
    ModuleList,
};

[[nodiscard]] constexpr bool isLlvmIr(ExportFormat format) {
    return format == ExportFormat::Text || format == ExportFormat::Bitcode;
}

[[nodiscard]] constexpr bool isSpirv(ExportFormat format) {
    return format == ExportFormat::Spirv || format == ExportFormat::SpirvText;
}

[[nodiscard]] constexpr bool isMachineCode(ExportFormat format) {
    return format == ExportFormat::Assembly || format == ExportFormat::Object ||
           format == ExportFormat::CompilerOutput;
}

struct RunRequest {
    Input input;
    Settings settings;
    std::vector<std::string> disabled; ///< Passes to disable when the pipeline is expanded.
    /// If a format is set, nothing is recorded: the run stops after `exportStep` and sends the file.
    ExportFormat exportFormat = ExportFormat::None;
    StepIndex exportStep = lastStep;
    std::uint64_t memoryLimit = 0;            ///< In bytes.
    std::string exportKernel;                 ///< Selects one kernel's module; empty for all.
    std::uint32_t checkpointMilliseconds = 0; ///< The minimum time between checkpoints; 0 for none.
    /// Without `Settings::module`, the first of the compiler's modules that defines this function is run.
    std::string wantedFunction;
    /// An empty folder for the files that a compiler writes. Run makes and removes it.
    std::string scratchFolder;
    /// Gives source that is compiled without -g debug locations, which change neither code nor exports.
    bool tracksLocations = false;
    record::DriverJobs driverJobs; ///< From an earlier run, or empty.
};

struct LayoutRequest {
    Graph graph;
};

struct CatalogueRequest {
    std::vector<std::string> plugins;
    /// A plugin cannot list its passes, so these names are tried, and added if a plugin accepts them.
    std::vector<std::string> names;
};

using Request = std::variant<RunRequest, LayoutRequest, CatalogueRequest>;

} // namespace irscope
