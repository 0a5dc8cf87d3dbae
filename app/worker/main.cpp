/// irscope-worker: does everything that can crash, hang or exit, for the window and the command line.
#include "engine/channel.h"
#include "engine/graphviz/layout.h"
#include "engine/llvm/run.h"
#include "engine/log/run.h"
#include "engine/process.h"
#include "engine/spirv/catalogue.h"
#include "engine/spirv/run.h"
#include "model/overloaded.h"

#include <algorithm>
#include <cstdio>
#include <unistd.h>

int main(int argc, char **) {
    using namespace irscope;
    if (argc > 1 || isatty(STDIN_FILENO)) {
        std::fputs("irscope-worker is started by irscope and irscope-cli, and is of no use alone.\n", stderr);
        return 2;
    }
    tieToParent();
    Channel channel;
    while (std::optional<Request> request = channel.receive()) {
        std::visit(Overloaded{
                       [&](RunRequest &run) {
                           limitMemory(run.memoryLimit);
                           if (run.input.isLog())
                               log::run(run, channel);
                           if (run.input.language() == Language::Spirv)
                               spirv::run(std::move(run), channel);
                           runLlvm(std::move(run), channel);
                       },
                       [&](const LayoutRequest &layout) {
                           channel.send(channel.require(layOutWithDot(layout.graph)));
                       },
                       [&](const CatalogueRequest &wanted) {
                           record::Catalogue catalogue{channel.require(llvmCatalogue(wanted))};
                           std::ranges::move(spirv::catalogue(), std::back_inserter(catalogue.passes));
                           channel.send(catalogue);
                       },
                   },
                   *request);
        channel.flush();
    }
}
