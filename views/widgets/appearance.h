/// The theme and the size of type, which every view follows.
#pragma once

#include "render/theme.h"

#include <QObject>

namespace irscope {

class Appearance : public QObject {
    Q_OBJECT

public:
    /// Starts dark if the desktop is.
    Appearance();
    ~Appearance() override;

    [[nodiscard]] const Theme &theme() const { return theme_; }
    [[nodiscard]] int codePixels() const { return isPresenting_ ? presentedPixels_ : codePixels_; }
    [[nodiscard]] bool isPresenting() const { return isPresenting_; }
    /// The natural zoom of pictures: 1, but while presenting as much as makes their text the size of code.
    [[nodiscard]] double magnification() const;

    /// Restyles the whole application.
    void setTheme(const Theme &theme);
    void setDark(bool dark);
    /// Presenting has a size of its own.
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
