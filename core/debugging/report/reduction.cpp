#include "debugging/report/reduction.h"

#include "base/checker_variables.h"
#include "client/background.h"
#include "debugging/report/report_files.h"
#include "document/files.h"
#include "io/installation.h"
#include "io/paths.h"
#include "io/shell.h"
#include "io/temporary.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <algorithm>
#include <cmath>

namespace irscope {
namespace {

/// The short timeout for a hang during reduction. The final result is checked with the full timeout.
constexpr double secondsOfHang = 2;

/// llvm-reduce tests the unchanged module again before each kind of reduction, so its test remembers results.
constexpr const char *cachedTest = R"sh(here=$(dirname -- "$0")
known=$here/status-$(sha1sum <"$1" | cut -c -40)
test -s "$known" || { /bin/sh "$here/interesting.sh" "$1"; echo $? >"$known"; }
exit "$(cat "$known")"
)sh";

/// The findings of `detect-undefined` that reject a reduced module: those that the original does not have.
enum class Forbidden : std::uint8_t { Nothing, UndefinedBehaviour, DoubtsToo };

/// Returns shell code that runs the test on the module in $folder with `detect-undefined`, and leaves the
/// file "findings".
std::string detectionIn(const std::string &module) {
    return shellJoin({llvmProgram("opt"), ownPluginFlag(), "-passes=detect-undefined", module, "-o",
                      "checked.bc"}) +
           " 2>log || exit\n" + shellJoin({"export", undefined::libraryVariable + ('=' + checkerPath())}) +
           ' ' + undefined::reportVariable +
           "=\"$folder/findings\"\n: >findings\nseconds=$((seconds * 30))\nrun checked.bc\ncase $? in 124 | "
           "137) rm findings; exit 1 ;; esac\n";
}

/// Returns a shell function that runs the test, in the start folder, on a file in $folder.
std::string runFunction(const ModuleTest &test, const Reproducer &reproducer) {
    // A reduced module often loops for ever.
    const auto seconds = static_cast<int>(std::ceil(secondsOfHang + 5 * test.secondsToPass));
    return "seconds=" + std::to_string(seconds) +
           "\nrun() { (cd \"$start\" && TMPDIR=$folder timeout -k 1 $seconds /bin/sh \"$here/" +
           ModuleTest::fileName + "\" \"$folder/$1\" \"$folder/" + reproducer.input.name.toStdString() +
           "\") >log 2>&1 </dev/null; }\n";
}

/// Returns shell code that checks the module in $folder for wrong code.
std::string checkOfWrongCode(const ModuleTest &test, const Reproducer &reproducer, Forbidden forbidden) {
    const std::string input = reproducer.input.name.toStdString();
    std::string code = runFunction(test, reproducer) + "{ " + reproducer.text(FailureSignature()) +
                       "; } >log 2>&1 || exit\n";
    code += "run " + reproducer.output.toStdString() + "\ntest $? -eq " + std::to_string(test.failingStatus);
    if (test.comparesModules)
        return code + '\n';
    code += " && run " + input + " || exit\n";
    if (forbidden != Forbidden::Nothing)
        code += detectionIn(input) + (forbidden == Forbidden::DoubtsToo ? "test ! -s findings\n"
                                                                        : "! grep -qzx undefined findings\n");
    return code;
}

Task<Forbidden> forbiddenIn(const BugReport &report, const QFileInfo &input, QString folder,
                            std::stop_token stop) {
    if (!report.test || report.test->comparesModules || ownPluginFlag().empty())
        co_return Forbidden::Nothing;
    Script script{"start=$PWD here=$2 folder=$2; cd \"$2\" || exit\n" +
                      runFunction(*report.test, *report.reproducer) +
                      detectionIn(input.filePath().toStdString()),
                  {input.filePath(), folder},
                  report.test->folder,
                  report.limits.seconds};
    script.stop = std::move(stop);
    co_await runScript(std::move(script));
    QFile findings(QDir(folder).filePath("findings"));
    if (!findings.open(QIODevice::ReadOnly))
        co_return Forbidden::Nothing;
    const QByteArray found = findings.readAll();
    co_return found.isEmpty()                 ? Forbidden::DoubtsToo
    : found.split('\0').contains("undefined") ? Forbidden::Nothing
                                              : Forbidden::UndefinedBehaviour;
}

/// Returns the script for llvm-reduce --test, which succeeds if the module in $1 has the report's failure.
std::string interestingness(const BugReport &report, Forbidden forbidden) {
    const Reproducer &reproducer = *report.reproducer;
    FailureSignature signature = report.signature;
    signature.seconds = std::min(signature.seconds, secondsOfHang);
    std::string script =
        "#!/bin/sh\n"
        "# For llvm-reduce --test: succeeds if the module in $1 fails in the same way.\n" +
        std::string(report.test ? "start=$PWD here=$(cd -- \"$(dirname -- \"$0\")\" && pwd)\n" : "") +
        "folder=$(mktemp -d) || exit\n"
        "trap 'rm -rf \"$folder\"' EXIT\n"
        "cp -- \"$1\" \"$folder/" +
        reproducer.input.name.toStdString() +
        "\" && cd \"$folder\" || exit\n"
        "ulimit -c 0\n"
        "export LLVM_DISABLE_SYMBOLIZATION=1\n";
    // A smaller module may send a pass into an endless loop.
    if (signature.kind != FailureSignature::Kind::Hang)
        script += "ulimit -t 120\n";
    if (report.test)
        return script + checkOfWrongCode(*report.test, reproducer, forbidden);
    script += "{ " + reproducer.text(signature) + "; } >log 2>&1\n" +
              (signature.status ? "test $? -eq " + std::to_string(*signature.status) : "test $? -ne 0");
    if (signature.status == 0)
        script += " &&\n    test ! -s " + reproducer.output.toStdString();
    for (const QString &pattern : signature.patterns)
        script += " &&\n    " + shellJoin({"grep", "-aqE", "-e", pattern.toStdString(), "log"});
    return script + '\n';
}

Reproducer withInput(Reproducer reproducer, const QString &name) {
    std::ranges::replace(reproducer.commands.front(), reproducer.input.name.toStdString(),
                         name.toStdString());
    reproducer.input.name = name;
    return reproducer;
}

std::optional<Failure> save(BugReport &report, const QString &path, const std::string &script) {
    QFile module(path);
    if (!module.open(QIODevice::ReadOnly))
        return Failure{path.toStdString() + ": " + module.errorString().toStdString()};
    if (std::optional<Failure> failure =
            addToReport(report, {{report.reduced.name, module.readAll()},
                                 {"reproduce-reduced.sh", scriptFor(report.reduced.command)},
                                 {"interesting.sh", QByteArray::fromStdString(script)}}))
        return failure;
    // The text is read again, since the user may have added to the report by now.
    const QString textPath = QDir(report.folder).filePath("report.md");
    QFile text(pathForQt(textPath));
    const QByteArray lines =
        "- `" + report.reduced.name.toUtf8() +
        "`: a smaller module from llvm-reduce, checked to fail in the same way\n"
        "- `reproduce-reduced.sh`: the command for it\n"
        "- `interesting.sh`: the test that llvm-reduce was given\n" +
        (report.reduced.mayBeUndefined ? '\n' + QByteArray(mayBeUndefinedNote) + '\n' : QByteArray());
    const QByteArray old = text.exists() && text.open(QIODevice::ReadOnly) ? text.readAll() : QByteArray();
    if (text.error() != QFile::NoError)
        return Failure{textPath.toStdString() + ": cannot read it: " + text.errorString().toStdString()};
    return writeFile(textPath, (old + lines).toStdString());
}

} // namespace

