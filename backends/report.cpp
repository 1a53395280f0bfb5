#include <stridefill/report.hpp>

#include <stridefill/backends.hpp>
#include <stridefill/version.hpp>

#include "backends/build_facts.hpp"
#include "configured.hpp"
#include "core/interface/message.hpp"

namespace stridefill {
namespace {

std::string describe_backend(const std::string& name) {
  try {
    const Queue queue = make_queue(name);
    return detail::concatenate("Backend ", name, ": ", queue.device_name(),
                               "\n  policy: ", to_string(queue.policy()), "\n");
  } catch (const Error& error) {
    return detail::concatenate("Backend ", name, ": cannot run: ", error.what(), "\n");
  }
}

}  // namespace

std::string without_adl::environment_report() {
  std::string text = detail::concatenate(
      "stridefill ", version(), "\nBuilt with: ", detail::configured::compiler, ", build type ",
      detail::configured::build_type, "\nDefault backend: ", detail::default_backend_name(), "\n");
  for (const std::string& name : backend_names()) text += describe_backend(name);
  return text + detail::describe_runtimes();
}

}  // namespace stridefill
