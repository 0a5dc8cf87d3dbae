#include "invocation.h"

namespace irscope::cli {

Command remarksCommand() {
    return {"remarks", steps, "", ""};
}

} // namespace irscope::cli
