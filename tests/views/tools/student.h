/// Takes a lesson in the real window, with key and mouse events.
#pragma once

#include "driver.h"
#include "views/tools/lessons/tour.h"

#define HAS(text, part)                                                                                      \
    do {                                                                                                     \
        const QString &whole = (text);                                                                       \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                                   \
    } while (false)
#define LACKS(text, part)                                                                                    \
    do {                                                                                                     \
        const QString &whole = (text);                                                                       \
        QVERIFY2(!whole.contains(part), qPrintable(whole));                                                  \
    } while (false)

namespace irscope::test {

/// Checks at each note that its place exists, that its text fits, and that its exercise gets done.
class Student : public Driver {
public:
    /// Opens the lesson whose title ends with these words, from the start page.
    explicit Student(const QString &title);

    Tour &tour() { return *window->owner().findChild<Tour *>(); }
    Selection &selection() { return window->selection; }

    void nextNote();
    /// Leaves the last note. The next lesson must open, with no question about saving.
    void finish();
    /// Clicks a choice, which must be the right one.
    void predict(const QString &choice);
    void clickChoice(const QString &choice);
    /// Selects the first occurrence of `from` in the source with the arrow keys, and types `to`.
    void retype(const QString &from, const QString &to);
    void addFlag(const QString &flag);
    /// Double-clicks a pass in the list that is on show, and enters its parameters.
    void setParameters(const QString &pass, const QString &parameters);
    /// Chooses an item of a menu by its text, which the note must contain.
    void choose(Workbench::Menu menu, const QString &text);
    /// Closes the open dialog of a check or a search, and returns its verdict.
    QString closeDialog();

    QString text();
    /// Returns the first piece of the note that is set as code and contains `part`.
    QString quoted(const QString &part);
    QString feedback();
    QString before();
    QString after();
    QString finalCode();
    QString details();
    QString blocks();
    QString block(const std::string &name);
    /// Returns the passes of the steps that changed something.
    QString changers();

    /// Runs irscope-cli on the lesson as it is now.
    QString cli(const QString &command, const QStringList &more = {});
    /// Like `cli`, at the selected step.
    QString cliHere(const QString &command, const QStringList &more = {});
    /// Runs irscope-cli on a copy of the lesson in whose source `from` is replaced.
    QString cliWith(const QByteArray &from, const QByteArray &to, const QString &command,
                    const QStringList &more = {});
    /// Returns some keys of each entry of a graph's list, sorted.
    QString listed(const QString &kind, const QString &list, const QStringList &keys);

private:
    void checkPlace();
    void checkStrip();
};

} // namespace irscope::test
