"""What the processor that numba compiles for can do."""

import numba
from llvmlite import binding


def _features() -> list[str]:
    features = numba.config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return features.split(",")


def _vector_bytes(features: list[str]) -> int:
    if "+avx512bw" in features:
        return 64
    return 32 if "+avx2" in features else 16


HAS_BMI2 = "+bmi2" in _features()
VECTOR_BYTES = _vector_bytes(_features())
