#include "fixture.h"

#include "support/cli.h"

#include <QCoreApplication>
#include <QDir>
#include <QProcess>

#include <bit>
#include <random>

namespace irscope::test {
namespace {

QString drivers() {
    return cached("test-drivers");
}

QString newerDriver() {
    const QFileInfoList found = QDir(drivers() + "/share/vulkan/icd.d").entryInfoList({"lvp_icd*.json"});
    return found.isEmpty() ? QString() : found.front().filePath();
}

std::vector<std::uint32_t> wordsOf(const QByteArray &bytes) {
    std::vector<std::uint32_t> words(bytes.size() / 4);
    std::copy_n(bytes.data(), 4 * words.size(), reinterpret_cast<char *>(words.data()));
    return words;
}

Outcome runForAMinute(const QStringList &command) {
    return run("timeout", QStringList{"60"} + command);
}

/// Keeps vulkan-runner alive between dispatches, since loading the driver takes longer than most of them.
Outcome runInRunner(const QStringList &command) {
    static QProcess *runner = new QProcess(QCoreApplication::instance());
    static int dispatches = 0;
    const auto stop = [] {
        runner->kill();
        runner->waitForFinished();
    };
    static const auto atExit = QObject::connect(QCoreApplication::instance(), &QObject::destroyed, stop);
    // The runner frees nothing, so it is restarted from time to time.
    if (++dispatches % 100 == 0)
        stop();
    if (runner->state() == QProcess::NotRunning)
        runner->start(command.front(), QStringList());
    runner->write(command.mid(1).join('\t').toUtf8() + '\n');
    const bool isDone = runner->waitForReadyRead(60'000) && runner->readAll() == "done\n";
    if (!isDone)
        stop();
    return {isDone ? 0 : -1, {}, runner->readAllStandardError()};
}

Buffers runWithBuffers(QStringList command, const Launch &launch,
                       Outcome (*start)(const QStringList &) = runForAMinute) {
    QStringList files;
    for (const QByteArray &buffer : launch.buffers)
        files << writeScratch("buffer" + QString::number(files.size()), buffer);
    for (qsizetype index = 0; index < files.size(); ++index) {
        const QString description = launch.descriptions.value(index);
        command << (description.isEmpty() ? files[index] : description + '@' + files[index]);
    }
    const Outcome outcome = start(command);
    Buffers after;
    if (outcome.status != 0)
        qWarning("%s ended with %d: %s", qPrintable(command[0]), outcome.status, outcome.err.constData());
    else
        std::ranges::transform(files, std::back_inserter(after), readFile);
    return after;
}

QStringList groupsOf(const Launch &launch) {
    return {QString::number(launch.groups[0]), QString::number(launch.groups[1]),
            QString::number(launch.groups[2])};
}

} // namespace

Outcome exportForVulkan(const Export &what) {
    QStringList passes = {what.front};
    if (what.keepsHelpers)
        passes << "function(sroa),wrap-kernels,map-resources,direct-resource-access<specialize>";
    passes.removeAll("");
    const QString version = "1." + QString::number(what.vulkanMinor);
    const QString path = scratch("exported.spv");
    QStringList arguments = {"export",
                             writeScratch("exported." + what.suffix, what.code),
                             "--target",
                             "vulkan",
                             "--vulkan-version",
                             version,
                             "--passes=" + passes.join(','),
                             "--kernel",
                             what.kernel,
                             "-o",
                             path};
    for (const QString &flag : what.flags)
        arguments << "--cflag=" + flag;
    if (Outcome outcome = cli(arguments); outcome.status != 0)
        return outcome;

    QByteArray errors;
    for (const QString &validator :
         hasNewerDriver() ? QStringList{"spirv-val", drivers() + "/bin/spirv-val"} : QStringList{"spirv-val"})
        if (const Outcome verdict = run(validator, {"--target-env", "vulkan" + version, path});
            verdict.status != 0)
            errors += "spirv-val: " + verdict.err;
    return {errors.isEmpty() ? 0 : 3, readFile(path), errors};
}

Buffers runOnVulkan(const QByteArray &module, const QString &entry, const Launch &launch) {
    if (hasNewerDriver() && !runsOnGpu())
        qputenv("VK_DRIVER_FILES", newerDriver().toUtf8());
    qputenv("MESA_SHADER_CACHE_DISABLE", "true");
    std::vector<std::int32_t> pushed;
    for (const QString &value : launch.values)
        pushed.push_back(value.endsWith('f') ? std::bit_cast<std::int32_t>(value.chopped(1).toFloat())
                                             : value.toInt());
    return runWithBuffers(
        QStringList{built("tests/bin/vulkan-runner"), writeScratch("kernel.spv", module), entry} +
                groupsOf(launch)
            << launch.constants.join(',') << writeScratch("pushed", bytesOf(pushed) + launch.pushed),
        launch, runInRunner);
}

Buffers runOnProcessor(const QByteArray &code, const QString &suffix, const Launch &launch) {
    static const int hostStatus =
        run(llvmTool("clang"), {"-c", source("tests/cases/gpu/host.c"), "-o", scratch("host.o")}).status;
    const QByteArray builtins = suffix == "cl" ? readFile(source("tests/cases/gpu/host_builtins.cl")) : "";
    const Outcome compiled =
        run(llvmTool("clang"), {"-O0", "-w", writeScratch("kernel." + suffix, builtins + code),
                                scratch("host.o"), "-lm", "-pthread", "-o", scratch("host")});
    if (hostStatus != 0 || compiled.status != 0)
        qFatal("clang failed: %s", compiled.err.constData());
    return runWithBuffers(
        QStringList{scratch("host")} + groupsOf(launch) << QString::number(launch.localSize), launch);
}

QString cached(const QString &path) {
    return qEnvironmentVariable("XDG_CACHE_HOME", QDir::homePath() + "/.cache") + "/irscope/" + path;
}

bool hasPocl() {
    return QFileInfo::exists(cached("test-pocl/etc/OpenCL/vendors/pocl.icd"));
}

Buffers runOnPocl(const QString &program, const QString &kernel, const Launch &launch) {
    const QString prefix = cached("test-pocl");
    static const Outcome compiled =
        run(llvmTool("clang"),
            {source("tests/cases/gpu/opencl_host.c"), "-I" + prefix + "/include",
             prefix + "/lib/libOpenCL.so", "-Wl,-rpath," + prefix + "/lib", "-o", scratch("opencl_host")});
    if (compiled.status != 0)
        qFatal("clang failed: %s", compiled.err.constData());
    qputenv("OCL_ICD_VENDORS", (prefix + "/etc/OpenCL/vendors").toUtf8());
    qputenv("POCL_CACHE_DIR", scratch("pocl").toUtf8());
    return runWithBuffers(QStringList{scratch("opencl_host"), program, kernel} + groupsOf(launch), launch);
}

QByteArray randomBuffer(unsigned seed, bool floats) {
    std::mt19937 random(seed);
    std::vector<std::int32_t> words(1024);
    for (std::int32_t &word : words) {
        word = int(random() % 256) - 50;
        word = floats ? std::bit_cast<std::int32_t>(float(word) / 8) : word;
    }
    return bytesOf(words);
}

QString difference(const Buffers &actual, const Buffers &expected, bool floats) {
    if (actual.isEmpty() || actual.size() != expected.size())
        return "a run failed";
    for (qsizetype binding = 0; binding < actual.size(); ++binding) {
        const auto got = wordsOf(actual[binding]);
        const auto wanted = wordsOf(expected[binding]);
        for (size_t at = 0; at < wanted.size(); ++at) {
            const auto x = std::bit_cast<float>(got.at(at));
            const auto y = std::bit_cast<float>(wanted[at]);
            const bool isClose = floats && std::abs(x - y) <= 1e-4F * (1 + std::abs(y));
            if (got[at] != wanted[at] && !isClose)
                return QString("binding %1, word %2 is %3 (%4), not %5 (%6)")
                    .arg(binding)
                    .arg(at)
                    .arg(got[at])
                    .arg(x)
                    .arg(wanted[at])
                    .arg(y);
        }
    }
    return {};
}

bool runsOnGpu() {
    return qEnvironmentVariableIsSet("IRSCOPE_TEST_GPU");
}

QStringList sample(const QStringList &all, int count) {
    const bool takesAll = qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING");
    QStringList chosen;
    std::sample(all.begin(), all.end(), std::back_inserter(chosen), takesAll ? all.size() : count,
                std::mt19937(all.size()));
    return chosen;
}

bool hasNewerDriver() {
    return !newerDriver().isEmpty();
}

} // namespace irscope::test
