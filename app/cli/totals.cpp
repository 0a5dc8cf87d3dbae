#include "invocation.h"

namespace irscope::cli {

Command totalsCommand() {
    return {"totals", steps, "", ""};
}

} // namespace irscope::cli
