/// The requests that the window and the command line send to a worker.
#pragma once

#include "model/record.h"
#include "protocol/settings.h"

#include <limits>
#include <variant>

namespace irscope {

/// Text is LLVM IR. AsShown is the text of the module just as a step left it, whatever its language.
enum class ExportFormat : std::uint8_t { None, Text, Bitcode, Assembly, Object, Spirv, SpirvText, AsShown };

constexpr StepIndex lastStep{std::numeric_limits<std::uint32_t>::max()};

struct RunRequest {
    Input input;
    Settings settings;
    std::vector<std::string> disabled; ///< Passes to switch off as the pipeline is opened.
    /// With a format, nothing is recorded: the run stops after `exportStep` and answers with the file.
    ExportFormat exportFormat = ExportFormat::None;
    StepIndex exportStep = lastStep;
    std::uint64_t memoryLimit = 0;            ///< In bytes.
    std::string exportKernel;                 ///< Where each kernel has a module of its own; empty for all.
    std::uint32_t checkpointMilliseconds = 0; ///< The least time between checkpoints; 0 for none.
};

struct LayoutRequest {
    Graph graph;
};

struct CatalogueRequest {
    std::vector<std::string> plugins;
    /// A plugin does not list its passes. Those of these names that one knows are added.
    std::vector<std::string> names;
};

using Request = std::variant<RunRequest, LayoutRequest, CatalogueRequest>;

} // namespace irscope
