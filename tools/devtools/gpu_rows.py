"""What gpu-check scores and times."""

from dataclasses import dataclass

Size = tuple[int, int]
HD, UHD = (1920, 1080), (3840, 2160)
SMALL = (352, 320)  # every model takes it; the simulator and the sanitizers get no more


@dataclass(frozen=True)
class Work:
    name: str
    arguments: tuple[str, ...]  # for vmaf and gpu_bench alike
    models: tuple[str, ...] = ()  # that must be installed
    on_cpu: str = ""  # the passes that are meant to stay there


def of_models(name: str, *versions: str) -> Work:
    flags = (f"--model=version={version}:name=m{n}" for n, version in enumerate(versions))
    return Work(name, tuple(flags), versions)


def of_features(name: str, *features: str) -> Work:
    return Work(name, tuple(f"--feature={feature}" for feature in features))


VMAF = of_models("VMAF", "vmaf_v0.6.1")
WITH_NEG = of_models("VMAF and NEG", "vmaf_v0.6.1", "vmaf_v0.6.1neg")
V1 = of_models("VMAF v1", "vmaf_v1.0.16_3d0h")
AOM = Work("AOM CTC v7.0", ("--aom_ctc=v7.0",), WITH_NEG.models)
# Reaches the kernels that default options do not launch.
OPTIONS = of_features(
    "other options",
    "float_vif=vif_kernelscale=1.5:vif_prescale=0.5:vif_prescale_method=bicubic",
    "float_motion=motion_add_scale1=true:motion_add_uv=true",
    "float_ssim=scale=2",
)

# Pictures on the device have to be downloaded for its second feature.
MIXED = Work(
    "one on the CPU", ("--feature=psnr", "--feature=float_adm=adm_p_norm=2.5"), (), "float_adm"
)

# Compared with the CPU, as is a run of every twin.
PARITY = [WITH_NEG, V1, OPTIONS]


@dataclass(frozen=True)
class Speed:
    work: Work
    size: Size = HD
    depth: int = 8
    memory: str = "device"
    frames: int = 1000
    target: int | None = None  # frames a second on an H100


# Other ways for frames to arrive, each compared with the CPU.
ARRIVALS = [
    Speed(MIXED, depth=depth, memory=memory, frames=20)
    for memory, depth in [("decoder", 8), ("decoder", 10), ("preallocated", 8), ("pinned", 10)]
]

# Each twin is also timed alone.
SPEEDS = [
    Speed(VMAF, frames=8000, target=4000),
    Speed(VMAF, UHD, frames=2000, target=1000),
    Speed(VMAF, memory="pinned", frames=5000, target=2500),
    Speed(VMAF, memory="pageable", frames=3000),
    Speed(WITH_NEG, frames=4000),
    Speed(V1, depth=10, frames=5000, target=2500),
    Speed(AOM, depth=10, target=500),
]
