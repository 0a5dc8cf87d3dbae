#include "document/storyboard.h"

#include "document/place.h"
#include "document/selection.h"

#include <QFileInfo>

namespace irscope {
namespace {

using View = Scene::View;

/// It names the file without its folder, since the story is for others to read.
Story emptyStory(const Document &document) {
    const Settings &settings = document.settings();
    Story story;
    story.title = QFileInfo(QString::fromStdString(document.input().name)).fileName().toStdString();
    story.subtitle = document.input().isLog() ? "" : settings.target;
    story.trace = document.run()->trace();
    story.isLog = document.input().isLog();
    return story;
}

View viewNamed(const std::string &name) {
    return name == "cfg"         ? View::ControlFlow
           : name == "resources" ? View::Resources
           : name == "memory"    ? View::Memory
                                 : View::Text;
}

} // namespace

Story tourOf(const Document &document, std::shared_ptr<const Trace> baseline) {
    Story story = emptyStory(document);
    story.baseline = std::move(baseline);
    for (const Note &note : document.notebook().notes()) {
        const Located located = locate(*story.trace, document.settings().pipeline, note.place);
        Scene &scene = story.scenes.emplace_back(Scene{note.title,
                                                       note.text,
                                                       located.missed.toStdString(),
                                                       {viewNamed(note.place.view)},
                                                       located.function,
                                                       located.base(),
                                                       located.step});
        scene.mark = [place = note.place](const Comparison &comparison) {
            const Focus focus = focusOf(comparison, place);
            return Scene::Mark{focus.block, focus.value};
        };
        scene.againstBaseline = note.place.comparesRuns && story.baseline;
        if (scene.againstBaseline)
            scene.base = story.baseline->latest();
        else if (note.place.comparesRuns && scene.caveat.empty())
            scene.caveat = "No baseline is pinned, so there is no other run to compare with.";
    }
    return story;
}

Story changesOf(const Document &document, ValueId function, StepIndex last) {
    Story story = emptyStory(document);
    const Trace &trace = *story.trace;
    const std::vector<View> views =
        function == ValueId::None ? std::vector{View::Text} : std::vector{View::Text, View::ControlFlow};
    const auto add = [&](std::string title, StepIndex base, StepIndex step) -> Scene & {
        return story.scenes.emplace_back(Scene{std::move(title), {}, {}, views, function, base, step});
    };
    add("The input", StepIndex::Input, StepIndex::Input);
    for (StepIndex index{1}; index <= last; index = next(index))
        if (changes(trace[index], function) || trace[index].failed) {
            Scene &scene = add(trace[trace[index].start.pass], previous(index), index);
            scene.isOneOfManySteps = true;
            if (trace[index].failed)
                scene.caveat = "This pass failed, and the run ended here.";
            else if (trace[index].undumped)
                scene.caveat = "The log says that this pass changed the code, but does not show how.";
        }
    if (story.scenes.size() > 2)
        add("All of it together", StepIndex::Input, last);
    return story;
}

} // namespace irscope
