#include "invocation.h"

namespace irscope::cli {

Command bisectCommand() {
    return {"bisect", steps, "", ""};
}

} // namespace irscope::cli
