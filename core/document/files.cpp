#include "document/files.h"

#include "base/text.h"
#include "base/write.h"
#include "document/log_folder.h"
#include "io/paths.h"
#include "io/temporary.h"
#include "protocol/input_detection.h"
#include "toolchain/compiler_command.h"
#include "toolchain/shader_entries.h"

#include <QDateTime>
#include <QFile>
#include <QFileInfo>
#include <QHash>

#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

namespace irscope {
namespace {

Input::Format formatOf(const QString &path) {
    using enum Input::Format;
    if (const std::optional<Input::Format> source = sourceFormatOf(path.toStdString()))
        return *source;
    const QString extension = QFileInfo(path).suffix().toLower();
    if (extension == "spv" || extension == "spvasm")
        return Spirv;
    if (extension == "mlir" || extension == "mlirbc")
        return Mlir;
    if (extension == "hlsl" || extension == "slang")
        return extension == "hlsl" ? Hlsl : Slang;
    return extension == "glsl" || !shaderStageOf(path.toStdString()).empty() ? Glsl : Ir;
}

constexpr qint64 chunkSize = 1 << 20;

Failure logTooLarge(const std::string &name) {
    return {name + ": the log is larger than 64 GiB, which is the limit"};
}

/// Copies `start` and the rest of a pipe to an unnamed temporary file, which not even a killed program leaves
/// behind. Returns a path by which workers can open it.
Result<std::string> spool(const std::string &name, const std::string &start, QFile &rest) {
    QFile file;
    const auto failure = [&] {
        return Failure{name + ": cannot keep the log in " + temporaryRoot().toStdString() + ": " +
                       std::strerror(errno) + ". Set TMPDIR to a folder with more room."};
    };
    if (!openNamelessFile(file) || !writeAll(file.handle(), start))
        return failure();
    for (QByteArray chunk; !(chunk = rest.read(chunkSize)).isEmpty();) {
        if (!writeAll(file.handle(), std::string_view(chunk.constData(), chunk.size())))
            return failure();
        if (lseek(file.handle(), 0, SEEK_CUR) > maxLogBytes)
            return logTooLarge(name);
    }
    const int kept = fcntl(file.handle(), F_DUPFD_CLOEXEC, 3);
    if (kept < 0)
        return failure();
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(kept);
}

/// Returns the input as a log. `input.bytes` holds what has been read of `file` so far.
Result<Input> asLog(const Input &input, QFile &file) {
    if (file.size() > maxLogBytes)
        return logTooLarge(input.name);
    const Result<std::string> stream = input.path.empty() ? spool(input.name, input.bytes, file) : input.path;
    if (!stream)
        return stream.failure();
    const std::string stamp = std::to_string(file.size()) + ' ' +
                              std::to_string(file.fileTime(QFile::FileModificationTime).toMSecsSinceEpoch());
    return Input{input.name, input.path, Input::Format::Log, stamp, *stream};
}

} // namespace

Result<Input> readInput(const QString &path) {
    const bool piped = path == "-";
    const std::string name = piped ? "<stdin>" : path.toStdString();
    const QString readable = pathForQt(path);
    const Failure tooLarge{name + ": the file is larger than 1 GiB, which is the limit"};
    if (QFileInfo(readable).isDir())
        return readLogFolder(path);
    QFile file(readable);
    // A thread that waits in stdio holds the lock of stdin, which would block exit().
    if (!(piped ? file.open(fileno(stdin), QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly)))
        return Failure{name + ": cannot read it: " + file.errorString().toStdString()};

    const bool isRegular = !piped && QFileInfo(readable).isFile();
    Input input{name, isRegular ? absolutePath(path).toStdString() : "", formatOf(path)};
    // A file that is too large for anything else may still be a log. A pipe has no size to ask for.
    const bool fits = !isRegular || file.size() <= maxInputBytes;
    if (isRegular && fits)
        input.bytes.reserve(file.size());
    LogDetector detector;
    qint64 size = 0;
    for (QByteArray chunk; !(chunk = file.read(chunkSize)).isEmpty();) {
        if (fits)
            input.bytes.append(chunk.constData(), chunk.size());
        if (detector.feed(std::string_view(chunk.constData(), chunk.size())))
            return asLog(input, file);
        size += chunk.size();
        if (size > maxInputBytes)
            return tooLarge;
    }
    if (detector.feed("\n"))
        return asLog(input, file);
    if (input.format == Input::Format::Ir && isMlir(input.bytes))
        input.format = Input::Format::Mlir;
    // Projects often name HLSL files after their stages too.
    if (input.format == Input::Format::Glsl && looksLikeHlsl(input.bytes))
        input.format = Input::Format::Hlsl;
    return input;
}

Result<Input> readShader(const QString &path) {
    Result<Input> shader = readInput(path);
    if (shader && shader->language() != Language::Spirv)
        return Failure{shader->name + " is no shader, so it cannot be a stage of the pipeline"};
    return shader;
}

Result<ExportFormat> exportFormatOf(const QString &path, const Settings &settings) {
    using enum ExportFormat;
    static const QHash<QString, ExportFormat> formats = {
        {"ll", Text},   {"bc", Bitcode},       {"s", Assembly},    {"o", Object}, {"obj", Object},
        {"spv", Spirv}, {"spvasm", SpirvText}, {"mir", MachineIr}, {"mlir", Mlir}};
    const ExportFormat format =
        formats.value(QFileInfo(path).suffix().toLower(), settings.command.empty() ? None : CompilerOutput);
    if (format == None)
        return Failure{
            path.toStdString() +
                ": the extension names the format: use .ll, .bc, .mir, .s, .o, .spv, .spvasm or .mlir",
            Failure::Kind::Usage};
    return format;
}

} // namespace irscope
