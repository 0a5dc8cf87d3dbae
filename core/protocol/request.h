/// The requests that the window and the command line send to a worker.
#pragma once

#include "model/record.h"
#include "protocol/settings.h"

#include <variant>

namespace irscope {

/// Text is LLVM IR. AsShown is the module's text exactly as a step left it, in any language.
/// ShownBitcode is the same as bitcode, for LLVM IR. MachineIr is a .mir file. For Costs the run sends that
/// record, and an empty file. CompilerOutput is the file that the compiler's command makes, such as an
/// executable. ModuleList is no file: the run only sends record::Modules.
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
    ShownBitcode,
    MachineIr,
    Costs,
    Mlir,
};

[[nodiscard]] constexpr bool isLlvmIr(ExportFormat format) {
    return format == ExportFormat::Text || format == ExportFormat::Bitcode ||
           format == ExportFormat::ShownBitcode;
}

[[nodiscard]] constexpr bool isSpirv(ExportFormat format) {
    return format == ExportFormat::Spirv || format == ExportFormat::SpirvText;
}

[[nodiscard]] constexpr bool isMachineCode(ExportFormat format) {
    return format == ExportFormat::Assembly || format == ExportFormat::Object ||
           format == ExportFormat::CompilerOutput || format == ExportFormat::Costs;
}

/// Returns true if the result is a file for the user, which must not have added debug locations.
[[nodiscard]] constexpr bool isForUser(ExportFormat format) {
    return format != ExportFormat::None && format != ExportFormat::AsShown &&
           format != ExportFormat::ShownBitcode && format != ExportFormat::Costs;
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
    bool wantsAllRemarks = false;  ///< Also records the remarks that are too many to keep for every run.
    /// For ExportFormat::Costs: further steps, in order, whose IR is compiled on the way.
    std::vector<StepIndex> measuredSteps;
    std::string measuredFunction; ///< At those steps only this function is compiled; empty for all.
};

struct LayoutRequest {
    Graph graph;
};

struct CatalogueRequest {
    std::vector<std::string> plugins;
    /// A plugin cannot list its passes, so these names are tried, and added if a plugin accepts them.
    std::vector<std::string> names;
};

/// Prepares a worker for the requests below. It answers with record::Done.
struct SetUpRequest {
    Settings settings; ///< Only the plugins, LLVM's options, the processor and its features count.
    bool confined = false;
    std::uint64_t memoryLimit = 0;
    std::string module; ///< The bitcode that questions are about, if any.
};

/// Asks for an Explanation.
struct Question {
    std::string function;         ///< Its name, or its number if it has none.
    std::uint32_t localCount = 0; ///< The number of locals that the asker takes the function to have.
    LocalIndex value = LocalIndex::None;
    LocalIndex other = LocalIndex::None; ///< What the value may alias.
    std::string level; ///< Such as "O3", for the inliner's threshold; empty for the default.
    bool operator==(const Question &) const = default;
};

/// Asks for `costs` again, with their bytes and cycles.
struct MeasureRequest {
    Costs costs;
    bool wantsBytes = true;
    bool wantsCycles = true;
    std::string function; ///< Only this function is measured and returned; empty for all.
};

/// Asks for an object file for this machine, as a record::Exported. Nothing is optimised.
struct ObjectRequest {
    std::string module; ///< Bitcode.
    bool detectsUndefined = false;
};

/// Asks for FunctionChecks. The worker runs the functions.
struct CompareRequest {
    std::string before; ///< Bitcode.
    std::string after;
    std::vector<std::string> functions;
    std::vector<CallInput> inputs; ///< Empty to generate them.
};

using Request = std::variant<RunRequest, LayoutRequest, CatalogueRequest, SetUpRequest, Question,
                             MeasureRequest, ObjectRequest, CompareRequest>;

} // namespace irscope
