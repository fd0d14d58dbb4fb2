"""What the processor that numba compiles for can do."""

import numba
from llvmlite import binding


def _features() -> list[str]:
    features = numba.config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return features.split(",")


def _vector_bytes() -> int:
    if "+avx512bw" in FEATURES:
        return 64
    return 32 if "+avx2" in FEATURES else 16


# As LLVM spells them: "+avx2" for one that the processor has, and "-avx2" for one that it lacks.
FEATURES = _features()
HAS_BMI2 = "+bmi2" in FEATURES
VECTOR_BYTES = _vector_bytes()
