#include "views/tabs/result/result_view.h"

#include "analysis/explain/remarks.h"
#include "views/panes/cost/run_costs.h"
#include "views/shell/source_buffer.h"
#include "views/shell/workbench.h"
#include "views/tabs/result/code_column.h"
#include "views/tabs/result/line_strip.h"
#include "views/tabs/result/source_column.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QToolButton>

namespace irscope {

ResultView::ResultView(Workbench &workbench)
    : View(workbench.selection), workbench_(workbench), source_(new SourceColumn(workbench)),
      intermediate_(makeColumn("intermediateCode", tr("IR"))),
      final_(makeColumn("finalCode", tr("Final code"))),
      strip_(new LineStrip(workbench.document, workbench.selection, workbench.appearance)),
      directives_(makeOption("directives", tr("Directives"),
                             tr("Show the assembly's directives, comments and unused labels"), false)),
      directivesButton_(buttonFor(directives_)) {
    addAction(directives_);
    final_.frame->addControl(directivesButton_);
    auto *splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(3);
    for (QWidget *column : {static_cast<ColumnFrame *>(source_), intermediate_.frame, final_.frame})
        splitter->addWidget(column);
    // SPIR-V's lines are as long as LLVM's, and assembly's are short.
    connect(&workbench.document, &Document::settingsChanged, splitter,
            [splitter, &document = workbench.document, wasSpirv = std::optional<bool>()]() mutable {
                const bool isSpirv =
                    document.input().language() == Language::Spirv || document.settings().target.isGpu();
                if (std::exchange(wasSpirv, isSpirv) != isSpirv)
                    splitter->setSizes(isSpirv ? QList{3200, 3400, 3400} : QList{3500, 3800, 2700});
            });
    layOutPane(*this, {{splitter, 1}, strip_}, 0, {});
    setFocusProxy(intermediate_.frame); // The editor would take the step keys.
    connectSource();

    connect(&workbench.appearance, &Appearance::changed, this, [this] {
        // The notes have names that may be shortened.
        sourceNotes_.reset();
        readingRemarks_.cancel();
        invalidate();
    });
    connect(&workbench.source().code(), &CodeDocument::loaded, this, &ResultView::invalidate,
            Qt::QueuedConnection);
    connect(&workbench.document, &Document::finished, this, &ResultView::invalidate);
    connect(&workbench.document, &Document::opened, this, [this] {
        function_.reset();
        keptLine_ = 0;
        invalidate();
    });
    connect(&selection_, &Selection::traceGrew, this, &ResultView::invalidate);
    connect(&selection_, &Selection::traceReplaced, this, [this] {
        if (current_ && current_->file == source_->file())
            keptLine_ = static_cast<int>(current_->line);
        map_.reset();
        sourceNotes_.reset();
        readingRemarks_.cancel();
        current_ = hovered_ = std::nullopt;
    });
    connect(&selection_, &Selection::focusChanged, this, [this] {
        hasFocusMoved_ = !isChoosing_;
        if (hasFocusMoved_)
            invalidate();
    });
    connect(&selection_, &Selection::sourceRequested, this, [this](const SourcePosition &position) {
        if (isVisible() && map_)
            showPlace({map_->indexOf({selection_.trace()[position.path]}), position.line});
    });
    connect(&workbench.costs(), &RunCosts::changed, this, [this] {
        if (isVisible() && map_)
            showNotes();
    });
    connect(strip_, &LineStrip::historiesArrived, this, &ResultView::selectFunctionOfCurrent);
    connect(strip_, &LineStrip::placeChosen, this, &ResultView::showPlace);
    connect(strip_, &LineStrip::eventChosen, this, [this](ValueId function, const LineHistory::Event &event) {
        const QScopedValueRollback choosing(isChoosing_, true);
        selection_.setFunction(function);
        selection_.goTo(event.step);
        selection_.focus(event.block, event.instruction);
        revealCurrent(nullptr);
    });
}

ResultView::Column ResultView::makeColumn(const char *name, const QString &accessibleName) {
    auto *code = new CodeColumn(workbench_.appearance);
    auto *frame = new ColumnFrame(code);
    auto *find = new QLineEdit;
    setNames(*code, name, accessibleName);
    setNames(*find, "findInColumn", tr("Find"));
    find->setPlaceholderText(tr("Find"));
    frame->addControl(find);
    find->hide();
    const auto search = [code, find](bool skips) {
        QFont font = find->font();
        font.setStrikeOut(!code->find(find->text(), skips));
        find->setFont(font);
    };
    connect(find, &QLineEdit::textEdited, this, [search] { search(false); });
    connect(find, &QLineEdit::returnPressed, this, [search] { search(true); });
    addWidgetShortcut(*find, tr("Close the search"), Qt::Key_Escape, [code, find] {
        code->setFocus();
        find->hide();
    });

    code->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(code, &QWidget::customContextMenuRequested, this,
            [this, code](QPoint point) { showMenu(*code, point); });
    connect(code, &CodeColumn::lineHovered, this, [this](const LinkedLine *line) {
        if (const auto hovered = line ? lineOf(line->locations) : std::nullopt;
            std::exchange(hovered_, hovered) != hovered)
            showLinks();
    });
    connect(code, &CodeColumn::lineChosen, this,
            [this, code](const LinkedLine &line, ValueId value) { chooseCode(*code, line, value); });
    connect(code, &CodeColumn::lineActivated, this, [this](const LinkedLine &line) {
        if (!line.locations.empty())
            showPlace(line.locations.front());
    });
    return {code, frame, find};
}

bool ResultView::isBusy() const {
    return source_->isBusy() || strip_->isBusy() || readingRemarks_.isRunning();
}

void ResultView::startFind() {
    for (const Column &column : {intermediate_, final_})
        if (column.frame->isAncestorOf(focusWidget()) || (source_->isHidden() && !column.frame->isHidden())) {
            column.find->show();
            column.find->setFocus();
            column.find->selectAll();
            return;
        }
    source_->editor().startFind();
}

void ResultView::refresh() {
    const Trace &trace = selection_.trace();
    const bool isNewTrace = !map_;
    if (isNewTrace)
        map_ = std::make_shared<SourceMap>(trace);
    const bool isNewCode = showCode();

    std::set<std::size_t> files;
    for (const Column &column : {intermediate_, final_})
        for (const LinkedLine &line : column.code->code().lines)
            for (const SourceLocation &location : line.locations)
                files.insert(location.file);
    const std::optional<SourceLocation> start = startOf(trace, *map_, selection_.function());
    source_->setFiles(map_->files(), files);

    const std::string name = trace.nameAt(selection_.function(), selection_.step());
    const bool isFirst = !function_;
    const bool isOtherFunction = trace.hasInput() && std::exchange(function_, name) != name;
    // After an edit the editor stays where it is, even if the selected function is gone.
    if (isOtherFunction && !isChoosing_ && (isFirst || !isNewTrace)) {
        source_->showFile(start ? std::optional(start->file) : std::nullopt);
        if (start)
            source_->editor().revealLine(static_cast<int>(start->line));
        setCurrent(std::nullopt);
    }
    source_->setVisible(source_->hasContent() || hasOnlyRemarks(trace));

    linesWithCode_.clear();
    const std::optional<std::size_t> file = source_->file();
    for (const Column &column : {intermediate_, final_})
        for (const LinkedLine &line : column.code->code().lines)
            for (const SourceLocation &location : line.locations)
                if (location.file == file)
                    linesWithCode_.insert(static_cast<int>(location.line));
    // From step to step, a line keeps its colour.
    LineColours colours =
        isNewTrace || isOtherFunction || selection_.isWholeRun() ? LineColours() : *colours_;
    colours.add(linesWithCode_);
    colours_ = std::make_shared<LineColours>(std::move(colours));
    showLinks();
    showHint();
    showNotes();

    if (isOtherFunction && !isChoosing_)
        for (const Column &column : {intermediate_, final_})
            column.code->revealFunction(selection_.function());
    if (isNewTrace && (keptLine_ != 0 || source_->editor().hasFocus()))
        // Queued, since the editor learns only now which of its lines the new trace was compiled from.
        QTimer::singleShot(0, this, [this, kept = std::exchange(keptLine_, 0)] {
            const SourceEditor &editor = source_->editor();
            if (editor.hasFocus() && editor.code().isUndoAvailable())
                chooseSourceLine(editor.currentLine());
            else if (kept != 0)
                setCurrent(lineOfSource(kept));
        });
    if (isNewCode && !isNewTrace && !isChoosing_) {
        const auto isChange = [](const LinkedLine &line) { return line.mark != LineChange::Same; };
        const auto isCurrent = [&](const LinkedLine &line) {
            return current_ && includes(line.locations, *current_);
        };
        CodeColumn &code = *intermediate_.code;
        if (!code.reveal([&](const LinkedLine &line) { return isChange(line) && isCurrent(line); }) &&
            !code.reveal(isChange) && !code.reveal(isCurrent))
            code.reveal([&](const LinkedLine &line) { return line.function == selection_.function(); });
    }
    if (std::exchange(hasFocusMoved_, false))
        followFocus();
}

bool ResultView::showCode() {
    const Trace &trace = selection_.trace();
    const ReadableOptions readable = workbench_.appearance.readable();
    const ResultParts parts =
        trace.hasInput() ? resultPartsOf(selection_, *map_, workbench_.document.input()) : ResultParts();
    LinkedCode::Request intermediate{map_, parts.intermediate, readable};
    // Marks make sense only between two states in one language.
    if (const Version *before = trace.versionAt(selection_.function(), selection_.base());
        !selection_.isWholeRun() && !selection_.comparesRuns() && before && parts.intermediate.size() == 1 &&
        parts.intermediate[0].version == trace.versionAt(selection_.function(), selection_.step()) &&
        parts.intermediate[0].version != before &&
        parts.intermediate[0].version->language == before->language)
        intermediate.comparison = selection_.comparison(readable);
    const bool isNew = intermediate != intermediate_.code->code().request;
    if (isNew)
        intermediate_.code->setCode(linkCode(trace, std::move(intermediate)));
    if (LinkedCode::Request final{map_, parts.final, readable, !directives_->isChecked()};
        final != final_.code->code().request)
        final_.code->setCode(linkCode(trace, std::move(final)));
    showTitles(parts);
    return isNew;
}

void ResultView::showTitles(const ResultParts &parts) {
    const Document &document = workbench_.document;
    const Trace &trace = selection_.trace();
    const bool isShader = document.input().language() == Language::Spirv;
    const Language language = parts.intermediate.empty() ? document.input().language()
                                                         : parts.intermediate.front().version->language;
    const QString kind = language == Language::Llvm      ? tr("LLVM IR")
                         : language == Language::Machine ? tr("Machine IR")
                         : language == Language::Mlir    ? tr("MLIR")
                                                         : tr("SPIR-V");
    const bool isInput = selection_.isWholeRun() ? isShader : selection_.step() == StepIndex::Input;
    intermediate_.frame->setTitle(
        isInput                                               ? tr("%1 before the passes").arg(kind)
        : trace.hasInput() && trace[selection_.step()].failed ? tr("%1 where the run stopped").arg(kind)
        : selection_.isWholeRun() ? tr("%1, optimised").arg(kind)
                                  : tr("%1 after %2").arg(kind, stepTitle(trace, selection_.step())));
    const QString name = workbench_.appearance.nameOf(trace.nameAt(selection_.function(), selection_.step()));
    intermediate_.code->setMessage(
        !trace.hasInput()
            ? (document.isBusy() ? tr("Compiling…") : tr("The code appears here once the source compiles."))
        : trace.functions().empty()
            ? tr("There is no function yet. A static function that nothing calls is not compiled.")
        : selection_.function() == ValueId::None ? tr("Choose a function, or click a line of the source.")
        : selection_.isWholeRun()
            ? tr("The passes removed %1. Click one of its source lines to see where its code went.").arg(name)
            : tr("%1 has no body at this step.").arg(name));

    const Target &target = document.settings().target;
    const bool isSpirv = parts.final.empty() ? isShader || target.isGpu()
                                             : parts.final.front().version->language == Language::Spirv;
    final_.frame->setTitle(isShader ? tr("SPIR-V, optimised") : isSpirv ? tr("SPIR-V") : tr("Assembly"));
    final_.code->setMessage(tr("Generating code…"));
    final_.frame->setVisible(!parts.final.empty() || ((target.isSet() || isShader) && document.isBusy() &&
                                                      (selection_.isCurrent() || !trace.hasInput())));
    directivesButton_->setVisible(!isSpirv);
    intermediate_.frame->setVisible(!hasOnlyRemarks(trace));
}

void ResultView::showNotes() {
    const Trace &trace = selection_.trace();
    if (!sourceNotes_ && !readingRemarks_.isRunning() && trace.hasInput() && !workbench_.document.isBusy())
        readingRemarks_.start(
            inBackground([copy = std::make_shared<const Trace>(trace), last = selection_.reached(),
                          shortNames = workbench_.appearance.readable().shortNames] {
                return sourceNotesOf(*copy, last, shortNames);
            }),
            [this](SourceNotes notes) {
                sourceNotes_ = std::move(notes);
                if (isVisible() && map_)
                    showNotes();
            });
    const std::optional<std::size_t> file = source_->file();
    source_->editor().setLineNotes(sourceNotes_ && file ? notesIn(*sourceNotes_, map_->files()[*file])
                                                        : QHash<int, LineNote>());

    const std::vector<CodePart> &parts = final_.code->code().request.parts;
    if (trace.costs().empty() || parts.empty())
        return;
    if (const Result<Costs> *costs = workbench_.costs().find(
            CostSide::Run, parts.size() == 1 ? trace.nameAt(parts[0].function, lastStep) : "");
        costs && *costs)
        final_.code->setNotes(costNotesOf(trace, final_.code->code(), **costs));
}

void ResultView::showHint() {
    const Input &input = workbench_.document.input();
    const bool hasCode = !intermediate_.code->code().lines.empty();
    strip_->setVisible(selection_.trace().hasInput() && !hasOnlyRemarks(selection_.trace()));
    strip_->setHint(
        !map_->files().empty() || !hasCode ? tr("Click a coloured line to follow it through the passes.")
        : input.isSource() || input.isMlir()
            ? tr("This code has no source locations, so its lines are not linked.")
            : tr("This module has no debug locations. Compile it with -g to see its source here."));
}

void ResultView::showMenu(CodeColumn &column, QPoint point) {
    auto *menu = deletedOnClose(new QMenu(this));
    connect(&selection_, &Selection::traceReplaced, menu, &QMenu::close);
    const LinkedLine *line = column.currentLine();
    menu->addAction(line ? tr("Copy") : tr("Copy all"), &column,
                    [&column] { QGuiApplication::clipboard()->setText(column.selectedText()); });
    if (line && !line->locations.empty())
        menu->addAction(tr("Go to source"), this,
                        [this, place = line->locations.front()] { showPlace(place); });
    if (line && &column == intermediate_.code) {
        menu->addAction(tr("Show in Diff"), this, &View::showTextRequested);
        menu->addActions(contextActions_);
    }
    menu->popup(column.viewport()->mapToGlobal(point));
}

View *makeResultView(Workbench &workbench) {
    return new ResultView(workbench);
}

void addSource(Workbench &workbench) {
    workbench.requireInput(workbench.menu(Workbench::Menu::Investigate)
                               .addAction(QObject::tr("Show the &source"), Qt::CTRL | Qt::Key_U,
                                          &workbench.owner(), [&workbench] {
                                              workbench.showView("result");
                                              emit workbench.source().code().focusRequested();
                                          }));
}

} // namespace irscope
