/// The records that a worker sends. A trace is built from them.
#pragma once

#include "base/result.h"
#include "model/capabilities.h"
#include "model/check.h"
#include "model/code.h"
#include "model/costs.h"
#include "model/explanation.h"
#include "model/geometry.h"
#include "model/pass_tree.h"
#include "model/remark.h"
#include "model/step.h"

#include <variant>

namespace irscope {

/// The entries of each table of a trace are numbered in the order in which their records arrive. Versions and
/// removals belong to the step that started last, even after its end.
namespace record {

/// The first record of every stream. It keeps its place in `Record` and its form in all versions.
struct Hello {
    std::uint32_t protocolVersion = 0;
};

struct Text {
    std::string text;
};

struct Removed {
    ValueId id{};
};

struct ModuleOrder {
    std::vector<ValueId> members; ///< All functions and globals, in printing order.
};

struct StepEnd {
    std::uint32_t microseconds = 0;
    bool changedWithoutDump = false;
    TextId validationError{};
};

/// What the current step wrote to standard output and standard error.
struct Output {
    std::string text;
    std::uint64_t bytesRead = 0; ///< The total size of the worker's output so far.
};

/// What the worker is about to do outside the steps, such as "compiling a.c".
struct Phase {
    std::string activity;
    bool blamesInput = false; ///< True if a crash now is the fault of the input, not of a pass.
};

/// The module that a source file was compiled to, so that the next run need not compile it.
struct Compiled {
    std::string module;
};

/// The program whose passes the run records, and the command that compiles the source, as a user would type
/// it. Sent before the input of every run of source, SPIR-V or MLIR.
struct Host {
    HostKind kind = HostKind::Worker;
    std::vector<std::string> command;
    std::string spirvTools;       ///< For SPIR-V input: the version of SPIRV-Tools, and where it is from.
    std::string spirvToolsFolder; ///< The folder of its programs; empty if it is built in.
    std::vector<CataloguedPass> passes; ///< For MLIR input: those that the program has.
};

/// One module that a compiler's command optimises: a source file, a code-generation unit, or one of LTO's.
struct CompilerModule {
    std::string name;                   ///< Unique within the command, and the same in every run.
    std::vector<std::string> functions; ///< Those that it defines, each by its name and its demangled name.
};

/// The modules of a command. Sent for ExportFormat::ModuleList, and before record::Compiled if there are
/// several to choose from.
struct Modules {
    std::vector<CompilerModule> all;
    std::string chosen;
};

/// The absolute paths of the files that the front end has read, without the system's headers.
struct Dependencies {
    std::vector<std::string> files;
};

/// What clang's driver printed for -###, so that the next run need not start the driver.
struct DriverJobs {
    std::vector<std::string> question; ///< The driver's folder, environment and command.
    std::string scratchFolder;         ///< That of the run which asked. The other two fields may name it.
    std::string text;
};

struct Warning {
    std::string message;
};

/// One file of an export.
struct Exported {
    std::string bytes;
    std::string kernel;       ///< Set if each kernel has a module of its own.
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

/// The worker has forked a paused copy at this point of the stream, from which a later run can resume.
struct Checkpoint {
    std::uint32_t milliseconds = 0; ///< The time that a run from the start takes to get here.
    std::uint64_t bytes = 0;        ///< The most that the copy holds, in memory and on disk together.
};

struct Done {};

} // namespace record

using Record =
    std::variant<record::Hello, record::Text, LineTemplate, Instruction, Annotation, Block, Version,
                 record::Removed, record::ModuleOrder, StepStart, record::StepEnd, record::Output, Remark,
                 record::Phase, record::Compiled, Pipeline, record::Warning, record::Exported, Geometry,
                 record::Catalogue, Replacement, record::Progress, record::Checkpoint, Failure, record::Done,
                 record::Host, record::Modules, record::Dependencies, record::DriverJobs, Costs, Explanation,
                 FunctionChecks>;

} // namespace irscope
