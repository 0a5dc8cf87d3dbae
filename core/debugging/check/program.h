/// Links the code after a step into a program, and runs that in a temporary folder.
#pragma once

#include "client/script.h"
#include "debugging/check/states.h"

#include <QTemporaryDir>

namespace irscope {

/// What one run of a program has done.
struct Behaviour {
    [[nodiscard]] bool operator==(const Behaviour &other) const {
        return end.timedOut == other.end.timedOut &&
               (end.timedOut || (end.status == other.end.status && digest == other.digest));
    }

    ScriptResult end;
    QByteArray output; ///< The start of standard output.
    QByteArray errors;
    QByteArray digest; ///< Of all that it has printed, and of the files in its folder.
    Finding undefined; ///< These two come from the checker.
    Finding doubt;
};

/// Returns a clause for each side, such as `line 2 of the output is "5"`.
[[nodiscard]] std::pair<std::string, std::string> describeDifference(const Behaviour &before,
                                                                     const Behaviour &after);

class Program {
public:
    enum class Build : std::uint8_t {
        Plain,     ///< The IR, compiled with no optimisation.
        Checked,   ///< The same with `detect-undefined`.
        Generated, ///< With the run's own code generator.
    };

    Program(States &states, const CheckOptions &options);

    /// Returns true if only the compiler's command can link the program. Then there is no checked build.
    [[nodiscard]] bool isLinkedByCommand() const;
    [[nodiscard]] ExportFormat formatFor(Build build) const;
    /// Returns the path of the executable.
    Task<Result<QString>> build(StepIndex step, Build build);
    /// `isStrict` matters only for a checked build.
    Task<Behaviour> run(QString executable, double seconds, bool isStrict = true);

private:
    [[nodiscard]] std::vector<std::string> linkCommand(StepIndex step, const QString &object,
                                                       const QString &executable) const;
    /// Empties the program's folder, and copies the files that its arguments name there.
    [[nodiscard]] bool prepareFolder() const;

    States &states_;
    const CheckOptions &options_;
    QTemporaryDir folder_;
    QStringList arguments_;
    std::vector<std::pair<QString, QString>>
        copies_; ///< The user's file, and its path in the program's folder.
    int builds_ = 0;
};

} // namespace irscope
