"""Chooses the struct that ``GET_TILING_DATA`` reads, in the same way as CANN's build for a static shape."""

import re

STATIC_SHAPE_FLAG = "-DASCEND_SIM_STATIC_SHAPE"

# With that flag, the preprocessor leaves this in place of each REGISTER_TILING_FOR_TILINGKEY. See ascendc/entry.h.
_GAP = r"(?:\s|^#.*$)*"  # white space, and the preprocessor's line markers
_REGISTRATION = re.compile(
    rf'ascendSimRegisterTiling\({_GAP}"(?P<condition>[^"\n]*)"{_GAP},{_GAP}(?P<struct>[^;#\n]*?){_GAP}\){_GAP};',
    re.MULTILINE,
)


def bind_tiling(text: str, tiling_key: int) -> str:
    """Makes ``GET_TILING_DATA`` in preprocessed source read the struct that is registered for the key."""
    struct = "AscendSimTiling"
    for registration in _REGISTRATION.finditer(text):
        condition = registration["condition"].replace("TILING_KEY_VAR", f"{tiling_key}ULL")
        struct = f"std::conditional_t<bool({condition}), {registration['struct']}, {struct}>"
    # The line breaks and line markers stay, so that the compiler's messages name the right lines.
    text = _REGISTRATION.sub(lambda match: re.sub(r"(?m)^(?!#).*$", "", match[0]) + ";", text)
    return text.replace("ascendSimTilingOfKey", struct)
