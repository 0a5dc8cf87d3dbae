/// `irscope-cli recorder`: builds the recorder for an LLVM that has none.
#include "base/hash.h"
#include "command.h"
#include "io/installation.h"
#include "output.h"
#include "toolchain/commands/command_files.h"
#include "toolchain/recorders.h"

#include <QStandardPaths>
#include <QThread>

namespace irscope::cli {
namespace {

namespace fs = std::filesystem;

/// Runs CMake, whose progress and errors go to the standard error stream.
bool cmake(const QStringList &arguments) {
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    QObject::connect(&process, &QProcess::readyRead,
                     [&] { std::cerr << process.readAll().toStdString() << std::flush; });
    process.start("cmake", arguments);
    return process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit &&
           process.exitCode() == 0;
}

/// Removes the recorders that earlier builds of irscope at this place have made, which this one cannot load.
void removeOthers(const fs::path &own) {
    std::error_code ignored;
    for (const fs::directory_entry &entry : fs::directory_iterator(own.parent_path(), ignored))
        if (entry.path() != own)
            fs::remove_all(entry.path(), ignored);
}

int buildRecorder(Invocation &invocation, const std::string &given) {
    const std::string program = findProgram(given, {});
    const Result<fs::path> package =
        llvmPackageOf(program.empty() || QFileInfo(text(given)).isDir() ? given : program);
    if (!package)
        return invocation.fail(package.failure());
    if (QStandardPaths::findExecutable("cmake").isEmpty())
        return invocation.fail({"building a recorder needs cmake, which is not installed"});
    const fs::path prefix = installationFolder();
    const fs::path recorders = ownRecordersFolder(prefix);
    // The build tree is kept, so that only what LLVM's changed headers affect is compiled again.
    const QString tree = text(recorders / "trees" / std::to_string(Hash().add(package->native()).value()));
    QStringList configure = {"-S",
                             text(prefix / "share/irscope/recorder/packaging/recorder"),
                             "-B",
                             tree,
                             "--log-level=WARNING",
                             "-Wno-dev",
                             "-DLLVM_DIR=" + text(*package),
                             "-DRECORDERS=" + text(recorders)};
    if (!QStandardPaths::findExecutable("ninja").isEmpty())
        configure << "-GNinja";
    for (const auto &[variable, option, clang] :
         {std::tuple("CC", "C", "clang-22"), {"CXX", "CXX", "clang++-22"}})
        if (!qEnvironmentVariableIsSet(variable) && !QStandardPaths::findExecutable(clang).isEmpty())
            configure << QString("-DCMAKE_%1_COMPILER=%2").arg(option, clang);
    if (!cmake(configure) ||
        !cmake({"--build", tree, "--parallel",
                qEnvironmentVariable("CMAKE_BUILD_PARALLEL_LEVEL",
                                     QString::number(QThread::idealThreadCount()))}) ||
        !cmake({"--install", tree}))
        return invocation.fail({"the recorder does not build for the LLVM in " + package->string() +
                                ". Its compilers still open as logs"});
    removeOthers(recorders);
    if (!invocation.options.json)
        std::cout << "irscope now attaches to the programs of the LLVM in " << package->string() << ".\n";
    return invocation.finish({{"llvm", text(*package)}});
}

} // namespace

void declareRecorder(Command &command) {
    const auto place = std::make_shared<std::string>();
    command.defineWithoutInput(
        "recorder", [place](Invocation &invocation) { return buildRecorder(invocation, *place); },
        "Build the recorder for another LLVM, so that irscope can attach to its compilers",
        "  irscope-cli recorder ~/llvm-project/build\n"
        "  irscope-cli recorder clang-20");
    command.addText("LLVM", *place, "", "A build tree or an installation of LLVM, or a program in one",
                    Command::Required);
}

} // namespace irscope::cli
