#include "worker/llvm/record/pass_tracker.h"

#include <algorithm>
#include <utility>

namespace irscope {
namespace {

/// Returns true for a container that runs one pass many times.
bool isAdaptor(llvm::StringRef className) {
    return className.ends_with("PassAdaptor") || className == "DevirtSCCRepeatedPass";
}

bool isContainer(llvm::StringRef className) {
    return isAdaptor(className) || llvm::isSpecialPass(className, {"PassManager", "ModuleInlinerWrapperPass",
                                                                   "CoroConditionalWrapper"});
}

} // namespace

void PassTracker::registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks) {
    callbacks_ = &callbacks;
    // LLVM asks only about optional passes.
    callbacks.registerShouldRunOptionalPassCallback([this](llvm::StringRef name, const llvm::Any &unit) {
        enter(name, unit);
        current_.runReason =
            current_.tag && current_.tag->setsUpLoops ? RunReason::LoopSetUp : RunReason::Optional;
        hasEntered_ = true;
        return true;
    });
    callbacks.registerBeforeNonSkippedPassCallback([this](llvm::StringRef name, const llvm::Any &unit) {
        if (!std::exchange(hasEntered_, false))
            enter(name, unit);
    });
    callbacks.registerBeforeSkippedPassCallback([this](auto &&...) {
        hasEntered_ = false;
        running_.pop_back();
    });
    callbacks.registerAfterPassCallback([this](auto &&...) { leave(); });
    callbacks.registerAfterPassInvalidatedCallback([this](auto &&...) { leave(); });
}

void PassTracker::startPipeline(PassLayout &layout, std::uint32_t lastId) {
    lastId_ = std::max(lastId_, lastId);
    running_ = {{&layout, layout.children.begin()}};
}

PassLayout *PassTracker::locate(llvm::StringRef className, const llvm::Any &unit) {
    Frame &parent = running_.back();
    if (!parent.layout || parent.layout->tag)
        return nullptr;
    if (parent.isAdaptor && className.starts_with("PassManager<"))
        return parent.layout;
    std::list<PassLayout> &siblings = parent.layout->children;
    auto found = std::ranges::find(parent.isAdaptor ? siblings.begin() : parent.next, siblings.end(),
                                   className, &PassLayout::className);
    if (found == siblings.end()) {
        found = siblings.insert(parent.isAdaptor ? found : parent.next, {className});
        if (!isContainer(className)) {
            const llvm::StringRef name = callbacks_->getPassNameForClassName(className);
            found->tag = {.node = NodeId{++lastId_},
                          .name = (name.empty() ? className : name).str(),
                          .setsUpLoops = parent.layout->className == "FunctionToLoopPassAdaptor" &&
                                         llvm::any_cast<const llvm::Function *>(&unit)};
        }
    }
    parent.next = std::next(found);
    return &*found;
}

void PassTracker::enter(llvm::StringRef className, const llvm::Any &unit) {
    Frame frame{.layout = locate(className, unit), .isAdaptor = isAdaptor(className)};
    if (frame.layout)
        frame.next = frame.layout->children.begin();
    const PassTag *tag = frame.layout && frame.layout->tag ? &*frame.layout->tag : nullptr;
    const bool isBypassed = tag && admit && !admit(*tag, unit);
    frame.step = isBypassed ? nullptr : tag;
    current_ = {frame.step, isBypassed};
    running_.push_back(frame);
}

void PassTracker::leave() {
    current_ = {running_.back().step};
    running_.pop_back();
}

} // namespace irscope
