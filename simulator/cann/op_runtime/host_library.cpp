// The parts of the host's headers that need not be compiled again with each of a user's files.
#include "ascend_sim/host_library.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "register/tilingdata_base.h"
#include "toolchain/slog.h"

namespace ascend_sim {

HostLibrary::HostLibrary() = default;
HostLibrary::~HostLibrary() = default;

bool HostLibrary::Define(const char* type, ops::OpDef (*make)()) { return definitions.emplace(type, make).second; }

Callbacks& HostLibrary::CallbacksOf(const char* type) { return callbacks[type]; }

bool HostLibrary::AddTilingStruct(void (*describe)(TilingStructs&)) {
  tilingStructs.push_back(describe);
  return true;
}

bool HostLibrary::UseTilingStruct(const char* type, const char* name) { return tilingTypes.emplace(type, name).second; }

std::string& LoggedErrors() {
  thread_local std::string text;
  return text;
}

void AppendError(const char* file, int line, const char* format, va_list arguments) {
  char message[1024];
  std::vsnprintf(message, sizeof(message), format, arguments);
  LoggedErrors() += "\n  " + (file == nullptr ? "" : std::string(file) + ":" + std::to_string(line) + ": ") + message;
}

void LogError(const char* file, int line, const char* format, ...) {  // NOLINT(modernize-avoid-variadic-functions)
  va_list arguments;
  va_start(arguments, format);
  AppendError(file, line, format, arguments);
  va_end(arguments);
}

}  // namespace ascend_sim

namespace optiling {
namespace {

size_t RoundUp(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

}  // namespace

TilingDef::TilingDef(const char* name) : name_(name) {}
TilingDef::TilingDef(const TilingDef& other) = default;
TilingDef& TilingDef::operator=(const TilingDef& other) = default;
// A struct of the high-level API cannot store its fields in the buffer of SetDataPtr, so they are copied there now.
TilingDef::~TilingDef() {
  if (buffer_ != nullptr) SavePlainStructs(buffer_);
}

void TilingDef::SavePlainStructs(void* buffer) const {
  for (const Field& field : fields_) {
    const char* member = reinterpret_cast<const char*>(this) + field.member;
    std::memcpy(static_cast<char*>(buffer) + field.offset, member, field.plainBytes);
  }
}

size_t TilingDef::GetDataSize() const { return words_.size() * sizeof(uint64_t); }

void* TilingDef::At(size_t offset) const {
  return static_cast<char*>(buffer_ != nullptr ? buffer_ : const_cast<uint64_t*>(words_.data())) + offset;
}

TilingDef& TilingDef::Member(const Field& field) const {
  return *reinterpret_cast<TilingDef*>(reinterpret_cast<char*>(const_cast<TilingDef*>(this)) + field.member);
}

size_t TilingDef::AddField(const char* type, const char* name, size_t bytes, size_t count) {
  const size_t offset = RoundUp(bytes_, std::min(bytes, sizeof(uint64_t)));
  fields_.push_back({type, name, count, offset, 0, 0});
  bytes_ = offset + (bytes * std::max<size_t>(count, 1));
  words_.resize(RoundUp(bytes_, sizeof(uint64_t)) / sizeof(uint64_t));
  return offset;
}

size_t TilingDef::AddMember(const char* type, const char* name, const void* member, size_t bytes, bool plain) {
  const char* scope = std::strrchr(type, ':');
  const size_t offset = AddField(scope != nullptr ? scope + 1 : type, name, std::max(bytes, sizeof(uint64_t)), 0);
  fields_.back().member = static_cast<const char*>(member) - reinterpret_cast<const char*>(this);
  fields_.back().plainBytes = plain ? bytes : 0;
  return offset;
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) const {
  if (capacity < GetDataSize() || words_.empty()) return;
  std::memmove(buffer, At(0), GetDataSize());
  SavePlainStructs(buffer);
  for (const Field& field : fields_) {
    if (field.IsTilingDef()) Member(field).SaveToBuffer(static_cast<char*>(buffer) + field.offset, capacity);
  }
}

void TilingDef::SetDataPtr(void* buffer) {
  if (buffer == nullptr) return;
  buffer_ = buffer;
  for (const Field& field : fields_) {
    if (field.IsTilingDef()) Member(field).SetDataPtr(At(field.offset));
  }
}

void TilingDef::Describe(ascend_sim::TilingStructs& structs) const {
  if (std::any_of(structs.begin(), structs.end(), [&](const auto& known) { return known.first == name_; })) return;
  std::string text = std::string("struct alignas(8) ") + name_ + " {";
  for (const Field& field : fields_) {
    if (field.IsTilingDef()) Member(field).Describe(structs);
    text += std::string(field.member != 0 ? " alignas(8) " : " ") + field.type + " " + field.name;
    text += field.count == 0 ? ";" : "[" + std::to_string(field.count) + "];";
  }
  structs.emplace_back(name_, text + " };");
}

}  // namespace optiling
