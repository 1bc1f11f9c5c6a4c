// Turns the simulator's exceptions into Python exceptions.
#include <exception>
#include <stdexcept>

#include "ascend_sim/operator.h"
#include "convert.h"

namespace ascend_reduce::binding {
namespace {

py::object ToPython(const ascend_sim::Fault& fault) {
  py::list others;
  for (const ascend_sim::Fault& other : fault.others) others.append(ToPython(other));
  const py::object type = py::module_::import("ascend_reduce.errors").attr("KernelFault");
  return type(ToText(fault.what()), Name(fault.kind), ToText(fault.file.c_str()), fault.line, fault.count, others);
}

void Translate(std::exception_ptr error) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature
  try {
    if (error) std::rethrow_exception(error);
  } catch (const ascend_sim::Fault& fault) {
    const py::object raised = ToPython(fault);
    py::set_error(py::type::of(raised), raised);
  } catch (const ascend_sim::UnsupportedTypes& unsupported) {
    py::set_error(PyExc_TypeError, ToText(unsupported.what()));
  } catch (const std::invalid_argument& invalid) {
    py::set_error(PyExc_ValueError, ToText(invalid.what()));
  }
}

}  // namespace

void BindErrors(py::module_& /*module*/) { py::register_local_exception_translator(Translate); }

}  // namespace ascend_reduce::binding
