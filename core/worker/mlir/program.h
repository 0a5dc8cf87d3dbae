/// Runs the user's mlir-opt, and reads which passes it has.
#pragma once

#include "toolchain/mlir_command.h"
#include "worker/common/channel.h"
#include "worker/common/tool.h"

namespace irscope::mlir {

using Words = std::vector<std::string>;

struct Printed {
    bool succeeded = false;
    std::string result;   ///< What it wrote to its output file.
    std::string messages; ///< Standard output and standard error.
};

class Program {
public:
    /// Ends the run if the program is missing, or is not built on mlir-opt.
    Program(const RunRequest &request, Channel &channel);

    [[nodiscard]] const MlirCommand &command() const { return command_; }
    [[nodiscard]] const std::vector<CataloguedPass> &passes() const { return passes_; }

    [[nodiscard]] bool hasPass(std::string_view name) const;
    /// Returns a sentence that names the program's pass nearest to a misspelt name; empty if none is near.
    [[nodiscard]] std::string suggestPass(std::string_view name) const;

    /// Returns the call that runs the program on the request's input, with further flags.
    [[nodiscard]] ProcessCall callOnInput(const Words &flags) const;
    /// Returns the call that runs the program on a module's text.
    [[nodiscard]] ProcessCall callOn(std::string_view module, const Words &flags) const;
    /// Returns the call that runs another program in the same way. The module is its standard input.
    [[nodiscard]] ProcessCall callOf(Words command, std::string_view module) const;
    /// Runs a call to its end. The failure says why the program could not be started.
    [[nodiscard]] Result<Printed> run(ProcessCall call) const;

    /// Returns the program's messages with the input's name in place of "<stdin>".
    [[nodiscard]] std::string withInputName(std::string messages) const;

private:
    void chooseInput(Channel &channel);

    const RunRequest &request_;
    MlirCommand command_;
    std::vector<CataloguedPass> passes_;
    std::string file_ = "-";
    std::string text_; ///< The input, if `file_` does not hold it as it is.
};

} // namespace irscope::mlir
