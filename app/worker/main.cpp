/// The entry point of irscope-worker, the child process for all work that can crash, hang or call exit().
#include "base/confinement.h"
#include "base/file_names.h"
#include "base/overloaded.h"
#include "passes/builtins/libclc_file.h"
#include "worker/common/channel.h"
#include "worker/common/input_format.h"
#include "worker/common/memory_limit.h"
#include "worker/common/process.h"
#include "worker/graphviz/layout.h"
#include "worker/llvm/check/compare_functions.h"
#include "worker/llvm/check/host_code.h"
#include "worker/llvm/cost/measure.h"
#include "worker/llvm/driver/run.h"
#include "worker/llvm/explain/module_analyses.h"
#include "worker/llvm/internals/layout_check.h"
#include "worker/log/run.h"
#include "worker/mlir/run.h"
#include "worker/spirv/pipeline.h"
#include "worker/spirv/run.h"
#include "worker/spirv/tools/tools.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <unistd.h>

namespace {

using namespace irscope;

void unescapeAll(std::vector<std::string> &texts) {
    std::ranges::transform(texts, texts.begin(), unescapeNonUtf8);
}

/// Restores the raw bytes of file names, which were escaped for Qt. The worker does not use Qt.
void unescapeFileNames(RunRequest &run) {
    for (std::string *name : {&run.input.name, &run.input.path, &run.input.stream, &run.settings.directory,
                              &run.settings.compiler, &run.settings.module, &run.settings.spirvTools})
        *name = unescapeNonUtf8(*name);
    for (Input &shader : run.settings.shaders)
        for (std::string *name : {&shader.name, &shader.path})
            *name = unescapeNonUtf8(*name);
    // The path may lead through the client's file descriptors, which a confined process cannot follow.
    std::error_code error;
    run.scratchFolder = std::filesystem::canonical(run.scratchFolder, error);
    unescapeAll(run.settings.command);
    unescapeAll(run.settings.environment);
    unescapeAll(run.settings.compilerFlags);
    unescapeAll(run.settings.llvmOptions);
    unescapeAll(run.settings.plugins);
}

void requireKnownLlvmLayout(Channel &channel) {
    if (const std::optional<Failure> failure = internals::checkLayout())
        channel.finish(*failure);
}

void confine(const std::vector<std::string> &readable, Channel &channel) {
    if (!Confinement(readable).enter())
        channel.finish(Failure{"cannot confine the worker: Permission denied"});
}

void setUp(SetUpRequest &request, Channel &channel) {
    limitMemory(request.memoryLimit);
    unescapeAll(request.settings.llvmOptions);
    unescapeAll(request.settings.plugins);
    if (request.confined)
        confine(request.settings.plugins, channel);
    setUpLlvm(request.settings, channel);
}

} // namespace

int main(int argc, char **) {
    if (argc > 1 || isatty(STDIN_FILENO)) {
        std::fputs("irscope-worker is started by irscope and irscope-cli, and is of no use alone.\n", stderr);
        return 2;
    }
    tieToParent();
    Channel channel;
    std::optional<ModuleAnalyses> analyses;
    while (std::optional<Request> request = channel.receive()) {
        std::visit(
            Overloaded{
                [&](RunRequest &run) {
                    limitMemory(run.memoryLimit);
                    unescapeFileNames(run);
                    if (const std::optional<Failure> failure = checkInputFormat(run.input))
                        channel.finish(*failure);
                    if (run.input.confined && !run.input.isLog()) {
                        // A confined worker cannot write the file that a checkpoint moves its heap to.
                        run.checkpointMilliseconds = 0;
                        std::vector<std::string> readable = run.settings.plugins;
                        readable.push_back(run.scratchFolder);
                        // Without Landlock it can open no file at all.
                        libclcFile();
                        confine(readable, channel);
                    }
                    if (run.input.isLog())
                        log::run(run, channel);
                    if (!run.settings.spirvTools.empty() &&
                        (run.input.language() != Language::Llvm || run.settings.target.isGpu()))
                        spirv::useTools(channel.require(spirv::toolsIn(run.settings.spirvTools)));
                    if (run.exportFormat == ExportFormat::Mlir && !run.input.isMlir())
                        channel.finish(
                            Failure{run.input.name + ": only MLIR input can be exported as .mlir"});
                    Tables tables(channel);
                    StepWriter steps(tables);
                    if (run.input.language() == Language::Spirv)
                        spirv::run(run, channel, steps);
                    if (run.input.isMlir())
                        mlir::runAndTranslate(run, channel, steps);
                    // A layout that is far from the assumed one makes the check itself crash.
                    channel.sendPhase("checking the layout of libLLVM's classes");
                    requireKnownLlvmLayout(channel);
                    runLlvm(std::move(run), channel, steps);
                },
                [&](const LayoutRequest &layout) {
                    channel.send(channel.require(layOutWithDot(layout.graph)));
                },
                [&](CatalogueRequest &wanted) {
                    requireKnownLlvmLayout(channel);
                    unescapeAll(wanted.plugins);
                    record::Catalogue catalogue{channel.require(llvmCatalogue(wanted))};
                    std::ranges::move(spirv::catalogue(), std::back_inserter(catalogue.passes));
                    channel.send(catalogue);
                },
                [&](SetUpRequest &wanted) {
                    setUp(wanted, channel);
                    if (!wanted.module.empty())
                        analyses.emplace(wanted.module, channel);
                    channel.send(record::Done{});
                },
                [&](const Question &question) {
                    const Result<Explanation> answer =
                        analyses ? analyses->answer(question) : Failure{"there is no module"};
                    channel.send(answer ? Record(*answer) : answer.failure());
                },
                [&](MeasureRequest &wanted) { channel.send(channel.require(measure(std::move(wanted)))); },
                [&](const ObjectRequest &wanted) { channel.send(channel.require(compileForHost(wanted))); },
                [&](const CompareRequest &wanted) {
                    channel.send(channel.require(compareFunctions(wanted)));
                },
            },
            *request);
        channel.flush();
    }
}
