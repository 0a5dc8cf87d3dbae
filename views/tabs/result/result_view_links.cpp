/// The part of ResultView that links the columns: the hovered and the current line, and the selection.
#include "syntax/machine_text.h"
#include "views/shell/workbench.h"
#include "views/tabs/result/code_column.h"
#include "views/tabs/result/line_strip.h"
#include "views/tabs/result/result_view.h"
#include "views/tabs/result/source_column.h"

#include <QScopedValueRollback>

namespace irscope {

void ResultView::connectSource() {
    SourceEditor &editor = source_->editor();
    connect(&editor, &SourceEditor::hoveredLineChanged, this, [this](int line) {
        hovered_ = lineOfSource(line);
        showLinks();
    });
    connect(&editor, &SourceEditor::lineClicked, this, [this](int line) {
        chooseSourceLine(line);
        focusCurrent();
    });
    connect(&editor, &SourceEditor::currentLineChanged, this, [this, &editor](int line) {
        if (editor.hasFocus() && !isChoosing_ && !source_->isBusy() && lineOfSource(line) != current_)
            chooseSourceLine(line);
    });
    connect(source_, &SourceColumn::fileChanged, this, [this, &editor] {
        invalidate();
        if (current_ && current_->file == source_->file())
            editor.revealLine(static_cast<int>(current_->line));
        else if (!linesWithCode_.empty())
            editor.revealLine(*linesWithCode_.begin());
    });
}

void ResultView::showLinks() {
    const std::optional<std::size_t> file = source_->file();
    const Theme &theme = workbench_.appearance.theme();
    const auto inFile = [&](const std::optional<SourceLine> &line) {
        return line && line->file == file ? static_cast<int>(line->line) : 0;
    };
    QHash<int, QColor> tints;
    for (const int line : linesWithCode_)
        tints.insert(line, colours_->of(theme, line,
                                        line == inFile(current_)   ? Emphasis::Current
                                        : line == inFile(hovered_) ? Emphasis::Hovered
                                                                   : Emphasis::None));
    source_->editor().setLineTints(std::move(tints));
    const int linked = linesWithCode_.contains(inFile(hovered_)) ? inFile(hovered_) : inFile(current_);
    source_->editor().setLinkedLine(linesWithCode_.contains(linked) ? linked : 0);
    for (const Column &column : {intermediate_, final_})
        column.code->setLinks({file, current_, hovered_,
                               selection_.highlighted().empty() ? selection_.value() : ValueId::None,
                               colours_});
}

std::optional<SourceLine> ResultView::lineOfSource(int line) const {
    const std::optional<std::size_t> file = source_->file();
    return map_ && file && line > 0 ? std::optional(SourceLine{*file, static_cast<std::uint32_t>(line)})
                                    : std::nullopt;
}

std::optional<SourceLine> ResultView::lineOf(std::span<const SourceLocation> locations) const {
    if (locations.empty())
        return std::nullopt;
    const auto shown =
        std::ranges::find_if(locations, [file = source_->file()](const SourceLocation &location) {
            return location.file == file;
        });
    const SourceLocation &location = shown == locations.end() ? locations.front() : *shown;
    return SourceLine{location.file, location.line};
}

void ResultView::setCurrent(std::optional<SourceLine> line, const CodeColumn *origin) {
    current_ = line;
    for (const Column &column : {intermediate_, final_})
        if (column.code != origin)
            column.code->clearSelection();
    strip_->follow(line ? std::optional(LineStrip::FollowedLine{map_->files()[line->file], line->line})
                        : std::nullopt);
    strip_->setPlaces({}, {});
    showLinks();
    revealCurrent(origin);
}

void ResultView::revealCurrent(const CodeColumn *origin) {
    if (!current_)
        return;
    const auto isLinked = [&](const LinkedLine &line) { return includes(line.locations, *current_); };
    for (const Column &column : {intermediate_, final_})
        if (column.code != origin && !column.code->reveal([&](const LinkedLine &line) {
                return line.function == selection_.function() && isLinked(line);
            }))
            column.code->reveal(isLinked);
    if (current_->file == source_->file() && !source_->editor().hasFocus())
        source_->editor().revealLine(static_cast<int>(current_->line));
}

void ResultView::chooseSourceLine(int line) {
    wantsFunction_ = true;
    setCurrent(lineOfSource(line));
}

void ResultView::selectFunctionOfCurrent() {
    const std::vector<LineHistory> &histories = strip_->histories();
    if (!std::exchange(wantsFunction_, false) || histories.empty())
        return;
    const StepIndex step = std::min(selection_.step(), selection_.lastOptimised());
    // Prefer a function that still exists, then the selected one, and then the one that the line is written
    // in.
    const ValueId best = std::ranges::max(histories, {}, [&](const LineHistory &history) {
                             const Version *version = selection_.trace().versionAt(history.function, step);
                             const bool hasLine = history.events.front().step <= step;
                             return std::tuple(hasLine && version && !version->blocks.empty(),
                                               history.function == selection_.function(),
                                               history.events.front().step == StepIndex::Input);
                         }).function;
    if (best == selection_.function())
        return;
    const QScopedValueRollback choosing(isChoosing_, true);
    selection_.setFunction(best);
    revealCurrent(nullptr);
    focusCurrent();
}

void ResultView::focusCurrent() {
    const Version *version = selection_.trace().versionAt(selection_.function(), selection_.step());
    if (!version || !map_)
        return;
    std::vector<ValueId> values;
    ValueId block{};
    for (const SourceMap::LocatedInstruction &located : map_->locate(*version))
        if (current_ && includes(located.locations, *current_)) {
            block = values.empty() ? located.block : block;
            values.push_back(located.instruction);
        }
    const QScopedValueRollback choosing(isChoosing_, true);
    selection_.focus(block, values.empty() ? ValueId::None : values.front(), values);
    showLinks();
}

void ResultView::chooseCode(const CodeColumn &column, const LinkedLine &line, ValueId value) {
    const QScopedValueRollback choosing(isChoosing_, true);
    wantsFunction_ = false;
    selection_.setFunction(line.function);
    selection_.focus(line.line.block, value);
    setCurrent(lineOf(line.locations), &column);
    strip_->setPlaces(line.locations, map_->files());
}

void ResultView::followFocus() {
    const ValueId value = selection_.value();
    const bool isBlock = value == ValueId::None || value == selection_.block();
    if (isRegister(value)) {
        intermediate_.code->reveal([&](const LinkedLine &line) {
            return line.function == selection_.function() &&
                   std::ranges::count(registersIn(line.line.text), value, &RegisterOperand::id) > 0;
        });
        return;
    }
    // The step may have removed the instruction.
    for (const StepIndex step : {selection_.step(), selection_.base()})
        if (const Version *version = selection_.trace().versionAt(selection_.function(), step))
            for (const SourceMap::LocatedInstruction &located : map_->locate(*version))
                if (isBlock ? located.block == selection_.block() : located.instruction == value) {
                    setCurrent(lineOf(located.locations));
                    strip_->setPlaces(located.locations, map_->files());
                    intermediate_.code->reveal(
                        [&](const LinkedLine &line) { return line.line.value == located.instruction; });
                    if (current_->file == source_->file())
                        source_->editor().revealLine(static_cast<int>(current_->line));
                    return;
                }
}

void ResultView::showPlace(const SourceLocation &place) {
    const QScopedValueRollback choosing(isChoosing_, true);
    invalidate(); // The file may have been added to the map since the column was filled.
    source_->showFile(place.file);
    current_ = {place.file, place.line};
    strip_->follow(LineStrip::FollowedLine{map_->files()[place.file], place.line});
    invalidate();
    source_->goToLine(static_cast<int>(place.line));
    source_->setFocus();
}

} // namespace irscope
