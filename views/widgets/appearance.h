/// Holds the theme, the font size and the presentation mode, which every view follows.
#pragma once

#include "render/theme.h"

#include <QObject>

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
    Theme theme_;
    int codePixels_ = 12;
    int presentedPixels_ = 19;
    bool isPresenting_ = false;
    QFont usualFont_;
};

} // namespace irscope
