#include "debugging/check/program.h"

#include "base/checker_variables.h"
#include "client/background.h"
#include "debugging/check/link_flags.h"
#include "debugging/report/reproducer.h"
#include "io/installation.h"
#include "io/paths.h"
#include "io/shell.h"
#include "io/temporary.h"

#include <QCryptographicHash>
#include <QDirIterator>

namespace irscope {
namespace {

using Words = std::vector<std::string>;

constexpr qint64 keptBytes = 1 << 20;

/// Returns the start of the file.
QByteArray addFile(QCryptographicHash &hash, const QString &path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return {};
    hash.addData(QByteArray::number(file.size()) + ' ');
    QByteArray start = file.peek(keptBytes);
    hash.addData(&file);
    return start;
}

void readResults(const QDir &folder, Behaviour &behaviour) {
    QCryptographicHash hash(QCryptographicHash::Sha1);
    behaviour.output = addFile(hash, folder.filePath("output"));
    behaviour.errors = addFile(hash, folder.filePath("errors"));
    QStringList files;
    for (QDirIterator file(folder.filePath("run"), QDir::Files | QDir::Hidden | QDir::NoSymLinks,
                           QDirIterator::Subdirectories);
         file.hasNext();)
        files << file.next();
    files.sort();
    for (const QString &file : files) {
        hash.addData(file.toUtf8());
        addFile(hash, file);
    }
    behaviour.digest = hash.result();

    QFile report(folder.filePath("findings"));
    const QByteArrayList fields =
        report.open(QIODevice::ReadOnly) ? report.read(keptBytes).split('\0') : QByteArrayList();
    for (qsizetype i = 0; i + 4 < fields.size(); i += 4)
        if (Finding &finding = fields[i] == "doubt" ? behaviour.doubt : behaviour.undefined; !finding)
            finding = {fields[i + 1].toStdString(), fields[i + 2].toStdString(),
                       LocalIndex{fields[i + 3].toUInt()}};
    report.remove();
}

bool usesCxxLibrary(const Trace &trace, StepIndex step) {
    return std::ranges::any_of(trace.members(step), [&](ValueId id) {
        const std::string name = trace.nameAt(id, step);
        return name.starts_with("_Z") || name.starts_with("__cxa_") || name.starts_with("__gxx_");
    });
}

} // namespace

std::pair<std::string, std::string> describeDifference(const Behaviour &before, const Behaviour &after) {
    constexpr qsizetype longest = 200;
    const auto describe = [&](const Behaviour &own, const Behaviour &other) -> std::string {
        std::string end =
            own.end.timedOut ? "it is " + own.end.describeExit() : "it ends with " + own.end.describeExit();
        // A program that is killed loses what it has buffered.
        if (own.end.timedOut || own.end.status > statusOfSignals)
            return end;
        const bool endsAlike = own.end.status == other.end.status;
        for (const auto &[stream, name] :
             {std::pair(&Behaviour::output, "the output"), {&Behaviour::errors, "standard error"}}) {
            const QByteArray &text = own.*stream;
            if (text == other.*stream)
                continue;
            const qsizetype at = std::ranges::mismatch(text, other.*stream).in1 - text.begin();
            const qsizetype start = std::max(text.left(at).lastIndexOf('\n') + 1, at - longest / 2);
            const QByteArray line = text.mid(start, longest).split('\n').front();
            const std::string number = std::to_string(text.left(at).count('\n') + 1);
            return (start == text.size() ? name + (" has no line " + number)
                                         : "line " + number + " of " + name + " is \"" +
                                               QString::fromUtf8(line).toStdString() + '"') +
                   (endsAlike ? "" : ", and " + end);
        }
        return endsAlike ? "its files and its whole output have the hash " +
                               own.digest.toHex().left(8).toStdString()
                         : end;
    };
    return {describe(before, after), describe(after, before)};
}

Program::Program(States &states, const CheckOptions &options)
    : states_(states), options_(options), folder_(temporaryTemplate("check")) {
    const QDir source(absolutePath(options.folder));
    for (const std::string &word : options.arguments) {
        QString &argument = arguments_.emplace_back(QString::fromStdString(word));
        const QFileInfo file(source.absoluteFilePath(argument));
        if (!argument.isEmpty() && file.isFile()) {
            if (!QDir::isRelativePath(argument) || argument.split('/').contains(".."))
                argument = "argument-" + QString::number(arguments_.size()) + '/' + file.fileName();
            copies_.emplace_back(file.filePath(), argument);
        } else if (file.exists() && argument.contains('/')) {
            argument = file.filePath();
        }
    }
}

bool Program::isLinkedByCommand() const {
    const Document &document = *states_.placeOf(StepIndex::Input).document;
    return document.host().kind == HostKind::Linker || document.input().format == Input::Format::Rust;
}

ExportFormat Program::formatFor(Build build) const {
    return isLinkedByCommand()         ? ExportFormat::CompilerOutput
           : build == Build::Generated ? ExportFormat::Object
                                       : ExportFormat::ShownBitcode;
}

Words Program::linkCommand(StepIndex step, const QString &object, const QString &executable) const {
    const States::Place place = states_.placeOf(step);
    const Document &document = *place.document;
    Words words = {llvmProgram("clang"), "-w", "-Qunused-arguments", "-o", executable.toStdString(),
                   object.toStdString()};
    if (document.host().kind == HostKind::Compiler && !document.host().command.empty())
        words.front() = document.host().command.front();
    std::ranges::copy(linkFlagsOf(document, options_), std::back_inserter(words));
    if (usesCxxLibrary(*place.trace, place.step) && std::ranges::count(words, "-stdlib=libc++") == 0)
        words.emplace_back("-lstdc++");
    words.emplace_back("-lm");
    return words;
}

Task<Result<QString>> Program::build(StepIndex step, Build build) {
    if (!folder_.isValid())
        co_return temporaryFolderFailure(folder_);
    if (builds_ == 0 && !co_await inBackground([this] { return prepareFolder(); }))
        co_return Failure{"the files that the program's arguments name cannot be copied to " +
                          folder_.path().toStdString()};
    const QString executable = QDir(folder_.path()).absoluteFilePath("build-" + QString::number(++builds_));
    std::string bytes;
    if (formatFor(build) == ExportFormat::ShownBitcode) {
        Result<record::Exported> object = co_await states_.compile(step, build == Build::Checked);
        if (!object)
            co_return object.failure();
        bytes = std::move(object->bytes);
    } else {
        Result<std::string> file = co_await states_.exported(step, formatFor(build));
        if (!file)
            co_return file.failure();
        bytes = std::move(*file);
    }
    const QString path = isLinkedByCommand() ? executable : folder_.filePath("module.o");
    // Unlike the user's files, these need not reach the disk.
    if (QFile file(path); !file.open(QIODevice::WriteOnly) ||
                          file.write(bytes.data(), std::ssize(bytes)) < 0 || !file.flush() ||
                          !file.setPermissions(file.permissions() | QFile::ExeOwner))
        co_return Failure{path.toStdString() + ": cannot write it: " + file.errorString().toStdString()};
    if (isLinkedByCommand())
        co_return executable;

    const Document &document = *states_.placeOf(step).document;
    const QString directory = QString::fromStdString(document.settings().directory);
    Script link{.text = shellJoin(linkCommand(step, absolutePath(path), executable)),
                .folder = QFileInfo(pathForQt(directory)).isDir() ? directory : QString(),
                .seconds = document.limits.seconds};
    const ScriptResult end = co_await runScript(std::move(link));
    if (end.status != 0)
        co_return Failure{"the program cannot be linked. Give it more link flags, or check a function:\n" +
                          QString::fromStdString(end.output).trimmed().left(1500).toStdString()};
    co_return executable;
}

bool Program::prepareFolder() const {
    QDir run(folder_.filePath("run"));
    run.removeRecursively();
    return run.mkpath(".") && std::ranges::all_of(copies_, [&](const auto &copy) {
               return run.exists(copy.second) || (run.mkpath(QFileInfo(copy.second).path()) &&
                                                  QFile::copy(copy.first, run.filePath(copy.second)));
           });
}

Task<Behaviour> Program::run(QString executable, double seconds, bool isStrict) {
    const QDir folder(absolutePath(folder_.path()));
    // The program sees the same name in each run.
    QFile::remove(folder.filePath("program"));
    QFile::link(executable, folder.filePath("program"));
    const Limits &limits = states_.placeOf(StepIndex::Input).document->limits;
    const QString input = options_.standardInput.isEmpty()
                              ? "/dev/null"
                              : QDir(absolutePath(options_.folder)).absoluteFilePath(options_.standardInput);
    Words variables = {"export", undefined::libraryVariable + ('=' + checkerPath()),
                       undefined::reportVariable + ('=' + folder.filePath("findings").toStdString())};
    if (!isStrict)
        variables.push_back(undefined::lenientVariable + std::string("=1"));
    // Code that is not optimised needs more stack. The limit on files is in blocks of 512 bytes.
    Script script{.text = "ulimit -c 0; ulimit -s 262144; ulimit -f 524288; ulimit -d " +
                          std::to_string(limits.memoryBytes() >> 10) + "; " + shellJoin(variables) +
                          "; exec ../program \"$@\" <" + shellJoin({input.toStdString()}) +
                          " >../output 2>../errors",
                  .arguments = arguments_,
                  .folder = folder.filePath("run"),
                  .seconds = seconds};
    co_await inBackground([this] { return prepareFolder(); });
    Behaviour behaviour{co_await runScript(std::move(script))};
    co_await inBackground([&] {
        readResults(folder, behaviour);
        return true;
    });
    co_return behaviour;
}

} // namespace irscope
