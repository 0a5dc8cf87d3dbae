/// What the window shows until something is open.
#pragma once

#include <QWidget>

namespace irscope {

class Opener;

class Welcome : public QWidget {
    Q_OBJECT

public:
    explicit Welcome(Opener &opener);
};

} // namespace irscope
