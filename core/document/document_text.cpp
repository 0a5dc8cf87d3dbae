/// The part of Document that holds text which the user has typed, apart from the file that it came from.
#include "base/hash.h"
#include "client/background.h"
#include "client/checkpoint_store.h"
#include "document/document.h"

namespace irscope {

std::uint64_t hashOfText(std::string_view bytes) {
    return Hash().add(bytes).value();
}

void Document::setText(std::string bytes) {
    const std::uint64_t saved = savedTextHash_ ? *savedTextHash_ : hashOfText(input_->bytes);
    savedTextHash_ = hashOfText(bytes) == saved ? std::nullopt : std::optional(saved);
    Input typed = *input_;
    typed.bytes = std::move(bytes);
    input_ = std::make_shared<Input>(std::move(typed));
    // Nothing that was made from the old text may be reused, including what the current run has yet to send.
    if (run_) {
        run_->keepCheckpoint = nullptr;
        disconnect(run_.get(), &Run::compiled, this, nullptr);
    }
    if (compiled_.isSaved)
        beforeTyping_ = compiled_;
    const bool isAsSaved =
        beforeTyping_.input && input_->path.empty() && beforeTyping_.input->bytes == input_->bytes;
    compiled_ = isAsSaved ? beforeTyping_ : CachedModule();
    isolated_ = {};
    checkpoints_->clear();
    emit textChanged();
}

void Document::setSavedText(std::uint64_t hash) {
    reading_->cancel(); // It may have read the file before the save.
    savedTextHash_ = hashOfText(input_->bytes) == hash ? std::nullopt : std::optional(hash);
    conflict_.reset();
    emit textChanged();
}

void Document::setTextFile(const std::string &path) {
    Input moved = *input_;
    moved.name = moved.path = path;
    input_ = std::make_shared<Input>(std::move(moved));
    emit settingsChanged();
    compiled_ = {};
    rerunFromInput();
}

bool Document::keepsUnsavedText(Result<Input> &fresh) {
    if (fresh && fresh->bytes == input_->bytes)
        savedTextHash_.reset();
    conflict_.reset();
    if (savedTextHash_ && fresh && hashOfText(fresh->bytes) != savedTextHash_)
        conflict_ = std::move(*fresh);
    emit textChanged();
    if (!savedTextHash_)
        return false;
    // The headers may have changed too.
    compiled_ = {};
    rerunFromInput();
    return true;
}

void Document::resolveConflict(bool takesFile) {
    std::optional<Input> file = std::exchange(conflict_, std::nullopt);
    if (file && takesFile) {
        savedTextHash_.reset();
        replaceInput(std::move(*file));
    } else if (file) {
        savedTextHash_ = file->bytes == input_->bytes ? std::nullopt : std::optional(hashOfText(file->bytes));
        emit textChanged();
    }
}

} // namespace irscope
