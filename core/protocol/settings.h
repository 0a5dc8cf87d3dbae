/// The input of a run and its settings: everything that a trace depends on.
#pragma once

#include "model/capabilities.h"
#include "model/pass_tree.h"
#include "model/step.h"
#include "protocol/target.h"

namespace irscope {

struct Input {
    /// Ir is an LLVM or SPIR-V module or a .mir file, detected from its content. Spirv is binary or text. Log
    /// is the IR dumps or the remarks that another compiler printed. Command is `Settings::command` when it
    /// has no single source file, as for a link; there are no `bytes` then.
    enum class Format : std::uint8_t {
        Ir,
        C,
        Cxx,
        OpenCl,
        Spirv,
        Glsl,
        Log,
        Rust,
        Command,
        Hlsl,
        Slang,
        Cuda,
        Hip,
        Mlir, ///< Text or bytecode.
    };

    std::string name; ///< The name to use in messages.
    std::string path; ///< Absolute; empty for pasted or piped text.
    Format format = Format::Ir;
    std::string bytes;
    std::string stream; ///< The file from which a log is streamed, instead of `bytes`.
    /// True if the input is from an untrusted document, so nothing that handles it may read the user's files.
    bool confined = false;
    /// For source, the module that the front end made of it with the run's settings, if that is known. The
    /// front end then does not run, and no source or header is read.
    std::string compiled;

    /// Returns the language of the module, after compilation if the input is source code.
    [[nodiscard]] Language language() const;
    [[nodiscard]] bool isSource() const {
        return format != Format::Ir && format != Format::Spirv && !isMlir() && !isLog();
    }
    [[nodiscard]] bool isMlir() const { return format == Format::Mlir; }
    [[nodiscard]] bool isCudaOrHip() const { return format == Format::Cuda || format == Format::Hip; }
    /// For code that reads or stores the format. To find out what the user may do, ask `Document::whyNot`.
    [[nodiscard]] bool isLog() const { return format == Format::Log; }
    [[nodiscard]] Capabilities capabilities() const;
    [[nodiscard]] bool allows(Capability capability) const { return capabilities()(capability).empty(); }
    bool operator==(const Input &) const = default;
};

/// The user's text for a function, which replaces the function after a step.
struct FunctionEdit {
    StepKey after; ///< A key with no node means the input.
    std::string function;
    std::string text;
    bool operator==(const FunctionEdit &) const = default;
};

/// Restricts the run to one function and its dependencies.
struct Isolation {
    std::string function; ///< Empty for no isolation.
    bool operator==(const Isolation &) const = default;
};

/// Everything that a trace depends on, apart from the input. Each field has a row in settings_table.h.
struct Settings {
    /// As `codegenLevel`: the level of the attached compiler, or else 2.
    static constexpr std::uint8_t defaultLevel = 255;

    Pipeline pipeline;
    std::vector<StepKey> skips;
    Target target;
    std::string cpu;
    std::string features;
    std::uint8_t codegenLevel = defaultLevel;
    std::vector<std::string> compilerFlags;
    std::vector<std::string> plugins;
    std::vector<std::string> llvmOptions;
    bool stripOptnone = false;
    bool verifyEach = false;
    std::string vulkanVersion = "1.3"; ///< For GLSL, and for the target "vulkan".
    std::string spirvPasses;           ///< spirv-opt's flags for the output of a GPU back end.
    std::vector<FunctionEdit> edits;
    Isolation isolation;
    /// The user's own compiler command, with the program first. Empty for a source file that has none.
    std::vector<std::string> command;
    std::string directory;                ///< Where the compiler runs; empty for the current folder.
    std::vector<std::string> environment; ///< The NAME=VALUE entries that the build gave the compiler.
    std::string compiler;                 ///< Replaces the default compiler, or the program of `command`.
    /// Which of the compiler's modules: its number from 1, its name, or part of its name.
    std::string module;
    std::string entry;          ///< NAME or NAME:STAGE, for HLSL and Slang. Empty for all that are found.
    std::vector<Input> shaders; ///< The other stages of the input's pipeline.
    std::string spirvTools;     ///< The folder of a SPIRV-Tools to use in place of irscope's own.
    std::string llvmPasses = "default<O2>"; ///< opt's passes for the LLVM IR that MLIR is translated to.

    [[nodiscard]] int llcLevel() const { return codegenLevel == defaultLevel ? 2 : codegenLevel; }
    bool operator==(const Settings &) const = default;
};

/// Returns true if a run sends a module that later runs take as `Input::compiled`. For a pipeline of shaders,
/// that is all their binaries.
[[nodiscard]] inline bool hasCompiledModule(const Input &input, const Settings &settings) {
    return input.isSource() || !settings.shaders.empty();
}

} // namespace irscope
