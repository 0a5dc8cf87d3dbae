/// Holds the theme, the font size, the presentation mode and the readable form of code, which every view
/// follows.
#pragma once

#include "analysis/diff/readable.h"
#include "render/theme.h"

#include <QObject>

class QAction;

namespace irscope {

class Appearance : public QObject {
    Q_OBJECT

public:
    /// Starts with the dark theme if the desktop is dark.
    Appearance();
    ~Appearance() override;

    [[nodiscard]] const Theme &theme() const { return theme_; }
    [[nodiscard]] int codePixels() const { return isPresenting_ ? presentedPixels_ : codePixels_; }
    [[nodiscard]] bool isPresenting() const { return isPresenting_; }
    /// Returns the default zoom of pictures: 1, or while presenting, enough to match the code font's size.
    [[nodiscard]] double magnification() const;

    /// Returns the form in which views show code. Pass it to `Selection::comparison` or to `readable`.
    [[nodiscard]] ReadableOptions readable() const;
    /// Returns true if tooltips explain instructions, flags and attributes.
    [[nodiscard]] bool explains() const;
    /// Returns a symbol, or text with symbols in it, as views show it: with short names unless they are off.
    [[nodiscard]] QString nameOf(std::string_view text) const;
    /// The checkable action that shows LLVM's exact text in all views, whatever the switches say.
    [[nodiscard]] QAction *exactTextAction() const { return exactText_; }
    /// The checkable actions for the parts of the readable form. They are saved in QSettings.
    [[nodiscard]] QList<QAction *> readableActions() const;

    /// Restyles the whole application.
    void setTheme(const Theme &theme);
    void setDark(bool dark);
    /// Sets the code font's size. Presentation mode has a separate size.
    void setCodePixels(int pixels);
    /// Enlarges the application's font, code and pictures.
    void setPresenting(bool presenting);

signals:
    void changed();

private:
    [[nodiscard]] QAction *makeSwitch(const char *name, const QString &text, const QString &tip,
                                      bool initially);

    QAction *exactText_;
    QAction *shortNames_;
    QAction *sameLabels_;
    QAction *debugRecords_;
    QAction *metadata_;
    QAction *attributes_;
    QAction *explanations_;
    Theme theme_;
    int codePixels_ = 12;
    int presentedPixels_ = 19;
    bool isPresenting_ = false;
    QFont usualFont_;
};

} // namespace irscope
