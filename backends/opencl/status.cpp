#include "backends/opencl/status.hpp"

#include "core/interface/message.hpp"

namespace stridefill::detail::opencl {
namespace {

struct Status {
  cl_int code;
  const char* name;
  ErrorCode kind;
};

// Those that this library's calls can meet.
constexpr Status statuses[] = {
    {CL_DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE", ErrorCode::unavailable},
    {CL_COMPILER_NOT_AVAILABLE, "CL_COMPILER_NOT_AVAILABLE", ErrorCode::device},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
     ErrorCode::out_of_memory},
    {CL_OUT_OF_HOST_MEMORY, "CL_OUT_OF_HOST_MEMORY", ErrorCode::out_of_memory},
    {CL_INVALID_BUFFER_SIZE, "CL_INVALID_BUFFER_SIZE", ErrorCode::out_of_memory},
    {CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES", ErrorCode::device},
    {CL_BUILD_PROGRAM_FAILURE, "CL_BUILD_PROGRAM_FAILURE", ErrorCode::device},
    {CL_INVALID_BUILD_OPTIONS, "CL_INVALID_BUILD_OPTIONS", ErrorCode::device},
    {CL_MAP_FAILURE, "CL_MAP_FAILURE", ErrorCode::device},
    {CL_MISALIGNED_SUB_BUFFER_OFFSET, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
     ErrorCode::invalid_argument},
    {CL_INVALID_CONTEXT, "CL_INVALID_CONTEXT", ErrorCode::invalid_argument},
    {CL_INVALID_COMMAND_QUEUE, "CL_INVALID_COMMAND_QUEUE", ErrorCode::invalid_argument},
    {CL_INVALID_MEM_OBJECT, "CL_INVALID_MEM_OBJECT", ErrorCode::invalid_argument},
    {CL_INVALID_EVENT_WAIT_LIST, "CL_INVALID_EVENT_WAIT_LIST", ErrorCode::invalid_argument}};

Status status_of(cl_int code) noexcept {
  for (const Status& status : statuses) {
    if (status.code == code) return status;
  }
  return {code, "an error", ErrorCode::device};
}

}  // namespace

std::string status_text(cl_int status) {
  return concatenate(status_of(status).name, " (", status, ")");
}

void throw_status(cl_int status, const char* operation, const char* doing) {
  fail(status_of(status).kind, operation, "OpenCL could not ", doing, ": ", status_text(status));
}

}  // namespace stridefill::detail::opencl
