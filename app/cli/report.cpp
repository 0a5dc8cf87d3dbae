#include "invocation.h"

namespace irscope::cli {

Command reportCommand() {
    return {"report", steps, "", ""};
}

} // namespace irscope::cli
