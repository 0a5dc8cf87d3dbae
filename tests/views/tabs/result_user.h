/// Works the Result tab of the real window.
#pragma once

#include "driver.h"
#include "views/tabs/result/code_column.h"
#include "views/tabs/result/line_strip.h"
#include "views/widgets/editor/source_editor.h"

#include <QMenuBar>

namespace irscope::test {

constexpr const char *x86 = "x86_64-linux-gnu";

class ResultUser : public Driver {
public:
    /// Opens the file as the program does, with no option but the target.
    explicit ResultUser(const QString &file, const std::string &target = x86,
                        std::vector<std::string> flags = {})
        : Driver({.file = file.toStdString(),
                  .settings = {.target = {target}, .compilerFlags = std::move(flags)}}) {}

    void clickSource(int line) {
        editor->revealLine(line);
        QTest::mouseClick(editor->viewport(), Qt::LeftButton, {}, editor->rectOfLine(line).center());
        settle();
    }

    /// Scrolls to the first line with this text, and returns a point at its right end.
    static QPoint pointOf(CodeColumn *column, const std::string &text) {
        const auto hasText = [&](const LinkedLine &line) {
            return line.line.text.find(text) != std::string::npos;
        };
        if (!column->reveal(hasText))
            qFatal("no line has %s", text.c_str());
        const std::vector<LinkedLine> &lines = column->code().lines;
        return column->rectOf(int(std::ranges::find_if(lines, hasText) - lines.begin())).topRight() +
               QPoint(-2, 4);
    }

    void clickCode(CodeColumn *column, const std::string &text) {
        QTest::mouseClick(column->viewport(), Qt::LeftButton, {}, pointOf(column, text));
        settle();
    }

    /// Clicks a link in a text, or else in the strip that follows the line.
    void clickLink(const QString &text, QTextBrowser *page = nullptr) {
        QTextCursor cursor = page ? page->document()->find(text)
                                  : (page = strip)->document()->find(QString(text).replace('-', "-\u2060"));
        QVERIFY2(!cursor.isNull(), qPrintable(page->toPlainText()));
        cursor.setPosition(cursor.selectionStart() + 1);
        if (page != strip)
            page->setTextCursor(cursor); // This scrolls to it.
        QTest::mouseClick(page->viewport(), Qt::LeftButton, {}, page->cursorRect(cursor).center());
        settle();
    }

    /// Clicks an item of the Investigate menu, which takes two clicks.
    void investigate(const QString &title) {
        QMenu &menu = window->menu(Workbench::Menu::Investigate);
        QTest::mouseClick(window->menuBar(), Qt::LeftButton, {},
                          window->menuBar()->actionGeometry(menu.menuAction()).center());
        for (QAction *action : menu.actions())
            if (action->text().remove('&') == title)
                clickItem(menu, action);
        QVERIFY2(!menu.isVisible(), qPrintable(title));
        settle();
    }

    [[nodiscard]] QString history() const { return strip->toPlainText().remove(QChar(0x2060)); }
    [[nodiscard]] QString function() const {
        return QString::fromStdString(
            window->selection.trace().nameAt(window->selection.function(), lastStep));
    }

    SourceEditor *editor = find<SourceEditor>("source");
    CodeColumn *ir = find<CodeColumn>("intermediateCode");
    CodeColumn *assembly = find<CodeColumn>("finalCode");
    LineStrip *strip = find<LineStrip>();
};

} // namespace irscope::test
