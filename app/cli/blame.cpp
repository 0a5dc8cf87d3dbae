#include "invocation.h"

namespace irscope::cli {

Command blameCommand() {
    return {"blame", steps, "", ""};
}

} // namespace irscope::cli
