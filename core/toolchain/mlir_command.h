/// Takes apart the command of mlir-opt, or of another program that is built on it, such as triton-opt.
#pragma once

#include "protocol/settings.h"

#include <optional>
#include <span>

namespace irscope {

struct MlirCommand {
    /// The program and its flags, without the input, the passes, and the flags that decide what is printed
    /// where.
    std::vector<std::string> words;
    std::vector<std::string> passFlags;   ///< Such as --cse and --pass-pipeline=TEXT.
    std::vector<std::string> outputFlags; ///< Such as --emit-bytecode.
    bool splitsInput = false;             ///< True with --split-input-file.
};

/// Returns the program that the settings name, or else mlir-opt-22 or mlir-opt.
[[nodiscard]] std::string mlirProgram(const Settings &settings);

/// Returns the word of a command that names its MLIR input; nothing if the command has none.
[[nodiscard]] std::optional<std::string> mlirInputOf(std::span<const std::string> command);

/// Returns true if the library is a pass plugin for mlir-opt, and not for opt.
[[nodiscard]] bool isMlirPlugin(const std::string &path);

/// Combines the settings' program, command and flags. `passes` are those that the program has.
[[nodiscard]] MlirCommand mlirCommandOf(const Settings &settings, std::span<const CataloguedPass> passes);

/// Returns the program that translates what `mlirProgram` makes, with its flags: NAME-translate beside
/// NAME-opt, or else mlir-translate-22 or mlir-translate.
[[nodiscard]] std::vector<std::string> mlirTranslateCommand(const Settings &settings);

/// Returns true for a flag that is known to load no code and to touch no file.
[[nodiscard]] bool isHarmlessMlirFlag(std::string_view flag);

} // namespace irscope