std::string whyNotReducible(const BugReport &report) {
    if (!report.signature && !report.test)
        return "the step does not fail. Wrong code needs a test: irscope-cli report --check or --test, for a "
               "pass on IR";
    if (!report.reproduces)
        return "no command reproduces the failure";
    if (report.reproducer->tool.starts_with("mlir-"))
        return "llvm-reduce takes LLVM IR, not MLIR";
    return report.reproducer->tool == "spirv-opt" ? "llvm-reduce takes LLVM IR, not SPIR-V" : "";
}

Task<Result<BugReport>> reduce(BugReport report, ProgressCallback progress, std::stop_token stop) {
    if (const std::string why = whyNotReducible(report); !why.empty())
        co_return Failure{"it cannot be reduced: " + why};
    const QTemporaryDir work(temporaryTemplate("reduce"));
    if (!work.isValid())
        co_return temporaryFolderFailure(work);
    if (report.test)
        if (std::optional<Failure> failure =
                writeFile(work.filePath(ModuleTest::fileName), report.test->script))
            co_return std::move(*failure);
    const QFileInfo input(
        pathForQt(absolutePath(QDir(report.folder).filePath(report.reproducer->input.name))));
    progress(QObject::tr("Starting llvm-reduce"));
    const Forbidden forbidden = co_await forbiddenIn(report, input, QDir(work.path()).absolutePath(), stop);
    const std::string test = interestingness(report, forbidden);
    if (std::optional<Failure> failure =
            writeFiles({{work.filePath("interesting.sh"), test}, {work.filePath("cached.sh"), cachedTest}}))
        co_return std::move(*failure);
    const Reproducer smaller = withInput(*report.reproducer, "reduced." + input.suffix());
    const QString result = QDir(work.path()).absoluteFilePath(smaller.input.name);

    QString stage;
    Script script{"export TMPDIR=\"$3\"; " + shellJoin({llvmProgram("llvm-reduce")}) +
                      R"( --test=/bin/sh --test-arg="$3/cached.sh" -o "$2" "$1")",
                  {input.filePath(), result, QDir(work.path()).absolutePath()},
                  report.test ? report.test->folder : work.path()};
    script.stop = stop;
    // The user's own test may need any file.
    if (report.readable && !report.test)
        script.readable.emplace(*report.readable).push_back(input.filePath().toStdString());
    script.printed = [&](const QByteArray &bytes) {
        static const QRegularExpression heading(R"(^\*\*\* (.*?)\.*$)", QRegularExpression::MultilineOption);
        for (const QRegularExpressionMatch &match : heading.globalMatch(QString::fromUtf8(bytes)))
            stage = match.captured(1);
        const QFileInfo best(result);
        progress(QObject::tr("%L1 of %L2 bytes left. %3")
                     .arg(best.size() > 0 ? best.size() : input.size())
                     .arg(input.size())
                     .arg(stage));
    };
    const ScriptResult end = co_await runScript(std::move(script));
    // Even if llvm-reduce crashes, it leaves its smallest module so far.
    if (QFileInfo(result).size() == 0)
        co_return Failure{stop.stop_requested()
                              ? "llvm-reduce was stopped before it had a smaller module"
                              : "llvm-reduce gave no smaller module (" + end.describeExit() + "):\n" +
                                    QString::fromStdString(end.output).trimmed().right(1000).toStdString()};

    progress(QObject::tr("Checking the smaller module"));
    const ScriptResult again = co_await runReproducer(report, smaller, work.path(), false);
    bool failsAlike = report.signature.matches(again);
    if (report.test) {
        const ScriptResult before = co_await runTest(*report.test, result, result);
        const ScriptResult after = co_await runTest(*report.test, work.filePath(smaller.output), result);
        failsAlike = again.status == 0 && before.status == 0 && after.status == report.test->failingStatus;
    }
    if (!failsAlike)
        co_return Failure{"the module that llvm-reduce left does not give " + report.sameness() +
                          ", so it is not kept"};
    report.reduced = {smaller.input.name, smaller.text(report.signature), input.size(),
                      QFileInfo(result).size(),
                      report.test && !report.test->comparesModules && forbidden == Forbidden::Nothing};
    if (auto failure = co_await inBackground([&] { return save(report, result, test); }))
        co_return std::move(*failure);
    co_return report;
}

} // namespace irscope
