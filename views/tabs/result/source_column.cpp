#include "views/tabs/result/source_column.h"

#include "base/line_ends.h"
#include "io/paths.h"
#include "views/shell/document_controller.h"
#include "views/shell/source_buffer.h"
#include "views/shell/workbench.h"
#include "views/tabs/result/result_parts.h"
#include "views/widgets/widgets.h"

#include <QComboBox>
#include <QDir>
#include <QFileInfo>
#include <QScopedValueRollback>

namespace irscope {
namespace {

constexpr qint64 maxSourceBytes = qint64{64} << 20;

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
        return QByteArray::fromStdString(withLineFeeds(file.readAll().toStdString()));
    }
    return Failure{candidates.front().filePath().toStdString() +
                   " is not there, nor is a file of that name beside the input"};
}

/// Returns the text that the module holds. Else reads the file from its path in the debug info, or from the
/// folder of the input or the document.
QFuture<Result<QByteArray>> readSource(const SourceFile &source, const Input &input,
                                       const QString &documentFile) {
    if (!source.text.empty())
        return QtFuture::makeReadyFuture(
            Result<QByteArray>(QByteArray::fromStdString(withLineFeeds(source.text))));
    const QString name = escapeNonUtf8(source.name);
    const QFileInfo recorded(QDir(escapeNonUtf8(source.directory)), name);
    const QFileInfo own(input.path.empty() ? documentFile : QString::fromStdString(input.path));
    if (input.confined)
        return QtFuture::makeReadyFuture(Result<QByteArray>(Failure{
            recorded.filePath().toStdString() +
            " is not in the document. To let it read your files, choose File > Trust this document"}));
    return inBackground([candidates = QFileInfoList{recorded, QFileInfo(own.dir(), name),
                                                    QFileInfo(own.dir(), recorded.fileName())}] {
        return readFirstOf(candidates);
    });
}

SourceLanguage languageOf(const SourceFile &file, SourceLanguage ofInput) {
    if (ofInput != SourceLanguage::Plain && ofInput != SourceLanguage::Llvm &&
        ofInput != SourceLanguage::Spirv)
        return ofInput;
    if (ofInput == SourceLanguage::Spirv)
        return file.name.ends_with(".hlsl") || file.name.ends_with(".slang") ? SourceLanguage::Hlsl
                                                                             : SourceLanguage::Glsl;
    return file.name.ends_with(".cu") || file.name.ends_with(".hip") ? SourceLanguage::Cuda
           : file.name.ends_with(".rs")                              ? SourceLanguage::Rust
           : file.name.ends_with(".cl")                              ? SourceLanguage::OpenCl
           : file.name.ends_with(".c")                               ? SourceLanguage::C
                                                                     : SourceLanguage::Cxx;
}

} // namespace

QString shortNameOf(const SourceFile &file) {
    return displayName(file.name.substr(file.name.rfind('/') + 1));
}

SourceColumn::SourceColumn(Workbench &workbench)
    : SourceColumn(workbench, new SourceEditor(workbench.appearance, workbench.source().code())) {}

SourceColumn::SourceColumn(Workbench &workbench, SourceEditor *editor)
    : ColumnFrame(editor), workbench_(workbench), editor_(editor), chooser_(new QComboBox),
      otherText_(new CodeDocument(workbench.appearance, this)) {
    setNames(*editor_, "source", tr("Source"));
    editor_->setLineWrapMode(QPlainTextEdit::WidgetWidth); // The column is narrower than most source.
    setNames(*chooser_, "sourceFiles", tr("Source file"));
    chooser_->setToolTip(tr("The files that this code came from"));
    chooser_->setFocusPolicy(Qt::TabFocus);
    chooser_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    chooser_->setMinimumWidth(80);
    addControl(chooser_);
    connect(chooser_, &QComboBox::activated, this, [this] {
        const QVariant file = chooser_->currentData();
        showFile(file.isValid() ? std::optional(std::size_t{file.toUInt()}) : std::nullopt);
        emit fileChanged();
    });
    connect(&workbench.document, &Document::opened, this, [this] {
        setFiles({}, {});
        showFile(std::nullopt);
    });
    // While the editor shows another file, it is not connected to this signal.
    connect(&workbench.source().code(), &CodeDocument::focusRequested, this, [this] {
        if (!other_)
            return;
        if (workbench_.document.input().isSource()) {
            showFile(std::nullopt);
            emit fileChanged();
        }
        editor_->setFocus();
    });
    // The user may have trusted the document, or changed the file.
    connect(&workbench.document, &Document::runStarted, this, [this] {
        if (other_)
            read(*other_);
    });
}

