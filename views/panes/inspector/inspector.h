/// The inspector: says what the selected step did, and below that, what is known about the selected value.
///
/// A step's long output has a page of its own, which takes the whole height.
#pragma once

#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QWidget>

class QPlainTextEdit;
class QStackedWidget;
class QTabBar;
class QTabWidget;

namespace irscope {

class Inspector : public QWidget {
    Q_OBJECT

public:
    /// `actions` act on the selected step, and become buttons.
    Inspector(const Document &document, Selection &selection, const Appearance &appearance,
              const QList<QAction *> &actions);

    /// Adds a page below the step's details. The pages show by themselves while a value or block is selected.
    void addPage(const QString &name, const QString &title, QWidget *page);
    [[nodiscard]] QList<std::pair<QString, QString>> pageTitles() const;
    /// Shows a page until the user closes it. Returns false if there is none of that name.
    bool showPage(const QString &name);
    void showDetails();

signals:
    /// The output needs this width; 0 once it is no longer shown.
    void widthRequested(int pixels);

protected:
    void showEvent(QShowEvent *) override;

private:
    void showStep();
    void showOutput();
    void showPages();

    Selection &selection_;
    const Appearance &appearance_;
    QTabBar *tabs_;
    QStackedWidget *stack_;
    QPlainTextEdit *output_;
    QTabWidget *pages_;
    QStringList pageNames_;
    bool prefersOutput_ = true; ///< False once the user has gone from a long output back to the details.
    bool isPageOpened_ = false; ///< True if the user has asked for the page.
    bool isPageClosed_ = false; ///< True from when the user closes the page until another value is selected.
};

} // namespace irscope
