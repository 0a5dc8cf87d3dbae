/// `irscope-cli html`: a tour, or the steps that changed a function, as one web page.
#include "document/files.h"
#include "document/notebook.h"
#include "document/storyboard.h"
#include "graph.h"
#include "render/html_page.h"

namespace irscope::cli {
namespace {

constexpr const char *outputOption = "-o,--output";

Result<Story> storyOf(const Invocation &invocation) {
    const Document &document = invocation.document;
    if (invocation.function() != ValueId::None)
        return changesOf(document, invocation.function(), invocation.step());
    if (!document.notebook().notes().empty())
        return tourOf(document, nullptr);
    const std::vector<ValueId> &functions = invocation.trace().functions();
    if (functions.size() > 1)
        return Failure{document.input().name +
                           " has no notes to make a tour of; choose a function with --function, such as '" +
                           invocation.trace().nameAt(functions.front(), invocation.step()) + "'",
                       Failure::Kind::Usage};
    return changesOf(document, functions.empty() ? ValueId::None : functions.front(), invocation.step());
}

int html(Invocation &invocation) {
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Result<Story> story = storyOf(invocation);
    const Result<std::string> page = story ? pageOf(*story, layOutWithGraphviz) : story.failure();
    if (!page)
        return invocation.fail(page.failure());
    const QString path = QString::fromStdString(invocation.options.given.at(outputOption));
    if (const std::optional<Failure> failure = writeFile(path, *page))
        return invocation.fail(*failure);
    return invocation.finish({{"file", path}});
}

} // namespace

Command htmlCommand() {
    return {"html",
            html,
            "Write a document's tour, or the steps that changed a function, as one web page",
            "  irscope-cli html lesson.irscope -o lesson.html\n  irscope-cli html a.c --function main -o "
            "main.html",
            {{outputOption, "OUT", "The page", true}}};
}

} // namespace irscope::cli
