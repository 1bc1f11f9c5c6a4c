# CANN has hundreds of header names, and here a few headers hold everything. This writes a one-line header for each
# other name, which includes the real one.

set(aliases_dir "${CMAKE_CURRENT_BINARY_DIR}/header_aliases")
install(DIRECTORY "${aliases_dir}/" DESTINATION ${PACKAGE_DIR}/include)

# Makes an alias of `header` for each of the NAMES, in each of the SPELLINGS. A spelling has @ in place of the name.
function(add_aliases header)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SPELLINGS;NAMES")
  foreach(spelling IN LISTS given_SPELLINGS)
    foreach(name IN LISTS given_NAMES)
      string(REPLACE @ ${name} alias ${spelling})
      file(WRITE "${aliases_dir}/${alias}.h" "#include <${header}>\n")
    endforeach()
  endforeach()
endfunction()

# ---- The basic API

add_aliases(kernel_operator.h SPELLINGS kernel_@ basic_api/kernel_@
            NAMES basic_intf common log operator_intf tensor tpipe type utils vec_intf struct_binary struct_brcb
                  struct_data_copy struct_gather struct_proposal struct_transpose struct_unary)
add_aliases(kernel_operator.h SPELLINGS kernel_operator_@_intf basic_api/kernel_operator_@_intf
            NAMES atomic block_sync cache common data_copy determine_compute_sync dump_tensor fixpipe limits list_tensor
                  mm proposal scalar set_atomic sys_var utils vec_binary vec_binary_scalar vec_brcb vec_cmpsel
                  vec_createvecindex vec_duplicate vec_gather vec_gather_mask vec_mulcast vec_reduce vec_scatter
                  vec_ternary_scalar vec_transpose vec_unary vec_vconv vec_vpadding)
add_aliases(kernel_operator.h SPELLINGS @
            NAMES adv_api/kernel_api impl/dav_c220/kernel_operator_reg_others_impl impl/kernel_utils
                  utils/debug/asc_assert utils/debug/asc_printf)
add_aliases(kernel_operator.h SPELLINGS std/@ utils/std/@ NAMES algorithm cmath tuple type_traits utility)

# ---- The high-level API

# Adds the kernel's and the host's headers of one of CANN's folders.
function(add_high_level_folder folder)
  add_aliases(kernel_operator.h SPELLINGS ${folder}/@ adv_api/${folder}/@ lib/${folder}/@
                                          lib/${folder}/kernel_operator_@_intf NAMES ${ARGN})
  add_aliases(tiling/tiling_api.h SPELLINGS tiling/${folder}/@_tiling adv_api/${folder}/@_tiling
                                            lib/${folder}/@_tiling NAMES ${ARGN})
endfunction()

add_high_level_folder(activation geglu gelu logsoftmax reglu sigmoid silu simplesoftmax softmax softmaxflash
                      softmaxflashv2 softmaxgrad swiglu swish)
add_high_level_folder(filter dropout)
add_high_level_folder(index arithprogression)
add_high_level_folder(math acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma erf erfc exp floor
                      fmod frac lgamma log power round sign sin sinh tan tanh trunc xor)
add_high_level_folder(normalization layernorm normalize rmsnorm)
add_high_level_folder(pad broadcast pad)
add_high_level_folder(quantization ascend_antiquant ascend_dequant ascend_quant)
add_high_level_folder(reduce mean reduce sum)
add_high_level_folder(select selectwithbytesmask)
add_high_level_folder(sort sort topk)
add_aliases(kernel_operator.h SPELLINGS @ adv_api/@ NAMES utils/init_global_memory quantization/ascend_dequant_utils)
add_aliases(tiling/tiling_api.h SPELLINGS @ NAMES adv_api/tiling_api)

# Older versions of CANN had a folder for each of these, and those names still work.
set(old_folders arithprogression ascend_antiquant ascend_dequant ascend_quant broadcast gelu layernorm mean reglu rmsnorm
                sigmoid silu softmax sum swiglu swish topk xor)
add_aliases(kernel_operator.h SPELLINGS lib/@/@ lib/@/kernel_operator_@_intf NAMES ${old_folders})
add_aliases(tiling/tiling_api.h SPELLINGS tiling/@/@_tiling NAMES ${old_folders})

# ---- The cube unit. Many vector kernels include its headers and use nothing from them.

add_aliases(ascendc/matmul.h SPELLINGS lib/@ adv_api/@
            NAMES matmul_intf matmul/matmul matmul/matmul_intf matmul/tiling matrix/matmul/matmul matrix/matmul/tiling)

# ---- Operators' host code. CANN's build searches many folders, so most of its headers have several spellings.

add_aliases(register/op_impl_registry.h SPELLINGS exe_graph/runtime/@ runtime/@
            NAMES base_type compute_node_info continuous_vector kernel_context kernel_run_context range runtime_tensor
                  storage_format storage_shape stride tensor_data tiling_data tiling_parse_context)
add_aliases(register/op_impl_registry.h SPELLINGS runtime/@
            NAMES extended_kernel_context infer_datatype_context infer_shape_context infer_shape_range_context
                  runtime_attrs shape tensor tiling_context)
add_aliases(register/op_impl_registry.h SPELLINGS register/@
            NAMES device_op_impl_registry op_config_registry op_def_factory op_impl_kernel_registry register
                  register_types)
add_aliases(graph/ge_error_codes.h SPELLINGS @
            NAMES graph/error_codes graph/compiler_def ge/ge_api_error_codes ge_common/ge_api_error_codes)
add_aliases(platform/platform_info.h SPELLINGS platform/@ NAMES platform_info_def)
add_aliases(tiling/platform/platform_ascendc.h SPELLINGS @platform_ascendc NAMES platform/ utils/tiling/platform/)
add_aliases(toolchain/slog.h SPELLINGS @ base/@ toolchain/@ NAMES alog_pub dlog_pub log_types)
add_aliases(toolchain/slog.h SPELLINGS @ NAMES slog)
add_aliases(log/log.h SPELLINGS @ NAMES base/err_msg log/error_code op_common/log/error_code op_common/log/log)
add_aliases(op_host/infershape_util.h SPELLINGS infershape_@_util op_host/infershape_@_util
                                                op_common/op_host/infershape_@_util NAMES broadcast elewise reduce)
foreach(name tiling_base_class tiling_base_util)
  add_aliases(op_host/${name}.h SPELLINGS @ op_common/op_host/@ NAMES ${name})
endforeach()
foreach(name fp16 math_util platform_util shape_util)
  add_aliases(util/${name}.h SPELLINGS op_host/util/@ op_common/op_host/util/@ NAMES ${name})
endforeach()
set(util_spellings SPELLINGS util/@ op_host/util/@ op_common/op_host/util/@)
add_aliases(util/fp16.h ${util_spellings} NAMES bfloat16)
add_aliases(util/shape_util.h ${util_spellings} NAMES const_util opbase_export)
add_aliases(platform/soc_spec.h SPELLINGS @ aclnn/@ NAMES opdev/platform)
add_aliases(atvoss/elewise/elewise_base_struct.h SPELLINGS atvoss/@_tiling op_common/atvoss/@_tiling
            NAMES broadcast/broadcast elewise/elewise reduce/reduce)