SourceColumn::~SourceColumn() {
    delete editor_; // Before the text that it may show.
}

bool SourceColumn::hasInputText() const {
    return workbench_.source().hasText();
}

bool SourceColumn::hasContent() const {
    return other_ || hasInputText();
}

std::optional<std::size_t> SourceColumn::file() const {
    if (!other_)
        return fileOfInput(files_, workbench_.document.input());
    const auto found = std::ranges::find(files_, *other_);
    return found == files_.end() ? std::nullopt : std::optional<std::size_t>(found - files_.begin());
}

void SourceColumn::setFiles(std::vector<SourceFile> files, const std::set<std::size_t> &used) {
    files_ = std::move(files);
    used_ = used;
    listFiles();
}

void SourceColumn::showFile(std::optional<std::size_t> file) {
    const bool isInput =
        !file || (hasInputText() && file == fileOfInput(files_, workbench_.document.input()));
    const std::optional<SourceFile> wanted = isInput ? std::nullopt : std::optional(files_[*file]);
    if (std::exchange(other_, wanted) != wanted) {
        const QScopedValueRollback replacing(isReplacingText_, true);
        reading_.cancel();
        awaitedLine_ = 0;
        otherText_->load({}, SourceLanguage::Plain, true);
        editor_->setCode(wanted ? *otherText_ : workbench_.source().code());
        if (wanted)
            read(*wanted);
    }
    listFiles();
}

void SourceColumn::goToLine(int line) {
    if (reading_.isRunning())
        awaitedLine_ = line;
    else
        editor_->goToLine(line);
}

void SourceColumn::read(const SourceFile &file) {
    const SourceLanguage language = languageOf(file, workbench_.source().code().language());
    reading_.start(readSource(file, workbench_.document.input(), workbench_.documents().file()),
                   [this, language](const Result<QByteArray> &bytes) {
                       const QString text = bytes ? QString::fromUtf8(*bytes) : QString();
                       const bool isNew = text.isEmpty() || text != otherText_->text();
                       const QScopedValueRollback replacing(isReplacingText_, true);
                       if (isNew)
                           otherText_->load(text, language, true);
                       if (!bytes)
                           otherText_->setNotice({displayName(bytes.failure().message)});
                       if (awaitedLine_ != 0)
                           editor_->goToLine(std::exchange(awaitedLine_, 0));
                       if (isNew)
                           emit fileChanged();
                   });
}

void SourceColumn::listFiles() {
    const Input &input = workbench_.document.input();
    const QString inputName = shortNameOf({input.name});
    const std::optional<std::size_t> own = hasInputText() ? fileOfInput(files_, input) : std::nullopt;
    std::set<std::size_t> offered = used_;
    if (const std::optional<std::size_t> shown = file())
        offered.insert(*shown);
    chooser_->clear();
    if (hasInputText())
        chooser_->addItem(inputName);
    for (const std::size_t index : offered)
        if (index != own) {
            chooser_->addItem(shortNameOf(files_[index]), static_cast<uint>(index));
            chooser_->setItemData(chooser_->count() - 1, plainTooltip(displayName(files_[index].name)),
                                  Qt::ToolTipRole);
            if (files_[index] == other_)
                chooser_->setCurrentIndex(chooser_->count() - 1);
        }
    chooser_->setVisible(chooser_->count() > 1);
    setTitle(chooser_->count() > 1 ? (other_ ? tr("Source (read-only)") : tr("Source"))
             : other_              ? shortNameOf(*other_)
                                   : inputName);
}

} // namespace irscope
