#include "cann/aclnn/served_operators.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <sstream>

#include "ascend_sim/device.h"
#include "cann/acl/status.h"
#include "support/text.h"

namespace ascend_sim::aclnn {
namespace {

std::vector<std::string> Split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

// Sends one line to the command. Each field of its answer ends with a zero byte, and the first field is an error
// message, or empty. Returns the other fields.
std::vector<std::string> Ask(const std::string& request) {
  const char* path = std::getenv("ASCEND_SIM_SOCKET");
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  std::string(path == nullptr ? "" : path).copy(address.sun_path, sizeof(address.sun_path) - 1);
  const std::string line = request + '\n';
  std::string answer;
  const int connection = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connect(connection, reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0 &&
      write(connection, line.data(), line.size()) == static_cast<ssize_t>(line.size())) {
    char buffer[4096];
    for (ssize_t count = 0; (count = read(connection, buffer, sizeof(buffer))) != 0;) {
      if (count > 0) answer.append(buffer, count);
      if (count < 0 && errno != EINTR) break;
    }
  }
  close(connection);
  const std::vector<std::string> fields = Split(answer, '\0');
  if (fields.empty()) throw Refusal(kKernelNotFound, "this operator runs only under `ascend-reduce simulate --op`");
  if (!fields[0].empty()) throw Refusal(kKernelNotFound, fields[0]);
  return {fields.begin() + 1, fields.end()};
}

// Reads text such as "x=NCHW,y=ND".
std::map<std::string, std::string> Formats(const std::string& text) {
  std::map<std::string, std::string> formats;
  for (const std::string& pair : Split(text, ',')) formats[Split(pair, '=').at(0)] = Split(pair, '=').at(1);
  return formats;
}

}  // namespace

ServedOperator::ServedOperator(const std::string& type, const std::vector<std::string>& description)
    : loaded(description.at(0), type, DeviceOptions().chip, Formats(description.at(1))),
      autoSync(description.at(2) == "1"),
      roles(Split(description.at(3), ',')) {}

ServedOperator& ServedOperator::Find(const std::string& type) {
  static std::mutex mutex;
  static auto& known = *new std::map<std::string, ServedOperator*>;  // Other threads may use them during the exit.
  const std::scoped_lock lock(mutex);
  ServedOperator*& found = known[type];
  if (found == nullptr) found = new ServedOperator(type, Ask(type));
  return *found;
}

Entry ServedOperator::Kernel(size_t position, uint64_t tilingKey) {
  const std::scoped_lock lock(mutex_);
  const std::pair key(position, tilingKey);
  if (kernels_.count(key) == 0) {
    const Entry entry = LoadEntry(Ask(Text(loaded.Declared().type, ' ', position, ' ', tilingKey)).at(0));
    kernels_[key] = entry;
  }
  return kernels_[key];
}

}  // namespace ascend_sim::aclnn
