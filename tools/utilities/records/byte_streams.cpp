#include "tools/utilities/records/byte_streams.h"

#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <filesystem>

#include "tools/utilities/common/interrupt.h"
#include "tools/utilities/common/job_error.h"

namespace tdsim::utilities {
namespace {

class DataFile {
 public:
  DataFile(std::string path, int flags) : path_(std::move(path)) {
    const ExitOnSignal while_waiting;
    descriptor_ = open(path_.c_str(), flags | O_CLOEXEC, 0666);
    if (descriptor_ < 0) throw Failure("open");
  }

  DataFile(const DataFile&) = delete;
  ~DataFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }

  void Close() {
    if (descriptor_ >= 0 && close(std::exchange(descriptor_, -1)) != 0) throw Failure("close");
  }

  JobError Failure(std::string_view action) const {
    return {kFatalError,
            fmt::format("Cannot {} the file '{}': {}.", action, path_, std::generic_category().message(errno))};
  }

 private:
  std::string path_;
  int descriptor_ = -1;
};

// It never blocks in open or read, so that a wait for a pipe can be ended. On Linux, poll reports no end of a named
// pipe before its first writer has come.
class FileSource final : public ByteSource {
 public:
  explicit FileSource(std::string path) : file_(std::move(path), O_RDONLY | O_NONBLOCK) {}

  size_t Read(std::span<char> buffer) override {
    constexpr int kMillisecondsBetweenChecks = 50;
    for (;;) {
      ThrowIfInterrupted();
      if (is_cancelled_) throw JobError(kFatalError, "Reading was cancelled.");
      pollfd readable{.fd = file_.descriptor(), .events = POLLIN};
      const int ready = poll(&readable, 1, kMillisecondsBetweenChecks);
      if (ready == 0) continue;
      const ssize_t count = ready > 0 ? read(file_.descriptor(), buffer.data(), buffer.size()) : -1;
      if (count >= 0) return count;
      if (errno != EAGAIN && errno != EINTR) throw file_.Failure("read");
    }
  }

  bool is_repeatable() const override {
    std::error_code ignored;
    return std::filesystem::is_regular_file(file_.path(), ignored);
  }

 private:
  DataFile file_;
};

class FileSink final : public ByteSink {
 public:
  FileSink(std::string path, WriteMode mode)
      : file_(std::move(path), O_WRONLY | O_CREAT | (mode == WriteMode::kAppend ? O_APPEND : O_TRUNC)) {}

  void Write(std::string_view bytes) override {
    while (!bytes.empty()) {
      ThrowIfInterrupted();
      const ssize_t count = write(file_.descriptor(), bytes.data(), bytes.size());
      if (count < 0) throw file_.Failure("write");
      bytes.remove_prefix(count);
    }
  }

  void Close() override { file_.Close(); }

 private:
  DataFile file_;
};

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string bytes) : bytes_(std::move(bytes)) {}

  size_t Read(std::span<char> buffer) override {
    const size_t count = bytes_.copy(buffer.data(), buffer.size(), taken_);
    taken_ += count;
    return count;
  }

 private:
  std::string bytes_;
  size_t taken_ = 0;
};

class MemorySink final : public ByteSink {
 public:
  explicit MemorySink(std::string& bytes) : bytes_(bytes) {}
  void Write(std::string_view bytes) override { bytes_ += bytes; }
  void Close() override {}

 private:
  std::string& bytes_;
};

}  // namespace

std::unique_ptr<ByteSource> OpenInput(const Surroundings& run, std::string_view name) {
  return std::make_unique<FileSource>(run.LocalPath(name));
}

std::unique_ptr<ByteSink> OpenOutput(const Surroundings& run, std::string_view name, WriteMode mode) {
  return std::make_unique<FileSink>(run.LocalPath(name), mode);
}

bool IsNamedPipeModule(std::string_view module) {
  return absl::AsciiStrToLower(std::string(module)).find("np_axsmod") != std::string::npos;
}

std::unique_ptr<ByteSource> SourceOfBytes(std::string bytes) {
  return std::make_unique<MemorySource>(std::move(bytes));
}

std::unique_ptr<ByteSink> SinkInto(std::string& bytes) { return std::make_unique<MemorySink>(bytes); }

}  // namespace tdsim::utilities
