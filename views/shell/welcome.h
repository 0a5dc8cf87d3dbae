/// What the window shows until something is open.
#pragma once

#include <QScrollArea>

namespace irscope {

class Opener;
class Workbench;

class Welcome : public QScrollArea {
    Q_OBJECT

public:
    Welcome(Opener &opener, Workbench &workbench);
};

} // namespace irscope
