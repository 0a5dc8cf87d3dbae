#include "views/panes/source/source_pane.h"

#include "io/paths.h"
#include "toolchain/compiler_command.h"
#include "views/panes/source/source_text.h"
#include "views/shell/document_controller.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDir>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>

#include <set>

namespace irscope {
namespace {

constexpr qint64 maxSourceBytes = qint64{64} << 20;

QString nameOf(const SourceFile &file) {
    return displayName(QFileInfo(QString::fromStdString(file.name)).fileName().toStdString());
}

/// Reads the first of the candidates that exists.
Result<QByteArray> readFirstOf(const QFileInfoList &candidates) {
    for (const QFileInfo &candidate : candidates) {
        QFile file(pathForQt(candidate.filePath()));
        if (!QFileInfo(file).isFile())
            continue;
        if (file.size() > maxSourceBytes)
            return Failure{candidate.filePath().toStdString() + " is larger than 64 MiB, which is the limit"};
        if (!file.open(QIODevice::ReadOnly))
            return Failure{candidate.filePath().toStdString() + ": " + file.errorString().toStdString()};
        return file.readAll();
    }
    return Failure{candidates.front().filePath().toStdString() +
                   " is not there, nor is a file of that name beside the input"};
}

/// Reads the file from its path in the debug info, or else from the input's folder.
QFuture<Result<QByteArray>> readSource(const SourceFile &source, const Document &document,
                                       const QString &documentFile) {
    const Input &input = document.input();
    // With -ffile-prefix-map or --remap-path-prefix, the recorded folder may be relative to the compiler's.
    const QDir directory(QString::fromStdString(document.settings().directory));
    const QString name = escapeNonUtf8(source.name);
    const QFileInfo recorded(QDir(directory.filePath(escapeNonUtf8(source.directory))), name);
    const QFileInfo own(input.path.empty() ? documentFile : QString::fromStdString(input.path));
    // A saved document has its own copy of the source, which is used even if the file has changed.
    const bool isCopied = recorded.fileName() == QFileInfo(QString::fromStdString(input.name)).fileName();
    const bool isPiped = QStringList{"<stdin>", "<anon>", "stdin", "-", ""}.contains(recorded.fileName());
    if (input.isSource() && input.format != Input::Format::Command &&
        (input.path.empty() ? isCopied || isPiped : recorded == own))
        return QtFuture::makeReadyFuture(Result<QByteArray>(QByteArray::fromStdString(input.bytes)));
    if (input.confined)
        return QtFuture::makeReadyFuture(Result<QByteArray>(
            Failure{recorded.filePath().toStdString() +
                    " is not in the document. To let it read your files, choose File, Trust this document"}));
    return inBackground([candidates = QFileInfoList{recorded, QFileInfo(own.dir(), name),
                                                    QFileInfo(own.dir(), recorded.fileName())}] {
        return readFirstOf(candidates);
    });
}

/// Returns the flag that makes the document's compiler record locations; null if nothing is compiled.
const char *locationFlagFor(const Document &document) {
    const Input &input = document.input();
    const record::Host &host = document.host();
    if (!input.isSource() || host.kind == HostKind::Linker)
        return nullptr;
    if (input.language() == Language::Spirv)
        return "-g";
    const bool isRust =
        input.format == Input::Format::Rust ||
        (!host.command.empty() && compilerKindOf(host.command.front()) == CompilerKind::Rustc);
    return isRust ? "-Cdebuginfo=line-tables-only" : "-gline-tables-only";
}

} // namespace

SourcePane::SourcePane(Document &document, Selection &selection, const Appearance &appearance)
    : View(selection), document_(document), files_(new QComboBox),
      message_(named("sourceMessage", plainLabel())),
      recompile_(named("compileWithLocations", new QPushButton(tr("Compile with locations")))),
      text_(new SourceText(appearance)) {
    setNames(*files_, "sourceFiles", tr("Source file"));
    files_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    setFocusProxy(text_);
    QBoxLayout *bar = hbox({files_, recompile_, {message_, 1}});
    bar->setContentsMargins(4, 0, 4, 2);
    bar->setSpacing(8);
    layOutPane(*this, {bar, {text_, 1}}, 0, {});

    connect(&selection, &Selection::traceReplaced, this, [this] {
        located_.clear();
        removed_.clear();
        map_.reset();
        shown_.reset();
        reading_.cancel();
        version_ = nullptr;
    });
    connect(&selection, &Selection::focusChanged, this, [this] {
        if (!isChoosing_)
            invalidate();
    });
    connect(files_, &QComboBox::activated, this, [this] { showFile(files_->currentData().toULongLong()); });
    connect(text_, &SourceText::lineActivated, this, &SourcePane::choose);
    connect(recompile_, &QPushButton::clicked, this, [this] {
        if (const char *flag = locationFlagFor(document_))
            document_.edit(recompile_->text(),
                           [&](Settings &settings) { settings.compilerFlags.emplace_back(flag); });
    });
}

void SourcePane::refresh() {
    const Trace &trace = selection_.trace();
    if (!map_)
        map_.emplace(trace);
    const Version *version = trace.versionAt(selection_.function(), selection_.step());
    const bool isOtherFunction = !version_ || version_->id != selection_.function();
    if (std::exchange(version_, version) != version || !version) {
        located_ = version ? map_->locate(*version) : std::vector<SourceMap::LocatedInstruction>();
        listFiles();
    }
    const Version *before = trace.versionAt(selection_.function(), selection_.base());
    const bool isGone =
        selection_.value() != ValueId::None &&
        std::ranges::count(located_, selection_.value(), &SourceMap::LocatedInstruction::instruction) == 0;
    removed_ = isGone && before ? map_->locate(*before) : std::vector<SourceMap::LocatedInstruction>();

    files_->setVisible(!located_.empty());
    recompile_->setVisible(map_->files().empty() && version && locationFlagFor(document_));
    if (located_.empty()) {
        shown_.reset();
        reading_.cancel();
        readError_.clear();
        text_->setText({});
        showMessage(!version ? tr("Choose a function that exists at this step.")
                             : tr("This function has no debug locations. They come from compiling with -g."));
        return;
    }
    // The last location of the inlining chain is in the function itself.
    const SourceLocation &home = located_.front().locations.back();
    const bool keepsFile = !isOtherFunction && files_->findData(qulonglong{file_}) >= 0;
    showFile(keepsFile ? file_ : home.file);
    if (isOtherFunction)
        text_->reveal(home.line);
    followFocus();
}

void SourcePane::listFiles() {
    std::set<std::size_t> used;
    for (const SourceMap::LocatedInstruction &located : located_)
        for (const SourceLocation &location : located.locations)
            used.insert(location.file);
    files_->clear();
    for (const std::size_t file : used)
        files_->addItem(nameOf(map_->files()[file]), qulonglong{file});
}

void SourcePane::showFile(std::size_t file) {
    file_ = file;
    files_->setCurrentIndex(files_->findData(qulonglong{file}));
    SourceText::Marks marks;
    for (const SourceMap::LocatedInstruction &located : located_)
        for (auto location = located.locations.begin(); location != located.locations.end(); ++location)
            if (location->file == file &&
                std::none_of(located.locations.begin(), location, [&](const SourceLocation &inner) {
                    return inner.file == file && inner.line == location->line;
                }))
                ++marks.instructions[location->line];
    if (const SourceFile &wanted = map_->files()[file]; std::exchange(shown_, wanted) != wanted) {
        text_->setText({});
        readError_.clear();
        reading_.start(readSource(wanted, document_, documentFile()),
                       [this](const Result<QByteArray> &bytes) {
                           text_->setText(bytes ? *bytes : QByteArray());
                           readError_ = bytes ? QString() : displayName(bytes.failure().message);
                           showMessage(hint_);
                       });
        if (!marks.instructions.empty())
            text_->reveal(marks.instructions.begin()->first);
    }
    text_->setMarks(std::move(marks));
    showMessage(tr("Click a line to highlight its instructions."));
}

void SourcePane::showMessage(const QString &message) {
    hint_ = message;
    message_->setText(readError_.isEmpty() ? message : readError_);
    message_->setToolTip(plainTooltip(message_->text()));
}

QString SourcePane::titleOf(const SourceLocation &location) const {
    return nameOf(map_->files()[location.file]) + ':' + QString::number(location.line) +
           (location.column ? ':' + QString::number(location.column) : QString());
}

void SourcePane::followFocus() {
    const ValueId value = selection_.value();
    const bool isBlock = value == ValueId::None || value == selection_.block();
    std::vector<const SourceMap::LocatedInstruction *> chosen;
    for (const auto *side : {&located_, &removed_})
        for (const SourceMap::LocatedInstruction &located : *side)
            if (isBlock ? located.block == selection_.block() : located.instruction == value)
                chosen.push_back(&located);
    if (chosen.empty()) {
        if (selection_.block() != ValueId::None)
            showMessage(tr("What is selected has no source location."));
        return;
    }
    if (!isBlock && chosen.front()->locations.front().file != file_)
        showFile(chosen.front()->locations.front().file);
    SourceText::Marks marks = text_->marks();
    int first = 0;
    for (const SourceMap::LocatedInstruction *located : chosen)
        for (const SourceLocation &location : located->locations)
            if (location.file == file_) {
                marks.highlighted.try_emplace(location.line, isBlock ? 0 : location.column);
                first = first == 0 ? location.line : first;
            }
    text_->setMarks(std::move(marks));
    if (first != 0)
        text_->reveal(first);
    QStringList chain;
    for (const SourceLocation &location : chosen.front()->locations)
        chain << titleOf(location);
    showMessage(isBlock ? tr("The lines of the selected block.") : chain.join(tr(", inlined at ")));
}

void SourcePane::choose(int line) {
    std::vector<ValueId> values;
    ValueId block{};
    for (const SourceMap::LocatedInstruction &located : located_)
        if (std::ranges::any_of(located.locations, [&](const SourceLocation &location) {
                return location.file == file_ && std::cmp_equal(location.line, line);
            })) {
            block = values.empty() ? located.block : block;
            values.push_back(located.instruction);
        }
    text_->setMarks({text_->marks().instructions, {{line, 0}}});
    text_->reveal(line);
    showMessage(values.empty() ? tr("At this step the function has no instruction from line %1.").arg(line)
                : values.size() == 1 ? tr("Line %1 has one instruction.").arg(line)
                                     : tr("Line %1 has %L2 instructions.").arg(line).arg(values.size()));
    isChoosing_ = true;
    selection_.focus(block, values.empty() ? ValueId::None : values.front(), values);
    isChoosing_ = false;
}

void addSource(Workbench &workbench) {
    auto *pane = new SourcePane(workbench.document, workbench.selection, workbench.appearance);
    pane->documentFile = [&workbench] { return workbench.documents().file(); };
    workbench.waitFor([pane] { return pane->isBusy(); });
    workbench.addPane("sourcePane", QObject::tr("Source"), Workbench::DockArea::Below, pane,
                      QObject::tr("Show the &source"), Qt::CTRL | Qt::Key_U);
}

} // namespace irscope
