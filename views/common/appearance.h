/// The theme and the size of code, which every view follows.
#pragma once

#include "render/theme.h"

#include <QObject>

namespace irscope {

class Appearance : public QObject {
    Q_OBJECT

public:
    /// Starts dark if the desktop is.
    Appearance();

    [[nodiscard]] const Theme &theme() const { return theme_; }
    [[nodiscard]] int codePixels() const { return codePixels_; }

    /// Restyles the whole application.
    void setDark(bool dark);
    void setCodePixels(int pixels);

signals:
    void changed();

private:
    Theme theme_;
    int codePixels_ = 12;
};

} // namespace irscope
