/// What the front ends ask of a worker, and the records that it answers with.
#pragma once

#include "model/code.h"
#include "model/geometry.h"
#include "model/pass_tree.h"
#include "model/result.h"
#include "model/step.h"

#include <limits>
#include <variant>

namespace irscope {

struct Input {
    /// Ir is a module of either language, told apart by its content. Spirv is binary or text.
    /// A Log holds a compiler's dumps of its own run.
    enum class Format : std::uint8_t { Ir, C, Cxx, OpenCl, Spirv, Glsl, Log };

    std::string name; ///< What messages call it.
    std::string path; ///< Absolute; empty for pasted or piped text.
    Format format = Format::Ir;
    std::string bytes;
    std::string stream; ///< The file from which a log is read bit by bit, in place of `bytes`.
    /// It comes from a document that the user has not trusted, so nothing may read the user's files for it.
    bool confined = false;

    /// Of the module that it is, or compiles to.
    [[nodiscard]] Language language() const;
    [[nodiscard]] bool isSource() const {
        return format != Format::Ir && format != Format::Spirv && !isLog();
    }
    [[nodiscard]] bool isLog() const { return format == Format::Log; }
    bool operator==(const Input &) const = default;
};

/// The user's own text for a function, which takes the function's place after a step.
struct FunctionEdit {
    StepKey after; ///< With no node, the input.
    std::string function;
    std::string text;
    bool operator==(const FunctionEdit &) const = default;
};

/// The run has just one function and what that needs.
struct Isolation {
    std::string function; ///< Empty for no isolation.
    bool operator==(const Isolation &) const = default;
};

/// Everything that a trace depends on, apart from the input.
struct Settings {
    Pipeline pipeline;
    std::vector<StepKey> skips;
    std::string target; ///< "native", "opencl", "vulkan", a triple, or empty for the input's own.
    std::string cpu;
    std::string features;
    std::uint8_t codegenLevel = 2;
    std::vector<std::string> compilerFlags;
    std::vector<std::string> plugins;
    std::vector<std::string> llvmOptions;
    bool stripOptnone = false;
    bool verifyEach = false;
    std::string vulkanVersion = "1.3"; ///< For GLSL, and for the target "vulkan".
    std::string spirvPasses;           ///< spirv-opt's flags, for what a GPU target's back end makes.
    std::vector<FunctionEdit> edits;
    Isolation isolation;
    bool operator==(const Settings &) const = default;
};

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

/// Records that add to a trace. Each table's entries are numbered in the order in which they arrive.
/// Versions and removals belong to the step that started last, even after its end.
namespace record {

struct Text {
    std::string text;
};

struct Removed {
    ValueId id{};
};

struct ModuleOrder {
    std::vector<ValueId> members; ///< All parts of the module, as they are printed.
};

struct StepEnd {
    std::uint32_t microseconds = 0;
    bool changedWithoutDump = false;
};

/// What the current step wrote to standard output and standard error.
struct Output {
    std::string text;
    std::uint64_t bytesRead = 0; ///< Of all the worker has written so far.
};

/// What the worker is about to do outside the steps, such as "compiling a.c".
struct Phase {
    std::string activity;
    bool blamesInput = false; ///< If it dies now, that is the input's fault and not a pass's.
};

/// The module that a source file was compiled to, so that the next run need not compile it.
struct Compiled {
    std::string module;
};

struct Warning {
    std::string message;
};

/// One file of an export.
struct Exported {
    std::string bytes;
    std::string kernel;       ///< Where each has a module of its own.
    ResourceFacts reflection; ///< What a SPIR-V module declares.
};

struct Catalogue {
    std::vector<CataloguedPass> passes;
};

/// How much of an input of known size has been read.
struct Progress {
    std::uint64_t done = 0;
    std::uint64_t total = 0;
};

/// A copy of the worker has paused at this point of the stream, and a later run can go on from it.
struct Checkpoint {
    std::uint32_t milliseconds = 0; ///< That a run from the start takes to get here.
};

struct Done {};

} // namespace record

using Record =
    std::variant<record::Text, LineTemplate, Instruction, Annotation, Block, Version, record::Removed,
                 record::ModuleOrder, StepStart, record::StepEnd, record::Output, Remark, record::Phase,
                 record::Compiled, Pipeline, record::Warning, record::Exported, Geometry, record::Catalogue,
                 Replacement, record::Progress, record::Checkpoint, Failure, record::Done>;

} // namespace irscope
