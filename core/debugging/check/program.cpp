#include "debugging/check/program.h"

#include "base/checker_variables.h"
#include "client/background.h"
#include "debugging/report/reproducer.h"
#include "document/files.h"
#include "io/installation.h"
#include "io/paths.h"
#include "io/shell.h"
#include "io/temporary.h"
#include "toolchain/commands/command_files.h"
#include "toolchain/commands/compiler_flags.h"
#include "toolchain/commands/response_files.h"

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

/// Returns what the user's command links with the module: libraries, objects, and other sources with their
/// flags.
Words restOfCommand(const Document &document, const std::string &directory) {
    using enum CompilerFlag::Kind;
    const Words command = expandResponseFiles(document.host().command, directory);
    const std::vector<CommandFiles::Source> sources = filesOfCommand(command).sources;
    Words words;
    for (const CompilerFlag &flag :
         classifyFlags(std::span(command).subspan(1), compilerKindOf(command.front()))) {
        const std::string &word = flag.words.front();
        const bool isModule =
            flag.kind == Input && (word == "-" || ('/' + word).ends_with('/' + document.modules().chosen) ||
                                   isSameFile(pathIn(directory, word), document.input().path) ||
                                   (sources.size() == 1 && sources.front().name == word));
        const bool changesModule =
            word.starts_with("-flto") || word.starts_with("-fpass-plugin") || word.starts_with("-mllvm");
        if (!isModule && !changesModule && flag.kind != Message && flag.kind != Optimisation &&
            (flag.kind != Build || word.ends_with("-coverage")))
            words.insert(words.end(), flag.words.begin(), flag.words.end());
    }
    return words;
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
    : states_(states), options_(options), folder_(temporaryTemplate("check")) {}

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
    if (document.host().kind == HostKind::Compiler && !document.host().command.empty()) {
        const std::string directory =
            absolutePath(QString::fromStdString(document.settings().directory)).toStdString();
        words.front() = document.host().command.front();
        std::ranges::copy(restOfCommand(document, directory), std::back_inserter(words));
    }
    // The link runs in the folder of the compiler's command.
    const QDir folder(absolutePath(options_.folder));
    for (const std::string &flag : options_.linkFlags) {
        const std::size_t prefix = flag.starts_with("-L") ? 2 : 0;
        const QString path = folder.absoluteFilePath(QString::fromStdString(flag.substr(prefix)));
        words.push_back(flag.size() > prefix && QFileInfo::exists(path)
                            ? flag.substr(0, prefix) + path.toStdString()
                            : flag);
    }
    if (usesCxxLibrary(*place.trace, place.step) && std::ranges::count(words, "-stdlib=libc++") == 0)
        words.emplace_back("-lstdc++");
    words.emplace_back("-lm");
    return words;
}

Task<Result<QString>> Program::build(StepIndex step, Build build) {
    if (!folder_.isValid())
        co_return temporaryFolderFailure(folder_);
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

QStringList Program::prepareFolder() const {
    QDir run(folder_.filePath("run"));
    run.removeRecursively();
    run.mkpath(".");
    const QDir source(absolutePath(options_.folder));
    QStringList arguments;
    for (const std::string &word : options_.arguments) {
        QString &argument = arguments.emplace_back(QString::fromStdString(word));
        const QFileInfo file(source.absoluteFilePath(argument));
        if (argument.isEmpty() || !QDir::isRelativePath(argument) || !file.exists())
            continue;
        // The program gets a copy of a file, which it may overwrite.
        if (!file.isFile() || argument.split('/').contains("..") || !run.mkpath(QFileInfo(argument).path()) ||
            !QFile::copy(file.filePath(), run.filePath(argument)))
            argument = file.isFile() || argument.contains('/') ? file.filePath() : argument;
    }
    return arguments;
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
                  .folder = folder.filePath("run"),
                  .seconds = seconds};
    script.arguments = co_await inBackground([this] { return prepareFolder(); });
    Behaviour behaviour{co_await runScript(std::move(script))};
    co_await inBackground([&] {
        readResults(folder, behaviour);
        return true;
    });
    co_return behaviour;
}

} // namespace irscope
