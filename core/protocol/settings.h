/// The input of a run and its settings: everything that a trace depends on.
#pragma once

#include "model/pass_tree.h"
#include "model/step.h"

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

} // namespace irscope
